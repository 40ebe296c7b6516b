//! Turns a game's call into a request to the machine, and its answer into a ticket.

use std::rc::Rc;

use godot::prelude::*;
use wsrf_core::ops::{Admission, Code, Facts, Kind, Problem, Request, SaveRoutes};
use wsrf_core::world::{ResetRequest, ScopedId};

use super::pump::{self, Errand};
use super::{Ticket, Wsrf, machine, players, sites, worlds};
use crate::actors;
use crate::project::{files, settings};
use crate::saving::{self, Slot};

pub fn discover(site: &Variant, player: i64) -> Gd<Ticket> {
    at_site(Kind::Discover, site, player, Request::Discover)
}

pub fn activate(site: &Variant, player: i64) -> Gd<Ticket> {
    at_site(Kind::Activate, site, player, Request::Activate)
}

pub fn interact(site: &Variant, player: i64) -> Gd<Ticket> {
    at_site(Kind::Activate, site, player, Request::Interact)
}

pub fn rest(site: &Variant, player: i64) -> Gd<Ticket> {
    at_site(Kind::Rest, site, player, Request::Rest)
}

/// A site's Save action, which goes where automatic saves go.
pub fn save_at(site: &Variant, player: i64) -> Gd<Ticket> {
    at_site(Kind::Save, site, player, Request::SaveAt)
}

pub fn at_site(
    kind: Kind,
    site: &Variant,
    player: i64,
    request: impl FnOnce(ScopedId) -> Request,
) -> Gd<Ticket> {
    match sites::identify(site) {
        Ok(site) => for_player(kind, request(site), player),
        Err(problem) => refuse(kind, None, player, problem),
    }
}

pub fn respawn(player: i64) -> Gd<Ticket> {
    let index = u32::try_from(player).ok();
    let checkpoint =
        index.and_then(|index| machine(|machine| machine.sites.checkpoint(index).cloned()));
    match checkpoint.as_ref().map(sites::refresh) {
        Some(Err(problem)) => refuse(Kind::Respawn, checkpoint, player, problem),
        _ => for_player(Kind::Respawn, Request::Respawn(None), player),
    }
}

fn for_player(kind: Kind, request: Request, player: i64) -> Gd<Ticket> {
    match u32::try_from(player) {
        Ok(index) => {
            let facts = facts(request.site(), index);
            submit(request, index, facts).ticket.clone()
        }
        Err(_) => refuse(
            kind,
            request.site().cloned(),
            player,
            Problem::no_player(player),
        ),
    }
}

/// An operation of kind `action`. The pump runs `work`, which gives warnings or a failure.
pub fn act(
    site: ScopedId,
    player: i64,
    work: impl FnOnce() -> Result<Vec<String>, Problem> + 'static,
) -> Gd<Ticket> {
    let Ok(index) = u32::try_from(player) else {
        return refuse(Kind::Action, Some(site), player, Problem::no_player(player));
    };
    let errand = submit(Request::Action(site), index, Facts::default());
    errand.work.set(Some(Box::new(work)));
    errand.ticket.clone()
}

pub fn touch(site: ScopedId, player: u32) {
    if sites::refresh(&site).is_ok() {
        let facts = facts(Some(&site), player);
        if let Some(admission) = machine(|machine| machine.touch(site, player, facts)) {
            open(&admission, player.into());
        }
        pump::wake();
    }
}

pub fn reset_region(request: ResetRequest) -> Gd<Ticket> {
    if request.region.is_empty() {
        let message =
            "reset_region needs a region. Give it a tag such as Castle, or * for every actor.";
        return refuse(Kind::Reset, None, 0, Problem::new(Code::NoRegion, message));
    }
    plain(Request::Reset(request, None)).ticket.clone()
}

