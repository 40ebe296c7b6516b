//! The views from which thumbnails are captured. They are markers, so none can become the game's
//! camera.

use godot::classes::{Marker2D, Marker3D};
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
