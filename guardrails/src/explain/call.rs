//! One made-up call, as the libraries read it and as each guard judges it.

use anyhow::Result;
use changes::{Changes, Kind};
use hook::{Event, Finding, Level, Moment, Trigger, hosts};
use project::{Project, paths};
use serde::Serialize;
use shell::{Command, Word};

use crate::catalog;
use crate::guard::Guard;
use crate::installation::Installation;
use crate::replay::{Judgement, Replay};
use crate::scratch::Scratch;
use crate::screen;
use crate::terminal::{self, say};

const ROWS_SHOWN: usize = 20;
const NAME_COLUMNS: usize = 19;
const VERDICT_COLUMNS: usize = 8;

#[derive(Serialize)]
pub struct Explained {
    commands: Vec<Found>,
    files: Vec<Touched>,
    /// Why the lists above may lack something.
    unread: Option<String>,
    /// Otherwise they are the guards that could be.
    installed: bool,
    guards: Vec<Judged>,
    pub verdict: Level,
}

#[derive(Serialize)]
struct Found {
    words: Vec<String>,
    directory: String,
    /// What it runs inside, outermost first.
    wrappers: Vec<String>,
    remote: Option<String>,
}

#[derive(Serialize)]
struct Touched {
    action: &'static str,
    path: String,
    class: String,
}

#[derive(Serialize)]
struct Judged {
    guard: String,
    verdict: Level,
    findings: Vec<Finding>,
    /// Why it passes, or what it tells the user.
    reasons: Vec<String>,
}

pub fn explain(moment: Moment, project: &Project) -> Result<Explained> {
    let installation = Installation::serving(project)?;
    let guards = installation.as_ref().map_or_else(|| Ok(catalog::available(None)), catalog::installed)?;
    let host = installation.iter().flat_map(Installation::hosts).next().unwrap_or(hosts::DEFAULT);
    let event = Event::new(host, "explain", std::env::current_dir()?, moment);

    let (changes, unread) = match changes::of(&event, project) {
        Ok(changes) if changes.script.as_ref().is_some_and(|script| !script.understood) => {
            (changes, Some("Part of the command could not be read, so it may do more.".into()))
        }
        Ok(changes) => (changes, None),
        Err(error) => (Changes::default(), Some(format!("The command could not be read: {error:#}."))),
    };
    let scratch = Scratch::new()?;
    let judgements = Replay::new(&guards, &scratch).judge(&mut [event.clone()])?;
    let judged: Vec<_> = guards.iter().filter_map(|guard| judged(guard, &event, &judgements)).collect();
    let commands =
        changes.script.iter().flat_map(|script| &script.commands).filter(|it| !it.words.is_empty());
    Ok(Explained {
        commands: commands.map(|command| found(command, project)).collect(),
        files: touched(&changes, project),
        unread,
        installed: installation.is_some(),
        verdict: judged.iter().map(|judged| judged.verdict).max().unwrap_or(Level::Pass),
        guards: judged,
    })
}

fn found(command: &Command, project: &Project) -> Found {
    let spelled = |word: &Word| word.known().map_or_else(|| word.to_string(), screen::quoted);
    Found {
        words: command.words.iter().map(spelled).collect(),
        directory: if command.cwd == *"$PWD" {
            "an unknown folder".into()
        } else {
            show(&command.cwd, project)
        },
        wrappers: command.wrappers.clone(),
        remote: command.remote.clone(),
    }
}

fn show(path: &Word, project: &Project) -> String {
    project.show(&paths::normalize(path.to_string().as_ref()))
}

