//! This file declares `WSRF` with its properties, constants and signals.

use godot::prelude::*;
use wsrf_core::world::reason;

use crate::actors::{ReportObject, RequestObject};
use crate::menu::{self, Presentation};
use crate::ops::{ResultObject, Ticket, bridge, machine, main_thread_only};
use crate::project::{AutosaveFlag, SaveMode};
use crate::{players, saving};

/// The bonfire loop: resets, rest sites, respawning, fast travel and saves.
///
/// An engine singleton, so there is no autoload to add. Every request returns a [WSRFTicket] at once
/// and is carried out later in the frame, which makes it safe from anywhere: `_ready`, a physics
/// callback, a paused tree, or one of WSRF's own signals.
#[derive(GodotClass)]
#[class(init, singleton, base = Object, rename = WSRF)]
#[allow(non_snake_case)]
pub struct Wsrf {
    /// The game's own object, which answers WSRF's questions: see [WSRFBridge]. While none is
    /// assigned, it is an instance of the script in the setting `wsrf/bridge/script`.
    #[var(get = get_bridge, set = set_bridge, usage_flags = [NONE])]
    bridge: PhantomVar<Option<Gd<Object>>>,
    /// The object that shows menus, prompts and notifications. While it is null, the setting
    /// `wsrf/ui/presenter` or else the default menu serves.
    #[var(get = get_presenter, set = set_presenter, usage_flags = [NONE])]
    presenter: PhantomVar<Option<Gd<Object>>>,
    /// The slot of automatic saves, and what the slot name `""` means.
    #[var(get = get_active_slot, set = set_active_slot)]
    active_slot: PhantomVar<GString>,
    /// How often [method new_game_plus] has begun the game anew: 0 in the first playthrough. It is saved.
    #[var(get = get_cycle, set = set_cycle)]
    cycle: PhantomVar<i64>,
    /// How many deaths were reported in this game, of all players together. It is saved.
    #[var(get = get_deaths, no_set)]
    deaths: PhantomVar<i64>,
    /// The reason tag `WSRF.Reset.Manual`, the default of [method reset_actor].
    #[var(get = get_reason_manual, no_set)]
    REASON_MANUAL: PhantomVar<GString>,
    /// The reason tag `WSRF.Reset.Region`, the default of [method reset_region].
    #[var(get = get_reason_region, no_set)]
    REASON_REGION: PhantomVar<GString>,
    /// The reason tag `WSRF.Reset.Rest`, of the reset that a rest makes.
    #[var(get = get_reason_rest, no_set)]
    REASON_REST: PhantomVar<GString>,
    /// The reason tag `WSRF.Reset.PlayerDeath`, of the reset that a respawn makes.
    #[var(get = get_reason_player_death, no_set)]
    REASON_PLAYER_DEATH: PhantomVar<GString>,
    // No method takes `&mut self`, since game code that one of them runs may call another.
    base: Base<Object>,
}

#[godot_api]
impl Wsrf {
    /// For `wsrf/save/mode`: no automatic saves.
    #[constant]
    const SAVE_DISABLED: i64 = SaveMode::Disabled as i64;
    /// For `wsrf/save/mode`: automatic saves go to the active slot's file.
    #[constant]
    const SAVE_QUICK: i64 = SaveMode::Quick as i64;
    /// For `wsrf/save/mode`: automatic saves go to the bridge's `_save_project`.
    #[constant]
    const SAVE_PROJECT: i64 = SaveMode::Project as i64;
    /// For `wsrf/save/mode`: automatic saves go to both, from one capture.
    #[constant]
    const SAVE_BOTH: i64 = SaveMode::Both as i64;
    /// For `wsrf/save/autosave`: save when a one shot is consumed, such as a boss or a unique pickup.
    #[constant]
    const AUTOSAVE_CONSUMED: i64 = AutosaveFlag::Consumed as i64;
    /// For `wsrf/save/autosave`: save after a door, or any other `go_to`.
    #[constant]
    const AUTOSAVE_DOOR: i64 = AutosaveFlag::Door as i64;
    /// For `wsrf/save/autosave`: save when a player dies.
    #[constant]
    const AUTOSAVE_DEATH: i64 = AutosaveFlag::Death as i64;

