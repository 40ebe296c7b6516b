//! The ledger against a model that has no records, no log and no file: it keeps every actor in
//! memory and resets it at once, loaded or not.

#![cfg(test)]

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use wsrf_core::save::{Save, Writer, read};
use wsrf_core::tag::Tag;
use wsrf_core::world::{
    Changes, Ledger, Memory, Persistence, Policy, Record, ResetRequest, ScopedId, Value, Verdict,
};

const WORLDS: usize = 3;
const ACTORS: usize = 6;
const REGIONS: &[&str] = &["Castle", "castle.crypt", "CastleGate", "Marsh"];
const REASONS: &[&str] = &["Rest", "Rest.Long", "Death"];
const ROOMY: u64 = 1 << 20;

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn the_ledger_agrees_with_the_model(
        roles in prop::collection::vec(role(), ACTORS),
        events in prop::collection::vec(event(), 0..80),
    ) {
        let (mut model, mut game) = (Model::new(&roles), Game::new(&roles));
        for event in events.into_iter().chain((0..WORLDS).map(Event::Load)) {
            model.handle(&event);
            game.handle(&event);
            for actor in (0..ACTORS).filter(|actor| model.loaded[world_of(*actor)]) {
                let state = &model.actors[actor];
                let expected = (!state.dead).then_some(state.body);
                prop_assert_eq!(game.body(actor), expected, "actor {} after {:?}", actor, event);
            }
        }
    }
}

fn world_of(actor: usize) -> usize {
    actor % WORLDS
}

#[derive(Clone, Debug)]
struct Role {
    region: &'static str,
    reasons: Vec<&'static str>,
    persistence: Persistence,
    memory: Memory,
}

/// What a game sees of a living actor. All is zero in a fresh level.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Body {
    health: i64,
    /// One of its `persistent_properties`.
    coins: i64,
    consumed: bool,
}

#[derive(Clone, Debug)]
enum Event {
    Load(usize),
    Unload(usize),
    /// Nothing happens unless the actor is there and alive.
    Play(usize, Deed),
    Reset(Reset),
    Save,
    Restore,
    NewGame,
}

#[derive(Clone, Debug)]
enum Deed {
    Hurt(i64),
    Earn(i64),
    Consume,
    Kill,
    Recapture,
    Recast(Role),
}

#[derive(Clone, Debug)]
struct Reset {
    /// One actor, or else the region.
    actor: Option<usize>,
    region: &'static str,
    reason: &'static str,
    forced: bool,
}

fn role() -> impl Strategy<Value = Role> {
    use Persistence::{OneShot, Persistent, Resettable};
    (
        select(REGIONS),
        prop::collection::vec(select(REASONS), 0..4),
        select(vec![Resettable, Resettable, Persistent, OneShot]),
        select(vec![Memory::Everything, Memory::Destroyed, Memory::Nothing]),
    )
        .prop_map(|(region, reasons, persistence, memory)| Role {
            region,
            reasons,
            persistence,
            memory,
        })
}

fn event() -> impl Strategy<Value = Event> {
    let deed = prop_oneof![
        3 => (0..4i64).prop_map(Deed::Hurt),
        1 => (0..4i64).prop_map(Deed::Earn),
        1 => Just(Deed::Consume),
        2 => Just(Deed::Kill),
        1 => Just(Deed::Recapture),
        1 => role().prop_map(Deed::Recast),
    ];
    let reset = (
        prop::option::weighted(0.3, 0..ACTORS),
        prop_oneof![Just("*"), select(REGIONS)],
        select(REASONS),
        prop::bool::weighted(0.15),
    )
        .prop_map(|(actor, region, reason, forced)| Reset {
            actor,
            region,
            reason,
            forced,
        });
    prop_oneof![
        12 => (0..WORLDS).prop_map(Event::Load),
        8 => (0..WORLDS).prop_map(Event::Unload),
        30 => (0..ACTORS, deed).prop_map(|(actor, deed)| Event::Play(actor, deed)),
        12 => reset.prop_map(Event::Reset),
        4 => Just(Event::Save),
        3 => Just(Event::Restore),
        1 => Just(Event::NewGame),
    ]
}

#[derive(Clone)]
struct State {
    role: Role,
    body: Body,
    dead: bool,
    baseline: i64,
}

impl State {
    fn is_permanent(&self) -> bool {
        self.role.persistence == Persistence::Persistent
            || (self.role.persistence == Persistence::OneShot && self.body.consumed)
    }

