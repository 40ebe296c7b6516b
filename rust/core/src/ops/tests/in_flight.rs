//! These tests check who waits for work in flight, and for how long.

use super::rig::{Rig, SETTLE_FRAMES, cave, tower};
use crate::ops::*;

const SAVE: Request = Request::Save(SaveRoutes::FILE);
const FOREVER: usize = usize::MAX;

fn rig_with(work: Work, frames: usize) -> Rig {
    let mut rig = Rig::explored(|_| {});
    rig.in_flight = Some((work, frames));
    rig
}

fn frames_before(rig: &Rig, task: &str) -> usize {
    let at = rig.log.iter().position(|entry| entry == task).unwrap();
    rig.log[..at].iter().filter(|it| *it == "frame").count()
}

/// Asks for a save, and runs until it has waited for one frame.
fn waiting_save() -> (Rig, OpId) {
    let mut rig = rig_with(Work::All, FOREVER);
    let save = rig.ask(SAVE);
    while !rig.log.contains(&"frame".into()) {
        rig.step();
    }
    (rig, save)
}

#[test]
fn a_save_waits_as_long_as_the_work_lasts_up_to_the_limit() {
    for (lasts, waits) in [(0, 0), (3, 3), (FOREVER, SETTLE_FRAMES)] {
        let mut rig = rig_with(Work::All, lasts);
        assert_eq!(rig.play(SAVE).status, Status::Succeeded);
        assert_eq!(frames_before(&rig, "Capture"), waits);
    }
}

#[test]
fn saves_that_wait_together_keep_their_order_and_their_limit() {
    let (mut rig, first) = waiting_save();
    let second = rig.ask(SAVE);
    rig.settle();
    assert_eq!(frames_before(&rig, &format!("End {first}")), SETTLE_FRAMES);
    let frames = frames_before(&rig, &format!("End {second}"));
    assert_eq!(frames, SETTLE_FRAMES + 1);
}

#[test]
fn a_change_of_world_waits_for_a_death_but_not_for_a_tween() {
    for (work, frames) in [(Work::Deaths, 4), (Work::All, 1)] {
        let mut rig = rig_with(work, 4);
        rig.play(Request::Respawn(Some(cave())));
        assert_eq!(frames_before(&rig, "EnterWorld"), frames);
    }
}

#[test]
fn a_load_does_not_wait_for_the_world_that_it_replaces() {
    let mut rig = rig_with(Work::Deaths, FOREVER);
    rig.saved.players.entry(0).or_default().checkpoint = Some(cave());
    rig.play(Request::Load);
    assert_eq!(frames_before(&rig, "EnterWorld"), 1);
}

#[test]
fn a_player_respawns_while_the_save_of_a_rest_waits() {
    let mut rig = rig_with(Work::All, FOREVER);
    let rest = rig.ask(Request::Rest(tower()));
    while !rig.log.contains(&"Unlocked".into()) {
        assert!(rig.step());
    }
    assert_eq!(rig.play(Request::Respawn(None)).code, Code::Ok);
    assert!(frames_before(&rig, "Place") < frames_before(&rig, "Capture"));
    assert_eq!(rig.outcome(rest).code, Code::Ok);
}

#[test]
fn a_waiting_save_is_captured_before_its_world_goes() {
    let ends: [fn(&mut Rig); 4] = [
        |rig| _ = rig.ask(Request::Load),
        |rig| _ = rig.ask(Request::NewGame),
        |rig| rig.machine.handle_scene_change(),
        |rig| rig.machine.handle_quit(),
    ];
    for end in ends {
        let (mut rig, save) = waiting_save();
        end(&mut rig);
        rig.settle();
        assert_eq!(rig.outcome(save).code, Code::Ok);
        assert_eq!(frames_before(&rig, "Capture"), 1);
        let is_early = |entry: &String| ["Read", "Restore"].contains(&entry.as_str());
        let mut before = rig.log.iter().take_while(|entry| *entry != "Write");
        assert!(!before.any(is_early), "{:?}", rig.log);
    }
}

#[test]
fn a_load_that_leads_nowhere_says_so() {
    for (expects_player, warnings) in [(false, 0), (true, 1)] {
        let mut rig = Rig::new(|_| {});
        rig.facts.player = Presence::Unknown;
        rig.facts.expects_player = expects_player;
        let outcome = rig.play(Request::Load);
        assert!(outcome.message.contains("no player's place"));
        assert_eq!(outcome.warnings.len(), warnings);
    }
}
