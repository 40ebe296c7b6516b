//! Loads a scene, on a thread unless `wsrf/travel/threaded_loading` is off.
//!
//! The threaded methods are called by name, since godot-rust leaves them out of a build without threads.

use std::time::{Duration, Instant};

use godot::classes::resource_loader::ThreadLoadStatus;
use godot::classes::{PackedScene, ResourceLoader};
use godot::global::Error;
use godot::prelude::*;
use wsrf_core::ops::{Code, Problem};

use super::state::abandoned_loads;
use super::{resources, settings};

/// The engine's worker thread reports a load as done before it has released it. A load that is
/// collected in between is leaked, so collecting waits this long.
const COLLECT_DELAY: Duration = Duration::from_millis(25);

pub struct Loading {
    path: String,
    is_on_thread: bool,
    done_at: Option<Instant>,
    pub progress: f64,
}

impl Loading {
    pub fn begin(path: String) -> Self {
        let mut loader = ResourceLoader::singleton();
        let is_on_thread = cfg!(feature = "threads")
            && settings::threaded_loading()
            && loader.exists(&path)
            && loader.call("load_threaded_request", vslice![path]) == Error::OK.to_variant();
        Self {
            path,
            is_on_thread,
            done_at: None,
            progress: 0.0,
        }
    }

    /// Returns `Some` once the load is over.
    pub fn poll(&mut self) -> Option<Result<Gd<PackedScene>, Problem>> {
        let mut loader = ResourceLoader::singleton();
        let resource = if self.is_on_thread {
            let progress = VarArray::new();
            let status = loader.call("load_threaded_get_status", vslice![self.path, progress]);
            if status == ThreadLoadStatus::IN_PROGRESS.to_variant() {
                self.progress = progress
                    .get(0)
                    .and_then(|part| part.try_to().ok())
                    .unwrap_or(0.0);
                return None;
            }
            if self.done_at.get_or_insert_with(Instant::now).elapsed() < COLLECT_DELAY {
                return None;
            }
            self.is_on_thread = false;
            loader
                .call("load_threaded_get", vslice![self.path])
                .try_to()
                .ok()
        } else {
            resources::load(&self.path)
        };
        self.progress = 1.0;
        let scene = resource.and_then(|resource| resource.try_cast::<PackedScene>().ok());
        let scene = scene.filter(|scene| scene.can_instantiate());
        Some(scene.ok_or_else(|| {
            let path = &self.path;
            let message = format!("The scene \"{path}\" is missing, or can't be loaded.");
            Problem::new(Code::WorldMissing, message)
        }))
    }
}

impl Drop for Loading {
    fn drop(&mut self) {
        if self.is_on_thread {
            let load = (std::mem::take(&mut self.path), self.done_at);
            abandoned_loads(|loads| loads.push(load));
        }
    }
}

/// Collects the abandoned loads that are over. Dropping one of the others puts it back on the list.
pub fn end_frame() {
    for (path, done_at) in abandoned_loads(std::mem::take) {
        let mut loading = Loading {
            path,
            is_on_thread: true,
            done_at,
            progress: 0.0,
        };
        loading.poll();
    }
}