    fn fade(&mut self) {
        if !self.is_permanent() && self.role.memory != Memory::Everything {
            self.body.health = self.baseline;
            self.dead &= self.role.memory == Memory::Destroyed;
        }
    }

    fn reset(&mut self, actor: usize, reset: &Reset) {
        let covers = |wide: &str, narrow: &str| {
            wide == "*"
                || format!("{narrow}.")
                    .to_lowercase()
                    .starts_with(&format!("{wide}.").to_lowercase())
        };
        let is_meant = reset
            .actor
            .map_or(covers(reset.region, self.role.region), |one| one == actor);
        let responds = self
            .role
            .reasons
            .iter()
            .any(|own| covers(own, reset.reason));
        if is_meant && reset.forced {
            (self.body, self.baseline, self.dead) = (Body::default(), 0, false);
        } else if is_meant && responds && !self.is_permanent() {
            (self.body.health, self.body.consumed, self.dead) = (self.baseline, false, false);
        }
    }

    fn suffer(&mut self, deed: &Deed) {
        match deed {
            Deed::Hurt(health) => self.body.health = *health,
            Deed::Earn(coins) => self.body.coins = *coins,
            Deed::Consume => self.body.consumed = true,
            Deed::Kill => {
                self.dead = true;
                self.body.consumed |= self.role.persistence == Persistence::OneShot;
            }
            Deed::Recapture => self.baseline = self.body.health,
            Deed::Recast(role) => {
                self.role = Role {
                    memory: self.role.memory,
                    ..role.clone()
                }
            }
        }
    }
}

struct Model {
    actors: Vec<State>,
    loaded: [bool; WORLDS],
    fresh: Vec<State>,
    saved: Vec<State>,
}

impl Model {
    fn new(roles: &[Role]) -> Self {
        let state = |role: &Role| State {
            role: role.clone(),
            body: Body::default(),
            dead: false,
            baseline: 0,
        };
        let fresh: Vec<_> = roles.iter().map(state).collect();
        Self {
            actors: fresh.clone(),
            loaded: [false; WORLDS],
            saved: fresh.clone(),
            fresh,
        }
    }

    fn handle(&mut self, event: &Event) {
        let actors = self.actors.iter_mut().enumerate();
        match event {
            Event::Load(world) => self.loaded[*world] = true,
            Event::Unload(world) => {
                self.loaded[*world] = false;
                actors
                    .filter(|(actor, _)| world_of(*actor) == *world)
                    .for_each(|(_, state)| state.fade());
            }
            Event::Play(actor, deed) => {
                if self.loaded[world_of(*actor)] && !self.actors[*actor].dead {
                    self.actors[*actor].suffer(deed);
                }
            }
            Event::Reset(reset) => actors.for_each(|(actor, state)| state.reset(actor, reset)),
            Event::Save => {
                self.saved = self.actors.clone();
                self.saved.iter_mut().for_each(State::fade);
            }
            Event::Restore => self.actors = self.saved.clone(),
            Event::NewGame => self.actors = self.fresh.clone(),
        }
    }
}

enum Life {
    Away,
    Live(Box<Record>),
    /// Its world is loaded, and its record is in the ledger.
    Dead(Policy, bool),
}

/// Uses the ledger as the extension does.
struct Game {
    authored: Vec<Policy>,
    lives: Vec<Life>,
    ledger: Ledger,
    /// One for the whole run, since it reuses the text of unchanged worlds.
    writer: Writer,
    file: String,
}

impl Game {
    fn new(roles: &[Role]) -> Self {
        let mut writer = Writer::default();
        Self {
            authored: roles.iter().map(policy).collect(),
            lives: roles.iter().map(|_| Life::Away).collect(),
            ledger: Ledger::default(),
            file: writer.write(&Save::default(), ROOMY).unwrap(),
            writer,
        }
    }

    fn body(&self, actor: usize) -> Option<Body> {
        let Life::Live(record) = &self.lives[actor] else {
            return None;
        };
        Some(Body {
            health: number(&record.changes),
            coins: number(&record.kept),
            consumed: record.consumed,
        })
    }

