//! The built-in interaction shows a prompt at a site or a trigger, and hears the input that answers it.

use godot::classes::{InputEvent, InputEventJoypadButton, InputEventKey, InputMap};
use godot::global::{JoyButton, Key};
use godot::prelude::*;
use wsrf_core::ops::SiteState;

use super::presenter::{self, Presenter};
use super::{session, state};
use crate::players::areas::{self, Visit};
use crate::players::triggers::{self, Offer};
use crate::project::settings;
use crate::sites::{self, RestSite};
use crate::{ops, players, requests};

#[derive(Clone, PartialEq)]
pub struct Prompt {
    node: InstanceId,
    invitation: Invitation,
    presenter: Option<Presenter>,
}

#[derive(Clone, PartialEq)]
enum Invitation {
    Site(SiteState),
    Trigger(Offer),
}

/// Shows or hides the prompt as players come and go. This runs game code.
pub fn end_frame() {
    let wanted = invitations().next().map(|(visit, invitation)| Prompt {
        node: visit.watcher,
        invitation,
        presenter: Presenter::current(),
    });
    if state(|state| state.prompt.clone()) == wanted {
        return;
    }
    hide();
    let Some((node, prompt)) = wanted.and_then(|prompt| Some((engine::node(prompt.node)?, prompt)))
    else {
        return;
    };
    state(|state| state.prompt.replace(prompt.clone()));
    if state(|state| state.listener)
        .and_then(engine::node)
        .is_none()
    {
        let mut node = Interaction::new_alloc();
        node.set_name("WSRFInteraction");
        state(|state| state.listener = Some(node.instance_id()));
        presenter::add_to_root(node.upcast());
    }
    match (prompt.presenter, prompt.invitation) {
        (Some(presenter), Invitation::Site(_)) => _ = presenter.call("_show_prompt", vslice![node]),
        (Some(presenter), Invitation::Trigger(offer)) => show_offer(&presenter, &node, offer),
        (None, _) => {}
    }
}

/// A game's `_show_prompt` may expect a site, so other nodes have a hook of their own.
fn show_offer(presenter: &Presenter, node: &Gd<Node>, Offer { verb, title }: Offer) {
    const HOOK: &str = "_show_prompt_for";
    if presenter.has("_show_prompt") && !presenter.has(HOOK) {
        let message = format!(
            "{} needs interaction, but the presenter has no {HOOK}(node, verb, title) to show that.",
            engine::describe(node)
        );
        engine::note_once(HOOK.to_owned(), message);
    }
    presenter.call(HOOK, vslice![*node, verb, title]);
}

/// This runs game code.
pub fn hide() {
    if let Some(presenter) = state(|state| state.prompt.take()).and_then(|prompt| prompt.presenter)
    {
        presenter.call("_hide_prompt", &[]);
    }
}

/// Lists the visits at which interacting would do something now, the latest first.
fn invitations() -> impl Iterator<Item = (Visit, Invitation)> {
    areas::visits().into_iter().filter_map(|visit| {
        let is_paused = engine::tree()?.is_paused();
        if is_paused || ops::is_busy() || session::is_open() || players::is_dead(visit.player) {
            return None;
        }
        let Ok(site) = Gd::<RestSite>::try_from_instance_id(visit.watcher) else {
            let offer = triggers::offer(visit.watcher, visit.player)?;
            return Some((visit, Invitation::Trigger(offer)));
        };
        let site = site.bind();
        let state = sites::state_of(&site.id()?);
        site.setup()
            .ok()?
            .invites(state)
            .then_some((visit, Invitation::Site(state)))
    })
}

/// Hears the interact input for every site and trigger, wherever in the tree they are.
#[derive(GodotClass)]
#[class(init, internal, base = Node, rename = WSRFInteraction)]
struct Interaction {
    base: Base<Node>,
}

#[godot_api]
impl INode for Interaction {
    #[func(gd_self)]
    fn unhandled_input(this: Gd<Self>, event: Gd<InputEvent>) {
        if state(|state| state.prompt.is_none()) || !is_interact(&event) {
            return;
        }
        // With several players at sites, a pad's input belongs to the player with the pad's number.
        let pad = event
            .is_class("InputEventJoypadButton")
            .then(|| event.get_device());
        let chosen = invitations().min_by_key(|(visit, _)| i32::try_from(visit.player).ok() != pad);
        if let (Some((visit, invitation)), Some(mut viewport)) = (chosen, this.get_viewport()) {
            viewport.set_input_as_handled();
            let Visit {
                watcher, player, ..
            } = visit;
            match invitation {
                Invitation::Site(_) => {
                    requests::interact(&engine::node(watcher).to_variant(), player.into());
                }
                Invitation::Trigger(_) => triggers::interact(watcher, player),
            }
        }
    }
}

fn is_interact(event: &Gd<InputEvent>) -> bool {
    let action = StringName::from(&settings::interact_action());
    if InputMap::singleton().has_action(&action) {
        return event.is_action_pressed(&action);
    }
    let key = event.clone().try_cast::<InputEventKey>();
    let button = event.clone().try_cast::<InputEventJoypadButton>();
    let is_e =
        key.is_ok_and(|key| [key.get_keycode(), key.get_physical_keycode()].contains(&Key::E));
    let is_top = button.is_ok_and(|button| button.get_button_index() == JoyButton::Y);
    (is_e || is_top) && event.is_pressed() && !event.is_echo()
}
