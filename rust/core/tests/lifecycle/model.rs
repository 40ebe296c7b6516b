//! What the player should see. The model has no states, records, log or file: it keeps every actor
//! in memory and resets it at once, loaded or not.

use wsrf_core::world::{Memory, Persistence};

use crate::history::{ACTORS, Body, Deed, Reset, Role, Step, WORLDS, host_of, world_of};

#[derive(Clone)]
struct Actor {
    role: Role,
    body: Body,
    dead: bool,
    baseline: i64,
}

#[derive(Clone)]
struct World {
    actors: Vec<Actor>,
    loot: [usize; WORLDS],
}

pub struct Model {
    now: World,
    fresh: World,
    saved: World,
    loaded: [bool; WORLDS],
}

impl Model {
    pub fn new(roles: &[Role]) -> Self {
        let actor = |role: &Role| Actor {
            role: role.clone(),
            body: Body::default(),
            dead: false,
            baseline: 0,
        };
        let fresh = World {
            actors: roles.iter().map(actor).collect(),
            loot: [0; WORLDS],
        };
        Self {
            now: fresh.clone(),
            saved: fresh.clone(),
            fresh,
            loaded: [false; WORLDS],
        }
    }

    /// `None` unless the actor has a node.
    pub fn body(&self, actor: usize) -> Option<Body> {
        let lives = |actor: usize| !self.now.actors[actor].dead;
        let is_there =
            self.loaded[world_of(actor)] && lives(actor) && host_of(actor).is_none_or(lives);
        is_there.then(|| self.now.actors[actor].body)
    }

    pub fn loot(&self, world: usize) -> usize {
        if self.loaded[world] {
            self.now.loot[world]
        } else {
            0
        }
    }

    pub fn play(&mut self, step: &Step) {
        match step {
            Step::Enter(world) => self.loaded[*world] = true,
            Step::Leave(world) => self.loaded[*world] = false,
            Step::Play(actor, deed) if self.body(*actor).is_some() => {
                self.now.actors[*actor].suffer(deed);
            }
            Step::Reset(reset) => {
                for (index, actor) in self.now.actors.iter_mut().enumerate() {
                    actor.reset(index, reset);
                }
                if reset.forced && reset.actor.is_none() && reset.region == "*" {
                    self.now.loot = [0; WORLDS];
                }
            }
            Step::Save => {
                self.saved = self.now.clone();
                self.saved
                    .actors
                    .iter_mut()
                    .for_each(Actor::forget_what_is_not_remembered);
            }
            Step::Load => self.now = self.saved.clone(),
            Step::NewGame => self.now = self.fresh.clone(),
            Step::Drop(world) if self.loaded[*world] => self.now.loot[*world] += 1,
            Step::Take(world) if self.loot(*world) > 0 => self.now.loot[*world] -= 1,
            _ => {}
        }
        for actor in 0..ACTORS {
            let has_dead_host = host_of(actor).is_some_and(|host| self.now.actors[host].dead);
            if !self.loaded[world_of(actor)] || has_dead_host {
                self.now.actors[actor].forget_what_is_not_remembered();
            }
        }
    }
}

impl Actor {
    fn is_permanent(&self) -> bool {
        self.role.persistence == Persistence::Persistent
            || (self.role.persistence == Persistence::OneShot && self.body.consumed)
    }

    fn forget_what_is_not_remembered(&mut self) {
        if !self.is_permanent() && self.role.memory != Memory::Everything {
            self.body.health = self.baseline;
            self.dead &= self.role.memory == Memory::Destroyed;
        }
    }

    fn reset(&mut self, index: usize, reset: &Reset) {
        let covers = |wide: &str, narrow: &str| {
            wide == "*"
                || format!("{narrow}.")
                    .to_lowercase()
                    .starts_with(&format!("{wide}.").to_lowercase())
        };
        let is_meant = reset
            .actor
            .map_or(covers(reset.region, self.role.region), |one| one == index);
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
            Deed::Pool | Deed::Unpool | Deed::Duplicate => {}
        }
    }
}
