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
    pub calls: Vec<(Callee, Invocation)>,
}

/// The object on which a function is called.
#[derive(Debug, PartialEq)]
pub enum Callee {
    Own,
    Variable(String),
    /// The last name of the node's path.
    Node(String),
}

/// One call of a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Invocation {
    function: String,
    /// The last name of each argument, such as `SPAWN` for `set_state(State.SPAWN)`. They tell which
    /// branch runs. It is `None` if the engine calls the function, and then any branch may.
    arguments: Option<Vec<String>>,
}

impl Invocation {
    pub fn by_the_engine(function: &str) -> Self {
        Self {
            function: function.to_owned(),
            arguments: None,
        }
    }
}

impl Outline {
    /// Gives `None` if this class does not define the function.
    pub fn beginning_of(&self, call: &Invocation) -> Option<Beginning> {
        let function = self.functions.get(&call.function)?;
        let mut reader = Reader {
            call,
            has_parameters: !function.parameters.is_empty(),
            found: Beginning::default(),
        };
        reader.read(&function.body, false, true);
        Some(reader.found)
    }

    /// Whether any function has a statement after an `await`.
    pub fn ever_goes_on_later(&self) -> bool {
        let calls = self
            .functions
            .keys()
            .map(|it| Invocation::by_the_engine(it));
        let mut all = calls.filter_map(|call| self.beginning_of(&call));
        all.any(|function| function.goes_on_later)
    }
}

struct Reader<'a> {
    call: &'a Invocation,
    has_parameters: bool,
    found: Beginning,
}

impl Reader<'_> {
    /// Returns whether the function may have waited by the end of the block.
    ///
    /// A block that is not known to run makes no call, or `if hp <= 0: die()` would count. Its own
    /// `await` counts unless arguments choose the branch, as in `set_state(IDLE)`.
    fn read(&mut self, block: &[Statement], mut has_waited: bool, mut runs: bool) -> bool {
        // The arms of one `if` exclude each other, so each starts as the first did.
        let mut before_arms = has_waited;
        for statement in block {
            if statement.kind != Kind::Otherwise {
                before_arms = has_waited;
            }
            let awaits = statement.pace == Pace::Awaits && (runs || !self.has_parameters);
            let acts = !statement.expression.is_empty();
            let assigns = statement.expression.iter().any(|it| it.assigned.is_some());
            self.found.goes_on_later |= (before_arms && acts) || (awaits && assigns);
            if runs {
                self.note_calls(&statement.expression);
            }
            has_waited |= awaits;
            if statement.pace != Pace::Apart {
                let is_chosen = self.chooses(statement);
                has_waited |= self.read(&statement.body, before_arms || awaits, is_chosen);
                runs &= is_chosen || !may_leave(&statement.body);
            }
        }
        has_waited
    }

    fn chooses(&self, branch: &Statement) -> bool {
        let mut names = branch.expression.iter().filter_map(last_name_of);
        let arguments = self.call.arguments.as_ref();
        arguments.is_none_or(|arguments| names.any(|name| arguments.contains(&name)))
    }

    fn note_calls(&mut self, expression: &Expression) {
        for (callee, call) in expression.iter().filter_map(call_of) {
            if callee == Callee::Own && ["super", &self.call.function].contains(&&*call.function) {
                self.found.calls_base = true;
            } else {
                self.found.calls.push((callee, call));
            }
        }
    }
}

fn last_name_of(term: &Term) -> Option<String> {
    match (term.links.last(), &term.head) {
        (Some(link), _) => Some(link.name.clone()),
        (None, Head::Text(text)) => Some(text.clone()),
        _ => None,
    }
}

fn may_leave(block: &[Statement]) -> bool {
    block
        .iter()
        .any(|it| it.kind == Kind::Leave || may_leave(&it.body))
}

/// Reads `f()`, `f.call_deferred()`, `call_deferred("f")`, and these after `x.` or `$X.`. An
/// assignment calls the variable's setter.
fn call_of(term: &Term) -> Option<(Callee, Invocation)> {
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
    let values = last.arguments.iter().flatten().chain(&term.assigned);
    let call = Invocation {
        function: name,
        arguments: Some(values.flatten().filter_map(last_name_of).collect()),
    };
    Some((callee, call))
}

#[cfg(test)]
mod tests {
    use super::{Beginning, Callee, Invocation, Outline};

    /// Reads the body as `_ready`, and as a function that `_ready` calls with `State.SPAWN`.
    fn read(body: &str) -> [Beginning; 2] {
        let body = body.replace('\n', "\n\t");
        let outline = Outline::of(&format!(
            "func f(to):\n\t{body}\nfunc start():\n\tf(State.SPAWN)"
        ));
        let read = |call: &Invocation| outline.beginning_of(call).unwrap();
        let start = read(&Invocation::by_the_engine("start"));
        [
            read(&Invocation::by_the_engine("f")),
            read(&start.calls[0].1),
        ]
    }

    #[test]
    fn only_work_after_an_await_counts() {
        for (body, as_ready, when_called) in [
            ("await x.done\nfree = true", true, true),
            ("free = await x.done", true, true),
            ("await x.done\nif a:\n\tunlock()", true, true),
            ("if a:\n\tawait x.done\nunlock()", true, false),
            ("if a: return\nawait x.done\nunlock()", true, false),
            ("if a:\n\tawait x.done\nelse:\n\tunlock()", false, false),
            (
                "match to:\n\tSPAWN:\n\t\tawait x.done\n\t\tunlock()",
                true,
                true,
            ),
            ("if to == State.DEAD:\n\tawait x.done\n\tend()", true, false),
            ("unlock()\nawait x.done", false, false),
            ("await owner.ready\nunlock()", false, false),
            ("while true:\n\tawait x.done\n\tblink()", false, false),
            ("x.connect(func(): await y.done)\nunlock()", false, false),
            ("var g = func():\n\tawait y.done\n\tunlock()", false, false),
        ] {
            let found = read(body).map(|it| it.goes_on_later);
            assert_eq!(found, [as_ready, when_called], "{body}");
        }
    }

    #[test]
    fn it_lists_the_calls() {
        let body = "super()\na()\nb.call_deferred()\ncall_deferred(\"c\")\nx.d()\n$A/B.e()\ng = 1";
        let [found, _] = read(body);
        let calls = [
            (Callee::Own, "a"),
            (Callee::Own, "b"),
            (Callee::Own, "c"),
            (Callee::Variable("x".into()), "d"),
            (Callee::Node("B".into()), "e"),
            (Callee::Own, "g="),
        ];
        assert!(found.calls_base);
        let found = found
            .calls
            .into_iter()
            .map(|(on, call)| (on, call.function));
        assert!(found.eq(calls.map(|(on, name)| (on, name.to_owned()))));
    }
}
