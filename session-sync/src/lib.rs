//! Keeps clones in step between agent sessions: pulls at the start, pushes at each stop.
//!
//! It only ever fast-forwards, in either direction. Whatever needs judgement (a commit, a merge, a
//! password) is left to a person, with one line to say so.

mod news;
mod pull;
mod push;
mod repository;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use hook::{Canary, Context, Description, Finding, Guard, Moment, OnFailure, Problem, Trigger, Verdict};
use project::Project;
use serde::Deserialize;

use crate::pull::Fetching;
use crate::repository::{Repository, in_one_line};

const NEWS: &str = "session-sync/news";
const NOT_PULLED: &str = "session-sync/not-pulled";
const NOT_PUSHED: &str = "session-sync/not-pushed";

const SAMPLE_CONFIG: &str = r#"[session-sync]
notes = ["docs/handoff/*.md"]   # shown when they change, as HANDOFF.md always is
repos = ["../runbooks"]         # other clones to keep in step
"#;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    notes: Vec<String>,
    repos: Vec<String>,
}

pub struct SessionSync;

impl Guard for SessionSync {
    const NAME: &str = "session-sync";
    type Config = Config;

    fn description() -> Description {
        let summary =
            "Pulls at session start, tells the agent what is new, and pushes committed work at each stop.";
        let triggers = vec![Trigger::SessionStart, Trigger::Prompt, Trigger::Stop];
        let absent_clone = "[session-sync]\nrepos = [\"absent\"]\n";
        Description {
            usage: "session-sync push    push now, as a stop does in the background".into(),
            sample_config: SAMPLE_CONFIG.into(),
            findings: vec![
                Finding::new(NEWS, "Commits and handoff notes that arrived since the last session."),
                Finding::new(NOT_PULLED, "A clone could not be fast-forwarded, and was left as it was."),
                Finding::new(NOT_PUSHED, "The last background push failed or was held back."),
            ],
            canaries: vec![
                Canary::fires(NOT_PULLED, [Moment::SessionStart]).file("guardrails.toml", absent_clone),
                Canary::silent([Moment::SessionStart]),
            ],
            needs_disk: true,
            runs_project_programs: true,
            ..Description::new(Self::NAME, summary, OnFailure::Notify, triggers)
        }
    }

    fn judge(context: &Context) -> Result<Verdict> {
        let (project, replay) = (&context.project, context.event.replay);
        let failures = || if replay { Ok(Vec::new()) } else { push::take_failures(project) };
        let not_pushed = |failure| Finding::new(NOT_PUSHED, format!("{failure} Tell the user."));
        let mut findings = Vec::new();
        match context.event.moment {
            Moment::SessionStart => {
                findings = catch_up_all(project, Self::config(project)?, replay);
                findings.extend(failures()?.into_iter().map(not_pushed));
            }
            Moment::Prompt(_) => findings.extend(failures()?.into_iter().map(not_pushed)),
            Moment::Stop(_) if !replay => {
                // Advice at a stop would set the agent going again, so this goes to the user.
                failures()?.iter().for_each(|failure| context.notify_once(failure));
                push::start_in_background(project)?;
            }
            _ => {}
        }
        let merged = findings
            .into_iter()
            .reduce(|all, next| Finding::new(&all.code, format!("{}\n{next}", all.message)));
        Ok(merged.map_or(Verdict::Pass, Verdict::Advise))
    }

    fn examine(project: &Project, config: &Config) -> Vec<Problem> {
        let repositories = Repository::all(project, &config.repos);
        let absent = repositories.iter().filter_map(|repository| repository.ensure_present().err());
        absent
            .map(|error| Problem::warning(error.to_string(), "Clone it, or take it out of `repos`."))
            .collect()
    }

    fn command(arguments: &[OsString]) -> Option<Result<ExitCode>> {
        (arguments == ["push"]).then(|| {
            let project = Project::here()?;
            let failures =
                push::push_all(&project, &Repository::all(&project, &Self::config(&project)?.repos))?;
            ensure!(failures.is_empty(), failures.join("\n"));
            Ok(ExitCode::SUCCESS)
        })
    }
}

/// Every fetch starts before any is waited for, so that being offline costs one wait however many clones there are.
fn catch_up_all(project: &Project, mut config: Config, replay: bool) -> Vec<Finding> {
    config.notes.push("HANDOFF.md".into());
    let repositories = Repository::all(project, &config.repos);
    let start = |repository: &Repository| {
        if replay { repository.ensure_present().map(|()| None) } else { pull::start(repository) }
    };
    let started: Vec<_> = repositories.iter().map(start).collect();
    let finish = |(repository, started): (&Repository, Result<_>)| {
        let findings = started.and_then(|fetching| catch_up(repository, fetching, &config.notes));
        findings.unwrap_or_else(|error| vec![not_pulled(repository, &error)])
    };
    repositories.iter().zip(started).flat_map(finish).collect()
}

fn catch_up(repository: &Repository, fetching: Option<Fetching>, notes: &[String]) -> Result<Vec<Finding>> {
    let Some(Fetching { branch, fetch }) = fetching else { return Ok(Vec::new()) };
    let mut findings = Vec::new();
    let now = pull::finish(repository, &branch, fetch).unwrap_or_else(|error| {
        findings.push(not_pulled(repository, &error));
        branch.commit.clone()
    });
    let seen = match news::mark_seen(repository, &branch.name, &now)? {
        // A commit that was rebased away may have been pruned since.
        Some(seen) if repository.git().id_of(&format!("{seen}^{{commit}}"))?.is_some() => seen,
        _ => branch.commit,
    };
    findings.extend(news::between(repository, &seen, &now, notes)?.map(|news| Finding::new(NEWS, news)));
    Ok(findings)
}

fn not_pulled(repository: &Repository, error: &anyhow::Error) -> Finding {
    Finding::new(NOT_PULLED, format!("{} was not pulled: {}.", repository.name, in_one_line(error)))
}
