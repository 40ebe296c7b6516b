//! A query is a condition on tags, such as `Quest.Forge and not (Status.Cursed or Status.Hunted)`.

use crate::tag::Tag;

/// Brackets and `not` may nest this deep. The limit bounds every recursion in this module.
const MAX_DEPTH: usize = 32;

/// In a query, `not` binds tightest, then `and`, then `or`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Query {
    Has(Tag),
    Not(Box<Query>),
    All(Vec<Query>),
    Any(Vec<Query>),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at column {column}, {cause}")]
pub struct QueryError {
    /// The column counts characters, from 1.
    pub column: usize,
    pub cause: String,
}

impl Query {
    /// Parses a query. Returns `None` for a blank text, which sets no condition.
    pub fn parse(text: &str) -> Result<Option<Self>, QueryError> {
        let mut parser = Parser { text, rest: text };
        if parser.peek().is_empty() {
            return Ok(None);
        }
        let query = parser.any(0)?;
        match parser.peek() {
            "" => Ok(Some(query)),
            _ => Err(parser.expected("`and` or `or`")),
        }
    }

    /// A tag of the query holds if it covers one of `tags`.
    pub fn holds(&self, tags: &[Tag]) -> bool {
        match self {
            Self::Has(wanted) => tags.iter().any(|tag| wanted.covers(tag)),
            Self::Not(query) => !query.holds(tags),
            Self::All(queries) => queries.iter().all(|query| query.holds(tags)),
            Self::Any(queries) => queries.iter().any(|query| query.holds(tags)),
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn any(&mut self, depth: usize) -> Result<Query, QueryError> {
        let mut queries = vec![self.all(depth)?];
        while self.take("or") {
            queries.push(self.all(depth)?);
        }
        Ok(Query::Any(queries))
    }

    fn all(&mut self, depth: usize) -> Result<Query, QueryError> {
        let mut queries = vec![self.term(depth)?];
        while self.take("and") {
            queries.push(self.term(depth)?);
        }
        Ok(Query::All(queries))
    }

    fn term(&mut self, depth: usize) -> Result<Query, QueryError> {
        let word = self.peek();
        if depth > MAX_DEPTH {
            return Err(self.error(format!("it nests deeper than {MAX_DEPTH} levels")));
        }
        if self.take("not") {
            return Ok(Query::Not(Box::new(self.term(depth + 1)?)));
        }
        if self.take("(") {
            let query = self.any(depth + 1)?;
            return if self.take(")") {
                Ok(query)
            } else {
                Err(self.expected("`and`, `or` or `)`"))
            };
        }
        let is_keyword = word.eq_ignore_ascii_case("and") || word.eq_ignore_ascii_case("or");
        if is_keyword || !word.starts_with(is_in_tag) || word.split('.').any(str::is_empty) {
            return Err(self.expected("a tag"));
        }
        self.take(word);
        Ok(Query::Has(Tag::new(word)))
    }

    /// Returns the next word or sign, or an empty string at the end of the text.
    fn peek(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        let length = match self.rest.chars().next() {
            Some(sign) if !is_in_tag(sign) => sign.len_utf8(),
            _ => self.rest.find(|c| !is_in_tag(c)).unwrap_or(self.rest.len()),
        };
        &self.rest[..length]
    }

    fn take(&mut self, word: &str) -> bool {
        let is_next = self.peek().eq_ignore_ascii_case(word);
        if is_next {
            self.rest = &self.rest[word.len()..];
        }
        is_next
    }

    fn expected(&mut self, wanted: &str) -> QueryError {
        let cause = match self.peek() {
            "" => format!("expected {wanted} but the text ends"),
            found => format!("expected {wanted} but found `{found}`"),
        };
        self.error(cause)
    }

    fn error(&self, cause: String) -> QueryError {
        let read = &self.text[..self.text.len() - self.rest.len()];
        let column = read.chars().count() + 1;
        QueryError { column, cause }
    }
}

fn is_in_tag(c: char) -> bool {
    c.is_alphanumeric() || "._-".contains(c) || !(c.is_ascii() || c.is_whitespace())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    const NAMES: [&str; 4] = ["Order", "notes.A", "and_1", "Höhle.門"];

    /// Generates a query with only the brackets that it needs, how loosely it binds, and its truth
    /// table.
    fn formula() -> impl Strategy<Value = (String, u8, u16)> {
        let columns = [0xAAAA, 0xCCCC, 0xF0F0, 0xFF00];
        let tag = (0..4usize).prop_map(move |at| (NAMES[at].to_owned(), 0, columns[at]));
        tag.prop_recursive(6, 40, 2, |inner| {
            (inner.clone(), inner, 0..3u8).prop_map(|(left, right, level)| {
                let [a, b] = [&left, &right].map(|(text, binds, _)| {
                    if *binds > level {
                        format!("({text})")
                    } else {
                        text.clone()
                    }
                });
                match level {
                    0 => (format!("not {a}"), level, !left.2),
                    1 => (format!("{a} AND\t{b}"), level, left.2 & right.2),
                    _ => (format!("{a}  or {b}"), level, left.2 | right.2),
                }
            })
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_query_means_what_logic_says((text, _, table) in formula()) {
            let query = Query::parse(&text).unwrap().unwrap();
            for row in 0..16 {
                let held = (0..4).filter(|at| row >> at & 1 == 1);
                let tags: Vec<Tag> = held.map(|at| Tag::new(NAMES[at])).collect();
                prop_assert_eq!(query.holds(&tags), table >> row & 1 == 1);
            }
        }

        #[test]
        fn any_text_parses_or_has_a_column(text in r"( |\(|\)|\.|and|or|not|a|é|\PC){0,24}") {
            if let Err(error) = Query::parse(&text) {
                prop_assert!((1..=text.chars().count() + 1).contains(&error.column));
            }
        }
    }

    #[test]
    fn an_error_points_at_the_mistake() {
        for (text, message) in [
            ("A and", "6, expected a tag but the text ends"),
            ("é && B", "3, expected `and` or `or` but found `&`"),
            ("(A B)", "4, expected `and`, `or` or `)` but found `B`"),
            ("A)", "2, expected `and` or `or` but found `)`"),
            ("A or or B", "6, expected a tag but found `or`"),
            (" A..B", "2, expected a tag but found `A..B`"),
            ("()", "2, expected a tag but found `)`"),
        ] {
            let error = Query::parse(text).unwrap_err();
            assert_eq!(error.to_string(), format!("at column {message}"));
        }
    }

    #[test]
    fn depth_is_limited_and_length_is_not() {
        let nested = |depth| format!("{}A{}", "(".repeat(depth), ")".repeat(depth));
        assert!(Query::parse(&nested(MAX_DEPTH)).is_ok());
        for text in [
            nested(MAX_DEPTH + 1),
            nested(100_000),
            "not ".repeat(100_000),
        ] {
            assert!(Query::parse(&text).unwrap_err().cause.contains("deeper"));
        }
        let long = Query::parse(&("A or ".repeat(20_000) + "B")).unwrap();
        assert!(long.unwrap().holds(&[Tag::new("b.c")]));
    }
}
