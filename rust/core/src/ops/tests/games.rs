//! These tests start, continue and end games, and hold their saves.

use super::rig::{Rig, camp, cave, scene, tower};
use crate::ops::*;

const END: Opening = Opening::End(SaveRoutes::FILE);

fn open(opening: Opening) -> Request {
    Request::Open(opening, scene("forest"))
}

fn count(rig: &Rig, name: &str) -> usize {
    rig.log.iter().filter(|entry| *entry == name).count()
}

#[test]
fn the_game_is_replaced_between_leaving_one_level_and_entering_the_next() {
    let next_cycle = Opening::NextCycle { keep_sites: false };
    for (request, expected) in [
        (open(Opening::Start), ["LeaveForScene", "OpenScene"]),
        (open(next_cycle), ["LeaveForScene", "OpenScene"]),
        (Request::Continue(None), ["LeaveFor", "EnterWorld"]),
    ] {
        let mut rig = Rig::explored(|_| {});
        let id = rig.play(request).id;
        let order = ["FetchWorld", expected[0], "Restore", expected[1]];
        assert!(rig.ops[&id].tasks.windows(4).any(|tasks| tasks == order));
    }
}

#[test]
fn the_next_cycle_keeps_the_time_and_maybe_the_sites_but_no_checkpoint() {
    let mut rig = Rig::explored(|_| {});
    rig.machine.sites.add_play_time(7.0);
    for (keep_sites, cycle) in [(true, 1), (false, 2)] {
        rig.play(open(Opening::NextCycle { keep_sites }));
        let sites = &rig.machine.sites;
        assert_eq!(sites.state(&cave()) == SiteState::Activated, keep_sites);
        assert_eq!(sites.checkpoint(0), None);
        assert_eq!(sites.progress().cycle, cycle);
        assert_eq!(sites.progress().play_seconds, 7.0);
    }
}

/// Whatever happens and whenever, the slot ends up with the game as it was played.
#[test]
fn an_ended_game_is_saved_and_stays_so() {
    let interruptions: [fn(&mut Rig); 4] = [
        |rig| rig.machine.handle_quit(),
        |rig| rig.machine.handle_scene_change(),
        |rig| _ = rig.ask(Request::Autosave(SaveRoutes::FILE)),
        |rig| {
            if !rig.machine.sites.progress().sites.is_empty() {
                rig.ask(Request::Save(SaveRoutes::FILE));
            }
        },
    ];
    let mut rig = Rig::explored(|_| {});
    (rig.is_slow, rig.in_flight) = (true, Some((Work::Deaths, 3)));
    rig.machine.sites.add_play_time(7.0);
    rig.ask(open(END));
    loop {
        for interrupt in interruptions {
            let mut rig = rig.clone();
            interrupt(&mut rig);
            rig.settle();
            assert_eq!(rig.saved.play_seconds, 7.0, "{:?}", rig.log);
        }
        if !rig.step() {
            break;
        }
    }
    assert_eq!(rig.machine.sites.progress(), &Progress::default());
}

#[test]
fn a_game_whose_last_save_fails_goes_on() {
    let mut rig = Rig::explored(|_| {});
    rig.failing = Some(("Write", Code::SaveFailed));
    assert_eq!(rig.play(open(END)).code, Code::SaveFailed);
    assert_eq!(rig.machine.sites.checkpoint(0), Some(&tower()));
    assert!(rig.machine.autosave.is_allowed());
}

/// The hold begins at each moment of a rest whose save waits for a tween.
#[test]
fn a_held_save_is_made_or_due_and_never_delays_a_rest() {
    let mut rig = Rig::explored(|_| {});
    rig.in_flight = Some((Work::All, 3));
    let id = rig.ask(Request::Rest(camp()));
    loop {
        let mut held = rig.clone();
        held.machine.hold_saves("cutscene".into());
        held.settle();
        assert_eq!(held.outcome(id).code, Code::Ok);
        assert!(count(&held, "frame") <= count(&rig, "frame") + 1);
        assert_eq!(count(&held, "Capture"), count(&rig, "Capture"));
        assert!(!held.machine.autosave.take_due());
        held.machine.autosave.release("cutscene");
        let is_due = held.machine.autosave.take_due();
        assert_eq!(is_due, count(&rig, "Capture") == 0);
        if !rig.step() {
            break;
        }
    }
}

#[test]
fn a_load_a_new_game_and_a_respawn_end_all_holds() {
    for (request, stays_due) in [
        (Request::Load, false),
        (Request::NewGame, false),
        (open(Opening::Start), false),
        (Request::Respawn(None), true),
    ] {
        let mut rig = Rig::explored(|_| {});
        rig.machine.hold_saves("cutscene".into());
        rig.play(Request::Rest(camp()));
        let refused = rig.play(Request::Save(SaveRoutes::FILE));
        assert_eq!(refused.code, Code::SavesHeld);
        rig.play(request);
        assert!(rig.machine.autosave.is_allowed());
        assert_eq!(rig.machine.autosave.is_due(), stays_due);
    }
}
