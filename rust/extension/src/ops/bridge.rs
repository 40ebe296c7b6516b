//! The bridge is the game's own script, which answers WSRF's questions.

use godot::classes::node::{InternalMode, ProcessMode};
use godot::prelude::*;
use wsrf_core::ops::{Code, Problem};

use super::{state, wait};
use crate::project::{resources, settings};

/// The base class of a bridge: the one script through which a game answers WSRF's questions.
///
/// Name the script in the setting `wsrf/bridge/script`, or assign an instance to [member WSRF.bridge].
/// WSRF puts it in the tree. Any other object with some of these methods will do as well.
///
/// All are optional. Those that do work may `await`, under `wsrf/operations/timeout_seconds`, and fail
/// by returning `false`:
///
/// - `_apply_rest_effects(ticket: WSRFTicket)`: heal and refill, after a rest's reset and before its save.
/// - `_change_world(scene_path: String)`: bring that level in your own way, and return once it is in the tree.
/// - `_prepare_destination(site_info: WSRFSiteInfo)`: load the room that holds the site, before anyone is moved.
/// - `_place_player(node: Node, transform: Variant)`: move an unusual player, in place of WSRF.
/// - `_handle_travel_failure(result: WSRFResult)`: find the player a place after a respawn, travel or load failed.
/// - `_save_project(data: Dictionary, slot: String)`: store WSRF's data in the game's own save.
///
/// These answer at once:
///
/// - `_get_player(player_index: int) -> Node`: that player, or null to let WSRF find it.
/// - `_get_tags(player_index: int) -> PackedStringArray`: the tags that menu actions ask about.
/// - `_check_action(action: WSRFMenuAction, site_id: String, player_index: int)`: the last word on an entry of a menu.
/// - `_get_save_summary() -> Dictionary`: plain data for a slot screen, which gets it as [member WSRFSaveInfo.summary].
// The hooks are not declared as virtual methods. Whatever the declared return type, GDScript would
// refuse to compile either a hook that is `-> void` or one that is `-> bool`.
#[derive(GodotClass)]
#[class(init, base = Node, rename = WSRFBridge)]
pub struct Bridge {}

/// A `Variant` keeps a reference-counted bridge alive, and is safe to hold after a node is freed.
#[derive(Default)]
pub struct Bridges {
    assigned: Variant,
    /// This was the setting's value when `made` was made from it.
    script: GString,
    made: Variant,
}

pub fn get() -> Option<Gd<Object>> {
    let assigned = state(|state| state.bridges.assigned.clone()).try_to().ok();
    if assigned.is_some() || !engine::is_playing() {
        return assigned;
    }
    let script = settings::bridge_script();
    if state(|state| std::mem::replace(&mut state.bridges.script, script.clone())) != script {
        let made = make(&script);
        let old = state(|state| std::mem::replace(&mut state.bridges.made, made));
        if let Ok(mut old) = old.try_to::<Gd<Node>>() {
            old.queue_free();
        }
        engine::defer(put_in_tree);
    }
    state(|state| state.bridges.made.clone()).try_to().ok()
}

pub fn set(bridge: Option<Gd<Object>>) {
    // If the game assigns the setting's own bridge, a later change of the setting must still count.
    let bridge = bridge.to_variant();
    let is_made = state(|state| state.bridges.made.clone()) == bridge;
    let bridge = if is_made { Variant::nil() } else { bridge };
    let _old = state(|state| std::mem::replace(&mut state.bridges.assigned, bridge));
    if engine::is_playing() {
        engine::defer(put_in_tree);
    }
}

fn make(path: &GString) -> Variant {
    if path.is_empty() {
        return Variant::nil();
    }
    let made = resources::load(&path.to_string()).and_then(resources::new_object);
    made.unwrap_or_else(|| {
        engine::error(format!(
            "wsrf/bridge/script is \"{path}\", which is no script that can be made with new(). \
             Name a script that extends WSRFBridge, or clear the setting."
        ));
        Variant::nil()
    })
}

/// A bridge needs the tree in order to await a timer. The tree also frees it in the end.
fn put_in_tree() {
    let (assigned, made) =
        state(|state| (state.bridges.assigned.clone(), state.bridges.made.clone()));
    let assigned = assigned.try_to::<Gd<Bridge>>().map(Gd::upcast::<Node>);
    for mut node in assigned.into_iter().chain(made.try_to()) {
        if let Some(mut root) = engine::root().filter(|_| node.get_parent().is_none()) {
            node.set_name("WSRFBridge");
            node.set_process_mode(ProcessMode::ALWAYS);
            root.add_child_ex(&node).internal(InternalMode::BACK).done();
        }
    }
}

pub fn has(hook: &str) -> bool {
    get().is_some_and(|bridge| bridge.has_method(hook))
}

/// Calls a hook that answers at once. Returns `None` if the bridge does not have it.
pub fn ask(hook: &str, arguments: &[Variant]) -> Option<Variant> {
    let mut bridge = get().filter(|bridge| bridge.has_method(hook))?;
    let answer = bridge.try_call(hook, arguments).unwrap_or_else(|_| {
        let count = arguments.len();
        engine::error(format!(
            "the bridge's {hook} can't be called with the {count} argument(s) that WSRF gives it. \
             See WSRFBridge for its parameters."
        ));
        false.to_variant()
    });
    Some(answer)
}

/// Runs a hook that does work, if the bridge has it, and waits for it. It fails with `code`.
pub async fn run(hook: &str, arguments: &[Variant], code: Code) -> Result<(), Problem> {
    let Some(bridge) = get().map(|bridge| bridge.instance_id()) else {
        return Ok(());
    };
    put_in_tree();
    let answer = wait::Answer::of(ask(hook, arguments).unwrap_or_default());
    let failure = |how| Err(Problem::new(code, format!("The bridge's {hook} {how}.")));
    wait::until(|| match answer.take() {
        Some(value) if value == false.to_variant() => Some(failure("returned false")),
        Some(_) => Some(Ok(())),
        None if !bridge.lookup_validity() => Some(failure("was freed while it waited")),
        None => None,
    })
    .await
}
