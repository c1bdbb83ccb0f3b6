//! A mod (a plugin whose hooks run inside Claude Code) that brings pii-scrub the texts which no settings hook
//! can replace. The host loads a plugin that it finds in a skills folder.

use hook::hosts;

use super::parts::{Content, Part};
use super::{guidance, shell_prefix};
use crate::installation::Installation;

const FOLDER: &str = "guardrails-pii-scrub";

const MANIFEST: &str = r#"{
  "name": "guardrails-pii-scrub",
  "description": "Masks e-mail addresses and secrets in tool errors and in notes on changed files."
}
"#;

const FILES: [(&str, &str); 3] = [
    (".claude-plugin/plugin.json", MANIFEST),
    ("hooks/hooks.json", "{ \"modules\": [\"./register.js\"] }\n"),
    ("hooks/register.js", include_str!("scrub_mod.js")),
];

pub fn parts(installation: &Installation) -> Vec<Part> {
    if !shell_prefix::is_wanted(installation) {
        return Vec::new();
    }
    let folder = guidance::skills_folder(installation, hosts::DEFAULT).join(FOLDER);
    FILES.map(|(name, text)| Part::new(folder.join(name), Content::Document(text))).into()
}
