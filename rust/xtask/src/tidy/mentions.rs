//! Finds the paths, the `unsafe` keywords and the macro calls in a file.
//!
//! The search reads tokens, since a syntax tree does not show what is inside a macro call.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};

pub struct Mention {
    pub kind: Kind,
    pub span: Span,
    /// The names of the `mod name { … }` blocks around the mention, outermost first.
    pub modules: Vec<String>,
}

pub enum Kind {
    /// A path has two or more segments. `a::{b, c}` gives two paths, and a glob ends in `*`.
    Path(Vec<String>),
    Macro(String),
    Unsafe {
        is_entry_point: bool,
    },
}

pub fn find(tokens: TokenStream) -> Vec<Mention> {
    let mut finder = Finder::default();
    finder.read(tokens, &[]);
    finder.mentions
}

#[derive(Default)]
struct Finder {
    mentions: Vec<Mention>,
    modules: Vec<String>,
}

impl Finder {
    /// `prefix` is the path before the braces, if the tokens are the list in `prefix::{…}`.
    fn read(&mut self, tokens: TokenStream, prefix: &[String]) {
        use TokenTree::{Group, Ident, Punct};

        let tokens = Vec::from_iter(tokens);
        let mut rest = tokens.as_slice();
        while let [first, after @ ..] = rest {
            rest = match (first, after) {
                (Ident(word), [Ident(name), Group(body), after @ ..]) if word == "mod" => {
                    self.modules.push(name.to_string());
                    self.read(body.stream(), &[]);
                    self.modules.pop();
                    after
                }
                // The name after `as` is no part of a list's prefix.
                (Ident(word), [Ident(_), after @ ..]) if word == "as" && !prefix.is_empty() => {
                    after
                }
                (Ident(word), _) if word == "unsafe" => {
                    let is_entry_point =
                        matches!(after, [_, Ident(name), ..] if name == "ExtensionLibrary");
                    self.add(Kind::Unsafe { is_entry_point }, word.span());
                    after
                }
                (Ident(_), _) => self.read_path(rest, prefix.to_vec()),
                (Punct(sign), _) if sign.as_char() == '*' && !prefix.is_empty() => {
                    self.read_path(rest, prefix.to_vec())
                }
                (Group(group), _) => {
                    self.read(group.stream(), prefix);
                    after
                }
                _ => after,
            };
        }
    }

    /// Reads the rest of `path` from the start of `tokens`, and returns the tokens that follow it.
    fn read_path<'a>(&mut self, tokens: &'a [TokenTree], mut path: Vec<String>) -> &'a [TokenTree] {
        let [first, after @ ..] = tokens else {
            return tokens;
        };
        if let TokenTree::Group(list) = first {
            self.read(list.stream(), &path);
            return after;
        }
        path.push(first.to_string());
        match after {
            [one, two, next, ..] if is(one, ':') && is(two, ':') && continues_path(next) => {
                return self.read_path(&after[2..], path);
            }
            [sign, TokenTree::Group(_), ..] if is(sign, '!') => {
                self.add(Kind::Macro(first.to_string()), first.span());
            }
            _ => {}
        }
        if path.len() > 1 {
            self.add(Kind::Path(path), first.span());
        }
        after
    }

    fn add(&mut self, kind: Kind, span: Span) {
        self.mentions.push(Mention {
            kind,
            span,
            modules: self.modules.clone(),
        });
    }
}

fn is(token: &TokenTree, sign: char) -> bool {
    matches!(token, TokenTree::Punct(found) if found.as_char() == sign)
}

fn continues_path(token: &TokenTree) -> bool {
    match token {
        TokenTree::Ident(_) => true,
        TokenTree::Group(list) => list.delimiter() == Delimiter::Brace,
        _ => is(token, '*'),
    }
}
