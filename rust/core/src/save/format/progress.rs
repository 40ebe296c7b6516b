//! These types are the file's form of sites, players and routes.

use serde::{Deserialize, Serialize};

use super::death::{FileDeath, FileDrop};
use super::scalars::{FileName, Text, Whole, is_default, read_numbers, write_numbers};
use super::value::FileValue;
use crate::ops::{Host, Place, PlayerRecord, Pose, Route, SiteRecord};
use crate::site::{SiteState, Transition};
use crate::world::{Parameters, ScopedId, WorldId};

#[derive(Serialize, Deserialize)]
pub struct FileSite {
    id: FileId,
    state: FileState,
    #[serde(default, skip_serializing_if = "is_default")]
    name: Text,
    #[serde(default, skip_serializing_if = "is_default")]
    region: Text,
    #[serde(default, skip_serializing_if = "is_default")]
    thumbnail: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    pose: Option<FilePose>,
    #[serde(default, skip_serializing_if = "is_default")]
    path: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    room: Option<FileName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    respawn: Option<FileTransition>,
    #[serde(skip_serializing_if = "Option::is_none")]
    travel: Option<FileTransition>,
}

#[derive(Serialize, Deserialize)]
pub struct FilePlayer {
    index: Whole<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    checkpoint: Option<FileId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<FilePlace>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scene: Option<FileName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    death: Option<FileDeath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    drop: Option<FileDrop>,
}

#[derive(Serialize, Deserialize)]
pub struct FileRoute {
    #[serde(default, skip_serializing_if = "is_default")]
    name: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    scene: Option<FileName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    host: Option<FileHost>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parameters: Option<FileParameters>,
}

/// Parameters that can't be read make the file damaged, since no level could be built without them.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "FileValue", try_from = "FileValue")]
struct FileParameters(Parameters);

impl From<FileParameters> for FileValue {
    fn from(parameters: FileParameters) -> Self {
        Self::new(parameters.0.value(), &WorldId::default())
    }
}

impl TryFrom<FileValue> for FileParameters {
    type Error = String;

    fn try_from(value: FileValue) -> Result<Self, String> {
        let parameters = Parameters::new(value.into_value(&WorldId::default())?).map(Self);
        parameters.ok_or_else(|| "a world's parameters are a dictionary of plain data".to_owned())
    }
}

#[derive(Serialize, Deserialize)]
struct FileHost {
    #[serde(skip_serializing_if = "Option::is_none")]
    scene: Option<FileName>,
    parent: Text,
}

#[derive(Serialize, Deserialize)]
struct FileId {
    world: Text,
    key: Text,
}

