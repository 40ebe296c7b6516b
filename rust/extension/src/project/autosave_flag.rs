//! The setting `wsrf/save/autosave` says after which events the game is saved.

#[derive(Clone, Copy)]
pub enum AutosaveFlag {
    Consumed = 1,
    Door = 2,
    Death = 4,
}

impl AutosaveFlag {
    pub fn is_set(self) -> bool {
        super::settings::autosave() & self as i64 != 0
    }
}
