//! `WSRFSaveInfo` describes one save.

use godot::classes::Texture2D;
use godot::prelude::*;
use wsrf_core::save::Listing;

use crate::codec::text;
use crate::saving;

/// What a slot screen shows of one save. [method WSRF.list_saves] gives these.
#[derive(GodotClass)]
#[class(no_init, rename = WSRFSaveInfo)]
pub struct SaveInfo {
    /// The name to pass to [method WSRF.continue_game] or [method WSRF.quick_load].
    #[var(no_set)]
    slot: GString,
    /// When it was saved, in seconds since 1970, like [method Time.get_unix_time_from_system].
    #[var(no_set)]
    saved_at: f64,
    /// How long that game had been played.
    #[var(no_set)]
    play_seconds: f64,
    /// [member WSRF.deaths] of that game.
    #[var(no_set)]
    deaths: i64,
    /// [member WSRF.cycle] of that game: 0 until its first New Game+.
    #[var(no_set)]
    cycle: i64,
    /// The project's `application/config/version` at the time.
    #[var(no_set)]
    game_version: GString,
    /// The world of the first player's checkpoint or, with none, the one where that player stood.
    #[var(no_set)]
    world_name: GString,
    /// The display name of that checkpoint, or empty.
    #[var(no_set)]
    site_name: GString,
    /// The path of that checkpoint's picture, or empty.
    #[var(no_set)]
    thumbnail: GString,
    /// True for a save that WSRF put aside, because a game that never loaded it saved to its slot.
    #[var(no_set)]
    kept: bool,
    /// The slot in which a [member kept] save was before. It is empty for any other save.
    #[var(no_set)]
    kept_from: GString,
    /// True for a save from a later version of the game, which this one can't load.
    #[var(no_set)]
    too_new: bool,
    /// The dictionary that the bridge's `_get_save_summary()` gave, or an empty one.
    #[var(no_set)]
    summary: VarDictionary,
    screenshot: Vec<u8>,
}

#[godot_api]
impl SaveInfo {
    /// Returns a small picture of the game as it was saved, or null if the save has none. Saves get
    /// one while `wsrf/save/screenshots` is on.
    #[func]
    fn get_screenshot(&self) -> Option<Gd<Texture2D>> {
        saving::screenshot::decode(&self.screenshot)
    }

    pub(super) fn of(listing: Listing) -> Gd<Self> {
        let summary = listing.summary;
        Gd::from_object(Self {
            slot: text(listing.slot.name()),
            saved_at: summary.saved_at as f64 / 1000.0,
            play_seconds: summary.play_seconds,
            deaths: summary.deaths.try_into().unwrap_or(i64::MAX),
            cycle: summary.cycle.try_into().unwrap_or(i64::MAX),
            game_version: text(&summary.game_version),
            world_name: text(&summary.world_name),
            site_name: text(&summary.site_name),
            thumbnail: text(&saving::thumbnail(&summary.thumbnail)),
            kept: listing.kept,
            kept_from: text(if listing.kept {
                listing.slot.origin()
            } else {
                ""
            }),
            too_new: listing.is_future,
            summary: saving::summary::decode(summary.preview.game.as_ref()),
            screenshot: summary.preview.screenshot,
        })
    }
}
