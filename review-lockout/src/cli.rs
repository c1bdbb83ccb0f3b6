//! `lock`, `unlock` and `list`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, bail, ensure};
use lexopt::prelude::*;
use project::{Globs, Project, paths};

use crate::AGENT_VARIABLE;
use crate::locks::{self, Lock};

pub const USAGE: &str = "\
review-lockout lock --agent NAME [--reason TEXT] PATH...
review-lockout unlock [--agent NAME] [PATH...]
review-lockout list [--agent NAME]

Run it in the project. NAME is a subagent's type or id, or the value of GUARDRAILS_AGENT.
A PATH is a file, a folder or a quoted glob.";

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

#[derive(Default)]
struct Request {
    agent: Option<String>,
    reason: Option<String>,
    globs: Vec<String>,
}

pub fn run(arguments: &[OsString]) -> Result<()> {
    let project = Project::here()?;
    let mut parser = lexopt::Parser::from_args(arguments);
    let verb = parser.value()?.string()?;
    let act = match verb.as_str() {
        "lock" => lock,
        "unlock" => unlock,
        "list" => list,
        _ => bail!("unknown command `{verb}`; use lock, unlock or list"),
    };
    let mut request = Request::default();
    while let Some(argument) = parser.next()? {
        match argument {
            Long("agent") => request.agent = Some(parser.value()?.string()?.trim().into()),
            Long("reason") if verb == "lock" => request.reason = Some(parser.value()?.string()?),
            Value(path) if verb != "list" => request.globs.push(glob_for(&project, &PathBuf::from(path))?),
            _ => return Err(argument.unexpected().into()),
        }
    }
    act(&project, &request)?.iter().try_for_each(|line| writeln!(io::stdout(), "{line}"))?;
    Ok(())
}

/// A path as typed, as a glob from the project's root.
fn glob_for(project: &Project, typed: &Path) -> Result<String> {
    let text = paths::slashed(typed);
    ensure!(!text.is_empty(), "a path is empty");
    let path = paths::resolve(&std::env::current_dir()?.join(typed));
    let relative = project.relative(&path).map(paths::slashed);
    let relative =
        relative.with_context(|| format!("{text} is outside the project {}", project.root().display()))?;
    // `app/[id]/page.tsx` is a name if it is there, and so are the folders that we stand in.
    let pattern_start = match text.find(WILDCARDS).filter(|_| !path.exists()) {
        Some(first) => relative.len().saturating_sub(text[first..].trim_end_matches('/').len()),
        None => relative.len(),
    };
    let (name, pattern) = relative.split_at_checked(pattern_start).unwrap_or(("", &relative));
    let escape = |c: char| "*?[]{}\\".contains(c).then_some('\\').into_iter().chain([c]);
    let glob = match (name, pattern) {
        ("", "") => "**".into(),
        // As in guardrails.toml, `*.sql` means that name anywhere.
        ("", _) => pattern.into(),
        _ => format!("./{}{pattern}", name.chars().flat_map(escape).collect::<String>()),
    };
    Globs::try_from(vec![glob.clone()]).map_err(Error::msg)?;
    Ok(glob)
}

fn lock(project: &Project, request: &Request) -> Result<Vec<String>> {
    let agent =
        request.agent.as_ref().filter(|agent| !agent.is_empty()).context("lock needs --agent NAME")?;
    ensure!(!request.globs.is_empty(), "lock needs at least one path");
    let new =
        |glob: &String| Lock { agent: agent.clone(), glob: glob.clone(), reason: request.reason.clone() };
    locks::store(project)?.update(|locks: &mut Vec<Lock>| {
        locks.retain(|lock| !request.selects(lock));
        locks.extend(request.globs.iter().map(new));
    })?;
    let report = |lock: Lock| {
        let is_idle = lock.globs().file_in(project, project.root(), project.root()).is_none();
        let note = if is_idle { " No file matches it yet." } else { "" };
        format!("Locked {} against {agent}.{note}", lock.path())
    };
    Ok(request.globs.iter().map(new).map(report).collect())
}

fn unlock(project: &Project, request: &Request) -> Result<Vec<String>> {
    ensure!(
        request.agent.is_some() || !request.globs.is_empty(),
        "unlock needs --agent NAME, a path, or both"
    );
    let caller = std::env::var(AGENT_VARIABLE).unwrap_or_default();
    let lifted = locks::store(project)?.update(|locks: &mut Vec<Lock>| {
        // The hook cannot see into a script that runs this.
        let is_own = |lock: &Lock| lock.is_against(&caller) && request.selects(lock);
        ensure!(!locks.iter().any(is_own), "{caller} may not lift its own lock");
        Ok(locks.extract_if(.., |lock| request.selects(lock)).collect::<Vec<_>>())
    })??;
    ensure!(!lifted.is_empty(), "there is no such lock; `review-lockout list` shows them");
    Ok(lifted.iter().map(|lock| format!("Unlocked {} for {}.", lock.path(), lock.agent)).collect())
}

fn list(project: &Project, request: &Request) -> Result<Vec<String>> {
    let mut locks = locks::read(project)?;
    locks.retain(|lock| request.selects(lock));
    if locks.is_empty() {
        return Ok(vec!["No locks.".into()]);
    }
    let width = |column: fn(&Lock) -> usize| locks.iter().map(column).max().unwrap_or(0);
    let (agents, paths) = (width(|lock| lock.agent.len()), width(|lock| lock.path().len()));
    let row = |lock: &Lock| {
        let reason = lock.reason.as_deref().unwrap_or_default();
        format!("{:agents$}  {:paths$}  {reason}", lock.agent, lock.path()).trim_end().to_string()
    };
    Ok(locks.iter().map(row).collect())
}

impl Request {
    fn selects(&self, lock: &Lock) -> bool {
        // A lock is named as `list` shows it, whether or not its file is still there.
        let is_named = |glob: &String| glob.replace('\\', "") == lock.glob.replace('\\', "");
        self.agent.as_ref().is_none_or(|agent| lock.is_against(agent))
            && (self.globs.is_empty() || self.globs.iter().any(is_named))
    }
}