    fn handle(&mut self, event: &Event) {
        let within = |world: usize| (0..ACTORS).filter(move |actor| world_of(*actor) == world);
        match event {
            Event::Load(world) => {
                for actor in within(*world) {
                    if matches!(self.lives[actor], Life::Away) {
                        self.arrive(actor);
                    }
                }
            }
            Event::Unload(world) => {
                for actor in within(*world) {
                    self.ledger = self.with_record_of(actor, self.ledger.clone());
                    self.lives[actor] = Life::Away;
                }
            }
            Event::Play(actor, deed) => self.play(*actor, deed),
            Event::Reset(reset) => self.reset(reset),
            Event::Save => {
                let ledger = (0..ACTORS).fold(self.ledger.clone(), |ledger, actor| {
                    self.with_record_of(actor, ledger)
                });
                self.file = self
                    .writer
                    .write(
                        &Save {
                            ledger,
                            ..Save::default()
                        },
                        ROOMY,
                    )
                    .unwrap();
            }
            Event::Restore => {
                let reading = read(self.file.as_bytes(), ROOMY).unwrap();
                assert_eq!(reading.warnings, [""; 0]);
                self.restore(reading.save.ledger);
            }
            Event::NewGame => self.restore(Ledger::default()),
        }
    }

    fn with_record_of(&self, actor: usize, mut ledger: Ledger) -> Ledger {
        if let Life::Live(record) = &self.lives[actor] {
            let record = Record {
                since: ledger.clock(),
                ..(**record).clone()
            };
            let policy = self.authored[actor].edited(&record.edits);
            ledger.remember(&id(actor), record, &policy);
        }
        ledger
    }

    fn arrive(&mut self, actor: usize) {
        let record = self.ledger.claim(&id(actor), &self.authored[actor]).record;
        let destroyed = record.destroyed;
        self.lives[actor] = Life::Live(Box::new(record));
        if destroyed {
            self.play(actor, &Deed::Kill);
        }
    }

    fn restore(&mut self, ledger: Ledger) {
        self.ledger = ledger;
        for actor in 0..ACTORS {
            if !matches!(self.lives[actor], Life::Away) {
                self.arrive(actor);
            }
        }
    }

    fn play(&mut self, actor: usize, deed: &Deed) {
        let Life::Live(record) = &mut self.lives[actor] else {
            return;
        };
        let authored = &self.authored[actor];
        match deed {
            Deed::Hurt(health) => record.changes = changes(*health),
            Deed::Earn(coins) => record.kept = changes(*coins),
            Deed::Consume => record.consumed = true,
            Deed::Recapture => record.baseline = Some(record.changes.clone()),
            Deed::Recast(role) => record.edits = policy(role).edits_since(authored),
            Deed::Kill => {
                let policy = authored.edited(&record.edits);
                record.destroy(&policy);
                let dead = Life::Dead(policy, record.consumed);
                self.ledger = self.with_record_of(actor, self.ledger.clone());
                self.lives[actor] = dead;
            }
        }
    }

    fn reset(&mut self, reset: &Reset) {
        let region = if reset.actor.is_some() {
            ""
        } else {
            reset.region
        };
        let request = ResetRequest::new(region, reset.reason, reset.forced);
        match reset.actor {
            Some(actor) => _ = self.ledger.owe(&id(actor), &request),
            None => self.ledger.log(&request),
        }
        for actor in 0..ACTORS {
            let is_due = |policy: &Policy, consumed| {
                reset
                    .actor
                    .map_or(policy.is_reached_by(&request), |one| one == actor)
                    && policy.verdict(&request, consumed) == Verdict::Restore
            };
            match &mut self.lives[actor] {
                Life::Live(record)
                    if is_due(&self.authored[actor].edited(&record.edits), record.consumed) =>
                {
                    record.reset(request.forced)
                }
                Life::Dead(policy, consumed) if is_due(policy, *consumed) => self.arrive(actor),
                _ => {}
            }
        }
    }
}

fn id(actor: usize) -> ScopedId {
    // Keys repeat from world to world.
    ScopedId::new(
        format!("world {}", world_of(actor)),
        (actor / WORLDS).to_string(),
    )
}

fn policy(role: &Role) -> Policy {
    Policy {
        regions: vec![Tag::new(role.region)],
        reasons: role.reasons.iter().map(|reason| Tag::new(reason)).collect(),
        persistence: role.persistence,
        memory: role.memory,
        ..Policy::default()
    }
}

fn changes(number: i64) -> Changes {
    let values = [("number".to_owned(), Value::Int(number))].into();
    (number != 0)
        .then(|| (".".to_owned(), values))
        .into_iter()
        .collect()
}

fn number(changes: &Changes) -> i64 {
    match changes.get(".").map(|values| &values["number"]) {
        None => 0,
        Some(Value::Int(number)) => *number,
        Some(other) => panic!("{other:?} was written as an int"),
    }
}
