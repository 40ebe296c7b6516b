//! This module reads a script's source for what it does at its end, since a pending `await` can't
//! be seen.

use strum::{Display, EnumString};

use super::source::code_of;

/// A finale says how a script brings its actor to an end. A later one says more than an earlier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Display, EnumString)]
pub enum Finale {
    #[default]
    None,
    /// It never frees the actor, but emits a signal after an `await`.
    EmitsAfterAwait,
    /// It frees the actor somewhere.
    Frees,
    /// A function frees the actor, now or from a tween, and emits a signal.
    EmitsAndFrees,
    /// A function awaits, and then does nothing but free the actor.
    FreesAfterAwait,
    /// A function awaits, does more, and frees the actor.
    ActsAndFrees,
}

impl Finale {
    pub fn of(source: &str) -> Self {
        let code = code_of(source);
        let functions = code.split("\nfunc ").map(Self::of_function);
        functions.max().unwrap_or_default()
    }

    fn of_function(code: &str) -> Self {
        let lines: Vec<_> = code.lines().filter(|it| !it.trim().is_empty()).collect();
        let first_await = lines.iter().position(|line| has_word(line, "await"));
        let after = first_await.map_or(&[][..], |at| &lines[at + 1..]);
        // A `queue_free` that is nested deeper than the `await` may never be reached.
        let depth = first_await.map_or(0, |at| indentation(lines[at]));
        let frees_for_sure = |line: &&str| frees(line.trim()) && indentation(line) <= depth;
        if let Some(end) = after.iter().position(frees_for_sure) {
            let only_waits = |line: &&str| line.trim().starts_with("await ");
            let rest_of_block = after[end + 1..]
                .iter()
                .take_while(|line| indentation(line) >= indentation(after[end]));
            if after[..end].iter().chain(rest_of_block).all(only_waits) {
                Self::FreesAfterAwait
            } else {
                Self::ActsAndFrees
            }
        } else if code.split([' ', '\t', '\n', '(', ',']).any(frees) {
            if has_word(code, "emit") || has_word(code, "emit_signal") {
                Self::EmitsAndFrees
            } else {
                Self::Frees
            }
        } else if after.iter().any(|line| line.contains(".emit(")) {
            Self::EmitsAfterAwait
        } else {
            Self::None
        }
    }
}

/// Whether the text begins with the script's own `queue_free`, and not another node's.
fn frees(text: &str) -> bool {
    let text = text.strip_prefix("self.").unwrap_or(text);
    words(text).next() == Some("queue_free")
}

fn has_word(line: &str, word: &str) -> bool {
    words(line).any(|found| found == word)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

#[cfg(test)]
mod tests {
    use super::Finale;

    #[track_caller]
    fn check(body: &str, finale: Finale) {
        let source = format!("extends Node\nfunc die():\n\t{body}\nfunc other():\n\tpass");
        assert_eq!(Finale::of(&source), finale);
    }

    #[test]
    fn what_follows_the_await_decides() {
        check(
            "won.emit()\n\tawait x\n\tqueue_free()",
            Finale::FreesAfterAwait,
        );
        check(
            "await x\n\tawait y\n\tself.queue_free()",
            Finale::FreesAfterAwait,
        );
        check(
            "await x\n\twon.emit()\n\tqueue_free()",
            Finale::ActsAndFrees,
        );
        check(
            "await x\n\tqueue_free()\n\twon.emit()",
            Finale::ActsAndFrees,
        );
        check("await x\n\twon.emit()", Finale::EmitsAfterAwait);
    }

    #[test]
    fn only_a_sure_end_of_its_own_counts() {
        check("await x\n\tshot.queue_free()", Finale::None);
        check("await x\n\t# queue_free()", Finale::None);
        check("await x\n\tif gone:\n\t\tqueue_free()", Finale::Frees);
        check("await x\nfunc end():\n\tqueue_free()", Finale::Frees);
        check("tween.tween_callback(queue_free)", Finale::Frees);
        check("won.emit()\n\tqueue_free()", Finale::EmitsAndFrees);
        check(
            "tween.tween_callback(won.emit)\n\ttween.tween_callback(queue_free)",
            Finale::EmitsAndFrees,
        );
    }
}
