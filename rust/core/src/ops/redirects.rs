//! A redirect leads from an old world ID to the one that replaced it.

use std::collections::BTreeMap;

use super::{Code, Problem};
use crate::world::{WorldId, split_world_id};

/// This holds the setting `wsrf/worlds/redirects`.
#[derive(Clone, Debug, Default)]
pub struct Redirects(BTreeMap<WorldId, WorldId>);

impl FromIterator<(WorldId, WorldId)> for Redirects {
    fn from_iter<I: IntoIterator<Item = (WorldId, WorldId)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
    }
}

impl Redirects {
    /// Returns the old IDs whose chains of redirects end at `world`.
    pub fn leading_to(&self, world: &WorldId) -> impl Iterator<Item = &WorldId> {
        self.0
            .keys()
            .filter(move |old| self.resolve(old).as_ref() == Ok(world))
    }

    /// Follows the chain from `world` to its end. A generated world follows its level.
    pub fn resolve(&self, world: &WorldId) -> Result<WorldId, Problem> {
        let (level, digest) = split_world_id(world);
        if !digest.is_empty() && !self.0.contains_key(world) {
            return Ok(format!("{}{digest}", self.resolve(&level.into())?).into());
        }
        let mut chain = vec![world.as_ref()];
        let mut last = world;
        while let Some(next) = self.0.get(last) {
            let is_cycle = chain.contains(&next.as_ref());
            chain.push(next);
            if is_cycle {
                let cycle = chain.join(" -> ");
                return Err(Problem::new(
                    Code::RedirectCycle,
                    format!(
                        "wsrf/worlds/redirects has a cycle: {cycle}. Remove one of its entries."
                    ),
                ));
            }
            last = next;
        }
        Ok(last.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resolve(pairs: &[(&str, &str)], world: &str) -> Result<WorldId, Problem> {
        let pairs = pairs.iter().map(|&(old, new)| (old.into(), new.into()));
        pairs.collect::<Redirects>().resolve(&world.into())
    }

    #[test]
    fn chains_are_followed() {
        let pairs = [("a", "b"), ("b", "c")];
        assert_eq!(resolve(&pairs, "a"), Ok("c".into()));
        assert_eq!(resolve(&pairs, "z"), Ok("z".into()));
        let generated = resolve(&pairs, "a#0123456789abcdef");
        assert_eq!(generated, Ok("c#0123456789abcdef".into()));
    }

    #[test]
    fn a_cycle_is_named() {
        let problem = resolve(&[("a", "b"), ("b", "c"), ("c", "b")], "a").unwrap_err();
        assert_eq!(problem.code, Code::RedirectCycle);
        assert!(problem.message.contains("a -> b -> c -> b"));
    }
}
