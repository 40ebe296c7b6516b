//! One pass through the start-up code, in which each value stands only for its origin.

use rustc_hash::FxHashMap;

use super::super::expression::{Expression, Head, INDEX, Link, Term};
use super::super::outline::{Function, Hint, Kind, Statement};
use super::{HOOK, Origin, Program, Receiver, Rolls, Write};

/// Calls are followed only this deep, so that no script can overflow the stack.
const DEPTH: usize = 24;

pub struct Run<'a> {
    pub program: &'a Program,
    pub rolls: Rolls,
    results: FxHashMap<(usize, String, Vec<Origin>, Context), Origin>,
    depth: usize,
}

/// What decides whether a statement runs.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Context {
    pub origin: Origin,
    /// Whether a condition that is not rolled has a say.
    is_conditional: bool,
}

/// One call of a function.
pub struct Frame<'a> {
    pub class: usize,
    pub name: &'a str,
    function: &'a Function,
    locals: FxHashMap<&'a str, Origin>,
    pub context: Context,
    result: Origin,
}

/// What a chain has led to so far.
pub struct Value<'a> {
    pub origin: Origin,
    /// The origin of which object it is, whatever has changed inside it.
    pub choice: Origin,
    pub object: Receiver,
    /// Where the value is kept, so that a change inside it changes that too.
    pub place: Option<Place<'a>>,
    /// The name of the value, if it is an autoload, a class or a constant.
    pub global: Option<&'a str>,
}

#[derive(Clone)]
pub enum Place<'a> {
    Local(&'a str),
    Member(Receiver, &'a str),
}

impl Context {
    fn under(self, condition: Origin) -> Self {
        Self {
            origin: self.origin.max(condition),
            is_conditional: self.is_conditional || condition < Origin::MaybeRolled,
        }
    }
}

impl Value<'_> {
    pub fn new(origin: Origin, object: Receiver) -> Self {
        Self {
            origin,
            choice: origin,
            object,
            place: None,
            global: None,
        }
    }
}

impl<'a> Run<'a> {
    pub fn new(program: &'a Program, rolls: Rolls) -> Self {
        Self {
            program,
            rolls,
            results: FxHashMap::default(),
            depth: 0,
        }
    }

    /// Gives the origin of the result, or `None` if the class has no such function. The versions in
    /// its bases run too, which stands for a call of `super`.
    pub fn call(
        &mut self,
        class: usize,
        name: &str,
        arguments: &[Origin],
        context: Context,
    ) -> Option<Origin> {
        let outlines = self.program.classes[class].outlines.iter();
        let versions: Vec<_> = outlines
            .filter_map(|outline| outline.functions.get_key_value(name))
            .collect();
        versions.first()?;
        let key = (class, name.to_owned(), arguments.to_vec(), context);
        if let Some(known) = self.results.get(&key) {
            return Some(*known);
        }
        if self.depth == DEPTH {
            return Some(Origin::Outside);
        }
        self.results.insert(key.clone(), Origin::Authored);
        self.depth += 1;
        let mut result = Origin::Authored;
        for (name, function) in versions {
            let origins = arguments
                .iter()
                .copied()
                .chain(std::iter::repeat(Origin::Authored));
            let mut frame = Frame {
                class,
                name,
                function,
                locals: function
                    .parameters
                    .iter()
                    .map(|it| &**it)
                    .zip(origins)
                    .collect(),
                context,
                result,
            };
            // In a loop, a local may be read above the line that writes it.
            let mut before = None;
            while before.as_ref() != Some(&frame.locals) {
                before = Some(frame.locals.clone());
                self.block(&function.body, context, &mut frame);
            }
            result = frame.result;
        }
        self.depth -= 1;
        self.results.insert(key, result);
        Some(result)
    }

