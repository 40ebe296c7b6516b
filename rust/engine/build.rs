//! Lists the engine's methods that the extension calls directly: those of `Object` and `Node`, and
//! the getters of properties. The engine hands one out only to a caller who knows its signature's hash.

use std::collections::HashMap;
use std::error::Error;
use std::path::Path;

use serde_json::Value;

type Classes<'a> = HashMap<&'a str, &'a Value>;
/// `Class.member`, and the rest of its entry as Rust.
type Row = (String, String);

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let api: Value =
        serde_json::from_str(&gdextension_api::version_4_5::load_extension_api_json())?;
    let classes: Classes = (list(&api["classes"]).iter())
        .map(|class| (text(&class["name"]), class))
        .collect();
    let (mut getters, mut methods) = (Vec::new(), Vec::new());
    for (name, class) in &classes {
        for property in list(&class["properties"]) {
            getters.extend(getter(&classes, class, property));
        }
        if ["Object", "Node"].contains(name) {
            let row = |method: &Value| (key(class, method), method["hash"].to_string());
            methods.extend(list(&class["methods"]).iter().map(row));
        }
    }
    write("getters.rs", getters)?;
    write("methods.rs", methods)
}

fn write(file: &str, mut rows: Vec<Row>) -> Result<(), Box<dyn Error>> {
    rows.sort();
    let rows: Vec<_> = (rows.iter())
        .map(|(key, rest)| format!("({key:?}, {rest})"))
        .collect();
    let path = Path::new(&std::env::var("OUT_DIR")?).join(file);
    Ok(std::fs::write(path, format!("&[{}]", rows.join(",\n")))?)
}

fn getter(classes: &Classes, class: &Value, property: &Value) -> Option<Row> {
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
    let result = text(&getter["return_value"]["type"]);
    let plain = match plain_type(result) {
        Some(plain) => format!("Some(Plain::{plain})"),
        // Later engines return other types from some of the remaining getters.
        None if classes.contains_key(result) || ["NodePath", "StringName"].contains(&result) => {
            "None".to_owned()
        }
        None => return None,
    };
    let (name, hash) = (text(&getter["name"]), &getter["hash"]);
    let rest = format!("{name:?}, {hash}, {index:?}, {plain}");
    takes_the_index.then(|| (key(class, property), rest))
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

fn key(class: &Value, member: &Value) -> String {
    format!("{}.{}", text(&class["name"]), text(&member["name"]))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
