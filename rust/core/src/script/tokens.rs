//! Splits GDScript source into statements and their tokens.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    /// A name, a keyword or an annotation.
    Word(&'a str),
    Number(&'a str),
    /// A string, without its quotes.
    Text(&'a str),
    /// The path after `$`, or a `%Name` with its sign.
    Node(&'a str),
    Sign(&'a str),
}

/// One statement, or the head of a block. It goes on for as long as a bracket is open.
#[derive(Default)]
pub struct Line<'a> {
    pub indent: usize,
    pub tokens: Vec<Token<'a>>,
}

const LONG_SIGNS: [&str; 17] = [
    "**=", "<<=", ">>=", "==", "!=", "<=", ">=", ":=", "+=", "-=", "*=", "/=", "%=", "&=", "|=",
    "^=", "->",
];

impl<'a> Token<'a> {
    /// Gives the text of a word or a sign, and an empty text for any other token.
    pub fn spelling(&self) -> &'a str {
        match self {
            Self::Word(text) | Self::Sign(text) => text,
            _ => "",
        }
    }

    /// Says by how much the token changes the number of open brackets.
    pub fn nesting(&self) -> isize {
        match self.spelling() {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }

    pub fn is_assignment(&self) -> bool {
        let sign = self.spelling();
        sign.ends_with('=') && !["==", "!=", "<=", ">="].contains(&sign)
    }

    /// Whether a `%` after this token is an operator, and not the start of a node's name.
    fn ends_a_value(&self) -> bool {
        match self {
            Self::Word(word) => !is_keyword(word),
            Self::Sign(_) => self.nesting() < 0,
            _ => true,
        }
    }
}

pub fn is_keyword(word: &str) -> bool {
    const KEYWORDS: &str = "and as await break continue elif else false for func if in is match not \
                            null or pass return true var when while";
    KEYWORDS.split(' ').any(|keyword| keyword == word)
}

pub fn lines(source: &str) -> Vec<Line<'_>> {
    let indent_of = |text: &str| text.len() - text.trim_start_matches([' ', '\t']).len();
    let mut lines = Vec::new();
    let mut rest = source.trim_start_matches('\u{feff}');
    let (mut line, mut open) = (Line::default(), 0);
    while let Some(letter) = rest.chars().next() {
        let after = &rest[letter.len_utf8()..];
        rest = match letter {
            '#' => rest.find('\n').map_or("", |end| &rest[end..]),
            '\\' => after.trim_start(),
            '\n' | ';' if open <= 0 => {
                let indent = if letter == ';' {
                    line.indent
                } else {
                    indent_of(after)
                };
                let tokens = Vec::new();
                lines.push(std::mem::replace(&mut line, Line { indent, tokens }));
                after
            }
            _ if letter.is_whitespace() => after,
            _ => {
                let (token, after) = token(rest, line.tokens.last());
                open += token.nesting();
                line.tokens.push(token);
                after
            }
        };
    }
    lines.push(line);
    lines.retain(|line| !line.tokens.is_empty());
    lines
}

/// Finds the first token outside all brackets that `is_wanted`.
pub fn find_outer<'a>(
    tokens: &[Token<'a>],
    is_wanted: impl Fn(&Token<'a>) -> bool,
) -> Option<usize> {
    let mut open = 0;
    tokens.iter().position(|token| {
        let is_outer = open == 0;
        open += token.nesting();
        is_outer && is_wanted(token)
    })
}

/// Splits the tokens around the first `sign` outside all brackets.
pub fn split_at<'t, 'a>(tokens: &'t [Token<'a>], sign: &str) -> (&'t [Token<'a>], &'t [Token<'a>]) {
    let at = find_outer(tokens, |token| token.spelling() == sign);
    at.map_or((tokens, &[]), |at| (&tokens[..at], &tokens[at + 1..]))
}

/// Takes the bracket that `tokens` start with, and lists what stands between its commas.
pub fn take_items<'t, 'a>(tokens: &mut &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let rest = tokens.get(1..).unwrap_or_default();
    let end = find_outer(rest, |token| token.nesting() < 0).unwrap_or(rest.len());
    *tokens = rest.get(end + 1..).unwrap_or_default();
    let (mut inner, mut items) = (&rest[..end], Vec::new());
    while !inner.is_empty() {
        let (item, others) = split_at(inner, ",");
        items.push(item);
        inner = others;
    }
    items
}

fn token<'a>(text: &'a str, last: Option<&Token>) -> (Token<'a>, &'a str) {
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let run = |text: &'a str, others: &str| {
        let end = text.find(|letter| !is_in_name(letter) && !others.contains(letter));
        text.split_at(end.unwrap_or(text.len()))
    };
    let first = text.chars().next().unwrap_or_default();
    let after = &text[first.len_utf8()..];
    let (make, (spelling, rest)): (fn(&'a str) -> Token<'a>, _) = match first {
        '"' | '\'' => (Token::Text, quoted(text)),
        '&' | '^' if after.starts_with(['"', '\'']) => (Token::Text, quoted(after)),
        '$' | '%' if first == '$' || !last.is_some_and(Token::ends_a_value) => {
            if after.starts_with(['"', '\'']) {
                (Token::Node, quoted(after))
            } else {
                (Token::Node, run(text.trim_start_matches('$'), "/%"))
            }
        }
        '0'..='9' => (Token::Number, run(text, ".")),
        _ if first == '@' || is_in_name(first) => (Token::Word, run(text, "@")),
        _ => {
            let long = LONG_SIGNS.iter().find(|sign| text.starts_with(**sign));
            let length = long.map_or(first.len_utf8(), |sign| sign.len());
            (Token::Sign, text.split_at(length))
        }
    };
    (make(spelling), rest)
}

/// Splits a text that starts with a quote into the string's contents and what follows the string.
fn quoted(text: &str) -> (&str, &str) {
    let is_long = text.starts_with("\"\"\"") || text.starts_with("'''");
    let (quote, text) = text.split_at(if is_long { 3 } else { 1 });
    let mut letters = text.char_indices();
    while let Some((at, letter)) = letters.next() {
        if let Some(rest) = text[at..].strip_prefix(quote) {
            return (&text[..at], rest);
        }
        if letter == '\\' {
            letters.next();
        }
    }
    (text, "")
}
