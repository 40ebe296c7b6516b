//! Hands an image to another thread, which godot-rust's own pointers don't allow.

use godot::classes::Image;
use godot::prelude::*;

/// This is the only reference to an image.
pub struct SoleImage(Gd<Image>);

// SAFETY: Nothing else refers to the image, so only the thread that holds this value can use it.
// Its pixels may be shared, but the engine counts their references atomically and copies on write.
unsafe impl Send for SoleImage {}

impl SoleImage {
    /// Makes a copy, which costs little: the pixels are shared until one of the two changes.
    pub fn copy_of(image: &Gd<Image>) -> Self {
        let mut copy = Image::new_gd();
        copy.copy_from(image);
        Self(copy)
    }

    pub fn into_inner(self) -> Gd<Image> {
        self.0
    }
}
