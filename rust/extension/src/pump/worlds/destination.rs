//! Nobody moves until there is ground: loads what holds a destination, and waits for it.

use std::cell::{Cell, RefCell};

use godot::classes::InstancePlaceholder;
use godot::prelude::*;
use wsrf_core::ops::{Code, Pose, Problem, SiteRecord, Spot};
use wsrf_core::world::{FileRef, ScopedId};

use super::cell::{self, Hold};
use crate::actors;
use crate::ops::pump::wait;
use crate::ops::{bridge, machine, sites};
use crate::project::files;
use crate::project::loading::Loading;

const HOOK: &str = "_prepare_destination";

/// What one operation has loaded at its destination.
#[derive(Default)]
pub struct Ground {
    holds: RefCell<Vec<Hold>>,
    /// Whether anything came in that the physics server may not have seen yet.
    is_new: Cell<bool>,
}

impl Ground {
    pub fn release(&self) {
        self.holds.take();
    }

    /// Keeps the cells loaded, and waits until they are. True if one of them was not.
    async fn hold(&self, cells: Vec<InstanceId>) -> Result<bool, Problem> {
        let holds: Vec<_> = cells.into_iter().map(Hold::on).collect();
        let was_missing = holds
            .iter()
            .any(|hold| !matches!(hold.state(), Some(Ok(()))));
        self.is_new.set(self.is_new.get() || was_missing);
        self.holds.borrow_mut().extend(holds.iter().cloned());
        for hold in holds {
            wait::until(|| hold.state()).await?;
        }
        wait::settled().await;
        Ok(was_missing)
    }

    /// A room may bring cells of its own.
    async fn hold_around(&self, point: Pose) -> Result<(), Problem> {
        while self.hold(cell::in_range_of(point)).await? {}
        Ok(())
    }
}

pub async fn prepare(site: &ScopedId, ground: &Ground) -> Result<(), Problem> {
    let record = record(site);
    // Each round opens one more cell or placeholder on the way down to the site.
    loop {
        let way = Way::to(site, &record);
        let cells = way.cells();
        if let Some(placeholder) = way
            .placeholder(record.room.as_ref())
            .filter(|_| sites::find(site).is_none())
        {
            ground.is_new.set(true);
            fill(placeholder).await?;
        } else if !ground.hold(cells).await? {
            break;
        }
    }
    if let Some(pose) = record.pose.filter(|_| sites::find(site).is_none()) {
        ground.hold_around(pose).await?;
    }
    if bridge::has(HOOK) {
        ground.is_new.set(true);
        bridge::run(HOOK, &[sites::info(site).to_variant()], Code::HookFailed).await?;
    }
    Ok(())
}

/// Waits until the timeout for a site that the game may still bring, and only briefly for any other.
pub async fn find_site(site: &ScopedId, ground: &Ground) -> Result<(), Problem> {
    let is_there = || sites::find(site).is_some_and(|site| !engine::is_leaving(&site.upcast()));
    if !is_there() {
        ground.is_new.set(true);
        let record = record(site);
        let is_awaited = || {
            let lacks_room = (record.room.as_ref())
                .is_some_and(|room| !Way::to(site, &record).leads_through(room));
            !actors::is_destroyed(site) && (lacks_room || bridge::has(HOOK))
        };
        wait::until(|| (is_there() || !is_awaited()).then_some(())).await;
        if !wait::a_few_frames_for(is_there).await {
            let how = match actors::is_destroyed(site) {
                true => "was destroyed",
                false => "is not in its level any more",
            };
            return Err(sites::missing(site, how));
        }
    }
    sites::refresh(site)
}

pub async fn await_ground(spot: &Spot, ground: &Ground) -> Result<(), Problem> {
    ground.hold_around(sites::locate(spot)?).await?;
    if ground.is_new.take() {
        wait::physics_step().await;
    }
    Ok(())
}

fn record(site: &ScopedId) -> SiteRecord {
    machine(|machine| machine.sites.record(site).cloned()).unwrap_or_default()
}

/// Replaces a placeholder with its scene, which thereby gets the name that it has in the level.
async fn fill(placeholder: InstanceId) -> Result<(), Problem> {
    let find = || Gd::<InstancePlaceholder>::try_from_instance_id(placeholder).ok();
    let path = find().map(|placeholder| placeholder.get_instance_path().to_string());
    let mut loading = Loading::begin(path.unwrap_or_default());
    let scene = wait::until(|| loading.poll()).await?;
    if let Some(mut placeholder) = find().filter(|placeholder| placeholder.is_inside_tree()) {
        let room = placeholder
            .create_instance_ex()
            .replace(true)
            .custom_scene(&scene)
            .done();
        let message = || format!("The scene \"{}\" can't be instantiated.", scene.get_path());
        room.ok_or_else(|| Problem::new(Code::WorldMissing, message()))?;
    }
    wait::settled().await;
    Ok(())
}

/// The nodes on a site's path that are there, from its world's root down.
struct Way(Vec<InstanceId>);

impl Way {
    fn to(site: &ScopedId, record: &SiteRecord) -> Self {
        let root = super::find(&site.world).and_then(|world| engine::node(world.root));
        let root = root.or_else(|| engine::root().filter(|_| site.world.is_empty()));
        let mut names = record
            .path
            .split('/')
            .filter(|name| !matches!(*name, "" | "." | ".."));
        let nodes = std::iter::successors(root, |node| node.get_node_or_null(names.next()?));
        Self(nodes.map(|node| node.instance_id()).collect())
    }

    fn nodes(&self) -> impl Iterator<Item = Gd<Node>> {
        self.0.iter().copied().filter_map(engine::node)
    }

    /// Those whose room is on the way, and those that would load theirs where it ends.
    fn cells(&self) -> Vec<InstanceId> {
        cell::along(&self.0)
    }

    /// The one at which the way ends or, if nodes were renamed since, the only one of that room.
    fn placeholder(&self, room: Option<&FileRef>) -> Option<InstanceId> {
        let cast = |node: Gd<Node>| node.try_cast::<InstancePlaceholder>().ok();
        let found = self.nodes().last().and_then(cast).or_else(|| {
            let path = files::locate(room.filter(|room| !self.leads_through(room))?)?;
            let mut all = (engine::branch(&self.nodes().next()?)
                .into_iter()
                .filter_map(cast))
            .filter(|other| files::file_ref(&other.get_instance_path().to_string()).path == path);
            all.next().filter(|_| all.next().is_none())
        });
        found.map(|placeholder| placeholder.instance_id())
    }

    fn leads_through(&self, room: &FileRef) -> bool {
        files::locate(room).is_none_or(|path| {
            self.nodes()
                .any(|node| node.get_scene_file_path() == path.as_str())
        })
    }
}
