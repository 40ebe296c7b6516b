//! Reads signal connections, and makes them again.

use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use crate::quirks::callables;
use crate::{ffi, name, version};

/// This is one entry of the engine's lists of connections.
pub struct Connection {
    pub signal: Signal,
    pub callable: Callable,
    /// The engine reports some flags that have no name in its API. They are kept.
    pub flags: u32,
}

impl Connection {
    /// Lists every connection from one signal of an object.
    #[inline]
    pub fn all_from(source: InstanceId, signal: &StringName) -> Vec<Self> {
        Self::list(source, signal, |_| true)
    }

    /// Lists the connections from one signal that the game made, and not the engine.
    #[inline]
    pub fn games_from(source: InstanceId, signal: &StringName) -> Vec<Self> {
        Self::list(source, signal, callables::is_the_games)
    }

    /// Reads one entry of a list of connections, unless the engine made that connection.
    #[inline]
    pub fn read_games(entry: &Variant) -> Option<Self> {
        Self::read(entry, callables::is_the_games)
    }

    fn list(
        source: InstanceId,
        signal: &StringName,
        is_wanted: fn(&Callable) -> bool,
    ) -> Vec<Self> {
        let Some(entries) = ffi::get_signal_connection_list(source, signal) else {
            return Vec::new();
        };
        entries
            .iter_shared()
            .filter_map(|entry| Self::read(&entry, is_wanted))
            .collect()
    }

    fn read(entry: &Variant, is_wanted: fn(&Callable) -> bool) -> Option<Self> {
        Some(Self {
            callable: field(entry, &name!("callable")).filter(is_wanted)?,
            signal: field(entry, &name!("signal"))?,
            flags: field(entry, &name!("flags"))?,
        })
    }

    /// Makes this connection from the signal of the same name on `source`, unless it is there
    /// already or one of its ends is missing.
    pub fn connect_from(&self, source: &Gd<Object>) {
        let signal = self.signal.name();
        if self.callable.is_valid() && source.has_signal(&signal) {
            connect_once(source, &signal, &self.callable, self.flags);
        }
    }

    /// Makes this connection from `new`, which also takes the place of `old` among the bound arguments.
    pub fn hand_over(&self, old: InstanceId, new: &Gd<Object>) {
        let is_old = |bound: &Variant| bound.object_id_unchecked() == Some(old);
        let binds = callables::bound_arguments(&self.callable);
        let method = callables::method_of(&self.callable).filter(|_| binds.iter().any(is_old));
        let Some((target, method)) = method.and_then(|it| Some((ffi::object(it.object)?, it.name)))
        else {
            return self.connect_from(new);
        };
        let renewed = |bound| {
            if is_old(&bound) {
                new.to_variant()
            } else {
                bound
            }
        };
        let callable = with_arguments(
            Callable::from_object_method(&target, &method),
            &binds.into_iter().map(renewed).collect(),
            callables::unbinds(&self.callable),
        );
        let (signal, flags) = (self.signal.clone(), self.flags);
        Self {
            signal,
            callable,
            flags,
        }
        .connect_from(new);
    }

    #[inline]
    pub fn disconnect(&self) {
        self.signal.disconnect(&self.callable);
    }
}

fn field<T: FromGodot>(entry: &Variant, name: &StringName) -> Option<T> {
    ffi::entry(entry, name).try_to().ok()
}

/// Connects a signal, unless it is connected already. godot-rust's own call would refuse the flags
/// that have no name.
pub fn connect_once(source: &Gd<Object>, signal: &StringName, callable: &Callable, flags: u32) {
    if !source.is_connected(signal, callable) {
        source
            .clone()
            .call("connect", vslice![*signal, *callable, flags]);
    }
}

/// Binds and drops arguments as a connection had them.
pub fn with_arguments(mut callable: Callable, binds: &VarArray, unbinds: usize) -> Callable {
    if !binds.is_empty() {
        callable = callable.bindv(binds);
    }
    if unbinds > 0 {
        callable.unbind(unbinds)
    } else {
        callable
    }
}

/// Returns what the engine binds to a connection that a scene stores with `binds` and `flags`.
///
/// For Append Source, Godot 4.5 binds the source. Later engines add it at each emission.
pub fn scene_binds(source: &Gd<Node>, binds: &VarArray, flags: u32) -> VarArray {
    let appends = u64::from(flags) & ConnectFlags::APPEND_SOURCE_OBJECT.ord() != 0;
    let source = (appends && version::is_4_5()).then(|| source.to_variant());
    source.into_iter().chain(binds.iter_shared()).collect()
}
