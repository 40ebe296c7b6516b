//! The core asks the engine nothing, so what it needs to know is read here and handed to it.

use wsrf_core::ops::{Facts, Progress};
use wsrf_core::world::ScopedId;

use crate::ops::machine;
use crate::project::{SaveMode, files, settings};
use crate::{actors, players, sites};

/// This may run the bridge's `_get_player`.
pub fn facts(site: Option<&ScopedId>, player: u32) -> Facts {
    let presence = players::presence(player);
    players::note_places();
    Facts {
        player: presence,
        worlds: actors::present_worlds().map(|world| world.id).collect(),
        levels: actors::present_worlds()
            .map(|world| (world.id.clone(), actors::route_to(&world)))
            .collect(),
        host: actors::current_world().and_then(|world| actors::route_to(&world).host),
        scene: actors::current_scene().as_ref().and_then(files::scene_of),
        site_destroyed: site.is_some_and(actors::is_destroyed),
        start: players::start(player).filter(|_| settings::start_is_checkpoint()),
        resume_in_place: settings::resume_in_place(),
        expects_player: players::is_expected(),
        routes: SaveMode::current().routes(),
        redirects: crate::project::redirects(),
    }
}

/// Reads all that a save needs besides the ledger. It may run the bridge's `_get_player`.
pub fn progress() -> Progress {
    sites::refresh_all();
    players::note_places();
    Progress {
        scenes: crate::project::files::named_scenes(),
        ..machine(|machine| machine.sites.progress().clone())
    }
}
