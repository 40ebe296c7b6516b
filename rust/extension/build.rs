//! Lists the engine's getters for properties of plain numeric types, so that a baseline can call
//! them directly. The engine hands out a method only to a caller who knows its signature's hash.

use std::collections::HashMap;
use std::error::Error;
use std::fmt::Write;
use std::path::Path;

use serde_json::Value;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let api: Value =
        serde_json::from_str(&gdextension_api::version_4_5::load_extension_api_json())?;
    let classes: HashMap<&str, &Value> = (list(&api["classes"]).iter())
        .map(|class| (text(&class["name"]), class))
        .collect();
    let mut rows = Vec::new();
    for class in classes.values() {
        for property in list(&class["properties"]) {
            rows.extend(row(&classes, class, property));
        }
    }
    rows.sort();
    let mut table = String::from("&[\n");
    for (key, rest) in rows {
        writeln!(table, "({key:?}, {rest}),")?;
    }
    std::fs::write(
        Path::new(&std::env::var("OUT_DIR")?).join("getters.rs"),
        table + "]",
    )?;
    Ok(())
}

fn row(
    classes: &HashMap<&str, &Value>,
    class: &Value,
    property: &Value,
) -> Option<(String, String)> {
    let parent = |class: &&Value| classes.get(text(&class["inherits"])).copied();
    let getter = std::iter::successors(Some(class), parent)
        .flat_map(|class| list(&class["methods"]))
        .find(|method| method["name"] == property["getter"])?;
    let index = property["index"].as_i64();
    let arguments = list(&getter["arguments"]);
    let takes_the_index = arguments.len() == usize::from(index.is_some())
        && arguments
            .iter()
            .all(|argument| plain_type(text(&argument["type"])) == Some("Int"));
    let plain = plain_type(text(&getter["return_value"]["type"])).filter(|_| takes_the_index)?;
    let key = format!("{}.{}", text(&class["name"]), text(&property["name"]));
    let (name, hash) = (text(&getter["name"]), &getter["hash"]);
    Some((key, format!("{name:?}, {hash}, {index:?}, Plain::{plain}")))
}

fn plain_type(name: &str) -> Option<&str> {
    match name {
        "bool" => Some("Bool"),
        "float" => Some("Float"),
        "AABB" => Some("Aabb"),
        "Vector2" | "Vector2i" | "Vector3" | "Rect2" | "Color" | "Basis" | "Transform2D" => {
            Some(name)
        }
        _ if name == "int" || name.starts_with("enum::") || name.starts_with("bitfield::") => {
            Some("Int")
        }
        _ => None,
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
