//! A save reads back the same, whatever an editor or a JSON tool did to it meanwhile.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use wsrf_core::ops::Code;
use wsrf_core::save::{Head, Json, MAX_NESTING, Reading, Save, Writer, read};
use wsrf_core::world::{Math, Record, ScopedId, Value};

const MAX_BYTES: u64 = 1 << 28;

fn write(save: &Save) -> String {
    Writer::default().write(save, MAX_BYTES).unwrap()
}

fn load(text: impl AsRef<[u8]>) -> Reading {
    read(text.as_ref(), MAX_BYTES).unwrap()
}

fn refusal(text: impl AsRef<[u8]>) -> Code {
    read(text.as_ref(), MAX_BYTES).unwrap_err().code
}

fn put(save: &mut Save, world: &str, key: &str, value: Value) {
    let changes = [(".".to_owned(), [("x".to_owned(), value)].into())].into();
    let record = Record {
        changes,
        ..Record::default()
    };
    let memory = save.ledger.worlds.entry(world.into()).or_default();
    Arc::make_mut(memory).records.insert(key.into(), record);
}

fn holding(value: Value) -> Save {
    let mut save = Save::default();
    put(&mut save, "w", "k", value);
    save
}

fn held<'a>(save: &'a Save, world: &str, key: &str) -> Option<&'a Value> {
    Some(&save.ledger.record(&ScopedId::new(world, key))?.changes["."]["x"])
}

/// Rewrites JSON as Godot does, with sorted keys and every number a float of 14 digits.
fn rounded(json: Json) -> Json {
    match json {
        Json::Number(n) => json!(
            format!("{:.13e}", n.as_f64().unwrap())
                .parse::<f64>()
                .unwrap()
        ),
        Json::Array(items) => items.into_iter().map(rounded).collect(),
        Json::Object(entries) => entries.into_iter().map(|(k, v)| (k, rounded(v))).collect(),
        other => other,
    }
}

/// Encodes the text as UTF-16 with a byte order mark.
pub fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(bytes)
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_save_reads_back_in_every_form(save in crate::any::save()) {
        let text = write(&save);
        prop_assert!(text.is_ascii());
        let mut tree = rounded(serde_json::from_str(&text).unwrap());
        tree["added by a tool"] = json!({"worlds": [1]});
        let pretty = format!("{tree:#}\n").replace('\n', "\r\n");
        let forms = [
            text.clone().into_bytes(),
            format!("\u{feff}{pretty}").into_bytes(),
            utf16(&pretty, u16::to_le_bytes),
            utf16(&text, u16::to_be_bytes),
        ];
        for form in forms {
            let reading = load(form);
            prop_assert_eq!(&reading.save, &save);
            prop_assert!(reading.warnings.is_empty());
        }
    }

    #[test]
    fn a_file_cut_anywhere_is_damaged(save in crate::any::save(), cut in any::<prop::sample::Index>()) {
        let mut bytes = write(&save).into_bytes();
        let cut = cut.index(bytes.len());
        prop_assert_eq!(refusal(&bytes[..cut]), Code::CorruptSave);
        bytes[cut..].fill(0);
        prop_assert_eq!(refusal(&bytes), Code::CorruptSave);
    }

    #[test]
    fn floats_keep_their_bits(bits in any::<u64>(), top in prop::sample::select(vec![0, 0x7ff8u64 << 48, 1 << 63])) {
        let double = f64::from_bits(bits | top);
        let single = f32::from_bits(((bits | top) >> 32) as u32);
        let mut save = holding(Value::Float(double));
        put(&mut save, "w", "row", Value::Floats(Math::Vector2, vec![single, -0.0]));
        let save = load(write(&save)).save;
        let (Some(Value::Float(back)), Some(Value::Floats(_, row))) = (held(&save, "w", "k"), held(&save, "w", "row")) else {
            panic!("the types changed");
        };
        prop_assert_eq!(back.to_bits(), double.to_bits());
        prop_assert_eq!([row[0].to_bits(), row[1].to_bits()], [single.to_bits(), 1 << 31]);
    }
}

#[test]
fn what_is_no_save_is_damaged() {
    let files = [
        "",
        " ",
        "null",
        "[]",
        "{}",
        r#"{"format_version":1}"#,
        r#"{"format_version":1.5}"#,
    ];
    for file in files {
        assert_eq!(refusal(file), Code::CorruptSave, "{file}");
    }
    assert_eq!(refusal(write(&Save::default()) + "{}"), Code::CorruptSave);
}

#[test]
fn a_file_in_another_encoding_is_refused_with_the_encodings_that_would_do() {
    let ascii = write(&holding(Value::String("Cafe".into())));
    let accented = ascii.replace("Cafe", "Café");
    let latin_1 = accented.chars().map(|c| u8::try_from(c).unwrap());
    let mut files = vec![latin_1.collect()];
    for text in [ascii, accented] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let with_mark = utf16(&text, order);
            assert_eq!(load(&with_mark).save, load(&text).save);
            files.push(with_mark[2..].to_vec());
        }
    }
    for file in files {
        let problem = read(&file, MAX_BYTES).unwrap_err();
        assert_eq!(problem.code, Code::CorruptSave);
        let encodings = "UTF-8, or UTF-16 with a byte order mark";
        assert!(problem.message.contains(encodings), "{problem}");
    }
}

