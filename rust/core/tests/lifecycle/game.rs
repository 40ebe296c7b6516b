//! A game whose nodes are plain values. It keeps no state of the lifecycle: it tells the real
//! [`Actors`] what happens to its nodes, and does what the effects say.

use std::collections::BTreeMap;
use std::rc::Rc;

use wsrf_core::save::{Save, Writer, read};
use wsrf_core::world::actors::{Actors, Departure, Effect, Ending, Event, Identity, Key, State};
use wsrf_core::world::{
    Anchor, Changes, Ledger, NodeRef, Persistence, Policy, Record, ResetRequest, ScopedId, Spawn,
    Value,
};

use crate::history::{ACTORS, Body, Deed, Reset, Role, Step, WORLDS, host_of, world_of};

const ROOMY: u64 = 1 << 20;

struct Node {
    /// `None` for loot.
    actor: Option<usize>,
    world: usize,
    values: Record,
}

pub struct Game {
    core: Actors,
    nodes: BTreeMap<Key, Node>,
    authored: Vec<Rc<Policy>>,
    loaded: [bool; WORLDS],
    last_key: Key,
    /// One for the whole run, since it reuses the text of unchanged worlds.
    writer: Writer,
    file: String,
}

impl Game {
    pub fn new(roles: &[Role]) -> Self {
        let mut writer = Writer::default();
        Self {
            core: Actors::default(),
            nodes: BTreeMap::new(),
            authored: roles.iter().map(|role| role.policy().into()).collect(),
            loaded: [false; WORLDS],
            last_key: 0,
            file: writer.write(&Save::default(), ROOMY).unwrap(),
            writer,
        }
    }

    /// One for each node of this actor.
    pub fn bodies(&self, actor: usize) -> Vec<Body> {
        let body = |key: Key| Body {
            health: number(&self.nodes[&key].values.changes),
            coins: number(&self.nodes[&key].values.kept),
            consumed: self.core.is_consumed(key),
        };
        self.keys(|node| node.actor == Some(actor))
            .into_iter()
            .map(body)
            .collect()
    }

    pub fn loot(&self, world: usize) -> Vec<Key> {
        self.keys(|node| node.actor.is_none() && node.world == world)
    }

    pub fn play(&mut self, step: &Step) {
        match *step {
            Step::Enter(world) if !self.loaded[world] => {
                self.loaded[world] = true;
                self.build((0..ACTORS).filter(|actor| world_of(*actor) == world));
                self.bring_back_loot();
            }
            Step::Leave(world) => {
                self.loaded[world] = false;
                for key in self.keys(|node| node.world == world) {
                    self.end(key, Ending::Unloaded);
                }
                for key in self.core.dead() {
                    if self.core.get(key).unwrap().identity.id.world == world_id(world).into() {
                        self.tell(key, Event::ParentLost);
                    }
                }
            }
            Step::Play(actor, ref deed) => {
                if let Some(key) = self.key_of(actor) {
                    self.suffer(key, actor, deed);
                }
            }
            Step::Reset(ref reset) => self.reset(reset),
            Step::Save => self.save(),
            Step::Load => {
                let reading = read(self.file.as_bytes(), ROOMY).unwrap();
                assert_eq!(reading.warnings, [""; 0]);
                self.load(reading.save.ledger);
            }
            Step::NewGame => self.load(Ledger::default()),
            Step::Drop(world) if self.loaded[world] => {
                self.add_loot(
                    world,
                    ScopedId::new(world_id(world), format!("~{}", self.last_key)),
                );
            }
            Step::Take(world) => {
                if let Some(key) = self.loot(world).first() {
                    self.remove(*key, Ending::Destroyed);
                }
            }
            _ => {}
        }
    }

