//! Animation trees: their state machines, transitions and one-shots.

use godot::classes::animation_node_one_shot::OneShotRequest;
use godot::classes::animation_node_state_machine::StateMachineType;
use godot::classes::{
    AnimationMixer, AnimationNodeStateMachine, AnimationNodeStateMachinePlayback as Playback,
    AnimationTree,
};
use godot::prelude::*;

use super::animation::{ENTRIES, libraries, tracks};
use super::{Family, Live, Nature, id_or_zero, toggle_silently};
use crate::snapshot::digest::digest_of;
use crate::snapshot::state::state;
use crate::snapshot::{Layout, values};

pub const TREE: Family = Family {
    live: &[("playbacks", PLAYBACKS)],
    live_behind,
    // A tree that has a player copies the player's libraries.
    captures: |tree, name, _| {
        let has_player = || !tree.get("anim_player").to_string().is_empty();
        (name.starts_with("libraries/") && has_player()).then_some(false)
    },
    entries: Some(ENTRIES),
    variety: Some(|object| {
        let tree = object.clone().cast::<AnimationTree>();
        let has_player = !tree.get_animation_player().is_empty();
        let root = id_or_zero(tree.get_tree_root());
        digest_of((root, has_player, libraries(object)))
    }),
    rewind: Some(|tree| {
        restart_machines(tree);
        if tree.get("active").booleanize() {
            toggle_silently(tree, "active");
        }
    }),
    // Whatever it has played, an active tree writes all of its tracks in every frame.
    driven: Some(|tree| {
        if !tree.get("active").booleanize() {
            return Vec::new();
        }
        let mixer = tree.clone().cast::<AnimationMixer>();
        let names = mixer.get_animation_list();
        let names = names.as_slice().iter().map(StringName::from);
        tracks(&mixer, names.filter_map(|name| mixer.get_animation(&name)))
    }),
    ..Family::of(&["AnimationTree"])
};

/// Gives the live state behind one of a tree's read-only parameters.
fn live_behind(tree: &Gd<Object>, parameter: &str) -> Option<&'static Live> {
    let (path, leaf) = parameter.strip_prefix("parameters")?.rsplit_once('/')?;
    match leaf {
        "playback" if !is_grouped(tree, path) => Some(&MACHINE),
        "current_state" => Some(&TRANSITION),
        "internal_active" => Some(&ONE_SHOT),
        _ => None,
    }
}

/// A grouped machine is run by the one above it, and must not be started.
fn is_grouped(tree: &Gd<Object>, path: &str) -> bool {
    let root = tree.clone().cast::<AnimationTree>().get_tree_root();
    let root = root.map(Gd::upcast::<Object>);
    let machine = path.split('/').skip(1).fold(root, |node, name| {
        let mut node = node.filter(|node| node.has_method("get_node"))?;
        node.call("get_node", &[name.to_variant()]).try_to().ok()
    });
    machine
        .and_then(|machine| machine.try_cast::<AnimationNodeStateMachine>().ok())
        .is_some_and(|machine| machine.get_state_machine_type() == StateMachineType::GROUPED)
}

/// Notes the state that each new machine starts in. The caller runs this once in each frame.
pub fn learn_first_states() {
    /// A level may enter after the frame's animations have run.
    const MAX_FRAMES: u8 = 3;
    state(|state| {
        let known = &mut state.first_states;
        if !state.unstarted.is_empty() {
            known.retain(|id, _| id.lookup_validity());
        }
        state.unstarted.retain(|id, frames| {
            let playback = Gd::<Playback>::try_from_instance_id(*id).ok();
            let started = playback.filter(|playback| playback.is_playing());
            if let Some(playback) = &started {
                known.entry(*id).or_insert(playback.get_current_node());
            }
            *frames += 1;
            started.is_none() && *frames < MAX_FRAMES
        });
    });
}

fn playback(tree: &Gd<Object>, parameter: &StringName) -> Option<Gd<Playback>> {
    tree.get(parameter).try_to().ok()
}

fn playback_parameters(tree: &Gd<Object>) -> Vec<StringName> {
    let layout = Layout::of(tree);
    let fields = layout
        .fields
        .iter()
        .filter(|it| it.label.ends_with("/playback"));
    fields.map(|field| field.name.clone()).collect()
}

/// The value holds the playback of each state machine.
const PLAYBACKS: Live = Live {
    nature: Nature::HandedOut,
    get: |tree, _| {
        let playbacks = playback_parameters(tree)
            .into_iter()
            .map(|it| tree.get(&it));
        playbacks.collect::<VarArray>().to_variant()
    },
    // A tree that is inside the scene tree ignores this.
    set: |tree, _, value| {
        for (parameter, playback) in playback_parameters(tree).iter().zip(values::items(value)) {
            if playback.try_to::<Gd<Playback>>().is_ok() {
                tree.set(parameter, &playback);
            }
        }
    },
};

/// The value is the state that the machine is in or travels to, or null for its first state.
const MACHINE: Live = Live {
    nature: Nature::Runtime,
    get: |tree, parameter| {
        let Some(playback) = playback(tree, parameter) else {
            return Variant::nil();
        };
        let id = playback.instance_id();
        let destination = playback.get_travel_path().back();
        let current = destination.unwrap_or(playback.get_current_node());
        state(|state| match state.first_states.get(&id) {
            None if !playback.is_playing() => {
                state.unstarted.entry(id).or_default();
                Variant::nil()
            }
            Some(first) if *first == current => Variant::nil(),
            _ => current.to_variant(),
        })
    },
    set: |tree, parameter, value| {
        let Some(mut playback) = playback(tree, parameter) else {
            return;
        };
        // A machine that is told where to start can no longer show where it would have.
        let first = state(|state| {
            let first = state.first_states.entry(playback.instance_id());
            first.or_insert_with(|| "Start".into()).clone()
        });
        playback.start(&value.try_to::<StringName>().unwrap_or(first));
    },
};

/// Ends the fades and travels of a tree's machines, including those that were only just requested.
fn restart_machines(tree: &mut Gd<Object>) {
    let layout = Layout::of(tree);
    for field in &layout.fields {
        if field.label.ends_with("/playback")
            && playback(tree, &field.name).is_some_and(|playback| playback.is_playing())
        {
            let current = field.get(tree);
            layout.write(field, tree, &current);
        }
    }
}

/// Names another parameter of the same animation node. A read-only parameter changes only through
/// such a request parameter, in the next frame.
fn sibling_parameter(parameter: &StringName, leaf: &str) -> String {
    let parameter = parameter.to_string();
    let node = parameter.rsplit_once('/').unwrap_or_default().0;
    format!("{node}/{leaf}")
}

/// The value is the name of the current input.
const TRANSITION: Live = Live {
    nature: Nature::Runtime,
    get: |tree, parameter| tree.get(parameter),
    set: |tree, parameter, value| {
        if value.get_type() == VariantType::STRING {
            tree.set(&sibling_parameter(parameter, "transition_request"), value);
        }
    },
};

/// The value is true while the shot plays and is not fading out. A restarted tree ends a fade.
const ONE_SHOT: Live = Live {
    nature: Nature::Runtime,
    get: |tree, parameter| tree.get(parameter),
    set: |tree, parameter, value| {
        let request = if value.booleanize() {
            OneShotRequest::FIRE
        } else {
            OneShotRequest::ABORT
        };
        let parameter = sibling_parameter(parameter, "request");
        tree.set(&parameter, &request.to_variant());
    },
};
