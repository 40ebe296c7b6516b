//! Finds the functions that still have work to do after an `await`.

use super::expression::{Expression, Head, Term};
use super::outline::{Kind, Outline, Pace, Statement};

/// What a function does at once, and whether it leaves anything for later.
#[derive(Debug, Default, PartialEq)]
pub struct Beginning {
    /// Whether a statement follows an `await`.
    pub goes_on_later: bool,
    /// Whether it runs the function of this name in its base class.
    pub calls_base: bool,
    pub calls: Vec<(Callee, String)>,
}

/// The object on which a function is called.
#[derive(Debug, PartialEq)]
pub enum Callee {
    Own,
    Variable(String),
    /// The last name of the node's path.
    Node(String),
}

/// Which of a function's statements count.
#[derive(Clone, Copy, PartialEq)]
pub enum Branches {
    All,
    /// Only those that run in every call. A `set_state(IDLE)` never reaches the `await` for death.
    Certain,
}

impl Outline {
    /// Gives `None` if this class does not define the function.
    pub fn beginning_of(&self, function: &str, branches: Branches) -> Option<Beginning> {
        let mut reader = Reader {
            function,
            branches,
            found: Beginning::default(),
        };
        reader.read(&self.functions.get(function)?.body, false);
        Some(reader.found)
    }

    /// Whether any function has a statement after an `await`.
    pub fn ever_goes_on_later(&self) -> bool {
        let names = self.functions.keys();
        let mut all = names.filter_map(|name| self.beginning_of(name, Branches::All));
        all.any(|function| function.goes_on_later)
    }
}

struct Reader<'a> {
    function: &'a str,
    branches: Branches,
    found: Beginning,
}

impl Reader<'_> {
    /// Returns whether the function may have waited by the end of the block.
    fn read(&mut self, block: &[Statement], mut has_waited: bool) -> bool {
        // The arms of one `if` exclude each other, so each starts as the first did.
        let mut before_arms = has_waited;
        for statement in block {
            if statement.kind != Kind::Otherwise {
                before_arms = has_waited;
            }
            let awaits = statement.pace == Pace::Awaits;
            let acts = !statement.expression.is_empty();
            let assigns = statement.expression.iter().any(|it| it.assigned.is_some());
            self.found.goes_on_later |= (before_arms && acts) || (awaits && assigns);
            self.note_calls(&statement.expression);
            has_waited |= awaits;
            if statement.pace == Pace::Apart {
                continue;
            }
            if self.branches == Branches::All {
                has_waited |= self.read(&statement.body, before_arms || awaits);
            } else if !has_waited && may_leave(&statement.body) {
                break;
            } else if has_waited {
                self.read(&statement.body, true);
            }
        }
        has_waited
    }

    fn note_calls(&mut self, expression: &Expression) {
        for term in expression {
            match call_of(term) {
                Some((Callee::Own, name)) if name == "super" || name == self.function => {
                    self.found.calls_base = true;
                }
                call => self.found.calls.extend(call),
            }
        }
    }
}

fn may_leave(block: &[Statement]) -> bool {
    block
        .iter()
        .any(|it| it.kind == Kind::Leave || may_leave(&it.body))
}

/// Reads `f()`, `f.call_deferred()`, `call_deferred("f")`, and these after `x.` or `$X.`. An
/// assignment calls the variable's setter.
fn call_of(term: &Term) -> Option<(Callee, String)> {
    let (last, mut before) = term.links.split_last()?;
    let name = match (&last.arguments, last.name.as_str()) {
        (None, name) => term.assigned.as_ref().map(|_| format!("{name}="))?,
        (Some(arguments), "call_deferred" | "call") => {
            match arguments.first().and_then(super::expression::text_of) {
                Some(name) => name.to_owned(),
                None => {
                    let (method, rest) = before.split_last()?;
                    before = rest;
                    method.name.clone()
                }
            }
        }
        (Some(_), name) => name.to_owned(),
    };
    let callee = match (&term.head, before) {
        (Head::Name | Head::Own, []) => Callee::Own,
        (Head::Name | Head::Own, [variable]) => Callee::Variable(variable.name.clone()),
        (Head::Node(node), []) => Callee::Node(node.clone()),
        _ => return None,
    };
    Some((callee, name))
}

#[cfg(test)]
mod tests {
    use super::{Beginning, Branches, Callee, Outline};

    fn read(body: &str, branches: Branches) -> Beginning {
        let source = format!("func f():\n\t{}", body.replace('\n', "\n\t"));
        Outline::of(&source).beginning_of("f", branches).unwrap()
    }

    #[test]
    fn only_work_after_an_await_counts() {
        for (body, in_any_call, in_every_call) in [
            ("await x.done\nfree = true", true, true),
            ("free = await x.done", true, true),
            ("await x.done\nif a:\n\tunlock()", true, true),
            ("if a:\n\tawait x.done\nunlock()", true, false),
            ("if a: return\nawait x.done\nunlock()", true, false),
            ("if a:\n\tawait x.done\nelse:\n\tunlock()", false, false),
            ("unlock()\nawait x.done", false, false),
            ("await owner.ready\nunlock()", false, false),
            ("while true:\n\tawait x.done\n\tblink()", false, false),
            ("x.connect(func(): await y.done)\nunlock()", false, false),
            ("var g = func():\n\tawait y.done\n\tunlock()", false, false),
        ] {
            let found = [Branches::All, Branches::Certain].map(|it| read(body, it).goes_on_later);
            assert_eq!(found, [in_any_call, in_every_call], "{body}");
        }
    }

    #[test]
    fn it_lists_the_calls() {
        let body = "super()\na()\nb.call_deferred()\ncall_deferred(\"c\")\nx.d()\n$A/B.e()\ng = 1";
        let found = read(body, Branches::All);
        let calls = [
            (Callee::Own, "a"),
            (Callee::Own, "b"),
            (Callee::Own, "c"),
            (Callee::Variable("x".into()), "d"),
            (Callee::Node("B".into()), "e"),
            (Callee::Own, "g="),
        ];
        assert!(found.calls_base);
        assert_eq!(found.calls, calls.map(|(on, name)| (on, name.to_owned())));
    }
}
