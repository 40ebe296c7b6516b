//! The presenter is the object that shows menus, prompts and notifications. This file calls it.

use godot::prelude::*;

use super::state;
use crate::project::{resources, settings};

const DEFAULT: &str = "res://addons/wsrf/ui/presenter.gd";

/// A presenter is held as a `Variant`, since the game may free it at any time.
#[derive(Clone, PartialEq)]
pub struct Presenter(Variant);

/// WSRF made this from a file. The presenter is `None` if that failed, which is reported only once.
#[derive(Clone)]
pub struct Made {
    path: GString,
    presenter: Option<Presenter>,
}

/// Returns the value of `WSRF.presenter`.
pub fn assigned_presenter() -> Option<Gd<Object>> {
    state(|state| state.assigned.clone()).try_to().ok()
}

pub fn assign_presenter(presenter: Option<Gd<Object>>) {
    let presenter = presenter.to_variant();
    let _old = state(|state| std::mem::replace(&mut state.assigned, presenter));
}

/// Returns the node under which the presenter shows its menu and its fade, if it is a node.
pub fn presenter_node() -> Option<Gd<Node>> {
    let made = || state(|state| state.made.as_ref()?.presenter.clone())?.object();
    assigned_presenter().or_else(made)?.try_cast().ok()
}

/// Returns what the presenter's `_fade_out` returns, for the transition to await.
pub fn fade_out() -> Variant {
    if state(|state| state.faded.is_some()) {
        return Variant::nil();
    }
    let presenter = Presenter::current();
    state(|state| std::mem::replace(&mut state.faded, presenter.clone()));
    presenter
        .map(|presenter| presenter.call("_fade_out", &[]))
        .unwrap_or_default()
}

pub fn fade_in() {
    if let Some(presenter) = state(|state| state.faded.take()) {
        presenter.call("_fade_in", &[]);
    }
}

/// Takes the fade away at once, or puts it back, for a loading screen of the game's own.
pub fn set_fade_visible(is_visible: bool) {
    if let Some(presenter) = state(|state| state.faded.clone()) {
        presenter.call("_set_fade_visible", vslice![is_visible]);
    }
}

impl Presenter {
    /// Returns `WSRF.presenter`, or else makes the setting's or the default one when it is first
    /// needed.
    pub fn current() -> Option<Self> {
        if let Some(object) = assigned_presenter() {
            return Some(Self(object.to_variant()));
        }
        let path = Some(settings::presenter_script()).filter(|path| !path.is_empty());
        Self::from_file(path.unwrap_or_else(|| DEFAULT.into()))
    }

    pub fn is_alive(&self) -> bool {
        self.object().is_some()
    }

    pub fn can_show_menu(&self) -> bool {
        let can = self.has("_show_menu");
        if !can {
            let presenter = &self.0;
            engine::error(format!(
                "the presenter {presenter} needs a method _show_menu(model)."
            ));
        }
        can
    }

    pub fn has(&self, hook: &str) -> bool {
        self.object().is_some_and(|object| object.has_method(hook))
    }

    /// Calls a hook, if the presenter has it.
    pub fn call(&self, hook: &str, arguments: &[Variant]) -> Variant {
        let Some(object) = self.object().filter(|object| object.has_method(hook)) else {
            return Variant::nil();
        };
        let hook = object.callable(hook);
        if self.awaits_tree() {
            hook.call_deferred(arguments);
            return Variant::nil();
        }
        hook.call(arguments)
    }

    fn object(&self) -> Option<Gd<Object>> {
        self.0.try_to().ok()
    }

    fn node(&self) -> Option<Gd<Node>> {
        self.0.try_to().ok()
    }

    /// Tells whether WSRF made the presenter, and could not yet add it to the tree.
    fn awaits_tree(&self) -> bool {
        self.node().is_some_and(|node| !node.is_inside_tree())
            && state(|state| state.made.as_ref()?.presenter.clone()).as_ref() == Some(self)
    }

    fn from_file(path: GString) -> Option<Self> {
        let old = state(|state| state.made.clone()).map(|made| (made.path == path, made.presenter));
        match old {
            Some((true, old)) if old.as_ref().is_none_or(Self::is_alive) => return old,
            Some((_, Some(old))) => {
                if let Some(mut node) = old.node() {
                    node.queue_free();
                }
            }
            _ => {}
        }
        let presenter = instantiate(&path).map(Self);
        if presenter.is_none() {
            engine::error(format!(
                "the presenter {path} is missing, or is no script or scene that can be \
                 instantiated. Check the project setting wsrf/ui/presenter."
            ));
        }
        let new = Made {
            path,
            presenter: presenter.clone(),
        };
        let _old = state(|state| state.made.replace(new));
        if let Some(mut node) = presenter.as_ref().and_then(Self::node) {
            node.set_name("WSRFPresenter");
            add_to_root(node);
        }
        presenter
    }
}

/// Adds the node later in the frame if the root is busy, as during the main scene's `_ready`.
pub fn add_to_root(node: Gd<Node>) {
    match engine::root() {
        Some(mut root) if root.is_node_ready() => root.add_child(&node),
        Some(mut root) => _ = root.call_deferred("add_child", vslice![node]),
        None => node.free(),
    }
}

fn instantiate(path: &GString) -> Option<Variant> {
    match resources::load(&path.to_string())?.try_cast::<PackedScene>() {
        Ok(scene) => Some(scene.instantiate()?.to_variant()),
        Err(script) => resources::new_object(script),
    }
}