    /// An accepted request begins. A refused one emits nothing on `WSRF`.
    #[signal]
    fn operation_started(ticket: Gd<Ticket>);
    /// An accepted request has ended, in whatever way. It no longer keeps WSRF busy.
    #[signal]
    fn operation_completed(result: Gd<ResultObject>);
    /// A reset begins: one that was asked for, or that of a rest or a respawn.
    #[signal]
    fn reset_started(request: Gd<RequestObject>);
    /// A reset has ended, and every re-created actor has its baseline.
    #[signal]
    fn reset_completed(report: Gd<ReportObject>);
    /// A new node has taken the place of an actor that was freed or could not be restored in place.
    #[signal]
    fn actor_recreated(actor: Gd<Node>);
    /// A one shot was consumed in play. It is emitted later in that frame, and not for a load or a
    /// returning level.
    #[signal]
    fn actor_consumed(scoped_id: GString);
    /// A site went one state forward. `from` and `to` are `RestSite.STATE_` constants.
    #[signal]
    fn site_state_changed(site_id: GString, from: i64, to: i64);
    /// A site was found.
    #[signal]
    fn site_discovered(site_id: GString);
    /// A site was activated.
    #[signal]
    fn site_activated(site_id: GString);
    /// A player's current site or checkpoint has changed to this site.
    #[signal]
    fn site_became_current(site_id: GString, player_index: i64);
    /// A site's first activation wants its effect, animation and sequence played.
    #[signal]
    fn activation_presentation_requested(presentation: Gd<Presentation>);
    /// A rest has reached its transition: the moment to fade out.
    #[signal]
    fn rest_started(ticket: Gd<Ticket>);
    /// The moment to heal and refill: after the rest's reset and before its save.
    #[signal]
    fn rest_effects_requested(ticket: Gd<Ticket>);
    /// A rest has ended, in whatever way.
    #[signal]
    fn rest_completed(result: Gd<ResultObject>);
    /// A player's death was reported: the moment to play it. See [method report_death].
    #[signal]
    fn player_died(player_index: i64);
    /// A respawn has reached its transition: the moment to fade out.
    #[signal]
    fn respawn_started(ticket: Gd<Ticket>);
    /// A respawn has ended, in whatever way.
    #[signal]
    fn respawn_completed(result: Gd<ResultObject>);
    /// A fast travel or a [method go_to] has reached its transition: the moment to fade out.
    #[signal]
    fn travel_started(ticket: Gd<Ticket>);
    /// A fast travel or a [method go_to] has ended, in whatever way.
    #[signal]
    fn travel_completed(result: Gd<ResultObject>);
    /// A player was put somewhere. `transform` is a global `Transform2D` or `Transform3D`.
    #[signal]
    fn player_placed(node: Gd<Node>, transform: Variant);
    /// A player that was put somewhere has had one physics step there. Areas have seen it enter, the
    /// cameras have been snapped again, and the screen has not faded in yet.
    #[signal]
    fn player_settled(node: Gd<Node>);
    /// Another world is now the current one, whether WSRF or the game changed it.
    #[signal]
    fn world_changed(world_id: GString);
    /// A save has ended. Emitted once for each save, automatic ones too.
    #[signal]
    fn save_completed(result: Gd<ResultObject>);
    /// A load has ended, in whatever way.
    #[signal]
    fn load_completed(result: Gd<ResultObject>);
    /// A player chose an action that is the game's own, such as levelling up.
    #[signal]
    fn action_requested(action_id: GString, site_id: GString, player_index: i64);
    /// A site's menu was opened.
    #[signal]
    fn menu_opened(site_id: GString, player_index: i64);
    /// The menu was closed.
    #[signal]
    fn menu_closed();

    /// Returns [member bridge].
    #[func]
    fn get_bridge(&self) -> Option<Gd<Object>> {
        main_thread_only!("WSRF.get_bridge");
        bridge::get()
    }

    /// Sets [member bridge].
    #[func]
    fn set_bridge(&self, bridge: Option<Gd<Object>>) {
        main_thread_only!("WSRF.set_bridge");
        bridge::set(bridge);
    }

    /// Returns [member presenter].
    #[func]
    fn get_presenter(&self) -> Option<Gd<Object>> {
        main_thread_only!("WSRF.get_presenter");
        menu::assigned_presenter()
    }

    /// Sets [member presenter].
    #[func]
    fn set_presenter(&self, presenter: Option<Gd<Object>>) {
        main_thread_only!("WSRF.set_presenter");
        menu::assign_presenter(presenter);
    }

    /// Returns [member active_slot].
    #[func]
    fn get_active_slot(&self) -> GString {
        main_thread_only!("WSRF.get_active_slot");
        GString::from(&saving::active_slot())
    }

    /// Sets [member active_slot].
    #[func]
    fn set_active_slot(&self, active_slot: GString) {
        main_thread_only!("WSRF.set_active_slot");
        saving::set_active_slot(active_slot.to_string(), players::is_in_a_level());
    }

    /// Returns [member cycle].
    #[func]
    fn get_cycle(&self) -> i64 {
        main_thread_only!("WSRF.get_cycle");
        i64::try_from(machine(|machine| machine.sites.progress().cycle)).unwrap_or(i64::MAX)
    }

    /// Sets [member cycle].
    #[func]
    fn set_cycle(&self, cycle: i64) {
        main_thread_only!("WSRF.set_cycle");
        match u64::try_from(cycle) {
            Ok(cycle) => machine(|machine| machine.sites.set_cycle(cycle)),
            Err(_) => engine::error(format!(
                "WSRF.cycle counts from 0 up, so it can't be {cycle}."
            )),
        }
    }

    /// Returns [member deaths].
    #[func]
    fn get_deaths(&self) -> i64 {
        main_thread_only!("WSRF.get_deaths");
        let deaths = machine(|machine| machine.sites.progress().deaths);
        i64::try_from(deaths).unwrap_or(i64::MAX)
    }

    /// Returns [member REASON_MANUAL].
    #[func]
    fn get_reason_manual(&self) -> GString {
        reason::MANUAL.into()
    }

    /// Returns [member REASON_REGION].
    #[func]
    fn get_reason_region(&self) -> GString {
        reason::REGION.into()
    }

    /// Returns [member REASON_REST].
    #[func]
    fn get_reason_rest(&self) -> GString {
        reason::REST.into()
    }

    /// Returns [member REASON_PLAYER_DEATH].
    #[func]
    fn get_reason_player_death(&self) -> GString {
        reason::PLAYER_DEATH.into()
    }
}
