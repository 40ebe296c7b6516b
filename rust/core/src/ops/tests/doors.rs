//! These tests check the order of `go_to`, `forget_world` and the reset of a travel.

use super::rig::{Rig, cave, go_to, tower};
use crate::ops::*;

/// Returns the tasks of all operations, in the order in which they began.
fn tasks(rig: &Rig) -> String {
    let is_task = |line: &&String| rig.ops.values().any(|trace| trace.tasks.contains(line));
    let tasks: Vec<_> = rig.log.iter().filter(is_task).cloned().collect();
    tasks.join(" ")
}

fn forget(world: &str) -> Request {
    Request::ForgetWorld(world.into())
}

#[test]
fn a_go_to_resets_nothing_and_leaves_the_checkpoint() {
    for (request, expected) in [
        (go_to("forest", "gate"), "FindSpawnPoint EnsurePlayer"),
        (go_to("mines", ""), "FetchWorld EnterWorld FindSpawnPoint"),
    ] {
        let mut rig = Rig::explored(|_| {});
        assert_eq!(rig.play(request).code, Code::Ok);
        assert_eq!(tasks(&rig), format!("FadeOut ReadFacts {expected} Place"));
        assert_eq!(rig.machine.sites.checkpoint(0), Some(&tower()));
    }
}

#[test]
fn only_another_world_can_bring_the_first_player() {
    let mut rig = Rig::explored(|_| {});
    rig.facts.player = Presence::Unknown;
    assert_eq!(rig.play(go_to("forest", "gate")).code, Code::NoPlayer);
    assert_eq!(rig.play(go_to("mines", "")).code, Code::Ok);
}

#[test]
fn a_travel_resets_before_it_places() {
    let mut rig = Rig::explored(|setup| setup.travel.reset_on_travel = true);
    rig.play(Request::Travel(cave()));
    let expected = "AwaitGround EnsurePlayer Reset EnsurePlayer Place Capture Write";
    assert!(tasks(&rig).ends_with(expected), "{}", tasks(&rig));
}

#[test]
fn a_world_is_forgotten_after_it_is_left_and_before_it_is_entered() {
    for (world, expected) in [
        ("forest", "EnterWorld Prepare FindSite AwaitGround Forget"),
        ("sea", "Forget FadeOut"),
    ] {
        let mut rig = Rig::explored(|_| {});
        rig.ask(forget(world));
        let is_kept = world != "forest";
        assert_eq!(rig.machine.sites.checkpoint(0).is_some(), is_kept);
        rig.play(Request::Travel(cave()));
        assert!(tasks(&rig).contains(expected), "{}", tasks(&rig));
        assert_eq!(rig.saved.sites.contains_key(&tower()), is_kept);
    }
}

#[test]
fn forgetting_keeps_its_place_among_saves_and_loads() {
    let mut rig = Rig::explored(|_| {});
    rig.ask(Request::Save(SaveRoutes::FILE));
    rig.ask(forget("forest"));
    rig.play(Request::Load);
    assert_eq!(rig.machine.sites.checkpoint(0), Some(&tower()));

    rig.ask(Request::Load);
    rig.play(forget("forest"));
    let sites = rig.machine.sites.progress().sites.keys();
    assert_eq!(Vec::from_iter(sites), [&cave()]);
}
