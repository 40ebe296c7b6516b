//! These strategies generate every kind of value, record and save.

use std::sync::Arc;

use proptest::collection::{btree_map, btree_set, vec};
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use wsrf_core::ops::{
    Amount, Death, DropRecord, Host, Place, PlayerRecord, Pose, Progress, Route, SiteRecord,
};
use wsrf_core::save::{Preview, Save};
use wsrf_core::site::{SiteState, Transition};
use wsrf_core::tag::Tag;
use wsrf_core::world::{
    Anchor, Changes, Consumption, ElementType, FileRef, Ledger, LoggedReset, Math, NodeRef,
    ObjectValue, Parameters, Persistence, PolicyEdits, Record, ResetRequest, ScopedId, ScriptRef,
    Source, Spawn, Value, Whereabouts, WorldMemory,
};

fn text() -> BoxedStrategy<String> {
    let pieces = [
        "a", "Z", "0041", ":", ",", " ", "\"", "\\", "[", "{", "\n", "\r", "\u{b}", "␛", "é", "🔥",
        "\u{feff}", "int:",
    ];
    vec(select(pieces.to_vec()), 0..5)
        .prop_map(|pieces| pieces.concat())
        .boxed()
}

fn name() -> BoxedStrategy<Arc<str>> {
    prop_oneof![Just("home".into()), text().prop_map(Arc::from)].boxed()
}

fn tag() -> impl Strategy<Value = Tag> {
    text().prop_map(|text| Tag::new(&text))
}

fn file() -> impl Strategy<Value = FileRef> {
    (text(), text()).prop_map(|(uid, path)| FileRef { uid, path })
}

fn id() -> impl Strategy<Value = ScopedId> {
    (name(), name()).prop_map(|(world, key)| ScopedId { world, key })
}

fn script() -> impl Strategy<Value = Option<ScriptRef>> {
    option::of((file(), vec(text(), 0..2)).prop_map(|(file, inner)| ScriptRef { file, inner }))
}

fn element() -> BoxedStrategy<Option<Box<ElementType>>> {
    let element = |(variant_type, class, script)| {
        Box::new(ElementType {
            variant_type,
            class,
            script,
        })
    };
    option::of((any::<u8>(), text(), script()).prop_map(element)).boxed()
}

fn node() -> impl Strategy<Value = NodeRef> {
    let anchor = prop_oneof![
        Just(Anchor::World),
        Just(Anchor::Root),
        id().prop_map(Anchor::Actor)
    ];
    (anchor, text()).prop_map(|(anchor, path)| NodeRef { anchor, path })
}

/// Generates any float but NaN, which equals nothing and has a test of its own.
fn floats() -> impl Strategy<Value = f32> {
    use proptest::num::f32::*;
    POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO | INFINITE
}

fn doubles() -> impl Strategy<Value = f64> {
    use proptest::num::f64::*;
    POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO | INFINITE
}

fn leaf() -> BoxedStrategy<Value> {
    use Math::*;
    let of_floats = select(vec![
        Vector2,
        Rect2,
        Vector3,
        Transform2D,
        Vector4,
        Plane,
        Quaternion,
        Aabb,
        Basis,
        Transform3D,
        Projection,
        Color,
        PackedFloat32Array,
        PackedVector2Array,
        PackedVector3Array,
        PackedVector4Array,
        PackedColorArray,
    ]);
    let of_ints = select(vec![Vector2i, Rect2i, Vector3i, Vector4i, PackedInt32Array]);
    prop_oneof![
        Just(Value::Nil),
        any::<bool>().prop_map(Value::Bool),
        (any::<i64>(), 0..64).prop_map(|(number, shift)| Value::Int(number >> shift)),
        doubles().prop_map(Value::Float),
        text().prop_map(Value::String),
        text().prop_map(Value::StringName),
        text().prop_map(Value::NodePath),
        (of_floats, vec(floats(), 0..5)).prop_map(|(kind, all)| Value::Floats(kind, all)),
        (of_ints, vec(any::<i32>(), 0..5)).prop_map(|(kind, all)| Value::Ints(kind, all)),
        vec(any::<u8>(), 0..5).prop_map(Value::PackedBytes),
        vec(any::<i64>(), 0..3).prop_map(Value::PackedInt64s),
        vec(doubles(), 0..3).prop_map(Value::PackedFloat64s),
        vec(text(), 0..3).prop_map(Value::PackedStrings),
        file().prop_map(|file| Value::Asset(file.into())),
        text().prop_map(Value::Part),
        node().prop_map(|node| Value::Node(node.into())),
        any::<u32>().prop_map(Value::Again),
    ]
    .boxed()
}

