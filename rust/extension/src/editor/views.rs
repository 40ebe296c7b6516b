//! Thumbnails are captured from these views. They are markers, so none can become the game's camera.

use godot::classes::{IMarker2D, IMarker3D, Marker2D, Marker3D};
use godot::prelude::*;

/// The view from which the editor captures a 3D rest site's thumbnail.
///
/// It looks along its negative Z axis, as a camera does, and does nothing in the game. A site
/// names it in `RestSite.thumbnail_view`.
#[derive(GodotClass)]
#[class(init, tool, base = Marker3D, rename = WSRFThumbnailView3D)]
struct View3D {
    base: Base<Marker3D>,
    /// The vertical field of view, in degrees.
    #[export(range = (1.0, 179.0, 0.1, degrees))]
    #[init(val = 50.0)]
    fov: f32,
}

#[godot_api]
impl IMarker3D for View3D {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings(self.to_gd().upcast())
    }
}

/// The view from which the editor captures a 2D rest site's thumbnail.
///
/// It is the centre of the picture, and does nothing in the game. A site names it in
/// `RestSite.thumbnail_view`.
#[derive(GodotClass)]
#[class(init, tool, base = Marker2D, rename = WSRFThumbnailView2D)]
struct View2D {
    base: Base<Marker2D>,
    /// The part of the level that the picture shows, in pixels. The picture has the same shape.
    #[export]
    #[init(val = Vector2::new(320.0, 180.0))]
    size: Vector2,
}

#[godot_api]
impl IMarker2D for View2D {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings(self.to_gd().upcast())
    }
}

fn warnings(view: Gd<Node>) -> PackedStringArray {
    let has_site = |above: Gd<Node>| {
        let sites = above.find_children_ex("*").type_("RestSite").owned(false);
        sites.done().iter_shared().any(|site| {
            let path: NodePath = site.get("thumbnail_view").try_to().unwrap_or_default();
            site.get_node_or_null(&path).as_ref() == Some(&view)
        })
    };
    // The site is nearly always beside the view, so a whole level is seldom searched.
    let mut places = view.get_parent().into_iter().chain(view.get_owner());
    if places.any(has_site) {
        return PackedStringArray::new();
    }
    ["No site uses this view. Name it in a RestSite's `thumbnail_view`.".into()].into()
}
