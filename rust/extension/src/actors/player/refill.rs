//! Refills a player's `refilled_properties`. Until then they are kept as `persistent_properties` are.

use godot::prelude::*;
use wsrf_core::world::Refill;

use crate::actors::actor::Actor;
use crate::actors::recording::RestoreProblems;
use crate::actors::state::state;
use crate::actors::{expressions, registry, reporting};
use crate::codec;
use crate::snapshot::{Overlay, Snapshot, locate, values};

/// While this is held, whatever writes to the player refills it too.
pub struct RefillDue(u32);

impl RefillDue {
    pub fn of(player: u32) -> Self {
        state(|state| state.refills_due.push(player));
        Self(player)
    }
}

impl Drop for RefillDue {
    fn drop(&mut self) {
        state(|state| {
            if let Some(at) = state.refills_due.iter().position(|due| *due == self.0) {
                state.refills_due.swap_remove(at);
            }
        });
    }
}

/// Refills a player and changes nothing else, as a rest does. Runs game code.
pub fn refill(player: u32) {
    if let Some(actor) = super::find(player).filter(|actor| !entries(actor).is_empty()) {
        let _due = RefillDue::of(player);
        reporting::finish(&actor, RestoreProblems::default(), None);
    }
}

fn entries(actor: &Actor) -> Vec<String> {
    let config = actor.config();
    let entries = config.settings.paths.refilled.as_slice().iter();
    let entries = entries.map(|entry| entry.to_string());
    entries.filter(|entry| !entry.trim().is_empty()).collect()
}

fn due_entries(actor: &Actor) -> Vec<String> {
    let is_due = |index| state(|state| state.refills_due.contains(&index));
    if actor.player.is_some_and(is_due) {
        entries(actor)
    } else {
        Vec::new()
    }
}

/// A dead player's record has no health. Writing that could make a setter kill the player again.
pub fn leave_out_if_due(actor: &Actor, baseline: &Snapshot, overlay: &mut Overlay) {
    for entry in due_entries(actor) {
        let path = Refill::of(&entry).path;
        overlay.leave_out(&baseline.listed_as(path, &actor.config().settings.paths));
    }
}

/// Call this after anything was written to an actor. Runs game code.
pub fn refill_if_due(actor: &Actor) {
    for entry in due_entries(actor) {
        if let Err(cause) = write(actor, &Refill::of(&entry)) {
            engine::error(format!(
                "refilled_properties of {} has \"{entry}\", which fails: {}. Write `hp = max_hp`, or `hp` alone for the value that it starts with.",
                actor.path(),
                cause.trim_end_matches('.'),
            ));
        }
    }
}

fn write(actor: &Actor, refill: &Refill) -> Result<(), String> {
    let (Some(player), Some(baseline)) = (actor.node(), actor.baseline(false)) else {
        return Ok(());
    };
    // A path that leads nowhere was reported when the player arrived.
    let Some((mut holder, property)) = locate(&player, refill.path) else {
        return Ok(());
    };
    let value = match refill.value {
        Some(_) if property.is_empty() => return Err("a whole branch takes no value".to_owned()),
        Some(text) => evaluate(&player, &holder, text)?,
        None if holder == player || player.is_ancestor_of(&holder) => {
            baseline.write_listed(&baseline.listed_as(refill.path, &actor.config().settings.paths));
            return Ok(());
        }
        // The player's own baseline has only the value that it found on entering this level.
        None => registry::of_node(holder.instance_id())
            .and_then(|other| other.baseline(false)?.captured(property))
            .ok_or("that node is neither a part of the player nor a saved autoload")?,
    };
    if !holder.is_instance_valid() {
        return Ok(());
    }
    let present = holder.get_indexed(property);
    let value = fitted(&value, &present)
        .ok_or_else(|| format!("the value {value} has another type than the property"))?;
    if !values::equal(&value, &present) && holder.is_instance_valid() {
        holder.set_indexed(property, &value);
    }
    Ok(())
}

/// The text is a path such as `Health:max_hp`, or an expression on the player or else on `holder`.
fn evaluate(player: &Gd<Node>, holder: &Gd<Node>, text: &str) -> Result<Variant, String> {
    if text.is_empty() {
        return Err("nothing follows the =".to_owned());
    }
    if let Some((node, property)) = locate(player, text).filter(|(node, _)| node != player) {
        return Ok(node.get_indexed(property));
    }
    let text = GString::from(text);
    expressions::evaluate(player, &text).or_else(|cause| {
        if holder != player && holder.is_instance_valid() {
            expressions::evaluate(holder, &text)
        } else {
            Err(cause)
        }
    })
}

/// Gives a copy of `value` with the type of `present`, so that spending it leaves the maximum alone.
fn fitted(value: &Variant, present: &Variant) -> Option<Variant> {
    let is_number = |it: &Variant| [VariantType::INT, VariantType::FLOAT].contains(&it.get_type());
    // The engine converts a number itself, where the variable has a type.
    if is_number(value) && is_number(present) {
        return Some(value.clone());
    }
    let copy = values::deep_copy(value.clone());
    codec::fit(copy, present.get_type(), present).ok()
}