fn value() -> BoxedStrategy<Value> {
    let nested = |inner: BoxedStrategy<Value>| {
        let array = (element(), vec(inner.clone(), 0..3));
        let dictionary = (
            element(),
            element(),
            vec((inner.clone(), inner.clone()), 0..3),
        );
        let object = (any::<u32>(), text(), script(), vec((text(), inner), 0..3));
        prop_oneof![
            array.prop_map(|(element, items)| Value::Array { element, items }),
            dictionary.prop_map(|(key, value, entries)| Value::Dictionary {
                key,
                value,
                entries
            }),
            object.prop_map(|(number, class, script, properties)| {
                Value::Object(Box::new(ObjectValue {
                    number,
                    class,
                    script,
                    properties,
                }))
            }),
        ]
    };
    leaf().prop_recursive(3, 8, 2, nested).boxed()
}

fn changes() -> BoxedStrategy<Changes> {
    btree_map(text(), btree_map(text(), value(), 0..3), 0..2).boxed()
}

fn request() -> impl Strategy<Value = ResetRequest> {
    (tag(), tag(), any::<bool>()).prop_map(|(reason, region, forced)| ResetRequest {
        reason,
        region,
        forced,
    })
}

fn record() -> BoxedStrategy<Record> {
    use Persistence::*;
    let tags = || option::of(vec(tag(), 0..2));
    let edits = (
        tags(),
        tags(),
        option::of(select(vec![Resettable, Persistent, OneShot])),
    )
        .prop_map(|(regions, reasons, persistence)| PolicyEdits {
            regions,
            reasons,
            persistence,
        });
    let whereabouts =
        (name(), text(), text(), leaf()).prop_map(|(world, room, path, transform)| Whereabouts {
            world,
            room,
            path,
            transform,
        });
    let source = (text(), vec(tag(), 0..2)).prop_map(|(path, regions)| Source { path, regions });
    let optional = (
        option::of(whereabouts),
        option::of(source),
        option::of(changes()),
    );
    let spawn = (file(), node(), text(), changes(), optional).prop_map(
        |(scene, parent, name, setup, (whereabouts, source, laid_out))| {
            Box::new(Spawn {
                scene,
                parent,
                name,
                setup,
                whereabouts,
                source,
                laid_out,
            })
        },
    );
    let consumption = (option::of(tag()), any::<bool>(), vec(tag(), 0..2)).prop_map(
        |(tag, is_tag_from_code, regions)| Consumption {
            tag,
            is_tag_from_code,
            regions,
            is_current: false,
        },
    );
    let flags = (any::<bool>(), any::<bool>(), consumption);
    let values = (changes(), changes(), option::of(changes()));
    (
        flags,
        values,
        edits,
        option::of(spawn),
        0..3u64,
        vec(request(), 0..2),
    )
        .prop_map(
            |(
                (destroyed, consumed, consumption),
                (changes, kept, baseline),
                edits,
                spawn,
                since,
                owed,
            )| {
                Record {
                    destroyed,
                    consumed,
                    consumption,
                    changes,
                    kept,
                    baseline,
                    edits,
                    spawn,
                    since,
                    owed,
                }
            },
        )
        .prop_filter("a blank record is not saved", |record| !record.is_blank())
        .boxed()
}

fn ledger() -> impl Strategy<Value = Ledger> {
    let world = (option::of(file()), btree_map(name(), record(), 0..3))
        .prop_map(|(scene, records)| Arc::new(WorldMemory { scene, records }));
    let logged = |(request, at)| LoggedReset { at, request };
    (
        btree_map(name(), world, 0..3),
        vec(request(), 0..3),
        btree_set(tag(), 0..3),
    )
        .prop_map(move |(worlds, requests, regions)| Ledger {
            worlds,
            resets: requests.into_iter().zip(1..).map(logged).collect(),
            regions,
        })
}

