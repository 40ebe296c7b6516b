//! Finds the names in the sources of the library and the addon. It knows no types.

use std::collections::HashSet;
use std::path::Path;

use walkdir::WalkDir;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Rust,
    /// A script or a scene.
    Godot,
}

pub struct Source {
    /// The path from the checkout's root, with forward slashes.
    pub path: String,
    pub language: Language,
    /// The words outside comments and strings.
    words: HashSet<String>,
    /// The strings that are one word.
    strings: HashSet<String>,
    /// The words that a script declares for itself.
    declared: HashSet<String>,
    /// Each call in a script, with its number of arguments.
    calls: Vec<(String, usize)>,
}

pub fn all() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut sources = Vec::new();
    for folder in ["rust/engine", "rust/extension", "addons/wsrf"] {
        for file in WalkDir::new(root.join(folder)).into_iter().flatten() {
            let path = file.path().strip_prefix(&root).unwrap_or(file.path());
            let path = path.to_string_lossy().replace('\\', "/");
            if [".rs", ".gd", ".tscn"]
                .iter()
                .any(|end| path.ends_with(end))
            {
                let code = std::fs::read_to_string(file.path()).unwrap_or_default();
                sources.push(Source::new(&path, &code));
            }
        }
    }
    assert!(sources.len() > 100, "the sources were not found");
    sources
}

impl Source {
    pub fn new(path: &str, code: &str) -> Self {
        let is_rust = path.ends_with(".rs");
        let mut source = Self {
            path: path.to_owned(),
            language: if is_rust {
                Language::Rust
            } else {
                Language::Godot
            },
            words: HashSet::new(),
            strings: HashSet::new(),
            declared: HashSet::new(),
            calls: Vec::new(),
        };
        let tokens = tokens(code, if is_rust { "//" } else { "#" });
        for (at, &token) in tokens.iter().enumerate() {
            let before = tokens[at.saturating_sub(1)];
            if token.starts_with('"') {
                let string = token.trim_matches('"').to_owned();
                // A scene names its classes in strings.
                if path.ends_with(".tscn") {
                    source.words.insert(string.clone());
                }
                source.strings.insert(string);
            } else if ["func", "var", "const", "signal", "for"].contains(&before) && !is_rust {
                source.declared.insert(token.to_owned());
            } else if token.starts_with(is_in_word) {
                source.words.insert(token.to_owned());
                if !is_rust && tokens.get(at + 1) == Some(&"(") {
                    source
                        .calls
                        .push((token.to_owned(), count_arguments(&tokens[at + 2..])));
                }
            }
        }
        source
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.words.contains(name) || self.strings.contains(name)
    }

    /// Whether the engine may be asked for this name. In Rust only a string is looked up by name.
    pub fn looks_up(&self, name: &str) -> bool {
        match self.language {
            Language::Rust => self.strings.contains(name),
            Language::Godot => self.has(name) && !self.declared.contains(name),
        }
    }

    pub fn calls(&self) -> impl Iterator<Item = (&str, usize)> {
        let calls = self
            .calls
            .iter()
            .map(|(name, count)| (name.as_str(), *count));
        calls.filter(|(name, _)| !self.declared.contains(*name))
    }

    /// Whether a script calls the name, or Rust has it in a string.
    pub fn may_call(&self, name: &str) -> bool {
        self.language == Language::Rust || self.calls().any(|call| call.0 == name)
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Splits code into words, strings and single signs, and drops the comments.
fn tokens<'a>(mut code: &'a str, comment: &str) -> Vec<&'a str> {
    let mut tokens = Vec::new();
    while let Some(first) = code.chars().next() {
        let end = if code.starts_with(comment) {
            code.find('\n')
        } else if code.starts_with("'\"'") {
            Some(3)
        } else if first == '"' {
            string_end(code)
        } else if is_in_word(first) {
            code.find(|letter| !is_in_word(letter))
        } else {
            Some(first.len_utf8())
        };
        let (token, rest) = code.split_at(end.unwrap_or(code.len()));
        if !first.is_whitespace() && !token.starts_with(comment) {
            tokens.push(token);
        }
        code = rest;
    }
    tokens
}

fn string_end(code: &str) -> Option<usize> {
    let mut letters = code.char_indices().skip(1);
    while let Some((at, letter)) = letters.next() {
        match letter {
            '"' => return Some(at + 1),
            '\\' => _ = letters.next(),
            _ => {}
        }
    }
    None
}

/// Counts the arguments up to the bracket that closes a call.
fn count_arguments(tokens: &[&str]) -> usize {
    let (mut depth, mut count, mut is_new) = (0, 0, true);
    for &token in tokens {
        if depth == 0 && token == ")" {
            break;
        }
        count += usize::from(is_new);
        is_new = depth == 0 && token == ",";
        depth += i32::from("([{".contains(token)) - i32::from(")]}".contains(token));
    }
    count
}
