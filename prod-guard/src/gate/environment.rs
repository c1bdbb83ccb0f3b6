//! Which environment a file names. Whatever is not plainly a safe one is prod.

use std::path::Path;

use hook::shorten;
use project::{files, lists, paths};
use serde_json::{Map, Value};

const FIELD: &str = "environment";
const NOT_PROD: &str = "dev test staging sandbox local";

/// The environment if it is a safe one; otherwise why it counts as prod. `name` is how messages call the file.
pub fn read(file: &Path, name: &str) -> Result<String, String> {
    let unreadable =
        |cause: &dyn std::fmt::Display| format!("{name} is unreadable ({cause}), which means prod");
    let bytes = files::read(file).map_err(|error| unreadable(&error))?;
    let bytes = bytes.ok_or_else(|| format!("{name} is missing, which means prod"))?;
    let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
    let values = if paths::extension(file) == "json" || text.trim_start().starts_with('{') {
        in_json(&text).map_err(|error| unreadable(&error))?
    } else {
        in_lines(&text)
    };
    let mut values = values.iter().map(|value| value.trim().to_lowercase());
    match values.clone().find(|value| !lists(NOT_PROD, value)) {
        Some(value) if lists("prod production", &value) => Err(format!("{name} says {value}")),
        Some(value) => {
            Err(format!("{name} has the unknown environment {:?}, which means prod", shorten(&value, 40)))
        }
        None => values.next().ok_or_else(|| format!("{name} has no `{FIELD}` field, which means prod")),
    }
}

fn in_json(text: &str) -> serde_json::Result<Vec<String>> {
    let fields: Map<String, Value> = serde_json::from_str(text)?;
    let values = fields.iter().filter(|(key, _)| key.eq_ignore_ascii_case(FIELD)).map(|(_, value)| value);
    Ok(values.map(|value| value.as_str().map_or_else(|| value.to_string(), String::from)).collect())
}

/// A top-level `environment = dev` or `environment: dev`, as dotenv, TOML and YAML files spell it.
fn in_lines(text: &str) -> Vec<String> {
    let top_level = text.lines().take_while(|line| !line.starts_with('['));
    let pairs = top_level.filter_map(|line| line.trim_start_matches("export ").split_once(['=', ':']));
    let values = pairs.filter(|(key, _)| key.trim_end().eq_ignore_ascii_case(FIELD)).map(|(_, value)| value);
    values
        .map(|value| value.split(" #").next().unwrap_or_default().trim().trim_matches(['"', '\'']).into())
        .collect()
}
