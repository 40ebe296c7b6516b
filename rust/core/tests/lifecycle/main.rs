//! Plays random histories on the real lifecycle, the ledger and the save format, with placed,
//! nested, pooled, spawned and duplicate actors, and compares what a player sees with a model.

#![cfg(test)]

mod any_order;
mod game;
mod history;
mod model;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use game::Game;
use history::{ACTORS, Step, WORLDS, role, step};
use model::Model;

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_lifecycle_agrees_with_the_model(
        roles in prop::collection::vec(role(), ACTORS),
        steps in prop::collection::vec(step(), 0..80),
    ) {
        let (mut model, mut game) = (Model::new(&roles), Game::new(&roles));
        for step in steps.into_iter().chain((0..WORLDS).map(Step::Enter)) {
            model.play(&step);
            game.play(&step);
            for actor in 0..ACTORS {
                let expected = Vec::from_iter(model.body(actor));
                prop_assert_eq!(game.bodies(actor), expected, "actor {} after {:?}", actor, step);
            }
            for world in 0..WORLDS {
                prop_assert_eq!(game.loot(world).len(), model.loot(world), "loot after {:?}", step);
            }
        }
    }
}
