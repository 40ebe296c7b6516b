//! These tests interrupt every operation in every way, after each of its commands and frames.
//!
//! The rig checks that each operation ends exactly once and releases the lock, among other
//! invariants.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use strum::VariantArray;

use super::rig::{Rig, camp, cave, death, go_to, scene, tower};
use crate::ops::*;
use crate::site::{Setup, Transition};
use crate::world::{ResetRequest, reason};

#[derive(Clone, Debug)]
enum Interruption {
    FreeSites,
    FreePlayer,
    ChangeScene,
    Quit,
    Cancel,
    TimeOut,
    Panic,
    PanicInMachine,
    Fail(&'static str),
    Touch,
    SetCheckpoint,
    HoldSaves,
    Ask(Request),
}

fn requests() -> Vec<Request> {
    vec![
        Request::Reset(ResetRequest::new("*", reason::REGION, false), None),
        Request::Discover(camp()),
        Request::Activate(camp()),
        Request::Interact(tower()),
        Request::Rest(camp()),
        Request::Respawn(None),
        Request::Respawn(Some(cave())),
        death(0.0),
        death(0.5),
        Request::Travel(tower()),
        Request::Travel(cave()),
        go_to("forest", "gate"),
        go_to("mines", "gate"),
        go_to("mines", ""),
        Request::ForgetWorld("forest".into()),
        Request::ForgetWorld("mines".into()),
        Request::Save(SaveRoutes::FILE),
        Request::Load,
        Request::Action(tower()),
        Request::NewGame,
        Request::Autosave(SaveRoutes::FILE),
        Request::ReportSave,
        Request::Continue(Some(scene("forest"))),
        Request::Open(Opening::Start, scene("forest")),
        Request::Open(Opening::NextCycle { keep_sites: true }, scene("mines")),
        Request::Open(Opening::End(SaveRoutes::FILE), scene("title")),
    ]
}

fn interruptions() -> Vec<Interruption> {
    use Interruption::*;
    let failing = [
        "Read",
        "FetchWorld",
        "EnterWorld",
        "OpenScene",
        "Prepare",
        "FindSpawnPoint",
        "Revive",
        "Effects",
        "Place",
        "Write",
    ];
    [
        FreeSites,
        FreePlayer,
        ChangeScene,
        Quit,
        Cancel,
        TimeOut,
        Panic,
        PanicInMachine,
        Touch,
        SetCheckpoint,
        HoldSaves,
    ]
    .into_iter()
    .chain(failing.map(Fail))
    .chain(requests().into_iter().map(Ask))
    .collect()
}

/// Makes one of eight games. They differ in their transition and in whether tasks take a frame.
/// All but the first three switch on every optional step, and in the last two a death is in flight.
fn rig(variant: usize) -> Rig {
    let transition = [
        Transition::NextFrame,
        Transition::Immediate,
        Transition::Manual,
    ][variant % 3];
    let mut rig = Rig::explored(|setup: &mut Setup| {
        setup.rest.rest_transition = transition;
        setup.travel.travel_transition = transition;
        setup.respawn.respawn_transition = transition;
        if variant >= 3 {
            setup.activation.rest_on_first_activation = true;
            setup.activation.open_menu_after_activation = true;
            setup.activation.checkpoint_on_return = true;
            setup.respawn.roll_back_on_respawn = true;
            setup.save.save_on_respawn = true;
            setup.travel.reset_on_travel = true;
        }
    });
    rig.is_slow = variant % 2 == 1 || variant == 2;
    if variant >= 3 {
        // The save's checkpoint is then in the other world.
        rig.saved.players.entry(0).or_default().checkpoint = Some(cave());
    }
    if variant >= 6 {
        rig.in_flight = Some((Work::Deaths, if variant == 6 { 3 } else { usize::MAX }));
    }
    rig
}

const VARIANTS: usize = 8;

/// Interrupts the operation, and returns the status that it must now end with, if that is certain.
fn interrupt(rig: &mut Rig, id: OpId, interruption: Interruption) -> Option<Status> {
    let held_lock = rig
        .machine
        .lock_holder()
        .is_some_and(|holder| holder.0 == id);
    match interruption {
        Interruption::FreeSites => {
            for site in [camp(), tower(), cave()] {
                rig.machine.sites.unload(&site);
            }
        }
        Interruption::FreePlayer => rig.facts.player = Presence::Gone,
        Interruption::ChangeScene => {
            rig.enter(&"title".into());
            rig.machine.handle_scene_change();
            return (held_lock && !rig.machine.is_busy()).then_some(Status::Cancelled);
        }
        Interruption::Quit => rig.machine.handle_quit(),
        Interruption::Cancel => {
            let changes = [
                "Reset",
                "Restore",
                "Forget",
                "LeaveFor",
                "LeaveForScene",
                "EnterWorld",
                "Revive",
                "Effects",
                "Place",
                "Write",
                "Act",
            ];
            let has_changed = rig.ops[&id]
                .tasks
                .iter()
                .any(|task| changes.contains(&task.as_str()));
            let cancelled = rig.machine.cancel(id);
            assert!(!(cancelled && has_changed));
            assert!(!(cancelled && held_lock && rig.machine.is_busy()));
            return cancelled.then_some(Status::Cancelled);
        }
        Interruption::TimeOut => rig.stalled.push(id),
        Interruption::Panic | Interruption::PanicInMachine => {
            let operation = rig.machine.operations.get(&id);
            let is_running = operation.is_some_and(|op| op.outcome.is_none() && !op.timed_out);
            match interruption {
                Interruption::Panic => rig.machine.handle_panic(id),
                _ => rig
                    .machine
                    .with_operation(id, |_, _| std::panic::resume_unwind(Box::new(()))),
            }
            return is_running.then_some(Status::Failed);
        }
        Interruption::Fail(task) => rig.failing = Some((task, Code::HookFailed)),
        Interruption::Touch => rig.touch(camp()),
        Interruption::SetCheckpoint => _ = rig.machine.set_checkpoint(&cave(), 0),
        Interruption::HoldSaves => rig.machine.hold_saves("cutscene".into()),
        Interruption::Ask(request) => _ = rig.ask(request),
    }
    None
}

/// Runs a request without interruption, and returns a copy of the game after each command and
/// frame.
fn moments(mut rig: Rig, request: Request) -> (OpId, Vec<Rig>) {
    let id = rig.ask(request);
    let mut moments = vec![rig.clone()];
    while rig.step() {
        moments.push(rig.clone());
    }
    assert_eq!(rig.outcome(id).code, Code::Ok);
    (id, moments)
}

fn check(mut rig: Rig, id: OpId, interruption: &Interruption) -> Outcome {
    let is_death = rig.ops[&id].phases.first() == Some(&Phase::Death);
    let expected = interrupt(&mut rig, id, interruption.clone());
    rig.settle();
    let outcome = rig.outcome(id);
    let is_hold = matches!(interruption, Interruption::HoldSaves);
    if is_death && outcome.status == Status::AlreadyInState {
        let replaces = matches!(
            interruption,
            Interruption::Ask(
                Request::Load | Request::Continue(_) | Request::NewGame | Request::Open(..)
            )
        );
        assert!(replaces, "{interruption:?} in {:?}", rig.log);
        return outcome;
    }
    if is_death
        && matches!(
            interruption,
            Interruption::ChangeScene | Interruption::FreePlayer
        )
    {
        assert_eq!(
            outcome.status,
            Status::Succeeded,
            "{interruption:?} in {:?}",
            rig.log
        );
    }
    let is_harmless = matches!(
        interruption,
        Interruption::Ask(_) | Interruption::Touch | Interruption::SetCheckpoint
    );
    let is_harmless = is_harmless || (is_hold && outcome.kind != Kind::Save);
    if let Some(status) = expected.or(is_harmless.then_some(Status::Succeeded)) {
        assert_eq!(outcome.status, status, "{interruption:?} in {:?}", rig.log);
    }
    outcome
}

#[test]
fn every_interruption_at_every_step_of_every_operation() {
    let (mut kinds, mut phases, mut statuses) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for variant in 0..VARIANTS {
        for (id, moments) in requests()
            .into_iter()
            .map(|request| moments(rig(variant), request))
        {
            for rig in moments {
                phases.insert(
                    rig.ops[&id]
                        .phases
                        .last()
                        .copied()
                        .unwrap_or(Phase::Validate),
                );
                for interruption in interruptions() {
                    let outcome = check(rig.clone(), id, &interruption);
                    kinds.insert(outcome.kind);
                    statuses.insert(outcome.status as i32);
                }
            }
        }
    }
    assert_eq!(Vec::from_iter(kinds), Kind::VARIANTS);
    assert_eq!(Vec::from_iter(phases), Phase::VARIANTS);
    let ends = [
        Status::Succeeded,
        Status::SucceededWithWarnings,
        Status::AlreadyInState,
        Status::Failed,
        Status::TimedOut,
        Status::Cancelled,
    ];
    assert_eq!(Vec::from_iter(statuses), ends.map(|status| status as i32));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(5), ..Default::default() })]

    #[test]
    fn any_number_of_them_at_once(
        variant in 0..VARIANTS,
        events in prop::collection::vec((select(requests()), 0..12, select(interruptions()), 0..12), 1..8),
    ) {
        let mut rig = rig(variant);
        for (request, before, interruption, after) in events {
            let id = rig.ask(request);
            for _ in 0..before {
                rig.step();
            }
            interrupt(&mut rig, id, interruption);
            for _ in 0..after {
                rig.step();
            }
        }
        rig.settle();
    }
}
