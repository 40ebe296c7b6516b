//! What a call gives and changes, be it of a script's function or of the engine's.

use super::super::expression::{Expression, INDEX, Link, last_name, text_of};
use super::run::{Frame, Place, Run, Value};
use super::{Origin, Receiver};

/// These engine methods give another result in each run. So does any with `rand` or `random` as a
/// word of its name, and any of `Time`.
const CHANCE: [&str; 9] = [
    "shuffle",
    "create_id",
    "get_entropy",
    "get_instance_id",
    "get_process_id",
    "get_frames_drawn",
    "get_process_frames",
    "get_physics_frames",
    "generate_scene_unique_id",
];

/// An engine method changes the value that it is called on if its name starts with one of these.
const CHANGES: [&str; 27] = [
    "add_point",
    "add_to_group",
    "append",
    "apply_scale",
    "assign",
    "erase",
    "fill",
    "global_rotate",
    "global_translate",
    "insert",
    "look_at",
    "merge",
    "move_local",
    "play",
    "pop_",
    "push_",
    "randomize",
    "remove_at",
    "resize",
    "reverse",
    "rotate_",
    "scale_object",
    "set_",
    "shuffle",
    "sort",
    "start",
    "translate_",
];

impl<'a> Run<'a> {
    /// Takes the next link of a chain. `holders` are the places that the chain has gone through.
    pub fn follow(
        &mut self,
        from: Value<'a>,
        links: &mut &'a [Link],
        holders: &[Place<'a>],
        frame: &mut Frame<'a>,
    ) -> Value<'a> {
        let is_call = |link: &Link| ["call", "call_deferred", "callv"].contains(&&*link.name);
        let (mut name, mut arguments) = match *links {
            [
                Link {
                    name,
                    arguments: Some(arguments),
                },
                rest @ ..,
            ] => {
                *links = rest;
                (&**name, &arguments[..])
            }
            [method, call, rest @ ..] if is_call(call) => {
                *links = rest;
                (&*method.name, call.arguments.as_deref().unwrap_or_default())
            }
            [member, rest @ ..] => {
                *links = rest;
                return self.read(&from, &member.name, frame);
            }
            [] => return from,
        };
        let text = arguments.first().and_then(text_of);
        if let ("call" | "call_deferred" | "callv", Some(method)) = (name, text) {
            (name, arguments) = (method, &arguments[1..]);
        }
        let evaluate = |argument: &'a Expression| self.expression(argument, frame);
        let origins: Vec<Origin> = arguments.iter().map(evaluate).collect();
        if let Some(result) = self.call_script(&from, name, &origins, frame) {
            return result;
        }
        let mut given = origins.iter().copied().max().unwrap_or_default();
        if is_chance(name) || [Some("Time"), Some("RandomNumberGenerator")].contains(&from.global) {
            given = Origin::Rolled;
        } else if matches!(from.global, Some("Engine" | "OS")) && name != "is_editor_hint" {
            given = given.max(Origin::Outside);
        }
        let mut object = Receiver::Unknown;
        match (name, text) {
            ("get_node" | "get_node_or_null" | "find_child", Some(path)) => {
                object = Receiver::Node(last_name(path));
            }
            ("load" | "preload", Some(path)) => {
                let named = self.program.classes[frame.class].names.get(path);
                object = named.map_or(object, |class| Receiver::Class(*class));
            }
            ("get", Some(member)) => return self.read(&from, member, frame),
            ("set" | "set_deferred", Some(member)) => {
                self.write(
                    &Place::Member(from.object.clone(), member),
                    given,
                    false,
                    frame,
                );
            }
            ("set_shader_parameter", Some(parameter)) => {
                let name = format!("shader_parameter/{parameter}");
                self.note(&from.object, &name, given, false, frame);
            }
            _ => {}
        }
        if ["rotate", "translate", "set"].contains(&name)
            || CHANGES.iter().any(|it| name.starts_with(it))
        {
            self.note(&from.object, &format!("{name}()"), given, false, frame);
            for holder in holders {
                self.write(holder, given, true, frame);
            }
        }
        Value::new(given.max(from.origin), object)
    }

    /// Returns `None` if no script that the object may have defines the function.
    fn call_script(
        &mut self,
        on: &Value,
        name: &str,
        arguments: &[Origin],
        frame: &Frame,
    ) -> Option<Value<'a>> {
        let is_class = matches!(on.object, Receiver::Class(_));
        if name == INDEX || (on.global.is_some() && !is_class) {
            return None;
        }
        let function = match name {
            "super" => frame.name,
            "new" if is_class => "_init",
            _ => name,
        };
        let mut context = frame.context;
        context.origin = context.origin.max(on.choice);
        let mut result = None;
        for class in self.classes_of(&on.object, frame.class) {
            let is_unreadable = is_class && self.program.classes[class].outlines.is_empty();
            let called = self.call(class, function, arguments, context);
            result = result.max(called.or(is_unreadable.then_some(Origin::Outside)));
        }
        if name == "new" && is_class {
            // The object's own variables hold what is rolled.
            return Some(Value::new(Origin::Authored, on.object.clone()));
        }
        Some(Value::new(result?.max(on.choice), Receiver::Unknown))
    }
}

fn is_chance(method: &str) -> bool {
    let mut words = method.split('_');
    let is_dice =
        |word| ["rand", "randi", "randf", "randfn", "random", "randomize"].contains(&word);
    CHANCE.contains(&method) || words.any(is_dice)
}
