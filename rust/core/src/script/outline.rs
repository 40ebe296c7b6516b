//! The part of a script that says where its values come from. An export keeps no source, and has
//! each script's outline instead.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::expression::{self, Expression, last_name, value_of};
use super::tokens::{self, Line, Token, find_outer, split_at, take_items};

/// The initializers of a class's variables make up a function of this name.
pub(super) const INITIALIZERS: &str = "@variables";

/// One class, without its base.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    /// Each variable, with its default where that is a plain literal.
    pub variables: BTreeMap<String, Option<Literal>>,
    pub inner: BTreeMap<String, Rc<Outline>>,
    /// The capitalised names and the paths in the source, which may stand for other scripts.
    pub mentions: BTreeSet<String>,
    /// A setter is named `x=` and a getter `x?`, after their variable.
    pub(super) functions: BTreeMap<String, Function>,
    pub(super) hints: Hints,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Literal {
    /// Null, false, zero, or an empty text or collection.
    Empty,
    Number(f64),
    Text(String),
}

/// What the declarations tell of the objects that variables hold.
pub(super) type Hints = BTreeMap<String, Hint>;

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Hint {
    Node(String),
    Type(String),
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Function {
    pub parameters: Vec<String>,
    pub body: Vec<Statement>,
    pub hints: Hints,
    /// Whether it takes a baseline or places an actor, so that what it rolls is part of a start.
    pub starts_an_actor: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Statement {
    pub kind: Kind,
    pub expression: Expression,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub body: Vec<Statement>,
    #[serde(default, skip_serializing_if = "Pace::is_at_once")]
    pub pace: Pace,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Pace {
    #[default]
    AtOnce,
    Awaits,
    /// The statement's body is a lambda or an endless loop, and no step on the function's way.
    Apart,
}

impl Pace {
    fn of(tokens: &[Token]) -> Self {
        let words: Vec<_> = tokens.iter().map(Token::spelling).collect();
        let first = words.iter().find(|word| ["await", "func"].contains(word));
        match (first, &words[..]) {
            (Some(&"func"), _) | (_, ["while", "true"]) => Self::Apart,
            // Every node is ready before a baseline is taken.
            (None, _) | (_, [.., "ready"]) => Self::AtOnce,
            _ => Self::Awaits,
        }
    }

    fn is_at_once(&self) -> bool {
        *self == Self::AtOnce
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Kind {
    Plain,
    Local(String),
    For(String),
    /// An `if`, a `while`, a `match` or one of its patterns.
    Branch,
    /// An `elif` or an `else`.
    Otherwise,
    /// A `return`, a `break` or a `continue`.
    Leave,
}

impl Outline {
    pub fn of(source: &str) -> Self {
        Self::of_class(&tokens::lines(source))
    }

    /// Writes the outline on one line.
    pub fn to_text(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    pub fn from_text(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }

    /// Whether reading or writing one of the class's own variables may run a function.
    pub fn has_accessors(&self) -> bool {
        let is_hook = |name: &str| ["_get", "_set"].contains(&name);
        let mut names = self.functions.keys();
        names.any(|name| name.ends_with(['=', '?']) || is_hook(name))
    }

    /// Whether the class gives this variable a getter or a setter, or may serve it from `_get`.
    pub fn has_accessor_for(&self, variable: &str) -> bool {
        let has = |mark| self.functions.contains_key(&format!("{variable}{mark}"));
        has('?') || has('=') || self.functions.contains_key("_get")
    }

    fn of_class(lines: &[Line]) -> Self {
        let mut outline = Self::default();
        for token in lines.iter().flat_map(|line| &line.tokens) {
            match *token {
                Token::Word(name) if name.starts_with(char::is_uppercase) => {
                    outline.mentions.insert(name.to_owned());
                }
                Token::Text(path) if path.starts_with("res://") && path.ends_with(".gd") => {
                    outline.mentions.insert(path.to_owned());
                }
                _ => {}
            }
        }
        for (head, below) in blocks(lines) {
            let is_keyword = |it: &Token| ["var", "func", "class"].contains(&it.spelling());
            let start = find_outer(head, is_keyword).unwrap_or(head.len());
            match &head[start..] {
                [Token::Word("var"), Token::Word(name), rest @ ..] => {
                    outline.add_variable(name, rest, below);
                }
                [Token::Word("func"), Token::Word(name), rest @ ..] => {
                    let function = Function::of(rest, below);
                    outline.functions.insert((*name).to_owned(), function);
                }
                [Token::Word("class"), Token::Word(name), ..] => {
                    let inner = Self::of_class(below);
                    outline.inner.insert((*name).to_owned(), Rc::new(inner));
                }
                _ => {}
            }
        }
        outline
    }

    fn add_variable(&mut self, name: &str, mut declaration: &[Token], below: &[Line]) {
        let is_accessor = |pair: &[Token]| {
            pair[0].spelling() == ":" && ["set", "get"].contains(&pair[1].spelling())
        };
        let mut accessors = blocks(below);
        if let Some(at) = declaration.windows(2).position(is_accessor) {
            accessors.push((&declaration[at + 1..], &[]));
            declaration = &declaration[..at];
        }
        for (accessor, below) in accessors {
            self.add_accessors(name, accessor, below);
        }
        let declaration = declaration
            .strip_suffix(&[Token::Sign(":")])
            .unwrap_or(declaration);
        let value = value_of(declaration);
        let literal = Literal::of(value);
        if literal.is_none() {
            let assignment = [&[Token::Word(name), Token::Sign("=")], value].concat();
            let initializers = self.functions.entry(INITIALIZERS.to_owned()).or_default();
            initializers.add(&assignment, &[]);
        }
        self.variables.insert(name.to_owned(), literal);
        note_hint(&mut self.hints, name, declaration);
    }

    fn add_accessors(&mut self, variable: &str, tokens: &[Token], below: &[Line]) {
        let name = |word: &Token| match word.spelling() {
            "set" => format!("{variable}="),
            _ => format!("{variable}?"),
        };
        match tokens {
            [word, Token::Sign("="), method, others @ ..] => {
                let (open, value, close) = (Token::Sign("("), Token::Word("x"), Token::Sign(")"));
                let head = [open, value, close, Token::Sign(":"), Token::Word("return")];
                let call = [&head[..], &[*method, open, value, close]].concat();
                self.functions.insert(name(word), Function::of(&call, &[]));
                self.add_accessors(variable, others.get(1..).unwrap_or_default(), &[]);
            }
            [word, rest @ ..] => {
                self.functions.insert(name(word), Function::of(rest, below));
            }
            [] => {}
        }
    }
}

impl Literal {
    fn of(tokens: &[Token]) -> Option<Self> {
        let number = |text: &str| text.replace('_', "").parse::<f64>().ok();
        match tokens {
            [] | [Token::Word("null" | "false")] => Some(Self::Empty),
            [Token::Sign("[" | "{"), Token::Sign("]" | "}")] => Some(Self::Empty),
            [Token::Word("true")] => Some(Self::Number(1.0)),
            [Token::Number(text)] => number(text).map(Self::Number),
            [Token::Sign("-"), Token::Number(text)] => Some(Self::Number(-number(text)?)),
            [Token::Text(text)] if !text.contains('\\') => Some(Self::Text((*text).to_owned())),
            _ => None,
        }
        .filter(|literal| !matches!(literal, Self::Number(number) if !number.is_finite()))
    }
}

impl Function {
    /// `head` starts after the function's name.
    fn of(mut head: &[Token], below: &[Line]) -> Self {
        let mut function = Self::default();
        if head.first() == Some(&Token::Sign("(")) {
            for parameter in take_items(&mut head) {
                if let [Token::Word(name), declaration @ ..] = parameter {
                    function.parameters.push((*name).to_owned());
                    note_hint(&mut function.hints, name, declaration);
                }
            }
        }
        let all = below.iter().flat_map(|line| &line.tokens).chain(head);
        function.starts_an_actor = all
            .map(Token::spelling)
            .any(|word| ["recapture_initial_state", "assign_id"].contains(&word));
        function.body = body(split_at(head, ":").1, below, &mut function.hints);
        function
    }

    fn add(&mut self, head: &[Token], below: &[Line]) {
        self.body.push(statement(head, below, &mut self.hints));
    }
}

/// Pairs each line of the outermost level with the lines that are indented under it.
fn blocks<'l, 'a>(lines: &'l [Line<'a>]) -> Vec<(&'l [Token<'a>], &'l [Line<'a>])> {
    let (mut rest, mut found) = (lines, Vec::new());
    while let [head, others @ ..] = rest {
        let is_under = |line: &&Line| line.indent > head.indent;
        let (below, after) = others.split_at(others.iter().take_while(is_under).count());
        found.push((&head.tokens[..], below));
        rest = after;
    }
    found
}

/// Reads a block, which may begin on the line of its head.
fn body(inline: &[Token], below: &[Line], hints: &mut Hints) -> Vec<Statement> {
    let inline = (!inline.is_empty()).then_some((inline, &[][..]));
    let all = inline.into_iter().chain(blocks(below));
    all.map(|(head, below)| statement(head, below, hints))
        .collect()
}

fn statement(tokens: &[Token], below: &[Line], hints: &mut Hints) -> Statement {
    let (head, inline) = split_at(tokens, ":");
    let (kind, expression, inline) = match tokens {
        [Token::Word("var" | "const"), Token::Word(name), rest @ ..] => {
            note_hint(hints, name, rest);
            // The block under a declaration is a lambda's.
            let inline = &[][..];
            (Kind::Local((*name).to_owned()), value_of(rest), inline)
        }
        [Token::Word("for"), Token::Word(name), rest @ ..] => {
            let (declaration, rest) = split_at(rest, "in");
            note_hint(hints, name, declaration);
            let (list, inline) = split_at(rest, ":");
            (Kind::For((*name).to_owned()), list, inline)
        }
        [Token::Word("elif" | "else"), ..] => (Kind::Otherwise, head, inline),
        [Token::Word("return" | "break" | "continue"), ..] => (Kind::Leave, tokens, &[][..]),
        _ if head.len() < tokens.len() => (Kind::Branch, head, inline),
        _ => (Kind::Plain, tokens, inline),
    };
    Statement {
        kind,
        pace: Pace::of(expression),
        expression: expression::parse(expression),
        body: body(inline, below, hints),
    }
}

/// `declaration` starts after the variable's name.
fn note_hint(hints: &mut Hints, name: &str, declaration: &[Token]) {
    use Token::{Node, Sign, Text, Word};
    let hint = match (declaration, split_at(value_of(declaration), "as").0) {
        (_, [Node(path)] | [Word("get_node"), Sign("("), Text(path), Sign(")")]) => {
            Hint::Node(last_name(path))
        }
        ([Sign(":"), Word(class), ..], _) | (_, [Word(class), Sign("."), Word("new"), ..]) => {
            Hint::Type((*class).to_owned())
        }
        _ => return,
    };
    hints.insert(name.to_owned(), hint);
}
