//! In a browser, `user://` is only the page's memory. Godot copies it to IndexedDB in a later frame,
//! which a hidden page doesn't get, and tells nobody whether that worked. So `browser.js` stores a
//! save itself, through Emscripten's file system and in its format.
//!
//! The tests are in `tests/web/`.

use std::path::Path;

use godot::classes::Engine;
use godot::prelude::*;

/// This is the object that `browser.js` makes.
#[derive(Clone)]
pub struct Storage(Gd<Object>);

/// A receipt stands for changes that the browser is storing.
pub struct Receipt(Gd<Object>);

/// This knows how the files under a folder stood when it was made.
pub struct Watch(Gd<Object>);

impl Storage {
    /// The functions are called as the page is hidden, and as it is closed. Gives `None` outside a
    /// browser, and where the engine or the page lets no script reach the files.
    pub fn start(on_hidden: fn(), on_closed: fn()) -> Option<Self> {
        let mut bridge = bridge()?;
        let script = vslice![include_str!("browser.js")];
        if !bridge.try_call("eval", script).ok()?.booleanize() {
            return None;
        }
        let storage = bridge.try_call("get_interface", vslice!["wsrfStorage"]);
        let mut storage: Gd<Object> = storage.ok()?.try_to().ok()?;
        for (event, handler) in [("onHidden", on_hidden), ("onClosed", on_closed)] {
            let handler = Callable::from_fn(event, move |_| handler());
            let callback = bridge.try_call("create_callback", vslice![handler]).ok()?;
            storage.set(event, &callback);
            // The page may call it only while the engine has a reference to it.
            storage.set_meta(event, &callback);
        }
        Some(Self(storage))
    }

    /// Runs `change`, and has the browser store what it did to the files in `folder`. There is no
    /// receipt if the browser keeps nothing there. What fails is tried again with the slot's next change.
    pub fn store<R>(
        mut self,
        folder: &Path,
        slot: &str,
        change: impl FnOnce() -> R,
    ) -> (R, Option<Receipt>) {
        let folder = folder.to_string_lossy().into_owned();
        let before = self.0.callv("list", &varray![folder.as_str()]);
        let answer = change();
        let receipt = self
            .0
            .callv("store", &varray![folder.as_str(), slot, &before]);
        (answer, receipt.try_to().ok().map(Receipt))
    }

    /// Gives `None` if the browser keeps nothing of `folder`.
    pub fn watch(mut self, folder: &GString) -> Option<Watch> {
        let watch = self.0.callv("watch", &varray![folder]);
        watch.try_to().ok().map(Watch)
    }
}

impl Watch {
    /// Has the browser store what has changed since then.
    pub fn store(mut self) {
        self.0.callv("store", &VarArray::new());
    }
}

impl Receipt {
    /// Gives the outcome once it is there. A failure is the name of the browser's error.
    pub fn poll(&self) -> Option<Result<(), String>> {
        let failure = self.0.get("failure").try_to::<String>().ok()?;
        Some(if failure.is_empty() {
            Ok(())
        } else {
            Err(failure)
        })
    }
}

/// Asks the engine to copy `user://` in its next frame.
pub fn store_later() {
    if let Some(mut bridge) = bridge() {
        bridge.callv("force_fs_sync", &VarArray::new());
    }
}

/// godot-rust has no class for it, and it exists without effect on other platforms.
fn bridge() -> Option<Gd<Object>> {
    cfg!(target_family = "wasm").then(|| Engine::singleton().get_singleton("JavaScriptBridge"))?
}
