//! Events in any order at all. Game code runs between an effect and its completion, so any event
//! may come in any state.

use std::cell::RefCell;
use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;
use strum::EnumCount;
use wsrf_core::tag::Tag;
use wsrf_core::world::actors::{Actors, Departure, Effect, Ending, Event, Identity, Key, State};
use wsrf_core::world::{Changes, Ledger, Policy, Record, ResetRequest, ScopedId, Value};

/// Two nodes share each ID, and the last two are spawned.
const KEYS: Key = 6;

fn id(key: Key) -> ScopedId {
    ScopedId::new("world", (key / 2).to_string())
}

fn actors() -> Actors {
    let mut actors = Actors::default();
    for key in 0..KEYS {
        let policy = Policy {
            regions: vec![Tag::new("Castle")],
            reasons: vec![Tag::new("Rest")],
            spawned: key >= 4,
            ..Policy::default()
        };
        actors.add(
            key,
            Identity {
                id: id(key),
                is_stable: true,
                player: None,
            },
            policy.into(),
        );
    }
    actors
}

/// A record that can be told from every other.
fn numbered(number: usize) -> Changes {
    [(
        ".".into(),
        [("number".into(), Value::Int(number as i64))].into(),
    )]
    .into()
}

fn events<'a>(request: &'a ResetRequest, ledgers: &'a [Ledger]) -> Vec<Event<'a>> {
    let mut events = vec![
        Event::ParentLost,
        Event::Reset(request),
        Event::Revive(request),
    ];
    for _ in 0..4 {
        events.extend([
            Event::Entered,
            Event::Settled,
            Event::Exiting(Box::default()),
        ]);
    }
    events.extend([Departure::WithActor, Departure::Alone].map(Event::Detached));
    let endings = [Ending::Destroyed, Ending::Unloaded, Ending::Freed];
    events.extend(endings.map(|why| Event::Ended {
        why,
        has_baseline: true,
    }));
    events.push(Event::Ended {
        why: Ending::Destroyed,
        has_baseline: false,
    });
    events.extend(ledgers.iter().map(|ledger| Event::Load {
        ledger,
        is_world_root: false,
    }));
    events
}

#[test]
fn every_event_is_safe_in_every_state() {
    let request = ResetRequest::new("Castle", "Rest", false);
    let mut all_dead = Ledger::default();
    for key in 0..KEYS {
        all_dead.remember(
            &id(key),
            Record {
                destroyed: true,
                ..Record::default()
            },
            &Policy::default(),
        );
    }
    let ledgers = [Ledger::default(), all_dead];
    let events = events(&request, &ledgers);
    let reached = RefCell::new(BTreeSet::<(&str, &str)>::new());
    let history = prop::collection::vec((0..KEYS, select(Vec::from_iter(0..events.len()))), 0..200);
    let outcome = TestRunner::new(crate::config()).run(&history, |history| {
        let mut actors = actors();
        // For each ID, the last record that its holder gave and has not been handed back.
        let mut given = [const { None }; KEYS as usize / 2];
        for (number, (key, event)) in history.into_iter().enumerate() {
            let (mut event, before) = (events[event].clone(), actors.state(key).clone());
            reached
                .borrow_mut()
                .insert(((&before).into(), (&event).into()));
            if let Event::Exiting(record) = &mut event {
                record.kept = numbered(number);
            }
            let effect = actors.handle(key, event);
            let given = &mut given[key as usize / 2];
            match (before, actors.state(key)) {
                (State::Outside { record, .. }, State::Dead { .. } | State::Retired { .. })
                    if key < 4 =>
                {
                    *given = Some(record.kept);
                }
                (State::Arriving { .. }, State::Live) => {
                    let claimed = match effect {
                        Effect::Settle(arrival) => arrival.claim.record.kept,
                        _ => Changes::new(),
                    };
                    prop_assert_eq!(claimed, given.take().unwrap_or_default());
                }
                (State::Live, after) => prop_assert!(after.is_alive(), "it ended with no record"),
                _ => {}
            }
            prop_assert_eq!(
                actors.ledger.record(&id(key)).map(|record| &record.kept),
                given.as_ref()
            );
            check_indexes(&actors)?;
        }
        Ok(())
    });
    outcome.unwrap();
    assert_eq!(
        reached.borrow().len(),
        State::COUNT * Event::COUNT,
        "{reached:?}"
    );
}

/// Each ID has at most one holder, and each question gives just the actors in those states.
fn check_indexes(actors: &Actors) -> Result<(), TestCaseError> {
    let with = |test: fn(&State) -> bool| {
        BTreeSet::from_iter((0..KEYS).filter(|key| test(actors.state(*key))))
    };
    for key in with(State::holds_id) {
        prop_assert_eq!(actors.holder(&id(key)), Some(key));
    }
    prop_assert_eq!(BTreeSet::from_iter(actors.holders()), with(State::holds_id));
    prop_assert_eq!(
        BTreeSet::from_iter(actors.in_region(&Tag::new("Castle"))),
        with(State::holds_id)
    );
    prop_assert_eq!(BTreeSet::from_iter(actors.dead()), with(State::is_dead));
    prop_assert_eq!(
        BTreeSet::from_iter(actors.outside()),
        with(|state| matches!(state, State::Outside { .. }))
    );
    Ok(())
}
