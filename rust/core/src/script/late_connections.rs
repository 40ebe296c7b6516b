//! Finds the connections that a `_ready` makes only after an `await`.

use std::collections::BTreeSet;

use super::expression::{Head, Term, text_of};
use super::outline::{Outline, Pace, Statement};

impl Outline {
    /// Lists the name of each such signal, with each name in the callable that is connected to it.
    pub fn late_connections(&self) -> BTreeSet<(String, String)> {
        let mut reader = Reader {
            outline: self,
            visited: BTreeSet::new(),
            found: BTreeSet::new(),
        };
        reader.call("_ready", false);
        reader.found
    }
}

struct Reader<'a> {
    outline: &'a Outline,
    visited: BTreeSet<(&'a str, bool)>,
    found: BTreeSet<(String, String)>,
}

impl<'a> Reader<'a> {
    fn call(&mut self, name: &'a str, has_waited: bool) {
        if let Some(function) = self.outline.functions.get(name)
            && self.visited.insert((name, has_waited))
        {
            self.read(&function.body, has_waited);
        }
    }

    /// Returns whether the function may have waited by the end of the block.
    fn read(&mut self, block: &'a [Statement], mut has_waited: bool) -> bool {
        for statement in block.iter().filter(|it| it.pace != Pace::Apart) {
            for term in &statement.expression {
                self.read_term(term, has_waited);
            }
            has_waited = self.read(
                &statement.body,
                has_waited || statement.pace == Pace::Awaits,
            );
        }
        has_waited
    }

    fn read_term(&mut self, term: &'a Term, has_waited: bool) {
        let Some((last, before)) = term.links.split_last() else {
            return;
        };
        match (last.name.as_str(), last.arguments.as_deref(), before) {
            ("connect", Some(arguments), _) if has_waited => {
                // The signal comes before the call, or is its first argument: `connect("hit", f)`.
                let named = arguments.first().filter(|_| arguments.len() > 1);
                let signals = before.last().map(|link| link.name.as_str());
                for signal in signals.into_iter().chain(named.and_then(text_of)) {
                    let names = arguments.iter().flatten().filter_map(name_of);
                    let pairs = names.map(|name| (signal.to_owned(), name.clone()));
                    self.found.extend(pairs);
                }
            }
            ("call_deferred", Some(_), [function]) => self.call(&function.name, has_waited),
            (function, Some(_), []) => self.call(function, has_waited),
            _ => {}
        }
    }
}

fn name_of(term: &Term) -> Option<&String> {
    match &term.head {
        Head::Text(name) => Some(name),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::Outline;

    #[test]
    fn only_a_connection_that_follows_an_await_of_the_start_counts() {
        for (body, is_late) in [
            ("await x.done\nBus.hit.connect(on_hit)", true),
            (
                "await x.done\nif a:\n\thit.connect(Game.on_hit.bind(1))",
                true,
            ),
            (
                "await x.done\n$A.connect(\"hit\", Callable(self, \"on_hit\"))",
                true,
            ),
            ("await x.done\nlisten()", true),
            ("listen_later()", true),
            ("Bus.hit.connect(on_hit)\nawait x.done", false),
            ("listen()\nawait x.done", false),
            ("await x.done\nBus.healed.connect(on_hit)", false),
        ] {
            let source = format!(
                "func listen():\n\thit.connect(on_hit)\n\
                 func listen_later():\n\tawait x.done\n\tlisten()\n\
                 func _ready():\n\t{}",
                body.replace('\n', "\n\t")
            );
            let found = Outline::of(&source).late_connections();
            let pair = ("hit".to_owned(), "on_hit".to_owned());
            assert_eq!(found.contains(&pair), is_late, "{body}");
        }
    }
}