pub fn reset_actor(actor: &Variant, request: ResetRequest) -> Gd<Ticket> {
    let id = match actor.try_to::<Gd<Node>>() {
        Ok(node) => actors::identity(&node).map(|identity| identity.id),
        Err(_) => ScopedId::parse(&actor.to_string()).filter(actors::is_known),
    };
    match id {
        Some(id) => plain(Request::Reset(request, Some(id))).ticket.clone(),
        None => {
            let message = format!(
                "{actor} is no actor. Pass a node in the tree that has a StateComponent child or, \
                 for one that is freed or not loaded, its scoped ID."
            );
            refuse(
                Kind::Reset,
                None,
                0,
                Problem::new(Code::UnknownActor, message),
            )
        }
    }
}

pub fn new_game() -> Gd<Ticket> {
    plain(Request::NewGame).ticket.clone()
}

pub fn quick_save(slot: &str) -> Gd<Ticket> {
    match saving::slot(slot) {
        Ok(slot) => with_slot(&save(SaveRoutes::FILE), &slot),
        Err(problem) => refuse(Kind::Save, None, 0, problem),
    }
}

fn with_slot(errand: &Errand, slot: &Slot) -> Gd<Ticket> {
    errand.slot.replace(slot.name().to_owned());
    errand.ticket.clone()
}

/// A save that goes where `wsrf/save/mode` says, if that is anywhere.
pub fn automatic_save() {
    let routes = save_routes();
    if routes.any() {
        save(routes);
    }
}

fn save(routes: SaveRoutes) -> Rc<Errand> {
    // The caller's next line may take the level, and the players with it, out of the tree.
    players::note_places();
    plain(Request::Save(routes))
}

pub fn quick_load(slot: &str) -> Gd<Ticket> {
    // Busy comes first, and a save that is on its way may be the very one to load.
    let can_tell = machine(|machine| !machine.is_busy() && !machine.will_save());
    let slot = saving::slot(slot).and_then(|slot| match can_tell {
        true => saving::require_save(&slot).map(|()| slot),
        false => Ok(slot),
    });
    match slot {
        Ok(slot) => with_slot(&plain(Request::Load), &slot),
        Err(problem) => refuse(Kind::Load, None, 0, problem),
    }
}

pub fn apply_save_data(data: &Variant) -> Gd<Ticket> {
    match saving::from_data(data) {
        Ok(loaded) => {
            let errand = plain(Request::Load);
            errand.given.set(Some(loaded));
            errand.ticket.clone()
        }
        Err(problem) => refuse(Kind::Load, None, 0, problem),
    }
}

/// A ticket that is already over. Its `completed` still comes, later in the frame.
pub fn refuse(kind: Kind, site: Option<ScopedId>, player: i64, problem: Problem) -> Gd<Ticket> {
    let admission = machine(|machine| machine.refuse(kind, site, problem));
    open(&admission, player).ticket.clone()
}

/// A request that depends on no player, site or setting.
fn plain(request: Request) -> Rc<Errand> {
    submit(request, 0, Facts::default())
}

fn submit(request: Request, player: u32, facts: Facts) -> Rc<Errand> {
    let admission = machine(|machine| machine.request(request, player, facts));
    open(&admission, player.into())
}

fn open(admission: &Admission, player: i64) -> Rc<Errand> {
    let errand = pump::open(admission, player);
    if admission.accepted && machine(|machine| machine.will_save()) {
        saving::watch_quit();
    }
    errand
}

/// May run the bridge's `_get_player`.
pub fn facts(site: Option<&ScopedId>, player: u32) -> Facts {
    let presence = players::presence(player);
    players::note_places();
    Facts {
        player: presence,
        worlds: worlds::loaded().map(|world| world.id).collect(),
        scene: worlds::current_scene().as_ref().and_then(files::scene_of),
        site_destroyed: site.is_some_and(actors::is_destroyed),
        start: players::start(player).filter(|_| settings::start_is_checkpoint()),
        resume_in_place: settings::resume_in_place(),
        routes: save_routes(),
        redirects: crate::project::redirects(),
    }
}

fn save_routes() -> SaveRoutes {
    let mode = settings::save_mode();
    SaveRoutes {
        file: matches!(mode, Wsrf::SAVE_QUICK | Wsrf::SAVE_BOTH),
        project: matches!(mode, Wsrf::SAVE_PROJECT | Wsrf::SAVE_BOTH),
    }
}