#[derive(Serialize, Deserialize)]
pub struct FilePlace {
    world: Text,
    pose: FilePose,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum FileState {
    Undiscovered,
    Discovered,
    Activated,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum FileTransition {
    Immediate,
    NextFrame,
    Manual,
}

/// A pose is written as one string of six or twelve numbers.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
struct FilePose(Pose);

impl From<FilePose> for String {
    fn from(pose: FilePose) -> Self {
        match pose.0 {
            Pose::Flat(numbers) => write_numbers(&numbers),
            Pose::Spatial(numbers) => write_numbers(&numbers),
        }
    }
}

impl TryFrom<String> for FilePose {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let numbers = &read_numbers::<f32>(&text)?[..];
        let flat = numbers.try_into().map(Pose::Flat);
        let pose = flat.or_else(|_| numbers.try_into().map(Pose::Spatial));
        pose.map(Self)
            .map_err(|_| "a pose has 6 or 12 numbers".to_owned())
    }
}

impl From<&ScopedId> for FileId {
    fn from(id: &ScopedId) -> Self {
        Self {
            world: Text::new(&id.world),
            key: Text::new(&id.key),
        }
    }
}

impl From<FileId> for ScopedId {
    fn from(id: FileId) -> Self {
        Self::new(id.world, id.key)
    }
}

impl From<(&ScopedId, &SiteRecord)> for FileSite {
    fn from((id, site): (&ScopedId, &SiteRecord)) -> Self {
        let transition = |transition| match transition {
            Transition::Immediate => FileTransition::Immediate,
            Transition::NextFrame => FileTransition::NextFrame,
            Transition::Manual => FileTransition::Manual,
        };
        Self {
            id: id.into(),
            state: match site.state {
                SiteState::Undiscovered => FileState::Undiscovered,
                SiteState::Discovered => FileState::Discovered,
                SiteState::Activated => FileState::Activated,
            },
            name: Text::new(&site.display_name),
            region: Text::new(&site.region),
            thumbnail: Text::new(&site.thumbnail),
            pose: site.pose.map(FilePose),
            path: Text::new(&site.path),
            room: site.room.as_ref().map(Into::into),
            respawn: site.respawn.map(transition),
            travel: site.travel.map(transition),
        }
    }
}

impl From<FileSite> for (ScopedId, SiteRecord) {
    fn from(site: FileSite) -> Self {
        let transition = |transition| match transition {
            FileTransition::Immediate => Transition::Immediate,
            FileTransition::NextFrame => Transition::NextFrame,
            FileTransition::Manual => Transition::Manual,
        };
        let record = SiteRecord {
            state: match site.state {
                FileState::Undiscovered => SiteState::Undiscovered,
                FileState::Discovered => SiteState::Discovered,
                FileState::Activated => SiteState::Activated,
            },
            display_name: site.name.0,
            region: site.region.0,
            thumbnail: site.thumbnail.0,
            pose: site.pose.map(|pose| pose.0),
            path: site.path.0,
            room: site.room.map(Into::into),
            respawn: site.respawn.map(transition),
            travel: site.travel.map(transition),
        };
        (site.id.into(), record)
    }
}

impl From<&Place> for FilePlace {
    fn from(place: &Place) -> Self {
        Self {
            world: Text::new(&place.world),
            pose: FilePose(place.pose),
        }
    }
}

impl From<FilePlace> for Place {
    fn from(place: FilePlace) -> Self {
        Self {
            world: place.world.into(),
            pose: place.pose.0,
        }
    }
}

impl From<(&u32, &PlayerRecord)> for FilePlayer {
    fn from((index, player): (&u32, &PlayerRecord)) -> Self {
        Self {
            index: Whole(*index),
            checkpoint: player.checkpoint.as_ref().map(Into::into),
            place: player.place.as_ref().map(Into::into),
            scene: player.scene.as_ref().map(Into::into),
            death: player.death.as_ref().map(Into::into),
            drop: player.drop.as_ref().map(Into::into),
        }
    }
}

impl From<FilePlayer> for (u32, PlayerRecord) {
    fn from(player: FilePlayer) -> Self {
        let record = PlayerRecord {
            checkpoint: player.checkpoint.map(Into::into),
            place: player.place.map(Into::into),
            scene: player.scene.map(Into::into),
            roll_back: None,
            death: player.death.map(Into::into),
            drop: player.drop.map(Into::into),
        };
        (player.index.0, record)
    }
}

impl From<&Route> for FileRoute {
    fn from(route: &Route) -> Self {
        Self {
            name: Text::new(&route.name),
            scene: route.scene.as_ref().map(Into::into),
            host: route.host.as_ref().map(|host| FileHost {
                scene: host.scene.as_ref().map(Into::into),
                parent: Text::new(&host.parent),
            }),
            parameters: route.parameters.clone().map(FileParameters),
        }
    }
}

impl From<FileRoute> for Route {
    fn from(route: FileRoute) -> Self {
        Self {
            name: route.name.0,
            scene: route.scene.map(Into::into),
            host: route.host.map(|host| Host {
                scene: host.scene.map(Into::into),
                parent: host.parent.0,
            }),
            parameters: route.parameters.map(|parameters| parameters.0),
        }
    }
}
