//! Takes the picture of a save. The main thread only draws it, and the worker scales and encodes it.

use std::sync::{Arc, LazyLock};

use engine::ffi::SoleImage;
use godot::classes::image::{Format, Interpolation};
use godot::classes::{CanvasItem, DisplayServer, Image, ImageTexture, RenderingServer, Texture2D};
use godot::prelude::*;

use super::state;
use crate::project::settings;

/// The picture's longer side has at most this many pixels, which is enough for a slot at 4K.
const LONGER_SIDE: i32 = 480;

/// This is a WebP file, which is made by the first thread that asks for it.
pub type Screenshot = Arc<LazyLock<Vec<u8>, Box<dyn FnOnce() -> Vec<u8> + Send>>>;

/// Takes a picture of the game without the branch `left_out`, if `wsrf/save/screenshots` is on.
///
/// A window that is minimized or suspended can't be drawn. Then the game's last picture serves.
pub fn take(left_out: Option<Gd<Node>>) -> Option<Screenshot> {
    if !settings::screenshots() {
        return None;
    }
    if !has_webp() {
        engine::note_once(
            "no webp".to_owned(),
            "saves get no screenshots, because this build of Godot lacks the module webp. \
             Use a template that has it, or turn wsrf/save/screenshots off.",
        );
        return None;
    }
    if let Some((image, is_linear)) = draw(left_out) {
        let encode = Box::new(move || encode(image.into_inner(), is_linear));
        state(|state| state.screenshot = Some(Arc::new(LazyLock::new(encode))));
    }
    state(|state| state.screenshot.clone())
}

pub fn decode(file: &[u8]) -> Option<Gd<Texture2D>> {
    let mut image = Image::new_gd();
    if file.is_empty()
        || !has_webp()
        || image.load_webp_from_buffer(&file.into()) != godot::global::Error::OK
    {
        return None;
    }
    ImageTexture::create_from_image(&image).map(Gd::upcast)
}

fn has_webp() -> bool {
    let pixel = Image::create_empty(1, 1, false, Format::RGB8);
    pixel.is_some_and(|pixel| !pixel.save_webp_to_buffer().is_empty())
}

/// Draws one frame that is never shown. Returns it, and whether its colours are linear.
fn draw(left_out: Option<Gd<Node>>) -> Option<(SoleImage, bool)> {
    let window = engine::root()?.get_viewport()?;
    if !DisplayServer::singleton().window_can_draw() {
        return None;
    }
    // The items are hidden in the renderer alone, so they keep their focus and emit no signal.
    let items = left_out.map(drawn_items).unwrap_or_default();
    let mut renderer = RenderingServer::singleton();
    for item in &items {
        renderer.canvas_item_set_visible(item.get_canvas_item(), false);
    }
    renderer.force_draw_ex().swap_buffers(false).done();
    for item in items.iter().filter(|item| item.is_instance_valid()) {
        renderer.canvas_item_set_visible(item.get_canvas_item(), item.is_visible_in_tree());
    }
    let image = window.get_texture()?.get_image()?;
    (!image.is_empty()).then(|| (SoleImage::copy_of(&image), window.is_using_hdr_2d()))
}

fn drawn_items(branch: Gd<Node>) -> Vec<Gd<CanvasItem>> {
    let below = branch.find_children_ex("*").owned(false).done();
    let nodes = below.iter_shared().chain([branch]);
    let items = nodes.filter_map(|node| node.try_cast::<CanvasItem>().ok());
    items.filter(|item| item.is_visible_in_tree()).collect()
}

fn encode(mut image: Gd<Image>, is_linear: bool) -> Vec<u8> {
    let size = image.get_size();
    let longer_side = size.x.max(size.y);
    if longer_side > LONGER_SIDE {
        let small = (size * LONGER_SIDE / longer_side).coord_max(Vector2i::ONE);
        let resize = image.resize_ex(small.x, small.y);
        resize.interpolation(Interpolation::TRILINEAR).done();
    }
    image.convert(Format::RGB8);
    if is_linear {
        image.linear_to_srgb();
    }
    image.save_webp_to_buffer_ex().lossy(true).done().to_vec()
}
