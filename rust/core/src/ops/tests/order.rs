//! These tests check what each operation does, and in which order.

use strum::VariantArray;

use super::rig::{Rig, camp, cave, tower};
use crate::ops::*;
use crate::site::{Preset, Setup, SiteState, Transition};
use crate::world::{ResetRequest, reason};

const SAVE: Request = Request::Save(SaveRoutes::FILE);

fn reset() -> Request {
    Request::Reset(ResetRequest::new("*", reason::REGION, false), None)
}

/// `expected` is the log between the acceptance and the end.
#[track_caller]
fn check(mut rig: Rig, request: Request, code: Code, expected: &str) -> Outcome {
    let outcome = rig.play(request);
    assert_eq!(rig.log[1..rig.log.len() - 1].join(", "), expected);
    assert_eq!(outcome.code, code);
    outcome
}

#[test]
fn a_first_activation_that_rests_saves_once_and_then_opens_the_menu() {
    let rig = Rig::new(|setup| {
        setup.activation.rest_on_first_activation = true;
        setup.activation.open_menu_after_activation = true;
    });
    let expected = "Discovered, Activated, BecameCurrent, Presentation, Started, FadeOut, frame, ReadFacts, \
        ResetStarted, Reset, reset ended, Refill, EffectsDue, Effects, Rested, Capture, Write, save ended, \
        rest ended, OpenMenu";
    check(rig, Request::Activate(camp()), Code::Ok, expected);
}

#[test]
fn a_rest_stops_where_it_fails() {
    let start = "Started, ReadFacts, ResetStarted, Reset, reset ended";
    let immediate = |setup: &mut Setup| setup.rest.rest_transition = Transition::Immediate;
    let mut rig = Rig::explored(immediate);
    rig.failing = Some(("Effects", Code::EffectsFailed));
    let expected = format!("{start}, Refill, EffectsDue, Effects");
    check(rig, Request::Rest(tower()), Code::EffectsFailed, &expected);

    let mut rig = Rig::explored(|setup| {
        immediate(setup);
        setup.rest.abort_on_reset_failure = true;
    });
    rig.actor_fails = true;
    let outcome = check(rig, Request::Rest(tower()), Code::ResetFailed, start);
    assert_eq!(
        (outcome.phase, outcome.report.unwrap().failures.len()),
        (Phase::Reset, 1)
    );
}

#[test]
fn a_respawn_in_another_world_resets_after_the_ground_is_there() {
    let expected = "Started, FadeOut, frame, ReadFacts, FetchWorld, EnterWorld, Prepare, FindSite, \
        AwaitGround, Revive, ResetStarted, Reset, reset ended, Place, BecameCurrent";
    check(
        Rig::explored(|_| {}),
        Request::Respawn(Some(cave())),
        Code::Ok,
        expected,
    );
}

#[test]
fn a_travel_resets_nothing() {
    let expected = "Started, FadeOut, frame, ReadFacts, FetchWorld, EnterWorld, Prepare, FindSite, \
        AwaitGround, EnsurePlayer, Place, BecameCurrent, Capture, Write, save ended";
    check(
        Rig::explored(|_| {}),
        Request::Travel(cave()),
        Code::Ok,
        expected,
    );
}

#[test]
fn a_load_whose_level_is_gone_still_loads_its_data() {
    let mut rig = Rig::explored(|_| {});
    rig.play(Request::NewGame);
    rig.enter(&cave().world);
    rig.log.clear();
    rig.failing = Some(("FetchWorld", Code::WorldMissing));
    let expected = "Read, FadeOut, frame, ReadFacts, FetchWorld, Restore, StatesReplaced, BecameCurrent, \
        HandleFailure";
    let outcome = check(rig, Request::Load, Code::WorldMissing, expected);
    assert_eq!(outcome.phase, Phase::ChangeWorld);
}

#[test]
fn a_roll_back_takes_the_place_of_the_reset() {
    let mut rig = Rig::new(|setup| setup.respawn.roll_back_on_respawn = true);
    rig.play(Request::Activate(camp()));
    assert!(rig.log.contains(&"CaptureRollBack".into()));
    rig.log.clear();
    let expected = "Started, FadeOut, frame, ReadFacts, Prepare, FindSite, AwaitGround, Restore, Revive, Place";
    check(rig, Request::Respawn(None), Code::Ok, expected);
}

