//! A finding's code or a guard's name, described in the guard's own words.

use anyhow::{Result, ensure};
use hook::{Description, Finding, OnFailure};
use project::Project;
use project::config::{GUARDS, nearest};
use serde::Serialize;

use crate::catalog;
use crate::installation::Installation;
use crate::record::permit;
use crate::terminal::{self, say};

/// The dispatcher's own.
const OF_THE_PACK: [(&str, &str); 5] = [
    (permit::SELF_SERVICE, "The agent tried to let one of its refused calls through. Only the user may."),
    ("guardrails/config", "guardrails.toml does not parse, or has a table that no guard reads."),
    ("guardrails/failed", "The list of installed guards could not be read. Run `guardrails doctor`."),
    ("guardrails/missing", "A host is wired to binaries that are not there. Run install.sh again."),
    ("guardrails/notice", "A notice for the user, which the agent relays where the host cannot show it."),
];

#[derive(Serialize)]
pub struct Topic {
    guard: String,
    summary: String,
    findings: Vec<Finding>,
    /// Its table in `guardrails.toml`.
    settings: String,
}

impl Topic {
    /// `None` if `word` is neither a guard's name nor starts like a code.
    pub fn named(word: &str, project: &Project) -> Result<Option<Self>> {
        let code = word.trim_start_matches('[').trim_end_matches(']');
        let name = code.split('/').next().unwrap_or_default();
        let mut topic = match name {
            _ if code.contains(char::is_whitespace) => return Ok(None),
            "guardrails" => Self::of_the_pack(),
            _ if GUARDS.contains(&name) => {
                Self::of(catalog::find(Installation::serving(project)?.as_ref(), name)?.description)
            }
            _ => return Ok(None),
        };
        if code != name {
            let meant = nearest(code, topic.findings.iter().map(|finding| finding.code.as_str()));
            let meant = meant.unwrap_or(name).to_string();
            ensure!(meant == code, "there is no finding {code}; did you mean {meant}?");
            topic.findings.retain(|finding| finding.code == code);
        }
        Ok(Some(topic))
    }

    fn of(description: Description) -> Self {
        let Description { registration, summary, mut findings, sample_config, .. } = description;
        let consequence = match registration.on_failure {
            OnFailure::Notify => "The call went on unchecked.",
            OnFailure::Ask => "A call that it could have refused was put to the user.",
            OnFailure::Withhold => "Output that it could not scan was withheld.",
        };
        if !registration.triggers.is_empty() {
            let meaning = format!("The guard crashed, timed out or met a broken config. {consequence}");
            findings.push(Finding::new(&format!("{}/failed", registration.name), meaning));
        }
        Self { guard: registration.name, summary, findings, settings: sample_config }
    }

    fn of_the_pack() -> Self {
        Self {
            guard: "guardrails".into(),
            summary: "Starts the installed guards, and answers the host for them.".into(),
            findings: OF_THE_PACK.map(|(code, meaning)| Finding::new(code, meaning)).into(),
            settings: String::new(),
        }
    }

    pub fn print(&self) {
        for (title, text) in [(&self.guard, &self.summary)]
            .into_iter()
            .chain(self.findings.iter().map(|it| (&it.code, &it.message)))
        {
            terminal::heading(title);
            terminal::paragraph(format!("{text}\n"), 2);
        }
        if !self.settings.is_empty() {
            terminal::heading("Settings, in guardrails.toml");
            say(textwrap::indent(&(self.settings.trim_end().to_string() + "\n"), "  "));
        }
        say("`guardrails log` shows where it fired; `guardrails explain 'COMMAND'` tries a call.");
    }
}