fn touched(changes: &Changes, project: &Project) -> Vec<Touched> {
    let action = |kind| match kind {
        Kind::Write => "write",
        Kind::Remove => "remove",
        Kind::Format => "format",
        Kind::Touch => "touch",
    };
    let known = changes.files.iter().map(|change| {
        let outside = if project.relative(&change.path).is_none() { ", outside the project" } else { "" };
        Touched {
            action: action(change.kind),
            path: project.show(&change.path) + if change.is_folder { "/" } else { "" },
            class: format!("{}{outside}", project.class(&change.path).name()),
        }
    });
    let unknown = changes.unresolved.iter().filter(|change| change.command.is_some()).map(|change| Touched {
        action: action(change.kind),
        path: show(&change.target, project),
        class: "known only when it runs".into(),
    });
    known.chain(unknown).collect()
}

/// `None` for a guard that has nothing to do with such a call.
fn judged(guard: &Guard, event: &Event, judgements: &[Judgement]) -> Option<Judged> {
    let report =
        judgements.iter().find(|judged| judged.guard.name() == guard.name()).map(|judged| &judged.report);
    let Some(report) = report else {
        let looks_later = guard.hears(Trigger::After(event.moment.call()?.tool.kind()));
        let reasons = vec!["it looks only after the call".into()];
        return looks_later.then(|| Judged {
            guard: guard.name().into(),
            verdict: Level::Pass,
            findings: Vec::new(),
            reasons,
        });
    };
    let left_alone =
        (!report.exemptions.is_empty()).then(|| format!("left alone: {}", report.exemptions.join("; ")));
    Some(Judged {
        guard: guard.name().into(),
        verdict: report.level(),
        findings: report.findings.iter().map(|(_, finding)| finding.clone()).collect(),
        reasons: left_alone.into_iter().chain(report.notices.clone()).collect(),
    })
}

impl Explained {
    pub fn print(&self) {
        let commands = self.commands.iter().map(|command| {
            let mut place = format!("in {}", command.directory);
            place.extend(command.remote.iter().map(|remote| format!(" on {remote}")));
            place.extend(
                (!command.wrappers.is_empty()).then(|| format!(", through {}", command.wrappers.join(", "))),
            );
            [screen::one_line(&command.words.join(" "), 56), screen::one_line(&place, 40)]
        });
        section("Commands", commands.collect());
        let files = self
            .files
            .iter()
            .map(|file| [file.action.into(), screen::one_line(&file.path, 52), file.class.clone()]);
        section("Files", files.collect());
        self.unread.iter().for_each(|why| terminal::paragraph(format!("{why}\n"), 0));

        terminal::heading(if self.installed { "Guards" } else { "Guards, if they were installed" });
        for judged in &self.guards {
            let lines: Vec<_> =
                judged.findings.iter().map(Finding::to_string).chain(judged.reasons.clone()).collect();
            let why = if lines.is_empty() { "no rule applies".into() } else { lines.join("\n") };
            let why = screen::hanging(&why, 2 + NAME_COLUMNS + VERDICT_COLUMNS);
            say(format!(
                "  {:NAME_COLUMNS$}{:VERDICT_COLUMNS$}{why}",
                judged.guard,
                screen::verdict(judged.verdict)
            ));
        }
        if self.guards.is_empty() {
            say("  None looks at such a call.");
        }
        say(match self.verdict {
            Level::Pass => "\nIt would go through.",
            Level::Advise | Level::Redact => "\nIt would go through, with a word to the agent.",
            Level::Ask => "\nYou would be asked.",
            Level::Deny => "\nIt would be refused.",
        });
        let strictest = self.guards.iter().find(|judged| judged.verdict == self.verdict);
        if let Some(finding) = strictest.and_then(|judged| judged.findings.first()) {
            say(format!("For the rule and its settings: guardrails explain {}", finding.code));
        }
    }
}

fn section<const COLUMNS: usize>(title: &str, rows: Vec<[String; COLUMNS]>) {
    if rows.is_empty() {
        return;
    }
    let more = rows.len().saturating_sub(ROWS_SHOWN);
    terminal::heading(title);
    terminal::table(rows.into_iter().take(ROWS_SHOWN));
    say(if more > 0 { format!("  and {more} more; --json lists them all\n") } else { String::new() });
}
