//! `RestSiteProfile` is a set-up that many sites share.

use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::groups::{self, Values, class_with_groups};

class_with_groups! {
    /// A set-up that many rest sites share.
    ///
    /// It holds how a site behaves, and neither a site's state nor what makes it unique. A site
    /// links to it with `RestSite.profile`, or takes its values with `RestSite.copy_profile`.
    #[derive(GodotClass)]
    #[class(init, tool, base = Resource)]
    pub struct RestSiteProfile {
        base: Base<Resource>,
        pub(super) values: Values,
        /// This is true once a site in the running game has followed the profile.
        pub(super) is_followed: bool,
    }

    impl {}
}

#[godot_api]
impl IResource for RestSiteProfile {
    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        self.values.actions.reverted(&property)
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if groups::group_of(Self::GROUPS, &property.property_name.to_string()).is_some() {
            groups::validate(property, &self.values, &self.values.plain);
        }
    }
}

impl RestSiteProfile {
    pub(super) fn of(values: Values) -> Gd<Self> {
        let mut profile = Self::new_gd();
        profile.bind_mut().values = values;
        profile
    }

    fn changed(&mut self) {
        if !engine::is_playing() {
            self.base_mut().call_deferred("emit_changed", &[]);
        } else if self.is_followed && !engine::is_off_main_thread("A setter of RestSiteProfile") {
            engine::defer(super::presence::refresh_all);
        }
    }
}