#[test]
fn refusals_name_their_cause() {
    let cases = [
        (Request::Respawn(Some(camp())), Code::NotActivated),
        (
            Request::Travel(crate::world::ScopedId::new("a", "b")),
            Code::UnknownSite,
        ),
        (Request::TravelNearby(cave()), Code::OtherWorld),
        (Request::Rest(cave()), Code::SiteMissing),
        (Request::Activate(cave()), Code::AlreadyInState),
        (Request::Discover(tower()), Code::AlreadyInState),
        (Request::Rest(tower()), Code::NotAllowed),
        (Request::Travel(tower()), Code::NotAllowed),
    ];
    for (request, code) in cases {
        let mut rig = Rig::explored(|setup| *setup = Preset::SavePoint.setup());
        assert_eq!(rig.play(request).code, code);
        assert_eq!(rig.log, ["End 3"]);
    }
}

#[test]
fn the_lock_excludes_what_moves_players_and_nothing_else() {
    let locking = [
        Request::Rest(tower()),
        Request::Respawn(None),
        Request::Travel(cave()),
        Request::Load,
        Request::NewGame,
    ];
    for first in &locking[..4] {
        let mut rig = Rig::explored(|_| {});
        rig.ask(first.clone());
        for second in locking.iter().chain([&Request::Activate(camp())]) {
            let id = rig.ask(second.clone());
            assert_eq!(rig.outcome(id).status, Status::RejectedBusy);
        }
        let free = [reset(), SAVE, Request::Discover(camp())].map(|request| rig.ask(request));
        rig.settle();
        assert_eq!(free.map(|id| rig.outcome(id).code), [Code::Ok; 3]);
    }
}

#[test]
fn a_waiting_reset_refuses_a_rest_and_holds_up_a_respawn() {
    let mut rig = Rig::explored(|setup| setup.respawn.respawn_transition = Transition::Immediate);
    rig.is_slow = true;
    let first = rig.ask(reset());
    let rest = rig.ask(Request::Rest(tower()));
    assert_eq!(rig.play(Request::Respawn(None)).code, Code::Ok);
    assert_eq!(rig.outcome(rest).code, Code::Busy);
    let at = |entry: &str| rig.log.iter().position(|logged| logged == entry).unwrap();
    assert!(at(&format!("End {first}")) < at("Started"));
}

#[test]
fn saves_whose_writes_end_in_one_frame_end_in_their_order() {
    let mut rig = Rig::explored(|_| {});
    rig.is_slow = true;
    let asked = [(); 3].map(|()| format!("End {}", rig.ask(SAVE)));
    rig.settle();
    rig.log.retain(|entry| entry.starts_with("End"));
    assert_eq!(rig.log, asked);
}

#[test]
fn a_save_asked_before_a_new_game_holds_the_old_one() {
    let mut rig = Rig::explored(|_| {});
    rig.saved = Progress::default();
    rig.ask(SAVE);
    rig.ask(Request::NewGame);
    assert!(rig.machine.sites.progress().sites.is_empty());
    rig.settle();
    assert_eq!(rig.saved.sites.len(), 2);
}

#[test]
fn a_touch_waits_for_the_lock_unless_the_world_changes() {
    for (destination, state) in [
        (tower(), SiteState::Discovered),
        (cave(), SiteState::Undiscovered),
    ] {
        let mut rig = Rig::explored(|_| {});
        rig.ask(Request::Travel(destination));
        rig.touch(camp());
        assert_eq!(rig.machine.sites.state(&camp()), SiteState::Undiscovered);
        rig.settle();
        assert_eq!(rig.machine.sites.state(&camp()), state);
    }
}

#[test]
fn a_breakpoint_sets_off_no_timeout() {
    let mut rig = Rig::explored(|setup| setup.rest.rest_transition = Transition::Manual);
    let id = rig.ask(Request::Rest(tower()));
    while rig.log.last().is_none_or(|last| last != "FadeOut") {
        rig.step();
    }
    assert_eq!(rig.machine.poll_command(), None);
    let (work, transition) = (1.0, 1.0);
    rig.machine
        .handle_frame(3600.0, Timeouts { work, transition });
    rig.settle();
    assert_eq!(rig.outcome(id).code, Code::Ok);
}

#[test]
fn the_manual_explains_every_code_kind_and_phase() {
    let manual = include_str!("../../../../../docs/operations.md");
    let first_column = |heading: &str| -> Vec<&str> {
        let rows = manual
            .lines()
            .skip_while(|line| !line.starts_with(heading))
            .skip(2);
        rows.map_while(|row| row.strip_prefix("| `")?.split('`').next())
            .collect()
    };
    assert_eq!(
        first_column("| Code |"),
        Vec::from_iter(Code::VARIANTS.iter().map(|code| code.as_str()))
    );
    assert_eq!(
        first_column("| Kind |"),
        Vec::from_iter(Kind::VARIANTS.iter().map(|kind| kind.as_str()))
    );
    assert_eq!(
        first_column("| Phase |"),
        Vec::from_iter(Phase::VARIANTS.iter().map(|phase| phase.as_str()))
    );
}
