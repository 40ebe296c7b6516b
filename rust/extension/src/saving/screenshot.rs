//! Takes the picture of a save. The main thread only draws it, and the worker scales and encodes it.

use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use engine::ffi::SoleImage;
use godot::classes::image::{Format, Interpolation};
use godot::classes::{
    CanvasItem, DisplayServer, Image, ImageTexture, RenderingServer, Texture2D, Viewport,
};
use godot::prelude::*;

use super::shrunk_window::ShrunkWindow;
use super::state;
use crate::project::settings;

/// The picture's longer side has at most this many pixels, which is enough for a slot at 4K.
const LONGER_SIDE: i32 = 480;

/// This is a WebP file, which is made by the first thread that asks for it.
pub type Screenshot = Arc<LazyLock<Vec<u8>, Box<dyn FnOnce() -> Vec<u8> + Send>>>;

pub struct Picture {
    screenshot: Screenshot,
    /// The scene that was current when it was taken.
    scene: Option<InstanceId>,
}

/// A prepared picture serves for a save that is written this soon after it.
const FRESH_FOR: Duration = Duration::from_secs(1);

/// The picture of a save that can wait two frames for it.
pub enum Prepared {
    Drawing(ShrunkWindow),
    Since(Instant),
}

/// Spreads the taking of a picture over frames, so that play doesn't stutter. Call it once in each
/// frame until it returns true, and then save.
pub fn prepare(left_out: Option<Gd<Node>>) -> bool {
    let prepared = state(|state| state.prepared.take());
    let is_possible =
        settings::screenshots() && DisplayServer::singleton().window_can_draw() && has_webp();
    let Some(window) = window().filter(|_| is_possible) else {
        return true;
    };
    let ready = || Some(Prepared::Since(Instant::now()));
    let (next, is_done) = match prepared {
        Some(Prepared::Since(_)) => (prepared, true),
        // The window shows what must be left out, such as the mark of the last save.
        _ if left_out.is_some_and(|branch| visible_items(branch).iter().any(may_draw)) => {
            let pictured = state(|state| Some(state.picture.as_ref()?.scene));
            (ready().filter(|_| pictured == Some(current_scene())), true)
        }
        Some(Prepared::Drawing(shrunk)) => match shrunk.fetch() {
            Some(image) => {
                keep(&image, &window);
                (ready(), false)
            }
            None => (None, true),
        },
        None => match ShrunkWindow::new(&window, shrink) {
            Some(shrunk) => (Some(Prepared::Drawing(shrunk)), false),
            None => (None, true),
        },
    };
    state(|state| state.prepared = next);
    is_done
}

/// Call this in a frame in which the save can't begin, since a later one must not get an old picture.
pub fn stop_preparing() {
    state(|state| {
        state
            .prepared
            .take_if(|it| matches!(it, Prepared::Drawing(_)))
    });
}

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
    let prepared = state(|state| state.prepared.take());
    if !matches!(prepared, Some(Prepared::Since(time)) if time.elapsed() < FRESH_FOR) {
        draw(left_out);
    }
    state(|state| Some(state.picture.as_ref()?.screenshot.clone()))
}

/// Drops the pictures of a game that has ended.
pub fn forget() {
    state(|state| (state.picture, state.prepared) = Default::default());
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
    static HAS_WEBP: LazyLock<bool> = LazyLock::new(|| {
        let pixel = Image::create_empty(1, 1, false, Format::RGB8);
        pixel.is_some_and(|pixel| !pixel.save_webp_to_buffer().is_empty())
    });
    *HAS_WEBP
}

fn window() -> Option<Gd<Viewport>> {
    engine::root()?.get_viewport()
}

/// Makes this the game's last picture.
fn keep(image: &Gd<Image>, window: &Gd<Viewport>) {
    let (image, is_linear) = (SoleImage::copy_of(image), window.is_using_hdr_2d());
    let encode = Box::new(move || encode(image.into_inner(), is_linear));
    let picture = Picture {
        screenshot: Arc::new(LazyLock::new(encode)),
        scene: current_scene(),
    };
    state(|state| state.picture = Some(picture));
}

/// Draws one frame that is never shown, and keeps it.
fn draw(left_out: Option<Gd<Node>>) {
    let Some(window) = window().filter(|_| DisplayServer::singleton().window_can_draw()) else {
        return;
    };
    // The items are hidden in the renderer alone, so they keep their focus and emit no signal.
    let items = left_out.map(visible_items).unwrap_or_default();
    let mut renderer = RenderingServer::singleton();
    for item in &items {
        renderer.canvas_item_set_visible(item.get_canvas_item(), false);
    }
    renderer.force_draw_ex().swap_buffers(false).done();
    for item in items.iter().filter(|item| item.is_instance_valid()) {
        renderer.canvas_item_set_visible(item.get_canvas_item(), item.is_visible_in_tree());
    }
    let image = window.get_texture().and_then(|texture| texture.get_image());
    if let Some(image) = image.filter(|image| !image.is_empty()) {
        keep(&image, &window);
    }
}

fn visible_items(branch: Gd<Node>) -> Vec<Gd<CanvasItem>> {
    let below = branch.find_children_ex("*").owned(false).done();
    let nodes = below.iter_shared().chain([branch]);
    let items = nodes.filter_map(|node| node.try_cast::<CanvasItem>().ok());
    items.filter(|item| item.is_visible_in_tree()).collect()
}

/// A plain `Control` only holds others, unless a script draws on it.
fn may_draw(item: &Gd<CanvasItem>) -> bool {
    item.get_class() != "Control" || item.has_method("_draw") || item.has_connections("draw")
}

fn current_scene() -> Option<InstanceId> {
    Some(engine::tree()?.get_current_scene()?.instance_id())
}

fn shrink(size: Vector2i) -> Vector2i {
    let longer_side = size.x.max(size.y).max(LONGER_SIDE);
    (size * LONGER_SIDE / longer_side).coord_max(Vector2i::ONE)
}

fn encode(mut image: Gd<Image>, is_linear: bool) -> Vec<u8> {
    let small = shrink(image.get_size());
    if small != image.get_size() {
        let resize = image.resize_ex(small.x, small.y);
        resize.interpolation(Interpolation::TRILINEAR).done();
    }
    image.convert(Format::RGB8);
    if is_linear {
        image.linear_to_srgb();
    }
    image.save_webp_to_buffer_ex().lossy(true).done().to_vec()
}
