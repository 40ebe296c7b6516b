//! A scene stores a site's link to its profile as text, so that it loads even without the file.

use std::cell::OnceCell;

use godot::classes::{FileAccess, ResourceLoader, ResourceUid};
use godot::prelude::*;

use super::profile::RestSiteProfile;
use crate::project::files;

#[derive(Default)]
pub struct Link {
    /// This is the text in the scene. It is empty when a game assigned the profile as an object.
    written: GString,
    profile: OnceCell<Gd<RestSiteProfile>>,
}

impl Link {
    pub fn to_file(written: GString) -> Self {
        let profile = OnceCell::new();
        Self { written, profile }
    }

    pub fn to_profile(profile: Option<Gd<RestSiteProfile>>) -> Self {
        let mut link = Self {
            written: GString::new(),
            profile: profile.map(OnceCell::from).unwrap_or_default(),
        };
        // The editor takes a deleted file's path from its resource, which then looks built in.
        if !engine::is_playing() {
            link.written = link.path();
        }
        link
    }

    pub fn is_set(&self) -> bool {
        !self.written.is_empty() || self.profile.get().is_some()
    }

    /// The path is empty for a profile that has no file of its own, and is stored inside the scene.
    pub fn path(&self) -> GString {
        match self.profile.get() {
            Some(profile) if self.written.is_empty() && !profile.is_built_in() => {
                (&files::stable_name(&profile.get_path().to_string())).into()
            }
            _ => self.written.clone(),
        }
    }

    /// Loads the profile when it is first needed. The error says why the link is broken.
    pub fn profile(&self) -> Result<Option<Gd<RestSiteProfile>>, String> {
        let held = self.profile.get();
        let path = match held {
            // In the editor, a linked file can be deleted, so it is looked for each time.
            Some(_) if engine::is_playing() => return Ok(held.cloned()),
            _ => self.path(),
        };
        if path.is_empty() {
            return Ok(held.cloned());
        }
        let profile = load(&path.to_string())?;
        self.profile.get_or_init(|| profile.clone());
        Ok(Some(profile))
    }
}

fn load(written: &str) -> Result<Gd<RestSiteProfile>, String> {
    // The engine prints an error each time that it is asked about a deleted file's UID.
    let uids = ResourceUid::singleton();
    let is_lost = written.starts_with("uid://") && !uids.has_id(uids.text_to_id(written));
    let path = if is_lost {
        written.to_owned()
    } else {
        files::file_ref(written).path
    };
    let broken = |cause: &str| {
        format!("The site's profile {path} {cause}. Link another profile, or clear `profile_path`.")
    };
    let mut loader = ResourceLoader::singleton();
    let exists = if engine::is_playing() {
        !is_lost && loader.exists(&path)
    } else {
        !is_lost && FileAccess::file_exists(&path)
    };
    if !exists {
        return Err(broken("is missing"));
    }
    let resource = loader.load(&path).ok_or_else(|| broken("does not load"))?;
    resource
        .try_cast()
        .map_err(|_| broken("is not a RestSiteProfile"))
}