    fn suffer(&mut self, key: Key, actor: usize, deed: &Deed) {
        let is_pooled = *self.core.state(key) != State::Live;
        let values = &mut self.nodes.get_mut(&key).unwrap().values;
        match deed {
            Deed::Hurt(health) => values.changes = changes(*health),
            Deed::Earn(coins) => values.kept = changes(*coins),
            Deed::Consume => self.core.consume(key),
            Deed::Recapture => values.baseline = Some(values.changes.clone()),
            Deed::Recast(role) => {
                let edits = role.policy().edits_since(&self.authored[actor]);
                self.core
                    .set_policy(key, self.authored[actor].edited(&edits).into());
            }
            Deed::Kill => return self.remove(key, Ending::Destroyed),
            Deed::Unpool => return self.tell(key, Event::Entered),
            Deed::Pool => {}
            Deed::Duplicate => {
                let copy = self.add(
                    Some(actor),
                    world_of(actor),
                    id(actor),
                    self.authored[actor].clone(),
                );
                assert_eq!(
                    self.core.handle(copy, Event::Entered),
                    Effect::Wait { holder: key }
                );
                self.end(copy, Ending::Destroyed);
            }
        }
        if is_pooled || matches!(deed, Deed::Pool) {
            self.tell(key, Event::Exiting(self.record(key)));
            self.tell(key, Event::Detached(Departure::Alone));
        }
    }

    fn reset(&mut self, reset: &Reset) {
        let only = reset.actor.map(id);
        let request = ResetRequest::new(
            if only.is_some() { "" } else { reset.region },
            reset.reason,
            reset.forced,
        );
        let mut keys = self.core.reached_by(&request, only.as_ref());
        self.core.sort(&mut keys);
        let mut to_rebuild = Vec::new();
        for key in keys {
            match self.core.handle(key, Event::Reset(&request)) {
                Effect::Restore => {
                    self.tell(key, Event::Entered);
                    self.nodes
                        .get_mut(&key)
                        .unwrap()
                        .values
                        .reset(request.forced);
                    self.core.note_restored(key, &Record::default());
                }
                Effect::Rebuild => to_rebuild.push(key),
                Effect::Free(why) => self.remove(key, why),
                effect => assert_eq!(effect, Effect::Skip),
            }
        }
        self.core.log_reset(&request, only.as_ref());
        self.rebuild(&to_rebuild);
    }