    /// Gives the origin of what decides whether the block is left early.
    fn block(
        &mut self,
        body: &'a [Statement],
        mut context: Context,
        frame: &mut Frame<'a>,
    ) -> Option<Origin> {
        let (mut condition, mut early) = (Origin::Authored, None);
        for statement in body {
            if statement.kind != Kind::Otherwise {
                condition = Origin::Authored;
            }
            frame.context = context;
            condition = condition.max(self.expression(&statement.expression, frame));
            let origin = condition.max(context.origin);
            let mut inner = context.under(condition);
            match &statement.kind {
                Kind::Local(name) => raise(frame.locals.entry(name).or_default(), origin),
                Kind::For(name) => {
                    raise(frame.locals.entry(name).or_default(), origin);
                    inner.is_conditional = context.is_conditional;
                }
                Kind::Leave => {
                    frame.result = frame.result.max(origin);
                    early = early.max(Some(context.origin));
                }
                _ => {}
            }
            if let Some(origin) = self.block(&statement.body, inner, frame) {
                context = context.under(origin);
                early = early.max(Some(origin));
            }
        }
        early
    }

    pub fn expression(&mut self, expression: &'a Expression, frame: &mut Frame<'a>) -> Origin {
        let origins = expression.iter().map(|term| self.term(term, frame));
        origins.max().unwrap_or_default()
    }

    fn term(&mut self, term: &'a Term, frame: &mut Frame<'a>) -> Origin {
        let mut links = &term.links[..];
        let mut value = match &term.head {
            Head::Name => self.name(&mut links, frame),
            Head::Own => Value::new(Origin::Authored, Receiver::Own),
            Head::Node(name) => Value::new(Origin::Authored, Receiver::Node(name.clone())),
            Head::Text(_) => Value::new(Origin::Authored, Receiver::Unknown),
            Head::Items(items) => Value::new(self.items(items, frame), Receiver::Unknown),
        };
        let mut holders = Vec::new();
        // Chance may pick the object or the index that is written to.
        let mut choice = Origin::Authored;
        while !links.is_empty() {
            holders.extend(value.place.clone());
            let is_index = links[0].name == INDEX;
            choice = value.choice;
            value = self.follow(value, &mut links, &holders, frame);
            if is_index {
                choice = value.choice;
            }
        }
        if let Some(assigned) = &term.assigned {
            let origin = self.expression(assigned, frame).max(choice);
            if let Some(place) = &value.place {
                self.write(place, origin, false, frame);
            }
            for holder in &holders {
                self.write(holder, origin, true, frame);
            }
        }
        value.origin
    }

    fn items(
        &mut self,
        items: &'a [(Option<String>, Expression)],
        frame: &mut Frame<'a>,
    ) -> Origin {
        let mut all = Origin::Authored;
        for (key, item) in items {
            let origin = self.expression(item, frame);
            if let Some(key) = key.as_ref().filter(|_| frame.name == HOOK) {
                let entry = self.rolls.entries.entry((frame.class, key.clone()));
                raise(entry.or_default(), origin.max(frame.context.origin));
            }
            all = all.max(origin);
        }
        all
    }

