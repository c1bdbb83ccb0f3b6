//! The skills and rules, placed where each host reads them.

use std::path::PathBuf;

use hook::hosts::{Host, Scope};

use super::parts::{Content, Part};
use crate::installation::Installation;
use crate::rules;

const SKILLS: [(&str, &str); 2] = [
    ("record-lesson", include_str!(concat!(env!("GUARDRAILS_TEXTS"), "/skills/record-lesson/SKILL.md"))),
    (
        "verify-before-done",
        include_str!(concat!(env!("GUARDRAILS_TEXTS"), "/skills/verify-before-done/SKILL.md")),
    ),
];

pub fn skills_folder(installation: &Installation, host: &dyn Host) -> PathBuf {
    let (facts, is_users) = (host.facts(), installation.manifest.scope == Scope::User);
    installation.root.join(if is_users { facts.user_skills_folder } else { facts.skills_folder })
}

pub fn skills(installation: &Installation, host: &dyn Host) -> Vec<Part> {
    let folder = skills_folder(installation, host);
    SKILLS.map(|(name, text)| Part::new(folder.join(name).join("SKILL.md"), Content::Document(text))).into()
}

/// A host that reads a folder of rules gets a file for each, which leaves the user's own rules file alone.
pub fn rules(installation: &Installation, host: &dyn Host) -> Vec<Part> {
    let (facts, is_users) = (host.facts(), installation.manifest.scope == Scope::User);
    let file = if is_users { facts.user_rules_file } else { Some(facts.rules_file) };
    let part = |rule: rules::Rule| {
        let Some(folder) = facts.rules_folder else {
            return Some(Part::new(installation.root.join(file?), Content::Rule(rule)));
        };
        let in_file = file.and_then(|file| std::fs::read_to_string(installation.root.join(file)).ok());
        let part = Part::new(
            installation.root.join(folder).join(format!("{}.md", rule.name)),
            Content::Document(rule.text),
        );
        Some(Part { dormant: in_file.is_some_and(|text| rule.is_in(&text).unwrap_or(true)), ..part })
    };
    rules::ALL.into_iter().filter_map(part).collect()
}
