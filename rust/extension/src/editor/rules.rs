//! The runtime's rules, lent to the editor addon so that it holds no second copy of them.

use godot::prelude::*;
use wsrf_core::ops::Redirects;
use wsrf_core::tag::Tag;

use super::ids;
use crate::{codec, settings, world};

/// The runtime's rules, as the editor addon asks for them. Games have no need of this class.
#[derive(GodotClass)]
#[class(no_init, tool, base = Object, rename = WSRFEditorRules)]
struct Rules {}

#[godot_api]
impl Rules {
    /// A fresh value for `StateComponent.stable_id`.
    #[func]
    fn new_id() -> String {
        ids::new_id()
    }

    /// Whether the tag `outer` covers the tag `inner`.
    #[func]
    fn covers(outer: String, inner: String) -> bool {
        Tag::new(&outer).covers(&Tag::new(&inner))
    }

    /// The tags of the `WSRFRegion` in which a node lies.
    #[func]
    fn regions_around(node: Gd<Node>) -> PackedStringArray {
        world::inherited_regions(&node)
    }

    /// The first cycle in `wsrf/worlds/redirects`, as a message. Empty when there is none.
    #[func]
    fn find_redirect_cycle() -> String {
        let pairs: Vec<_> = (settings::redirects().iter_shared())
            .map(|(old, new)| (old.to_string().into(), new.to_string().into()))
            .collect();
        let redirects: Redirects = pairs.iter().cloned().collect();
        let cycle = pairs
            .iter()
            .find_map(|(old, _)| redirects.resolve(old).err());
        cycle.map(|problem| problem.message).unwrap_or_default()
    }

    /// Whether a save can hold a variable of this `Variant.Type` and, for an object, this class.
    #[func]
    fn can_store(type_: i32, class: String) -> bool {
        VariantType::try_from_ord(type_).is_some_and(codec::can_store_type)
            && (class.is_empty() || codec::can_store_class(&class))
    }
}
