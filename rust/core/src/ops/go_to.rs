//! `go_to` is a travel without a site: to a level's scene, and a spawn point in it.

use super::operation::Operation;
use super::plan::{self, Step, Trip};
use super::protocol::Checked;
use super::{Facts, Kind, Machine, Phase, Pose, Presence, Route, Spot, Task};
use crate::site::Transition;
use crate::world::{FileRef, Parameters, WorldId, world_id};

/// A destination says where a `go_to` leads.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Destination {
    /// This is the scene's UID or path, or the name by which a scene manager knows the level. The
    /// level's own `world_id` can't be known until it is loaded.
    pub level: String,
    pub scene: Option<FileRef>,
    pub parameters: Option<Parameters>,
    /// With no spawn point, the players stay where the level has them.
    pub spawn_point: String,
}

impl Destination {
    fn world(&self) -> WorldId {
        world_id(&self.level, self.parameters.as_ref())
    }

    /// Returns the destination's world if it is in the tree.
    fn find_among<'a>(&self, facts: &'a Facts) -> Option<&'a WorldId> {
        let world = self.world();
        let is_it = |(id, route): &&(WorldId, Route)| match &self.scene {
            Some(_) => {
                route.scene == self.scene
                    && world_id(&self.level, route.parameters.as_ref()) == world
            }
            None => *id == world,
        };
        facts.levels.iter().rfind(is_it).map(|(id, _)| id)
    }
}

impl Machine {
    pub(super) fn admit_go_to(&mut self, destination: Destination, op: &mut Operation) -> Checked {
        self.check_free()?;
        // A title screen or a map has no player, and the next level may bring the first one.
        if op.player > 0 || destination.find_among(&op.facts).is_some() {
            op.check_player(Presence::Here)?;
        }
        op.holds_lock = true;
        op.then(plan::transition(Kind::GoTo, Transition::NextFrame));
        op.then((op.facts.player == Presence::Here).then_some(Step::CheckPlayer));
        op.then([Step::Seek(destination)]);
        Ok(())
    }

    /// Takes the step [`Step::Seek`].
    pub(super) fn seek(&self, destination: Destination, op: &mut Operation) {
        let present = destination.find_among(&op.facts).cloned();
        let mut trip = Trip::within_world(op.player, None);
        if present.is_none() {
            trip.world = Some((destination.world(), self.route_to(&destination, &op.facts)));
        }
        let mut steps = trip.clone().departure(op.kind);
        steps.extend([
            Step::Enter(Phase::Prepare),
            Step::Do(Task::FindSpawnPoint(present, destination.spawn_point)),
            Step::Arrive(trip),
        ]);
        op.prepend(steps);
    }

    /// The new level takes the place of the present one. On a title screen, or in a main scene
    /// that is between two levels, an earlier visit may tell where it belongs.
    fn route_to(&self, destination: &Destination, facts: &Facts) -> Route {
        let routes = || self.sites.progress().routes.values();
        let is_hosted_here =
            |route: &&Route| facts.scene.is_some() && route.main_scene() == facts.scene.as_ref();
        let is_same_level =
            |route: &&Route| destination.scene.is_some() && route.scene == destination.scene;
        let earlier = || {
            let route = routes().find(is_same_level);
            route
                .or_else(|| routes().find(is_hosted_here))?
                .host
                .clone()
        };
        Route {
            name: String::new(),
            scene: destination.scene.clone(),
            host: facts.host.clone().or_else(earlier),
            parameters: destination.parameters.clone(),
        }
    }
}

impl Operation {
    /// Takes the answer to [`Task::FindSpawnPoint`].
    pub(super) fn aim_at(&mut self, pose: Pose) {
        if let Some(Step::Arrive(trip)) = self.steps.front_mut() {
            trip.spots = vec![(self.player, Spot::Pose(pose))];
        }
    }
}
