//! This file shows the message and plays the sound when a site is found or lit, and the
//! messages for a damaged save and a failed one.

use godot::classes::node::ProcessMode;
use godot::classes::{AudioStream, AudioStreamPlayer, Texture2D};
use godot::prelude::*;

use super::presenter::{self, Presenter};
use super::translate;
use crate::players;
use crate::sites::RestSite;

/// A site's first activation, as `WSRF.activation_presentation_requested` hands it to the game.
///
/// WSRF has shown the message and played the sound. The effect, the animation and the sequence are
/// the game's to play.
#[derive(GodotClass)]
#[class(no_init, rename = WSRFPresentation)]
pub struct Presentation {
    /// The site that was activated, or null once it is freed.
    #[var(get, no_set)]
    site: PhantomVar<Option<Gd<RestSite>>>,
    /// Its ID.
    #[var(no_set)]
    site_id: GString,
    /// The player's node, or null if there is none.
    #[var(get, no_set)]
    player: PhantomVar<Option<Gd<Node>>>,
    /// The player who activated it.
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
    site_node: InstanceId,
    player_node: Option<InstanceId>,
}

#[godot_api]
impl Presentation {
    /// Returns [member site].
    #[func]
    fn get_site(&self) -> Option<Gd<RestSite>> {
        Gd::try_from_instance_id(self.site_node).ok()
    }

    /// Returns [member player].
    #[func]
    fn get_player(&self) -> Option<Gd<Node>> {
        engine::node(self.player_node?)
    }
}

/// This runs game code.
pub fn present_discovery(site: &Gd<RestSite>) {
    if let Some(texts) = texts_of(site) {
        notify(&message(
            site,
            &texts.discovery_message,
            texts.show_messages,
        ));
    }
}

/// This runs game code.
pub fn present_activation(site: &Gd<RestSite>, player: u32) {
    let Some(texts) = texts_of(site) else {
        return;
    };
    let message = message(site, &texts.activation_message, texts.show_messages);
    let (site_id, assets) = (site.bind().get_site_id(), site.bind().assets());
    let presentation = Gd::from_object(Presentation {
        site: PhantomVar::default(),
        site_node: site.instance_id(),
        site_id,
        player: PhantomVar::default(),
        player_node: players::find(player).map(|node| node.instance_id()),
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

/// Tells the player that a load went back to a backup. This runs game code.
pub fn present_recovery() {
    notify(&translate(
        "This save was damaged, so the one before it was loaded",
    ));
}

/// Every presenter gets this, since no code of the game's waits for an automatic save. This runs
/// game code.
pub fn present_failed_save(cause: &str) {
    let (title, cause) = (translate("Could not save"), translate(cause));
    notify(&GString::from(&format!("{title}\n{cause}")));
}

fn texts_of(site: &Gd<RestSite>) -> Option<wsrf_core::site::Presentation> {
    Some(site.bind().setup().ok()?.presentation)
}

fn message(site: &Gd<RestSite>, written: &str, is_shown: bool) -> GString {
    if is_shown && !written.trim().is_empty() {
        translate(written).replace("{name}", &site.bind().get_title())
    } else {
        GString::new()
    }
}

fn notify(message: &GString) {
    if !message.is_empty()
        && let Some(presenter) = Presenter::current()
    {
        presenter.call("_show_notification", &[message.to_variant()]);
    }
}

/// Plays a sound outside the site, so that it outlasts the site and is no part of its state.
fn play(sound: &Gd<AudioStream>) -> bool {
    let mut speaker = AudioStreamPlayer::new_alloc();
    speaker.set_name("WSRFSound");
    speaker.set_stream(sound);
    // The engine uses the Master bus if the game has no bus of this name.
    speaker.set_bus("SFX");
    speaker.set_autoplay(true);
    speaker.set_process_mode(ProcessMode::ALWAYS);
    let end = speaker.callable("queue_free");
    speaker.connect("finished", &end);
    presenter::add_to_root(speaker.clone().upcast());
    if !speaker.is_instance_valid() {
        return false;
    }
    // A sound that loops never finishes, so a tween frees the speaker after one pass.
    let length = sound.get_length();
    if let Some(mut tween) = (length > 0.0).then(|| speaker.create_tween()).flatten() {
        tween.set_ignore_time_scale();
        tween.tween_interval(length + 0.1);
        tween.tween_callback(&end);
    }
    true
}
