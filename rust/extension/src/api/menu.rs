//! The menu's methods on the `WSRF` singleton.

use godot::prelude::*;

use super::model::MenuModel;
use super::{actions, session, tags};
use crate::ops::{self, Ticket, Wsrf};

#[godot_api(secondary)]
impl Wsrf {
    /// What the menu of a loaded site would show this player now, evaluated and translated. Null
    /// for a site that is unknown, not loaded or broken.
    #[func(gd_self)]
    fn get_menu_model(
        _this: Gd<Self>,
        site: Variant,
        #[opt(default = 0)] player_index: i64,
    ) -> Option<Gd<MenuModel>> {
        let id = ops::sites::identify(&site).ok()?;
        MenuModel::of(&id, player_index).ok().map(Gd::from_object)
    }

    /// Opens a site's menu. False if the site has no menu to show, if an operation holds the lock,
    /// or if another menu is open.
    #[func(gd_self)]
    fn open_menu(_this: Gd<Self>, site: Variant, #[opt(default = 0)] player_index: i64) -> bool {
        let (Ok(id), Ok(player)) = (ops::sites::identify(&site), player_index.try_into()) else {
            return false;
        };
        !ops::is_busy() && session::open(&id, player)
    }

    /// Closes the menu, if one is open.
    #[func(gd_self)]
    fn close_menu(_this: Gd<Self>) {
        session::close();
    }

    /// Whether a site's menu is open.
    #[func]
    fn is_menu_open(&self) -> bool {
        session::is_open()
    }

    /// Carries out one of a site's actions, if it is available now. It returns the ticket of the
    /// rest or save that it starts, or else one of kind `action`. It refuses with `unknown_action`
    /// or `action_unavailable`.
    #[func(gd_self)]
    fn run_action(
        _this: Gd<Self>,
        site: Variant,
        action_id: GString,
        #[opt(default = 0)] player_index: i64,
    ) -> Gd<Ticket> {
        actions::run(&site, &action_id, player_index)
    }

    /// Adds a tag that actions can ask about. It is game-wide, and is not saved.
    #[func]
    fn add_tag(&self, tag: GString) {
        tags::add(&tag.to_string());
        session::refresh_soon();
    }

    /// Takes away a tag that `add_tag` added. The tags below it stay.
    #[func]
    fn remove_tag(&self, tag: GString) {
        tags::remove(&tag.to_string());
        session::refresh_soon();
    }
}
