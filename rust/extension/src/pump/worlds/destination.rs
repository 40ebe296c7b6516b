//! No player is moved until there is ground to stand on. This file loads a destination's rooms.

use std::cell::{Cell, RefCell};

use godot::classes::InstancePlaceholder;
use godot::prelude::*;
use wsrf_core::ops::{Code, Pose, Problem, SiteRecord, Spot};
use wsrf_core::world::{FileRef, ScopedId, WorldId};

use crate::ops::{bridge, machine, wait};
use crate::project::files;
use crate::project::loading::Loading;
use crate::streaming::{self, KeepLoaded};
use crate::{actors, sites};

const HOOK: &str = "_prepare_destination";

/// These are the rooms that one operation keeps loaded at its destination.
#[derive(Default)]
pub struct DestinationRooms {
    holds: RefCell<Vec<KeepLoaded>>,
    /// This is true if anything came in that the physics server may not have seen yet.
    is_new: Cell<bool>,
}

impl DestinationRooms {
    pub fn release(&self) {
        self.holds.take();
    }

    /// Keeps the cells loaded, and waits until they are. Returns true if one of them was not.
    pub(super) async fn hold(&self, cells: Vec<InstanceId>) -> Result<bool, Problem> {
        let holds: Vec<_> = cells.into_iter().map(KeepLoaded::on).collect();
        let was_missing = holds
            .iter()
            .any(|hold| !matches!(hold.outcome(), Some(Ok(()))));
        self.is_new.set(self.is_new.get() || was_missing);
        self.holds.borrow_mut().extend(holds.iter().cloned());
        for hold in holds {
            wait::until(|| hold.outcome()).await?;
        }
        wait::settled().await;
        Ok(was_missing)
    }

    /// Keeps the cells around a point loaded. It repeats, since a room may bring cells of its own.
    async fn hold_around(&self, point: Pose) -> Result<(), Problem> {
        while self.hold(streaming::cells_in_range_of(point)).await? {}
        Ok(())
    }

    pub(super) async fn open(&self, placeholder: InstanceId) -> Result<(), Problem> {
        self.is_new.set(true);
        fill(placeholder).await
    }

    /// Waits a few frames for something to come into a world. A generated level may take longer
    /// to build itself, so there the wait goes on for as long as nodes are added.
    pub(super) async fn await_in(&self, world: &WorldId, is_there: impl Fn() -> bool) -> bool {
        self.is_new.set(self.is_new.get() || !is_there());
        let size = || {
            let world = actors::find_world(world).filter(|world| world.parameters.is_some())?;
            Some(engine::branch(&engine::node(world.root)?).len())
        };
        while !is_there() {
            let before = size();
            if !wait::a_few_frames_for(&is_there).await && size() <= before {
                return false;
            }
        }
        true
    }
}

pub async fn prepare(site: &ScopedId, rooms: &DestinationRooms) -> Result<(), Problem> {
    let record = record(site);
    // Each round opens one more cell or placeholder on the way down to the site.
    loop {
        let path = PathToSite::to(site, &record);
        let cells = path.cells();
        if let Some(placeholder) = path
            .placeholder(record.room.as_ref())
            .filter(|_| sites::find(site).is_none())
        {
            rooms.open(placeholder).await?;
        } else if !rooms.hold(cells).await? {
            break;
        }
    }
    if let Some(pose) = record.pose.filter(|_| sites::find(site).is_none()) {
        rooms.hold_around(pose).await?;
    }
    if bridge::has(HOOK) {
        rooms.is_new.set(true);
        bridge::run(HOOK, &[sites::info(site).to_variant()], Code::HookFailed).await?;
    }
    Ok(())
}

/// Waits until the timeout for a site that the game may still bring, and only briefly for any other.
pub async fn find_site(site: &ScopedId, rooms: &DestinationRooms) -> Result<(), Problem> {
    let is_there = || sites::find(site).is_some_and(|site| !engine::is_leaving(&site.upcast()));
    if !is_there() {
        rooms.is_new.set(true);
        let record = record(site);
        let is_awaited = || {
            let lacks_room = record
                .room
                .as_ref()
                .is_some_and(|room| !PathToSite::to(site, &record).leads_through(room));
            !actors::is_destroyed(site) && (lacks_room || bridge::has(HOOK))
        };
        wait::until(|| (is_there() || !is_awaited()).then_some(())).await;
        if !rooms.await_in(&site.world, is_there).await {
            let how = if actors::is_destroyed(site) {
                "was destroyed"
            } else {
                "is not in its level any more"
            };
            return Err(sites::missing(site, how));
        }
    }
    sites::refresh(site)
}

pub async fn await_ground(spot: &Spot, rooms: &DestinationRooms) -> Result<(), Problem> {
    rooms.hold_around(sites::locate(spot)?).await?;
    if rooms.is_new.take() {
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

/// These are the nodes on a site's path that exist now, from its world's root down.
struct PathToSite(Vec<InstanceId>);

impl PathToSite {
    fn to(site: &ScopedId, record: &SiteRecord) -> Self {
        let root = actors::find_world(&site.world).and_then(|world| engine::node(world.root));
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

    /// Lists the cells whose room is on the path, and those that would load theirs where it ends.
    fn cells(&self) -> Vec<InstanceId> {
        streaming::cells_along(&self.0)
    }

    /// Returns the placeholder at which the path ends or, after a renaming, the only one of that
    /// room.
    fn placeholder(&self, room: Option<&FileRef>) -> Option<InstanceId> {
        let cast = |node: Gd<Node>| node.try_cast::<InstancePlaceholder>().ok();
        let found = self.nodes().last().and_then(cast).or_else(|| {
            let path = files::locate(room.filter(|room| !self.leads_through(room))?)?;
            let mut all = engine::branch(&self.nodes().next()?)
                .into_iter()
                .filter_map(cast)
                .filter(|other| {
                    files::file_ref(&other.get_instance_path().to_string()).path == path
                });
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