    /// Takes the first link if it names a local or a global. Else the chain starts at `self`.
    fn name(&self, links: &mut &'a [Link], frame: &Frame<'a>) -> Value<'a> {
        let mut value = Value::new(Origin::Authored, Receiver::Own);
        let [
            Link {
                name,
                arguments: None,
            },
            rest @ ..,
        ] = *links
        else {
            return value;
        };
        let class = &self.program.classes[frame.class];
        if let Some(origin) = frame.locals.get(&**name) {
            value = Value::new(*origin, self.hinted(frame.function.hints.get(name), frame));
            value.place = Some(Place::Local(name));
        } else if let Some(named) = class.names.get(name) {
            value.object = Receiver::Class(*named);
            value.global = Some(name);
        } else if name.starts_with(char::is_uppercase) && !class.declares(name) {
            value.object = Receiver::Unknown;
            value.global = Some(name);
        } else {
            return value;
        }
        *links = rest;
        value
    }

    fn hinted(&self, hint: Option<&Hint>, frame: &Frame) -> Receiver {
        let names = &self.program.classes[frame.class].names;
        match hint {
            Some(Hint::Node(name)) => Receiver::Node(name.clone()),
            Some(Hint::Type(name)) if names.contains_key(name) => Receiver::Class(names[name]),
            _ => Receiver::Unknown,
        }
    }

    /// Lists the classes that an object may have.
    pub fn classes_of(&self, object: &Receiver, own: usize) -> Vec<usize> {
        let all = 0..self.program.classes.len();
        match object {
            Receiver::Own => vec![own],
            Receiver::Class(base) => all.filter(|it| self.program.is_a(*it, *base)).collect(),
            Receiver::Node(_) | Receiver::Unknown => all.collect(),
        }
    }

    pub fn read(&mut self, from: &Value, name: &'a str, frame: &Frame) -> Value<'a> {
        let program = self.program;
        let mut classes = self.classes_of(&from.object, frame.class);
        classes.retain(|class| program.classes[*class].declares(name));
        let is_seen = |write: &Write| match (&write.receiver, &from.object) {
            (Receiver::Own, Receiver::Own) => write.writer == frame.class,
            (Receiver::Own, _) => classes.contains(&write.writer),
            (Receiver::Class(base), _) => classes.iter().any(|it| program.is_a(*it, *base)),
            (Receiver::Node(one), Receiver::Node(other)) if one != other => false,
            // Many scripts write to some node's `position`, which says nothing of this one's.
            _ => {
                !classes.is_empty()
                    || (write.writer == frame.class && write.receiver == from.object)
            }
        };
        let writes = self.rolls.writes.get(name).into_iter().flatten();
        // A write inside a node or a script's object is known by its own name.
        let (mut origin, mut choice) = match from.object {
            Receiver::Unknown => (from.origin, from.origin),
            _ => (from.choice, from.choice),
        };
        for (write, written) in writes.filter(|(write, _)| is_seen(write)) {
            raise(&mut origin, *written);
            if !write.is_inside {
                raise(&mut choice, *written);
            }
        }
        if from.global.is_some() && !classes.is_empty() {
            origin = origin.max(Origin::Outside);
        }
        for class in classes {
            let result = self.call(class, &format!("{name}?"), &[], Context::default());
            origin = origin.max(result.unwrap_or_default());
        }
        let outlines = &program.classes[frame.class].outlines;
        let hint = outlines.iter().find_map(|outline| outline.hints.get(name));
        let hint = hint.filter(|_| from.object == Receiver::Own);
        Value {
            choice,
            place: Some(Place::Member(from.object.clone(), name)),
            ..Value::new(origin, self.hinted(hint, frame))
        }
    }

    pub fn write(
        &mut self,
        place: &Place<'a>,
        origin: Origin,
        is_inside: bool,
        frame: &mut Frame<'a>,
    ) {
        let origin = origin.max(frame.context.origin);
        match place {
            Place::Local(name) => raise(frame.locals.entry(name).or_default(), origin),
            Place::Member(receiver, name) => {
                self.note(receiver, name, origin, is_inside, frame);
                for class in self.classes_of(receiver, frame.class) {
                    self.call(class, &format!("{name}="), &[origin], frame.context);
                }
            }
        }
    }

    pub fn note(
        &mut self,
        receiver: &Receiver,
        name: &str,
        origin: Origin,
        is_inside: bool,
        frame: &Frame,
    ) {
        let write = Write {
            name: name.to_owned(),
            receiver: receiver.clone(),
            writer: frame.class,
            is_inside,
        };
        let mut origin = origin.max(frame.context.origin);
        if frame.context.is_conditional {
            origin = origin.min(Origin::MaybeRolled);
        }
        let writes = self.rolls.writes.entry(name.to_owned()).or_default();
        raise(writes.entry(write).or_default(), origin);
    }
}

fn raise(known: &mut Origin, origin: Origin) {
    *known = origin.max(*known);
}
