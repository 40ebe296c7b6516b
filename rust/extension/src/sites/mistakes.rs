//! This file finds mistakes in a site's set-up, for the log, the scene dock and Health Check.

use godot::prelude::*;
use wsrf_core::ops::{self, Code};
use wsrf_core::site::{self, DiscoveryMode, Setup};
use wsrf_core::world::Persistence;

use super::RestSite;

#[derive(Clone, PartialEq)]
pub struct Mistake {
    pub code: &'static str,
    pub message: String,
    column: Option<usize>,
}

pub fn find(region: &str, setup: Result<Setup, ops::Problem>) -> Vec<Mistake> {
    let no_region = region.trim().is_empty().then(|| {
        let message =
            "`region` is empty. Name the region that resting here resets, or `*` for all.";
        ops::Problem::new(Code::NoRegion, message)
    });
    let actions = setup.as_ref().map(|setup| site::problems(&setup.actions));
    let actions = actions.unwrap_or_default().into_iter().map(Mistake::from);
    let refusals = setup.err().into_iter().chain(no_region);
    refusals.map(Mistake::from).chain(actions).collect()
}

/// Lists the mistakes, and what is missing around the site, for the scene dock.
pub fn warnings(site: &RestSite) -> Vec<String> {
    let mut warnings = Vec::from_iter(component_warning(site).map(String::from));
    warnings.extend(site.mistakes().into_iter().map(|mistake| mistake.message));
    let missing = missing_helpers(site).into_iter();
    warnings.extend(missing.map(|(property, harm)| format!("Set `{property}`, or {harm}.")));
    warnings
}

/// Lists the properties that should name a marker or an area and don't, each with its harm.
pub fn missing_helpers(site: &RestSite) -> Vec<(&'static str, &'static str)> {
    let Ok(setup) = site.setup() else {
        return Vec::new();
    };
    let lacks = |path| site.node_at(path).is_none();
    let needs_area = setup.activation.built_in_interaction
        || setup.activation.discovery_mode == DiscoveryMode::Proximity
        || setup.activation.activation_mode == site::ActivationMode::Proximity;
    let mut missing = Vec::new();
    if setup.respawn.is_respawn_point && lacks(&site.respawn_point) {
        missing.push(("respawn_point", "players respawn inside the site"));
    }
    if setup.travel.is_travel_destination && lacks(&site.arrival_point) {
        missing.push(("arrival_point", "travellers arrive inside the site"));
    }
    if needs_area && lacks(&site.proximity_area) {
        missing.push(("proximity_area", "the site never notices a player"));
    }
    missing
}

fn component_warning(site: &RestSite) -> Option<&'static str> {
    let siblings = engine::children(&site.actor()?);
    let Some(component) = siblings.iter().find(|node| node.is_class("StateComponent")) else {
        return Some("Add a StateComponent beside this node, which gives the site its ID.");
    };
    if component.get("stable_id").to_string().is_empty() {
        return Some("The StateComponent beside this node needs a `stable_id`.");
    }
    (component.get("persistence") != (Persistence::Persistent as i64).to_variant())
        .then_some("Make the StateComponent beside this node persistent, so resets leave it alone.")
}

impl Mistake {
    pub fn to_dictionary(&self) -> VarDictionary {
        let mut item = vdict! { "code" => self.code, "message" => self.message.as_str() };
        if let Some(column) = self.column {
            item.set("column", column as i64);
        }
        item
    }
}

impl From<ops::Problem> for Mistake {
    fn from(problem: ops::Problem) -> Self {
        Self {
            code: problem.code.as_str(),
            message: problem.message,
            column: None,
        }
    }
}

impl From<site::Problem> for Mistake {
    fn from(problem: site::Problem) -> Self {
        Self {
            code: problem.code(),
            message: problem.to_string(),
            column: match problem {
                site::Problem::BadQuery { error, .. } => Some(error.column),
                _ => None,
            },
        }
    }
}
