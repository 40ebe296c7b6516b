//! Whether an actor was still starting when its baseline was taken.

use godot::classes::Tween;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use wsrf_core::script::{Callee, Invocation};

use super::connections::{Call, Scope};
use super::rolled::outline;
use super::{Part, Snapshot, scripts};

const START: [&str; 3] = ["_init", "_enter_tree", "_ready"];

impl Snapshot {
    /// Whether its start went on after the snapshot, as when `_ready` awaits a spawn animation and
    /// then unlocks the controls. Written back, such a snapshot would wait for ever.
    pub fn misses_part_of_the_start(&self) -> bool {
        self.has_used_up_work() || self.start_goes_on_later()
    }

    /// Whether a tween, a timer or an `await` that the snapshot saw pending is over.
    fn has_used_up_work(&self) -> bool {
        let has_ended = |tween: &InstanceId| {
            !Gd::<Tween>::try_from_instance_id(*tween).is_ok_and(|tween| tween.is_valid())
        };
        // An endless loop awaits too, but it is still running.
        let may_go_on_later = |part: &Part| {
            let scripts = part.layout.script.iter().flat_map(scripts::lineage);
            let mut outlines = scripts.filter_map(|script| outline(&script));
            !part.in_ignored_branch() && outlines.any(|outline| outline.ever_goes_on_later())
        };
        self.tweens.iter().any(has_ended)
            || self.connections.iter().any(|it| match &it.call {
                Call::Await(resume) => {
                    !engine::quirks::awaits::is_still_waiting(resume)
                        && self.parts.iter().any(may_go_on_later)
                }
                _ => it.scope == Scope::Transient && it.source.object().is_none(),
            })
    }

    /// An `await` on a timer or a frame can't be seen, so this reads the scripts.
    fn start_goes_on_later(&self) -> bool {
        let nodes = self.nodes().filter(|(_, part)| !part.in_ignored_branch());
        let mut waiting: Vec<_> = nodes
            .flat_map(|(index, _)| START.map(|name| (index, Invocation::by_the_engine(name))))
            .collect();
        let mut seen: FxHashSet<_> = waiting.iter().cloned().collect();
        while let Some((index, function)) = waiting.pop() {
            let scripts = self.parts[index].layout.script.iter();
            let scripts = scripts.flat_map(scripts::lineage);
            for found in scripts.filter_map(|it| outline(&it)?.beginning_of(&function)) {
                if found.goes_on_later {
                    return true;
                }
                for (callee, name) in found.calls {
                    let call = self.part_called(index, &callee).map(|part| (part, name));
                    waiting.extend(call.filter(|call| seen.insert(call.clone())));
                }
                if !found.calls_base {
                    break;
                }
            }
        }
        false
    }

    fn part_called(&self, caller: usize, callee: &Callee) -> Option<usize> {
        let index = match callee {
            Callee::Own => caller,
            Callee::Node(name) => self.nodes().position(|(_, part)| part.step == &**name)?,
            Callee::Variable(name) => {
                let part = &self.parts[caller];
                let value = part.copy_of_value(part.layout.field(name)?, &self.parts);
                self.index_of(value.object_id_unchecked()?)?
            }
        };
        (!self.parts[index].in_ignored_branch()).then_some(index)
    }
}
