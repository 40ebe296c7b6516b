//! What players see and hear when a site is found or lit.

use godot::classes::node::ProcessMode;
use godot::classes::{AudioStream, AudioStreamPlayer, Texture2D};
use godot::prelude::*;

use super::presenter::{self, Presenter};
use super::translate;
use crate::sites::RestSite;
use crate::{engine, ops};

/// A site's first activation, as `WSRF.activation_presentation_requested` hands it to the game.
///
/// WSRF has shown the message and played the sound. The effect, the animation and the sequence are
/// the game's to play.
#[derive(GodotClass)]
#[class(no_init, rename = WSRFPresentation)]
pub struct Presentation {
    /// The `RestSite` that was lit.
    #[var(no_set)]
    site: Variant,
    /// Its ID.
    #[var(no_set)]
    site_id: GString,
    /// The player's node, or null if there is none.
    #[var(no_set)]
    player: Variant,
    /// The player who lit it.
    #[var(no_set)]
    player_index: i64,
    /// The activation message as it was shown: translated, with the site's name filled in. Empty
    /// if none was shown.
    #[var(no_set)]
    message: GString,
    /// Whether WSRF has started `activation_sound`.
    #[var(no_set)]
    sound_played: bool,
    /// The site's `icon`.
    #[var(no_set)]
    icon: Option<Gd<Texture2D>>,
    /// The site's `discovery_message`, as it was written.
    #[var(no_set)]
    discovery_message: GString,
    /// The site's `activation_message`, as it was written.
    #[var(no_set)]
    activation_message: GString,
    /// The site's `show_messages`.
    #[var(no_set)]
    show_messages: bool,
    /// The site's `activation_sound`.
    #[var(no_set)]
    activation_sound: Option<Gd<AudioStream>>,
    /// The site's `activation_effect`.
    #[var(no_set)]
    activation_effect: Option<Gd<PackedScene>>,
    /// The site's `activation_animation`, a name for the player's animation.
    #[var(no_set)]
    activation_animation: GString,
    /// The site's `activation_sequence`.
    #[var(no_set)]
    activation_sequence: Option<Gd<PackedScene>>,
}

/// Runs game code.
pub fn present_discovery(site: &Gd<Node>) {
    if let Some((site, texts)) = texts_of(site) {
        notify(&message(
            &site,
            &texts.discovery_message,
            texts.show_messages,
        ));
    }
}

/// Runs game code.
pub fn present_activation(site: &Gd<Node>, player: u32) {
    let Some((site, texts)) = texts_of(site) else {
        return;
    };
    let message = message(&site, &texts.activation_message, texts.show_messages);
    let (id, assets) = (site.bind().id(), site.bind().assets());
    let presentation = Gd::from_object(Presentation {
        site: site.to_variant(),
        site_id: id
            .map(|id| GString::from(&id.to_string()))
            .unwrap_or_default(),
        player: ops::players::find(player).to_variant(),
        player_index: player.into(),
        message: message.clone(),
        sound_played: assets.activation_sound.as_ref().is_some_and(play),
        icon: assets.icon,
        discovery_message: GString::from(&texts.discovery_message),
        activation_message: GString::from(&texts.activation_message),
        show_messages: texts.show_messages,
        activation_sound: assets.activation_sound,
        activation_effect: assets.activation_effect,
        activation_animation: assets.activation_animation,
        activation_sequence: assets.activation_sequence,
    });
    notify(&message);
    engine::announce("activation_presentation_requested", vslice![presentation]);
}

fn texts_of(site: &Gd<Node>) -> Option<(Gd<RestSite>, wsrf_core::site::Presentation)> {
    let site = site.clone().try_cast::<RestSite>().ok()?;
    let texts = site.bind().setup().ok()?.presentation;
    Some((site, texts))
}

fn message(site: &Gd<RestSite>, written: &str, is_shown: bool) -> GString {
    match is_shown && !written.trim().is_empty() {
        true => translate(written).replace("{name}", &site.bind().get_title()),
        false => GString::new(),
    }
}

fn notify(message: &GString) {
    // Made even for no message, so that it is there to report the save that follows.
    if let Some(presenter) = Presenter::current().filter(|_| !message.is_empty()) {
        presenter.call("_show_notification", &[message.to_variant()]);
    }
}

/// Outside the site, so that the sound outlasts it and is no part of its state.
fn play(sound: &Gd<AudioStream>) -> bool {
    let mut speaker = AudioStreamPlayer::new_alloc();
    speaker.set_name("WSRFSound");
    speaker.set_stream(sound);
    // The engine takes Master where the game has no such bus.
    speaker.set_bus("SFX");
    speaker.set_autoplay(true);
    speaker.set_process_mode(ProcessMode::ALWAYS);
    let end = speaker.callable("queue_free");
    speaker.connect("finished", &end);
    presenter::add_to_root(speaker.clone().upcast());
    if !speaker.is_instance_valid() {
        return false;
    }
    // A sound that loops never finishes.
    let length = sound.get_length();
    if let Some(mut tween) = (length > 0.0).then(|| speaker.create_tween()).flatten() {
        tween.set_ignore_time_scale();
        tween.tween_interval(length + 0.1);
        tween.tween_callback(&end);
    }
    true
}
