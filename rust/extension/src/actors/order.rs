//! The order in which actors are written to.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use wsrf_core::world::{Rank, ScopedId};

use super::actor::Actor;
use super::registry;

pub fn sorted(mut actors: Vec<Rc<Actor>>) -> Vec<Rc<Actor>> {
    let mut known = FxHashMap::default();
    let is_nested = |actor: &Rc<Actor>| actor.state().home.above.is_some();
    let taking_part: FxHashMap<ScopedId, Rc<Actor>> = match actors.iter().any(is_nested) {
        true => actors
            .iter()
            .map(|actor| (actor.id.clone(), actor.clone()))
            .collect(),
        false => FxHashMap::default(),
    };
    actors.sort_by_cached_key(|actor| rank(actor, &taking_part, &mut known));
    actors
}

fn rank(
    actor: &Actor,
    taking_part: &FxHashMap<ScopedId, Rc<Actor>>,
    known: &mut FxHashMap<ScopedId, Rank>,
) -> Rank {
    let above = actors_above(actor)
        .find_map(|above| taking_part.get(&above.id))
        .map(|above| {
            if !known.contains_key(&above.id) {
                let rank = rank(above, taking_part, known);
                known.insert(above.id.clone(), rank);
            }
            &known[&above.id]
        });
    Rank::new(actor.setup().settings.priority, actor.id.clone(), above)
}

/// The actors above its home, nearest first.
pub fn actors_above(actor: &Actor) -> impl Iterator<Item = Rc<Actor>> + use<> {
    let above = |actor: &Actor| {
        let id = actor
            .state()
            .home
            .above
            .clone()
            .filter(|_| actor.player.is_none());
        registry::find(&id?)
    };
    std::iter::successors(above(actor), move |actor| above(actor))
}
