//! Offers the runtime's rules to the editor addon, so that it holds no second copy of them.
//! `addons/wsrf/editor/rules.gd` is their only caller, and describes each.

use godot::prelude::*;
use wsrf_core::ops::SiteState;
use wsrf_core::tag::Tag;
use wsrf_core::world::{Persistence, Policy, ResetRequest, Verdict};

use super::ids;
use crate::menu::MenuModel;
use crate::ops::SiteInfo;
use crate::project::settings;
use crate::sites::{self, RestSite};
use crate::{actors, codec};

#[derive(GodotClass)]
#[class(no_init, tool, internal, base = Object, rename = WSRFEditorRules)]
struct Rules {}

#[godot_api]
impl Rules {
    #[func]
    fn new_id() -> String {
        ids::new_id()
    }

    #[func]
    fn scoped_ids(components: Array<Gd<Node>>) -> PackedStringArray {
        let ids = actors::authored_ids(components.iter_shared()).into_iter();
        let texts = ids.map(|id| id.map(|id| id.to_string()).unwrap_or_default());
        texts.map(|text| GString::from(&text)).collect()
    }

    #[func]
    fn is_reset(
        region: String,
        reason: String,
        regions: PackedStringArray,
        reasons: PackedStringArray,
        persistence: i32,
        is_player: bool,
    ) -> bool {
        let tags = |names: &[GString]| {
            names
                .iter()
                .map(|name| Tag::new(&name.to_string()))
                .collect()
        };
        let policy = Policy {
            regions: tags(regions.as_slice()),
            reasons: tags(reasons.as_slice()),
            persistence: Persistence::from_repr(persistence).unwrap_or_default(),
            is_player,
            ..Policy::default()
        };
        let request = ResetRequest::new(&region, &reason, false);
        policy.is_reached_by(&request) && policy.verdict(&request, false) != Verdict::Skip
    }

    #[func]
    fn regions_around(node: Gd<Node>) -> PackedStringArray {
        actors::inherited_regions(&node)
    }

    #[func]
    fn is_in_player_group(node: Gd<Node>) -> bool {
        !settings::player_groups_of(&node).is_empty()
    }

    #[func]
    fn is_facing_broken(component: Gd<Node>, path: NodePath) -> bool {
        actors::is_facing_broken(&component, &path)
    }

    #[func]
    fn find_redirect_cycle() -> String {
        let redirects = crate::project::redirects();
        let cycle = settings::redirects()
            .iter_shared()
            .find_map(|(old, _)| redirects.resolve(&old.to_string().into()).err());
        cycle.map(|problem| problem.message).unwrap_or_default()
    }

    #[func]
    fn can_store(type_: i32, class: String) -> bool {
        VariantType::try_from_ord(type_).is_some_and(codec::can_store_type)
            && (class.is_empty() || codec::can_store_class(&class))
    }

    #[func]
    fn missing_helpers(site: Gd<RestSite>) -> PackedStringArray {
        let missing = sites::missing_helpers(&site.bind()).into_iter();
        missing.map(|(property, _)| property.into()).collect()
    }

    #[func]
    fn problems_of(node: Gd<Node>) -> VarDictionary {
        let mut problems = VarDictionary::new();
        for (code, message) in crate::doors::mistakes(node) {
            problems.set(code, message.as_str());
        }
        problems
    }

    #[func]
    fn preview_menu(site: Gd<RestSite>, places: Array<Gd<SiteInfo>>) -> Option<Gd<MenuModel>> {
        MenuModel::preview(&site.bind(), places).map(Gd::from_object)
    }

    #[func]
    fn preview_destination(site: Gd<RestSite>, world_name: GString) -> Gd<SiteInfo> {
        Gd::from_object(SiteInfo {
            id: GString::from(&site.instance_id().to_string()),
            world_id: world_name.clone(),
            world_name,
            scene_path: GString::new(),
            display_name: site.bind().get_title(),
            region: GString::new(),
            state: SiteState::Activated as i64,
            locked: false,
            thumbnail: site.bind().thumbnail.clone(),
            position: Variant::nil(),
        })
    }
}
