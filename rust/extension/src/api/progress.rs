//! These methods of `WSRF` tell what the player has done, also in levels that are not loaded.

use godot::prelude::*;
use wsrf_core::tag::Tag;
use wsrf_core::world::ScopedId;

use super::Wsrf;
use crate::ops::main_thread_only;
use crate::{actors, menu};

#[godot_api(secondary)]
impl Wsrf {
    /// Whether this tag or one below it is held, as the actions of a menu would see it. A tag comes
    /// from a [member StateComponent.consumed_tag], from [method add_tag] or from the bridge.
    #[func]
    fn has_tag(&self, tag: GString, #[opt(default = 0)] player_index: i64) -> bool {
        main_thread_only!("WSRF.has_tag");
        let tag = Tag::new(&tag.to_string());
        !tag.is_empty() && menu::has_tag(&tag, player_index)
    }

    /// How many consumed actors, loaded or not, have this [member StateComponent.consumed_tag] or
    /// one below it.
    #[func]
    fn count_consumed(&self, tag: GString) -> i64 {
        main_thread_only!("WSRF.count_consumed");
        actors::count_consumed(&Tag::new(&tag.to_string())) as i64
    }

    /// Whether the actor with this scoped ID is a consumed one shot, loaded or not. A spawned actor
    /// that was freed is known only if it had a [member StateComponent.consumed_tag].
    #[func]
    fn is_consumed(&self, scoped_id: GString) -> bool {
        main_thread_only!("WSRF.is_consumed");
        ScopedId::parse(&scoped_id.to_string()).is_some_and(|id| actors::is_consumed(&id))
    }
}
