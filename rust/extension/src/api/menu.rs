//! These methods of `WSRF` open a site's menu and run its actions.

use godot::prelude::*;
use wsrf_core::ops::Kind;

use super::Wsrf;
use crate::menu::{self, MenuModel};
use crate::ops::{self, Ticket, main_thread_only};
use crate::{requests, sites};

#[godot_api(secondary)]
impl Wsrf {
    /// What the menu of a loaded site would show this player now, evaluated and translated. Null
    /// for a site that is unknown, not loaded or broken.
    #[func]
    fn get_menu_model(
        &self,
        site: Variant,
        #[opt(default = 0)] player_index: i64,
    ) -> Option<Gd<MenuModel>> {
        main_thread_only!("WSRF.get_menu_model");
        let id = sites::identify(&site).ok()?;
        MenuModel::of(&id, player_index).ok().map(Gd::from_object)
    }

    /// Opens a site's menu. False if the site has no menu to show, if WSRF is busy,
    /// or if another menu is open.
    #[func]
    fn open_menu(&self, site: Variant, #[opt(default = 0)] player_index: i64) -> bool {
        main_thread_only!("WSRF.open_menu");
        let (Ok(id), Ok(player)) = (sites::identify(&site), player_index.try_into()) else {
            return false;
        };
        !ops::is_busy() && menu::open(&id, player)
    }

    /// Closes the menu, if one is open.
    #[func]
    fn close_menu(&self) {
        main_thread_only!("WSRF.close_menu");
        menu::close();
    }

    /// Whether a site's menu is open.
    #[func]
    fn is_menu_open(&self) -> bool {
        main_thread_only!("WSRF.is_menu_open");
        menu::is_open()
    }

    /// Carries out one of a site's actions, if it is available now. It returns the ticket of the
    /// rest or save that it starts, or else one of kind `action`. It refuses with `unknown_action`
    /// or `action_unavailable`.
    #[func]
    fn run_action(
        &self,
        site: Variant,
        action_id: GString,
        #[opt(default = 0)] player_index: i64,
    ) -> Gd<Ticket> {
        requests::guard("WSRF.run_action", Kind::Action, || {
            menu::run_action(&site, &action_id, player_index)
        })
    }

    /// Adds a tag that actions can ask about. It is game-wide, and is not saved.
    #[func]
    fn add_tag(&self, tag: GString) {
        main_thread_only!("WSRF.add_tag");
        menu::add_tag(&tag.to_string());
    }

    /// Takes away a tag that `add_tag` added. The tags below it stay.
    #[func]
    fn remove_tag(&self, tag: GString) {
        main_thread_only!("WSRF.remove_tag");
        menu::remove_tag(&tag.to_string());
    }
}
