//! These types are the file's form of one world and its records.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::scalars::{FileName, Text, Whole, is_default};
use super::value::{FileNode, FileValue};
use crate::tag::Tag;
use crate::world::{
    Changes, Consumption, Persistence, PolicyEdits, Record, ResetRequest, Source, Spawn,
    Whereabouts, WorldId, WorldMemory,
};

/// Raise this when records gain something that an older reader would misread. That reader then
/// quarantines the worlds concerned and loads the rest.
pub const WORLD_VERSION: u64 = 1;

/// Every version of a world has these two keys.
#[derive(Deserialize)]
pub struct WorldHead {
    pub id: Text,
    pub version: Whole,
}

#[derive(Serialize, Deserialize)]
pub struct FileWorld {
    id: Text,
    version: Whole,
    #[serde(skip_serializing_if = "Option::is_none")]
    scene: Option<FileName>,
    /// This applies to each record that has no `since` of its own.
    #[serde(default, skip_serializing_if = "is_default")]
    since: Whole,
    records: BTreeMap<Text, FileRecord>,
}

type FileChanges = BTreeMap<Text, BTreeMap<Text, FileValue>>;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct FileRecord {
    #[serde(skip_serializing_if = "is_default")]
    destroyed: bool,
    #[serde(skip_serializing_if = "is_default")]
    consumed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    tag: Option<Text>,
    #[serde(skip_serializing_if = "is_default")]
    tag_from_code: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    consumed_in: Vec<Text>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    changes: FileChanges,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    kept: FileChanges,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline: Option<FileChanges>,
    #[serde(skip_serializing_if = "Option::is_none")]
    regions: Option<Vec<Text>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasons: Option<Vec<Text>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    persistence: Option<FilePersistence>,
    #[serde(skip_serializing_if = "Option::is_none")]
    spawn: Option<Box<FileSpawn>>,
    /// A placed actor's spawn has its own key, since an older reader would add its whole room.
    #[serde(skip_serializing_if = "Option::is_none")]
    moved: Option<Box<FileSpawn>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    since: Option<Whole>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    owed: Vec<FileReset>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum FilePersistence {
    Resettable,
    Persistent,
    OneShot,
}

#[derive(Serialize, Deserialize)]
struct FileSpawn {
    scene: FileName,
    parent: FileNode,
    #[serde(default, skip_serializing_if = "is_default")]
    name: Text,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    setup: FileChanges,
    #[serde(skip_serializing_if = "Option::is_none")]
    whereabouts: Option<FileWhereabouts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<FileSource>,
    #[serde(skip_serializing_if = "Option::is_none")]
    laid_out: Option<FileChanges>,
}

#[derive(Serialize, Deserialize)]
struct FileWhereabouts {
    /// This is left out for the record's own world.
    #[serde(skip_serializing_if = "Option::is_none")]
    world: Option<Text>,
    #[serde(default, skip_serializing_if = "is_default")]
    room: Text,
    #[serde(default, skip_serializing_if = "is_default")]
    path: Text,
    transform: FileValue,
}

#[derive(Serialize, Deserialize)]
struct FileSource {
    path: Text,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    regions: Vec<Text>,
}

#[derive(Serialize, Deserialize)]
pub struct FileReset {
    reason: Text,
    #[serde(default, skip_serializing_if = "is_default")]
    region: Text,
    #[serde(default, skip_serializing_if = "is_default")]
    forced: bool,
}

/// Returns the records that are written. An actor that has not changed takes no room in the file.
pub fn saved_records(memory: &WorldMemory) -> impl Iterator<Item = (&Arc<str>, &Record)> {
    memory
        .records
        .iter()
        .filter(|(_, record)| !record.is_blank())
}

impl FileWorld {
    pub fn new(id: &WorldId, memory: &WorldMemory) -> Self {
        let records = || saved_records(memory);
        let mut counts = BTreeMap::<u64, usize>::new();
        for (_, record) in records() {
            *counts.entry(record.since).or_default() += 1;
        }
        let commonest = counts.into_iter().max_by_key(|(_, count)| *count);
        let since = commonest.map_or(0, |(since, _)| since);
        Self {
            id: Text::new(id),
            version: Whole(WORLD_VERSION),
            scene: memory.scene.as_ref().map(Into::into),
            since: Whole(since),
            records: records()
                .map(|(key, record)| (Text::new(key), FileRecord::new(record, id, since)))
                .collect(),
        }
    }

    pub fn is_too_new(&self) -> bool {
        self.version.0 > WORLD_VERSION
    }

    pub fn into_memory(self) -> Result<(WorldId, WorldMemory), String> {
        let id = WorldId::from(self.id);
        let records = self.records.into_iter().map(|(key, record)| {
            match record.into_record(&id, self.since.0) {
                Ok(record) => Ok((key.into(), record)),
                Err(why) => Err(format!("in the record {:.80}, {why}", key.0)),
            }
        });
        let memory = WorldMemory {
            scene: self.scene.map(Into::into),
            records: records.collect::<Result<_, _>>()?,
        };
        Ok((id, memory))
    }
}

impl FileRecord {
    fn new(record: &Record, record_world: &WorldId, usual_since: u64) -> Self {
        let tags = |tags: &Vec<Tag>| tags.iter().map(Text::new).collect();
        let changes = |changes: &Changes| {
            let each = changes.iter().map(|(address, properties)| {
                let each = properties
                    .iter()
                    .map(|(name, value)| (Text::new(name), FileValue::new(value, record_world)));
                (Text::new(address), each.collect())
            });
            each.collect()
        };
        let mut spawn = record.spawn.as_ref().map(|spawn| {
            Box::new(FileSpawn {
                scene: (&spawn.scene).into(),
                parent: FileNode::new(&spawn.parent, record_world),
                name: Text::new(&spawn.name),
                setup: changes(&spawn.setup),
                whereabouts: spawn.whereabouts.as_ref().map(|place| FileWhereabouts {
                    world: (place.world != *record_world).then(|| Text::new(&place.world)),
                    room: Text::new(&place.room),
                    path: Text::new(&place.path),
                    transform: FileValue::new(&place.transform, record_world),
                }),
                source: spawn.source.as_ref().map(|source| FileSource {
                    path: Text::new(&source.path),
                    regions: tags(&source.regions),
                }),
                laid_out: spawn.laid_out.as_ref().map(changes),
            })
        });
        Self {
            destroyed: record.destroyed,
            consumed: record.consumed,
            tag: record.consumption.tag.as_ref().map(Text::new),
            tag_from_code: record.consumption.is_tag_from_code,
            consumed_in: tags(&record.consumption.regions),
            changes: changes(&record.changes),
            kept: changes(&record.kept),
            baseline: record.baseline.as_ref().map(changes),
            regions: record.edits.regions.as_ref().map(tags),
            reasons: record.edits.reasons.as_ref().map(tags),
            persistence: record.edits.persistence.map(|edited| match edited {
                Persistence::Resettable => FilePersistence::Resettable,
                Persistence::Persistent => FilePersistence::Persistent,
                Persistence::OneShot => FilePersistence::OneShot,
            }),
            moved: spawn.take_if(|_| record.is_moved()),
            spawn,
            since: (record.since != usual_since).then_some(Whole(record.since)),
            owed: record.owed.iter().map(Into::into).collect(),
        }
    }

    fn into_record(self, record_world: &WorldId, usual_since: u64) -> Result<Record, String> {
        let tags = |tags: Vec<Text>| tags.into_iter().map(Into::into).collect();
        let changes = |changes: FileChanges| -> Result<Changes, String> {
            let each = changes.into_iter().map(|(address, properties)| {
                let each = properties
                    .into_iter()
                    .map(|(name, value)| Ok((name.0, value.into_value(record_world)?)));
                Ok((address.0, each.collect::<Result<_, String>>()?))
            });
            each.collect()
        };
        Ok(Record {
            destroyed: self.destroyed,
            consumed: self.consumed,
            consumption: Consumption {
                tag: self.tag.map(Into::into),
                is_tag_from_code: self.tag_from_code,
                regions: tags(self.consumed_in),
                is_current: false,
            },
            changes: changes(self.changes)?,
            kept: changes(self.kept)?,
            baseline: self.baseline.map(changes).transpose()?,
            edits: PolicyEdits {
                regions: self.regions.map(tags),
                reasons: self.reasons.map(tags),
                persistence: self.persistence.map(|edited| match edited {
                    FilePersistence::Resettable => Persistence::Resettable,
                    FilePersistence::Persistent => Persistence::Persistent,
                    FilePersistence::OneShot => Persistence::OneShot,
                }),
            },
            spawn: match self.spawn.or(self.moved) {
                None => None,
                Some(spawn) => Some(Box::new(Spawn {
                    scene: spawn.scene.into(),
                    parent: spawn.parent.into_node(record_world),
                    name: spawn.name.0,
                    setup: changes(spawn.setup)?,
                    whereabouts: spawn
                        .whereabouts
                        .map(|place| place.into_whereabouts(record_world))
                        .transpose()?,
                    source: spawn.source.map(|source| Source {
                        path: source.path.0,
                        regions: tags(source.regions),
                    }),
                    laid_out: spawn.laid_out.map(changes).transpose()?,
                })),
            },
            since: self.since.map_or(usual_since, |since| since.0),
            owed: self.owed.into_iter().map(Into::into).collect(),
        })
    }
}

impl FileWhereabouts {
    fn into_whereabouts(self, record_world: &WorldId) -> Result<Whereabouts, String> {
        Ok(Whereabouts {
            world: self.world.map_or_else(|| record_world.clone(), Into::into),
            room: self.room.0,
            path: self.path.0,
            transform: self.transform.into_value(record_world)?,
        })
    }
}

impl From<&ResetRequest> for FileReset {
    fn from(request: &ResetRequest) -> Self {
        Self {
            reason: Text::new(&request.reason),
            region: Text::new(&request.region),
            forced: request.forced,
        }
    }
}

impl From<FileReset> for ResetRequest {
    fn from(reset: FileReset) -> Self {
        Self::new(&reset.region.0, &reset.reason.0, reset.forced)
    }
}
