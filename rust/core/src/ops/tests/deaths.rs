//! These tests hold a reported death to its promises.

use super::rig::{Rig, cave, death, tower};
use crate::ops::*;

fn dropped(progress: &Progress) -> Option<Amount> {
    Some(progress.players[&0].drop.as_ref()?.amounts["souls"])
}

fn count(rig: &Rig, entry: &str) -> usize {
    rig.log.iter().filter(|logged| *logged == entry).count()
}

#[test]
fn a_death_at_any_moment_of_any_trip_is_counted_once_and_ends_well() {
    for request in [Request::Rest(tower()), Request::Travel(cave())] {
        let mut before = Rig::explored(|_| {});
        (before.is_slow, before.souls) = (true, 70);
        let trip = before.ask(request);
        while before.step() {
            let mut rig = before.clone();
            assert_eq!(rig.play(death(0.0)).status, Status::Succeeded);
            assert_eq!(rig.outcome(trip).status, Status::Succeeded);
            let progress = rig.machine.sites.progress();
            assert_eq!((progress.deaths, count(&rig, "Died")), (1, 1));
            assert_eq!((rig.souls, dropped(progress)), (0, Some(Amount::Whole(70))));
        }
    }
}

#[test]
fn a_save_from_any_moment_of_a_death_loads_as_after_the_respawn() {
    let mut before = Rig::explored(|_| {});
    (before.is_slow, before.souls) = (true, 70);
    before.ask(death(0.5));
    while before.machine.death_of(0).is_some() {
        let mut rig = Rig::explored(|_| {});
        (rig.saved, rig.souls) = (before.machine.sites.progress().clone(), before.souls);
        rig.facts.resume_in_place = true;
        assert_eq!(rig.play(Request::Load).site, Some(tower()));
        let progress = rig.machine.sites.progress();
        assert_eq!((progress.deaths, count(&rig, "Died")), (1, 0));
        assert_eq!((rig.souls, dropped(progress)), (0, Some(Amount::Whole(70))));
        assert_eq!((count(&rig, "Revive"), count(&rig, "Reset")), (1, 1));
        before.step();
    }
}

#[test]
fn a_load_that_fails_leaves_the_death_to_go_on() {
    let mut rig = Rig::explored(|_| {});
    rig.failing = Some(("Read", Code::CorruptSave));
    let id = rig.ask(death(0.0));
    assert_eq!(rig.play(Request::Load).code, Code::CorruptSave);
    assert_eq!(rig.outcome(id).status, Status::Succeeded);
}

#[test]
fn a_checkpoint_that_is_gone_gives_way_to_the_start() {
    let mut rig = Rig::explored(|_| {});
    rig.machine.sites.unload(&tower());
    let outcome = rig.play(death(0.0));
    assert_eq!(outcome.status, Status::SucceededWithWarnings);
    assert_eq!((outcome.site, count(&rig, "Place")), (None, 1));
}

#[test]
fn a_game_that_always_changes_the_scene_ends_the_death_at_last() {
    let mut rig = Rig::explored(|_| {});
    rig.failing = Some(("Prepare", Code::SceneChanged));
    assert_eq!(rig.play(death(0.0)).code, Code::SceneChanged);
}

#[test]
fn a_respawn_warns_only_if_the_death_is_lost() {
    let holders = [
        (Request::Rest(tower()), 1),
        (Request::Travel(cave()), 1),
        (Request::Respawn(None), 0),
        (death(0.0), 0),
        (Request::Load, 0),
    ];
    for (holder, warnings) in holders {
        let mut rig = Rig::explored(|_| {});
        rig.ask(holder);
        assert_eq!(rig.play(Request::Respawn(None)).code, Code::Busy);
        assert_eq!(count(&rig, "Warning"), warnings, "{:?}", rig.log);
    }
}