fn pose() -> impl Strategy<Value = Pose> {
    prop_oneof![
        proptest::array::uniform6(floats()).prop_map(Pose::Flat),
        proptest::array::uniform12(floats()).prop_map(Pose::Spatial),
    ]
}

fn site() -> BoxedStrategy<SiteRecord> {
    use Transition::*;
    let transition = || option::of(select(vec![Immediate, NextFrame, Manual]));
    let state = select(vec![SiteState::Discovered, SiteState::Activated]);
    let texts = (text(), text(), text(), text());
    (
        state,
        texts,
        option::of(pose()),
        option::of(file()),
        transition(),
        transition(),
    )
        .prop_map(
            |(state, (display_name, region, thumbnail, path), pose, room, respawn, travel)| {
                SiteRecord {
                    state,
                    display_name,
                    region,
                    thumbnail,
                    pose,
                    path,
                    room,
                    respawn,
                    travel,
                }
            },
        )
        .boxed()
}

fn place() -> impl Strategy<Value = Place> {
    (name(), pose()).prop_map(|(world, pose)| Place { world, pose })
}

fn death() -> impl Strategy<Value = Death> {
    (option::of(place()), option::of(place()), any::<bool>()).prop_map(
        |(ground, start, has_dropped)| Death {
            ground,
            start,
            has_dropped,
        },
    )
}

fn drop_record() -> impl Strategy<Value = DropRecord> {
    let amount = prop_oneof![
        any::<i64>().prop_map(Amount::Whole),
        (-1e300..1e300).prop_map(Amount::Real),
    ];
    (place(), btree_map(text(), amount, 0..3), option::of(file())).prop_map(
        |(place, amounts, scene)| DropRecord {
            place,
            amounts,
            scene,
        },
    )
}

fn progress() -> impl Strategy<Value = Progress> {
    let roll_back = option::weighted(0.2, ledger().boxed());
    let player = (
        option::of(id()),
        option::of(place()),
        option::of(file()),
        roll_back,
        option::of(death().boxed()),
        option::of(drop_record().boxed()),
    )
        .prop_map(
            |(checkpoint, place, scene, roll_back, death, drop)| PlayerRecord {
                death,
                drop,
                checkpoint,
                place,
                scene,
                roll_back,
            },
        );
    let host = (option::of(file()), text()).prop_map(|(scene, parent)| Host { scene, parent });
    let route = (text(), option::of(file()), option::of(host), value()).prop_map(
        |(name, scene, host, value)| Route {
            name,
            scene,
            host,
            parameters: Parameters::new(Value::Dictionary {
                key: None,
                value: None,
                entries: vec![(Value::Nil, value)],
            }),
        },
    );
    let maps = (
        btree_map(id(), site(), 0..3),
        btree_map(0..4u32, player, 0..3),
        btree_map(name(), route, 0..3),
        vec(file(), 0..3),
    );
    (maps, any::<u32>()).prop_map(|((sites, players, routes, scenes), played)| Progress {
        sites,
        players,
        routes,
        scenes,
        cycle: u64::from(played % 3),
        play_seconds: f64::from(played) / 1000.0,
        deaths: u64::from(played % 7),
    })
}

fn preview() -> impl Strategy<Value = Preview> {
    (value(), vec(any::<u8>(), 0..20)).prop_map(|(game, screenshot)| Preview {
        game: Some(game).filter(Value::is_plain),
        screenshot,
    })
}

pub fn save() -> BoxedStrategy<Save> {
    (
        0..4_000_000_000_000u64,
        text(),
        ledger().boxed(),
        progress().boxed(),
        preview().boxed(),
    )
        .prop_map(|(saved_at, game_version, ledger, progress, preview)| Save {
            saved_at,
            game_version,
            ledger,
            progress,
            quarantined: Vec::new(),
            preview,
        })
        .boxed()
}
