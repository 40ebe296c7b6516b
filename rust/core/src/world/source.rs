//! This module reads a script's source for signs of work that a reset could not stop.

/// Tells whether GDScript source uses `await`, or makes tweens that are bound to no node. WSRF
/// can't see either while it is pending, so only re-creating the node is sure to end it.
pub fn may_have_pending_work(source: &str) -> bool {
    let code = code_of(source);
    let mut words = code.split(|c: char| !c.is_alphanumeric() && c != '_');
    let mut tweens = code.split("get_tree().create_tween()").skip(1);
    words.any(|word| word == "await") || tweens.any(|rest| !rest.starts_with(".bind_node("))
}

/// Returns the source without its comments and strings.
pub(super) fn code_of(source: &str) -> String {
    let mut code = String::new();
    let mut rest = source;
    while let Some(at) = rest.find(['#', '"', '\'']) {
        code.push_str(&rest[..at]);
        code.push(' ');
        rest = &rest[at..];
        let opener = ["\"\"\"", "'''", "\"", "'"]
            .into_iter()
            .find(|quote| rest.starts_with(quote));
        rest = match opener {
            Some(quote) => after_string(&rest[quote.len()..], quote),
            None => rest.find('\n').map_or("", |end| &rest[end..]),
        };
    }
    code + rest
}

fn after_string<'a>(text: &'a str, quote: &str) -> &'a str {
    let mut letters = text.char_indices();
    while let Some((at, letter)) = letters.next() {
        if let Some(rest) = text[at..].strip_prefix(quote) {
            return rest;
        }
        if letter == '\\' {
            letters.next();
        }
    }
    ""
}

#[cfg(test)]
mod tests {
    use super::may_have_pending_work;

    #[test]
    fn only_code_counts() {
        assert!(may_have_pending_work("func f():\n\tawait ready"));
        assert!(may_have_pending_work("var s = \"#\\\"\"; await(x)"));
        assert!(may_have_pending_work("var t = get_tree().create_tween()"));
        assert!(!may_have_pending_work(
            "get_tree().create_tween().bind_node(self)"
        ));
        assert!(!may_have_pending_work(
            "# don't await\nvar awaited = 'await'"
        ));
        assert!(!may_have_pending_work("var s = \"\"\"a \" \nawait é\"\"\""));
    }
}
