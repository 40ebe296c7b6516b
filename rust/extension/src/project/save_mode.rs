//! The setting `wsrf/save/mode` says where automatic saves go.

use strum::FromRepr;
use wsrf_core::ops::SaveRoutes;

#[derive(Clone, Copy, FromRepr)]
#[repr(i64)]
pub enum SaveMode {
    Disabled = 0,
    Quick = 1,
    Project = 2,
    Both = 3,
}

impl SaveMode {
    pub fn current() -> Self {
        Self::from_repr(super::settings::save_mode()).unwrap_or(Self::Disabled)
    }

    pub fn routes(self) -> SaveRoutes {
        SaveRoutes {
            file: matches!(self, Self::Quick | Self::Both),
            project: matches!(self, Self::Project | Self::Both),
        }
    }
}
