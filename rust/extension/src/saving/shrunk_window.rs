//! Has the graphics card draw a small copy of the window, along with the game's next frame.
//!
//! Fetching that copy takes a fraction of the time that the whole window does.

use godot::classes::rendering_server::{CanvasItemTextureFilter, ViewportUpdateMode};
use godot::classes::{Engine, Image, RenderingServer, Viewport};
use godot::prelude::*;

/// It is made in the renderer alone, so the game sees no new node.
pub struct ShrunkWindow {
    viewport: Rid,
    canvas: Rid,
    item: Rid,
    frames_drawn: i32,
}

impl ShrunkWindow {
    pub fn new(window: &Gd<Viewport>, shrink: fn(Vector2i) -> Vector2i) -> Option<Self> {
        let texture = window.get_texture()?;
        let whole = texture.get_size().to_vector2i();
        let size = shrink(whole);
        let mut renderer = RenderingServer::singleton();
        let (viewport, canvas) = (renderer.viewport_create(), renderer.canvas_create());
        let item = renderer.canvas_item_create();
        renderer.viewport_set_size(viewport, size.x, size.y);
        renderer.viewport_set_use_hdr_2d(viewport, window.is_using_hdr_2d());
        renderer.viewport_attach_canvas(viewport, canvas);
        renderer.viewport_set_update_mode(viewport, ViewportUpdateMode::ONCE);
        renderer.viewport_set_active(viewport, true);
        renderer.canvas_item_set_parent(item, canvas);
        renderer.canvas_item_set_default_texture_filter(item, CanvasItemTextureFilter::LINEAR);
        // One sample blends only two by two pixels. Shifted copies are averaged to take in the rest.
        let copies =
            (whole.x.max(whole.y) + 2 * size.x.max(size.y) - 1) / (2 * size.x.max(size.y)).max(1);
        let offset = |step: i32| (step as f32 + 0.5) / copies as f32 - 0.5;
        for copy in 0..copies * copies {
            let shift = Vector2::new(offset(copy % copies), offset(copy / copies));
            let place = Rect2::new(shift, size.to_vector2());
            renderer
                .canvas_item_add_texture_rect_ex(item, place, texture.get_rid())
                .modulate(Color::WHITE.with_alpha(1.0 / (copy + 1) as f32))
                .done();
        }
        Some(Self {
            viewport,
            canvas,
            item,
            frames_drawn: Engine::singleton().get_frames_drawn(),
        })
    }

    /// Gives `None` if the game has drawn no frame meanwhile.
    pub fn fetch(self) -> Option<Gd<Image>> {
        let renderer = RenderingServer::singleton();
        let was_drawn = Engine::singleton().get_frames_drawn() != self.frames_drawn;
        let texture = was_drawn.then(|| renderer.viewport_get_texture(self.viewport))?;
        renderer.texture_2d_get(texture).filter(|it| !it.is_empty())
    }
}

impl Drop for ShrunkWindow {
    fn drop(&mut self) {
        for rid in [self.item, self.viewport, self.canvas] {
            RenderingServer::singleton().free_rid(rid);
        }
    }
}
