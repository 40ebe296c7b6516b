//! The histories that the test plays: who the actors are, and what happens to them.

use proptest::prelude::*;
use proptest::sample::select;
use wsrf_core::tag::Tag;
use wsrf_core::world::{Memory, Persistence, Policy};

pub const WORLDS: usize = 3;
pub const ACTORS: usize = 9;
const REGIONS: &[&str] = &["Castle", "castle.crypt", "CastleGate", "Marsh"];
const REASONS: &[&str] = &["Rest", "Rest.Long", "Death"];

pub fn world_of(actor: usize) -> usize {
    actor % WORLDS
}

/// The second actor of each world stands under the first.
pub fn host_of(actor: usize) -> Option<usize> {
    (actor / WORLDS == 1).then(|| actor - WORLDS)
}

#[derive(Clone, Debug)]
pub struct Role {
    pub region: &'static str,
    pub reasons: Vec<&'static str>,
    pub persistence: Persistence,
    pub memory: Memory,
}

impl Role {
    pub fn policy(&self) -> Policy {
        Policy {
            regions: vec![Tag::new(self.region)],
            reasons: self.reasons.iter().map(|reason| Tag::new(reason)).collect(),
            persistence: self.persistence,
            memory: self.memory,
            ..Policy::default()
        }
    }
}

/// What a game sees of a living actor. All is zero in a fresh level.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    pub health: i64,
    /// One of its `persistent_properties`.
    pub coins: i64,
    pub consumed: bool,
}

#[derive(Clone, Debug)]
pub enum Step {
    Enter(usize),
    Leave(usize),
    /// Nothing happens unless the actor is there and alive.
    Play(usize, Deed),
    Reset(Reset),
    Save,
    Load,
    NewGame,
    /// The game drops persistent loot in a world.
    Drop(usize),
    /// The player takes the oldest loot in a world.
    Take(usize),
}

#[derive(Clone, Debug)]
pub enum Deed {
    Hurt(i64),
    Earn(i64),
    Consume,
    Kill,
    Recapture,
    Recast(Role),
    /// The game takes the actor out of the tree and keeps it, or puts it back.
    Pool,
    Unpool,
    /// The game adds a second node with the same ID, and frees it again.
    Duplicate,
}

#[derive(Clone, Debug)]
pub struct Reset {
    /// One actor, or else the region.
    pub actor: Option<usize>,
    pub region: &'static str,
    pub reason: &'static str,
    pub forced: bool,
}

pub fn role() -> impl Strategy<Value = Role> {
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

pub fn step() -> impl Strategy<Value = Step> {
    let deed = prop_oneof![
        3 => (0..4i64).prop_map(Deed::Hurt),
        1 => (0..4i64).prop_map(Deed::Earn),
        1 => Just(Deed::Consume),
        2 => Just(Deed::Kill),
        1 => Just(Deed::Recapture),
        1 => Just(Deed::Pool),
        1 => Just(Deed::Unpool),
        1 => Just(Deed::Duplicate),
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
        12 => (0..WORLDS).prop_map(Step::Enter),
        8 => (0..WORLDS).prop_map(Step::Leave),
        30 => (0..ACTORS, deed).prop_map(|(actor, deed)| Step::Play(actor, deed)),
        12 => reset.prop_map(Step::Reset),
        4 => (0..WORLDS).prop_map(Step::Drop),
        2 => (0..WORLDS).prop_map(Step::Take),
        4 => Just(Step::Save),
        3 => Just(Step::Load),
        1 => Just(Step::NewGame),
    ]
}
