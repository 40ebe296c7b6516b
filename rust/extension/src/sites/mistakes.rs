//! What can be wrong with a site's own set-up, for the log, the scene dock and Health Check alike.

use godot::prelude::*;
use wsrf_core::ops::{self, Code};
use wsrf_core::site::{self, Setup};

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
