//! What an expression reads, calls and assigns. Its operators and numbers are left out.

use serde::{Deserialize, Serialize};

use super::tokens::{Token, find_outer, is_keyword, take_items};

pub type Expression = Vec<Term>;

/// One chain such as `$Lid.frames[2].hide()`, with what is assigned to it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Term {
    pub head: Head,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assigned: Option<Expression>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Head {
    /// The first link is a local name, a member or a global.
    Name,
    /// The first link is a member, as after `self` or `super`.
    Own,
    /// The last name of a node's path.
    Node(String),
    /// A string that could name a property, a method, a node or a script. Any other is left out.
    Text(String),
    /// What stands in brackets. An entry of a dictionary has its key, if that is a name.
    Items(Vec<(Option<String>, Expression)>),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Link {
    pub name: String,
    /// It is `None` unless the link is a call or an index.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Vec<Expression>>,
}

/// An index is a call of this name.
pub const INDEX: &str = "[]";
/// What is nested deeper than this is left out, so that no script can overflow the stack.
const DEPTH: usize = 12;

pub fn parse(tokens: &[Token]) -> Expression {
    terms(tokens, 0)
}

/// Gives the string, if the expression is nothing else.
pub fn text_of(expression: &Expression) -> Option<&str> {
    match &expression[..] {
        [
            Term {
                head: Head::Text(text),
                links,
                ..
            },
        ] if links.is_empty() => Some(text),
        _ => None,
    }
}

pub fn last_name(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.trim_start_matches('%').to_owned()
}

fn terms(mut tokens: &[Token], depth: usize) -> Expression {
    let mut found = Vec::new();
    while let Some(first) = tokens.first().filter(|_| depth < DEPTH) {
        let mut links = Vec::new();
        let head = if first.nesting() > 0 {
            let items = take_items(&mut tokens).into_iter();
            let has_keys = first.spelling() == "{";
            Head::Items(items.map(|it| item(it, has_keys, depth + 1)).collect())
        } else {
            tokens = &tokens[1..];
            match *first {
                Token::Node(path) => Head::Node(last_name(path)),
                Token::Text(text) if !text.contains(char::is_whitespace) => Head::Text(text.into()),
                Token::Text(_) => Head::Items(Vec::new()),
                Token::Word("self") => Head::Own,
                Token::Word("super") if tokens.first() == Some(&Token::Sign(".")) => Head::Own,
                Token::Word(name) if !is_keyword(name) => {
                    links.push(link(name, &mut tokens, depth));
                    Head::Name
                }
                _ => continue,
            }
        };
        loop {
            match tokens {
                [Token::Sign("."), Token::Word(name), rest @ ..] => {
                    tokens = rest;
                    links.push(link(name, &mut tokens, depth));
                }
                [Token::Sign("["), ..] => links.push(Link {
                    name: INDEX.to_owned(),
                    arguments: Some(arguments(&mut tokens, depth)),
                }),
                _ => break,
            }
        }
        let is_assigned = tokens.first().is_some_and(Token::is_assignment);
        let assigned = is_assigned.then(|| terms(std::mem::take(&mut tokens), depth + 1));
        found.push(Term {
            head,
            links,
            assigned,
        });
    }
    found
}

fn item(tokens: &[Token], has_key: bool, depth: usize) -> (Option<String>, Expression) {
    match tokens {
        [Token::Text(key), Token::Sign(":"), value @ ..]
        | [Token::Word(key), Token::Sign("="), value @ ..]
            if has_key =>
        {
            (Some((*key).to_owned()), terms(value, depth))
        }
        _ => (None, terms(tokens, depth)),
    }
}

fn link(name: &str, tokens: &mut &[Token], depth: usize) -> Link {
    let is_call = tokens.first() == Some(&Token::Sign("("));
    // What is given to a signal or a tween runs later, and not at the start.
    let arguments = is_call.then(|| match name {
        "connect" => take_items(tokens).into_iter().map(names).collect(),
        _ if name.starts_with("tween_") => arguments(tokens, DEPTH),
        _ => arguments(tokens, depth),
    });
    Link {
        name: name.to_owned(),
        arguments,
    }
}

/// Gives each name in an argument of `connect` as a text. A lambda has none.
fn names(argument: &[Token]) -> Expression {
    if argument.contains(&Token::Word("func")) {
        return Vec::new();
    }
    let name = |token: &Token| match *token {
        Token::Word(name) | Token::Text(name) => Some(Term {
            head: Head::Text(name.to_owned()),
            links: Vec::new(),
            assigned: None,
        }),
        _ => None,
    };
    argument.iter().filter_map(name).collect()
}

fn arguments(tokens: &mut &[Token], depth: usize) -> Vec<Expression> {
    let items = take_items(tokens).into_iter();
    items.map(|item| terms(item, depth + 1)).collect()
}

/// Gives what follows the `=` or `:=` of a declaration.
pub fn value_of<'t, 'a>(declaration: &'t [Token<'a>]) -> &'t [Token<'a>] {
    find_outer(declaration, Token::is_assignment).map_or(&[], |at| &declaration[at + 1..])
}
