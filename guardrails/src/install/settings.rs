//! Edits a host's JSON settings, keeping the rest of their content, order, comments and line ends.

use anyhow::{Context, Result, ensure};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::{Map, Value};

use crate::installation::names_dispatcher;

pub const BOM: &str = "\u{feff}";

/// Comments and trailing commas are all that some hosts accept beyond JSON.
pub const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub struct Settings {
    has_bom: bool,
    document: CstRootNode,
    top: CstObject,
}

impl Settings {
    pub fn parse(text: Option<&str>) -> Result<Self> {
        let text = text.unwrap_or_default();
        let document =
            CstRootNode::parse(text.trim_start_matches(BOM), &SYNTAX).context("it is not valid JSON")?;
        let top = document.object_value_or_create().context("it does not hold a JSON object")?;
        for key in ["hooks", "env"] {
            // A host reads the last of two equal keys, and we would edit the first.
            let count =
                top.properties().iter().filter(|it| it.decoded_name().as_deref() == Some(key)).count();
            ensure!(count <= 1, "it has the key `{key}` twice");
        }
        Ok(Self { has_bom: text.starts_with(BOM), document, top })
    }

    pub fn text(&self) -> String {
        format!("{}{}", if self.has_bom { BOM } else { "" }, self.document)
    }

    /// The text, unless nothing but `defaults` is left in it.
    pub fn text_if_any(&self, defaults: &Map<String, Value>) -> Option<String> {
        let is_default = |name: Option<String>| name.is_some_and(|name| defaults.contains_key(&name));
        let has_comment =
            self.document.children().iter().chain(&self.top.children()).any(CstNode::is_comment);
        let is_spent = self.top.properties().iter().all(|property| is_default(property.decoded_name()));
        (has_comment || !is_spent).then(|| self.text())
    }

    pub fn add_defaults(&self, defaults: &Map<String, Value>) {
        for (key, value) in defaults.iter().filter(|(key, _)| self.top.get(key).is_none()) {
            self.top.append(key, input(value));
        }
    }

    /// Makes our entries the `wanted` ones. An event that has them already is not touched, and a new entry
    /// takes the old one's place: Codex ties its approval of every hook to its position.
    pub fn set_hooks(&self, wanted: &Map<String, Value>) -> Result<()> {
        for (event, entries) in wanted {
            let hooks = self.top.object_value_or_create("hooks").context("its `hooks` is not an object")?;
            let list =
                hooks.array_value_or_create(event).with_context(|| format!("its `{event}` is not a list"))?;
            let entries = entries.as_array().map(Vec::as_slice).unwrap_or_default();
            let ours: Vec<_> =
                list.elements().into_iter().filter(|entry| runs(entry, &names_dispatcher)).collect();
            if ours.iter().filter_map(CstNode::to_serde_value).eq(entries.iter().cloned()) {
                continue;
            }
            let place = ours.first().and_then(CstNode::element_index).unwrap_or(usize::MAX);
            remove_from(&list, &names_dispatcher);
            let place = place.min(list.elements().len());
            for (offset, entry) in entries.iter().enumerate() {
                list.insert(place + offset, input(entry));
            }
        }
        self.remove_hooks_at(&|event| !wanted.contains_key(event), &names_dispatcher);
        Ok(())
    }

    /// Whether a handler has a command for which `is_it` holds.
    pub fn has_hook(&self, is_it: &dyn Fn(&str) -> bool) -> bool {
        self.top.object_value("hooks").is_some_and(|hooks| runs(&hooks.into(), is_it))
    }

    pub fn remove_hooks(&self, is_it: &dyn Fn(&str) -> bool) {
        self.remove_hooks_at(&|_| true, is_it);
    }

    /// Also removes each list and object that this leaves empty.
    fn remove_hooks_at(&self, is_event: &dyn Fn(&str) -> bool, is_it: &dyn Fn(&str) -> bool) {
        let Some(hooks) = self.top.object_value("hooks").filter(|_| self.has_hook(is_it)) else { return };
        for event in hooks.properties() {
            if event.decoded_name().is_some_and(|name| is_event(&name))
                && event.array_value().is_some_and(|list| remove_from(&list, is_it))
            {
                event.remove();
            }
        }
        self.remove_if_empty("hooks");
    }

    pub fn variable(&self, name: &str) -> Option<String> {
        self.top.object_value("env")?.get(name)?.value()?.as_string_lit()?.decoded_value().ok()
    }