    fn save(&mut self) {
        let mut ledger = self.core.ledger.clone();
        for key in self.nodes.keys() {
            self.core
                .add_to_save(*key, *self.record(*key), false, &mut ledger);
        }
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

    fn load(&mut self, ledger: Ledger) {
        let mut keys = self.core.holders();
        self.core.sort(&mut keys);
        let mut to_rebuild = Vec::new();
        for key in keys {
            let load = Event::Load {
                ledger: &ledger,
                is_world_root: false,
            };
            let mut effect = self.core.handle(key, load.clone());
            if let Effect::Free(why) = effect {
                self.remove(key, why);
                effect = self.core.handle(key, load);
            }
            match effect {
                Effect::Apply(record) => {
                    self.tell(key, Event::Entered);
                    self.apply(key, *record);
                }
                Effect::Edit(edits) => self.core.set_policy(
                    key,
                    self.core.get(key).unwrap().authored.edited(&edits).into(),
                ),
                Effect::Rebuild => to_rebuild.push(key),
                effect => assert_eq!(effect, Effect::None),
            }
        }
        self.core.replace_ledger(ledger);
        self.rebuild(&to_rebuild);
        self.bring_back_loot();
    }

    /// A nested actor whose host is dead returns only with that host, which brings it along.
    fn rebuild(&mut self, dead: &[Key]) {
        let is_due = |actor: usize| {
            self.core
                .holder(&id(actor))
                .is_some_and(|key| dead.contains(&key))
        };
        let returns = |actor: &usize| match host_of(*actor) {
            Some(host) if self.key_of(host).is_none() => is_due(host),
            _ => is_due(*actor),
        };
        let actors: Vec<_> = (0..ACTORS).filter(returns).collect();
        self.build(actors.into_iter());
    }

    fn build(&mut self, actors: impl Iterator<Item = usize>) {
        let mut keys = Vec::new();
        for actor in actors {
            let key = self.add(
                Some(actor),
                world_of(actor),
                id(actor),
                self.authored[actor].clone(),
            );
            let predecessor = self.core.holder(&id(actor));
            assert_eq!(
                self.core.handle(key, Event::Entered),
                Effect::Arrive { predecessor }
            );
            assert!(predecessor.is_none_or(|dead| self.core.release(dead)));
            let host = host_of(actor).and_then(|host| self.key_of(host));
            self.core.place(key, host, self.authored[actor].clone());
            keys.push(key);
        }
        self.settle(keys);
    }

    fn add_loot(&mut self, world: usize, id: ScopedId) {
        let policy = Policy {
            spawned: true,
            persistence: Persistence::Persistent,
            ..Policy::default()
        };
        let key = self.add(None, world, id, policy.into());
        assert_eq!(
            self.core.handle(key, Event::Entered),
            Effect::Arrive { predecessor: None }
        );
        self.settle(vec![key]);
    }

    fn bring_back_loot(&mut self) {
        for world in (0..WORLDS).filter({
            let loaded = self.loaded;
            move |world| loaded[*world]
        }) {
            let memory = self.core.ledger.worlds.get(&*world_id(world)).cloned();
            for (key, record) in memory.iter().flat_map(|memory| &memory.records) {
                if record.spawn.is_some() {
                    self.add_loot(world, ScopedId::new(world_id(world), key.clone()));
                }
            }
        }
    }

    fn add(&mut self, actor: Option<usize>, world: usize, id: ScopedId, policy: Rc<Policy>) -> Key {
        self.last_key += 1;
        let values = Record::default();
        self.nodes.insert(
            self.last_key,
            Node {
                actor,
                world,
                values,
            },
        );
        self.core.add(
            self.last_key,
            Identity {
                id,
                is_stable: true,
                player: None,
            },
            policy,
        );
        self.last_key
    }

    fn settle(&mut self, keys: Vec<Key>) {
        let mut destroyed = Vec::new();
        for key in keys {
            if let Effect::Settle(arrival) = self.core.handle(key, Event::Settled) {
                destroyed.extend(arrival.claim.record.destroyed.then_some(key));
                self.apply(key, arrival.claim.record);
            }
        }
        for key in destroyed {
            if self.nodes.contains_key(&key) {
                self.remove(key, Ending::Destroyed);
            }
        }
    }

    fn apply(&mut self, key: Key, record: Record) {
        let policy = self.core.get(key).unwrap().authored.edited(&record.edits);
        self.core.set_policy(key, policy.into());
        self.core.note_restored(key, &record);
        self.nodes.get_mut(&key).unwrap().values = record;
    }

    /// Frees a node with the actor under it.
    fn remove(&mut self, key: Key, why: Ending) {
        let actor = self.nodes[&key].actor;
        let nested = self.keys(|node| actor.is_some() && node.actor.and_then(host_of) == actor);
        for (key, why) in [(key, why)]
            .into_iter()
            .chain(nested.into_iter().map(|key| (key, Ending::Unloaded)))
        {
            self.tell(key, Event::Exiting(self.record(key)));
            self.tell(key, Event::Detached(Departure::WithActor));
            self.end(key, why);
        }
    }

    fn end(&mut self, key: Key, why: Ending) {
        let ended = Event::Ended {
            why,
            has_baseline: true,
        };
        let mut effect = self.core.handle(key, ended.clone());
        if effect == Effect::TakeRecord {
            self.tell(key, Event::Exiting(self.record(key)));
            effect = self.core.handle(key, ended);
        }
        let is_kept_loot =
            self.nodes.remove(&key).unwrap().actor.is_none() && why == Ending::Unloaded;
        assert_eq!(effect == Effect::AwaitParent, is_kept_loot);
        self.core.release(key);
    }

    fn record(&self, key: Key) -> Box<Record> {
        let Node { actor, values, .. } = &self.nodes[&key];
        let spawn = Spawn {
            scene: Default::default(),
            parent: NodeRef {
                anchor: Anchor::World,
                path: ".".into(),
            },
            name: String::new(),
            setup: Changes::new(),
            whereabouts: None,
            source: None,
            laid_out: None,
        };
        Box::new(Record {
            changes: values.changes.clone(),
            kept: values.kept.clone(),
            baseline: values.baseline.clone(),
            spawn: actor.is_none().then(|| spawn.into()),
            ..self.core.begin_record(key)
        })
    }

    fn tell(&mut self, key: Key, event: Event) {
        assert_eq!(self.core.handle(key, event), Effect::None);
    }

    fn key_of(&self, actor: usize) -> Option<Key> {
        self.keys(|node| node.actor == Some(actor)).first().copied()
    }

    fn keys(&self, is_wanted: impl Fn(&Node) -> bool) -> Vec<Key> {
        self.nodes
            .iter()
            .filter(|(_, node)| is_wanted(node))
            .map(|(key, _)| *key)
            .collect()
    }
}

fn world_id(world: usize) -> String {
    format!("world {world}")
}

fn id(actor: usize) -> ScopedId {
    // Keys repeat from world to world.
    ScopedId::new(world_id(world_of(actor)), (actor / WORLDS).to_string())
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