#[test]
fn a_listing_reads_on_wherever_a_good_file_is_cut_but_not_past_rubbish() {
    let text = r#"{"a": [-1.5e+3, true, "\ud83d\udd25🔥"],
        "format_version": 1.0, "summary": {"site_name": "\ud83d\udd25"}}"#;
    for bytes in [text.as_bytes(), &utf16(text, u16::to_le_bytes)] {
        for cut in 2..bytes.len() - 2 {
            assert!(Head::read(&bytes[..cut]).wants_more(), "{cut}");
        }
    }
    assert!(!Head::read(&[0; 100]).wants_more() && !Head::read(b"[[[[").wants_more());
}

#[test]
fn a_spoiled_summary_does_not_cost_the_save() {
    let summary = r#"{"saved_at":null,"play_seconds":"n/a","site_name":null,"game_version":"2"}"#;
    let save = load(format!(
        r#"{{"format_version":1,"summary":{summary},"worlds":[]}}"#
    ))
    .save;
    assert_eq!((save.saved_at, &*save.game_version), (0, "2"));
}

#[test]
fn a_newer_format_is_refused_whatever_else_it_holds() {
    assert_eq!(
        refusal(r#"{"worlds":7,"format_version":2.0}"#),
        Code::FutureVersion
    );
}

#[test]
fn the_writer_and_the_reader_have_the_same_limits() {
    let nested = |depth| {
        let wrap = |inner, _| Value::Array {
            element: None,
            items: vec![inner],
        };
        holding((0..depth).fold(Value::String("[[[\\\"[".into()), wrap))
    };
    let deepest = nested(MAX_NESTING - 7);
    let text = write(&deepest);
    assert_eq!(load(&text).save, deepest);
    let deeper = text.replace(r#""x":["#, r#""x":[["#).replace("]}}", "]]}}");
    assert_eq!(refusal(&deeper), Code::SaveTooLarge);
    assert_eq!(
        refusal(utf16(&deeper, u16::to_le_bytes)),
        Code::SaveTooLarge
    );
    let code = |save, limit| {
        Writer::default()
            .write(save, limit)
            .map_err(|problem| problem.code)
    };
    let too_deep = nested(MAX_NESTING - 6);
    assert_eq!(code(&too_deep, MAX_BYTES), Err(Code::SaveTooLarge));

    let long = holding(Value::String("x".repeat(10_000)));
    let text = write(&long);
    let size = text.len() as u64;
    assert!(code(&long, size).is_ok() && read(text.as_bytes(), size).is_ok());
    assert_eq!(code(&long, size - 1), Err(Code::SaveTooLarge));

    let dense = holding(Value::Array {
        element: None,
        items: vec![Value::Int(0); 1000],
    });
    assert_eq!(code(&dense, size), Err(Code::SaveTooLarge));
    assert_eq!(
        read(write(&dense).as_bytes(), size).unwrap_err().code,
        Code::SaveTooLarge
    );
    assert_eq!(
        read(text.as_bytes(), size - 1).unwrap_err().code,
        Code::SaveTooLarge
    );
}

#[test]
fn a_world_in_quarantine_is_written_back_and_later_joins_what_was_played_since() {
    let mut save = Save::default();
    for (world, key) in [("crypt", "chest"), ("crypt", "door"), ("town", "well")] {
        put(&mut save, world, key, Value::Int(1));
    }
    let good = r#""id":"crypt","version":1,"#;
    let newer = r#""id":"crypt",  "version":2,"#;
    let unreadable = r#""id":"crypt","version":1,"since":"soon","#;
    for (bad, why) in [(newer, "newer version"), (unreadable, "can't be read")] {
        let Reading {
            mut save, warnings, ..
        } = load(write(&save).replace(good, bad));
        assert!(matches!(&warnings[..], [one] if one.contains("crypt") && one.contains(why)));
        assert_eq!(held(&save, "crypt", "chest"), None);
        assert_eq!(held(&save, "town", "well"), Some(&Value::Int(1)));

        put(&mut save, "crypt", "door", Value::Int(2));
        let text = write(&load(write(&save)).save);
        assert_eq!(text.matches(bad).count(), 1);
        let Reading { save, warnings, .. } = load(text.replace(bad, good));
        assert!(warnings.is_empty());
        assert_eq!(held(&save, "crypt", "chest"), Some(&Value::Int(1)));
        assert_eq!(held(&save, "crypt", "door"), Some(&Value::Int(2)));
    }
}

#[test]
fn a_world_is_encoded_again_once_it_has_changed() {
    let mut writer = Writer::default();
    let mut save = holding(Value::Int(0));
    for turn in 1..4 {
        put(&mut save, "w", "k", Value::Int(turn));
        assert_eq!(load(writer.write(&save, MAX_BYTES).unwrap()).save, save);
    }
    save.ledger.worlds.clear();
    assert_eq!(load(writer.write(&save, MAX_BYTES).unwrap()).save, save);
}

#[test]
fn a_moved_and_hurt_enemy_takes_under_190_bytes_and_an_unchanged_one_none() {
    let mut save = holding(Value::Nil);
    let before = write(&save).len();
    let transform = vec![
        1., 0., 0., 0., 1., 0., 0., 0., 1., 123.456_78, 0.5, -87.654_32,
    ];
    let moved = [(
        "transform".to_owned(),
        Value::Floats(Math::Transform3D, transform),
    )];
    let hurt = [("health".to_owned(), Value::Int(70))];
    let changes = [
        (".".to_owned(), moved.into()),
        ("Health".to_owned(), hurt.into()),
    ]
    .into();
    let records = &mut Arc::make_mut(save.ledger.worlds.get_mut("w").unwrap()).records;
    records.insert(
        "e".repeat(50).into(),
        Record {
            changes,
            ..Record::default()
        },
    );
    records.insert(
        "unchanged".into(),
        Record {
            since: 9,
            ..Record::default()
        },
    );
    assert!(write(&save).len() - before < 190);
}