    pub fn set_variable(&self, name: &str, value: Option<&str>) -> Result<()> {
        if self.variable(name).as_deref() == value {
            return Ok(());
        }
        let variables = self.top.object_value_or_create("env").context("its `env` is not an object")?;
        match (variables.get(name), value) {
            (Some(variable), Some(value)) => variable.set_value(value.into()),
            (None, Some(value)) => drop(variables.append(name, value.into())),
            (variable, None) => variable.into_iter().for_each(|variable| variable.remove()),
        }
        self.remove_if_empty("env");
        Ok(())
    }

    fn remove_if_empty(&self, key: &str) {
        if let Some(property) = self.top.get(key)
            && property.object_value().is_some_and(|object| is_blank(&object.children()))
        {
            property.remove();
        }
    }
}

fn runs(node: &CstNode, is_it: &dyn Fn(&str) -> bool) -> bool {
    match node.as_string_lit() {
        Some(string) => string.decoded_value().is_ok_and(|text| is_it(&text)),
        None => node.children().iter().any(|child| runs(child, is_it)),
    }
}

/// Removes handlers, from a group that others share too. Returns whether that emptied the list.
fn remove_from(list: &CstArray, is_it: &dyn Fn(&str) -> bool) -> bool {
    let found: Vec<_> = list.elements().into_iter().filter(|entry| runs(entry, is_it)).collect();
    for entry in &found {
        let group = entry.as_object().and_then(|entry| entry.array_value("hooks"));
        if group.is_none_or(|group| remove_from(&group, is_it)) {
            entry.clone().remove();
        }
    }
    !found.is_empty() && is_blank(&list.children())
}

/// Whether a list or an object holds nothing of the user's, not even a comment.
fn is_blank(children: &[CstNode]) -> bool {
    children.iter().all(|child| child.is_token() || child.is_whitespace() || child.is_newline())
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => text.into(),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            let mut fields: Vec<_> = fields.iter().map(|(key, field)| (key.clone(), input(field))).collect();
            // The order in which hosts' own examples, and so their readers, have them.
            fields.sort_by_key(|(key, _)| (!["matcher", "type"].contains(&key.as_str()), key != "command"));
            CstInputValue::Object(fields)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn wired(text: &str, dispatcher: &str) -> Result<String> {
        let settings = Settings::parse(Some(text))?;
        settings
            .set_hooks(json!({ "Stop": [{ "hooks": [{ "command": dispatcher }] }] }).as_object().unwrap())?;
        Ok(settings.text())
    }

    #[test]
    fn our_entry_keeps_its_place_among_the_users() {
        let text =
            r#"{"hooks": {"Stop": [{"hooks": [{"command": "/old/guardrails-hook"}]}, {"command": "mine"}]}}"#;
        let now: Value = serde_json::from_str(&wired(text, "/new/guardrails-hook").unwrap()).unwrap();
        assert_eq!(
            now["hooks"]["Stop"],
            json!([{ "hooks": [{ "command": "/new/guardrails-hook" }] }, { "command": "mine" }])
        );
        assert_eq!(wired(text, "/old/guardrails-hook").unwrap(), text);
    }

    #[test]
    fn a_handler_that_the_user_put_in_our_group_stays() {
        let text =
            r#"{"hooks": {"Stop": [{"hooks": [{"command": "/a/guardrails-hook"}, {"command": "mine"}]}]}}"#;
        let settings = Settings::parse(Some(text)).unwrap();
        settings.remove_hooks(&names_dispatcher);
        let left: Value = serde_json::from_str(&settings.text()).unwrap();
        assert_eq!(left, json!({ "hooks": { "Stop": [{ "hooks": [{ "command": "mine" }] }] } }));
    }

    #[test]
    fn a_comment_outlasts_our_entry_beside_it() {
        let text = wired("{\"hooks\": {\"Stop\": [\n// Mine.\n]}}", "/a/guardrails-hook").unwrap();
        let settings = Settings::parse(Some(&text)).unwrap();
        settings.remove_hooks(&names_dispatcher);
        assert!(settings.text().contains("// Mine.") && !settings.has_hook(&names_dispatcher));
    }

    #[test]
    fn settings_that_a_host_could_not_read_are_refused_with_the_cause() {
        for (text, cause) in [
            ("{\n\"a\": 1\n\"b\": 2}", "line 2"),
            ("{a: 1}", "not valid JSON"),
            ("[]", "does not hold a JSON object"),
            (r#"{"hooks": []}"#, "`hooks` is not an object"),
            (r#"{"hooks": {"Stop": {}}}"#, "`Stop` is not a list"),
            (r#"{"hooks": {}, "hooks": {}}"#, "`hooks` twice"),
        ] {
            let error = format!("{:#}", wired(text, "/a/guardrails-hook").unwrap_err());
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
