//! Tells the agent the type errors that its edit introduced, and no others.
//!
//! A hook call only decides whether it is concerned. The work is done by this same program running as a
//! server, which keeps the project's own checker warm and remembers the errors that were there.

mod about;
mod checker;
mod client;
mod concern;
mod config;
mod diagnostic;
mod impact;
mod kind;
mod late;
mod protocol;
mod report;
mod server;
mod snapshot;
mod tree;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use hook::{Context, Description, Guard, Moment, Problem, Tool, Verdict};
use project::Project;

use crate::concern::{Concern, Place};
use crate::config::{Config, LONGEST_WAIT};
use crate::protocol::{Reply, Request};

const NAME: &str = "typecheck-on-edit";

pub struct TypecheckOnEdit;

impl Guard for TypecheckOnEdit {
    const NAME: &str = NAME;
    type Config = Config;

    fn description() -> Description {
        about::description()
    }

    fn judge(context: &Context) -> Result<Verdict> {
        if context.event.replay {
            context.exempt("a replay runs no checker");
            return Ok(Verdict::Pass);
        }
        let reply = match &context.event.moment {
            Moment::SessionStart => warm_up(context).map(|()| None)?,
            Moment::Before(call) => before(context, call).map(|()| None)?,
            Moment::After(call, _) => after(context, call)?,
            Moment::Stop(_) => at_stop(context)?,
            Moment::Prompt(_) => None,
        };
        let Some(reply) = reply else { return Ok(Verdict::Pass) };
        reply.outcome.notices.iter().for_each(|notice| context.notify_once(notice));
        let max_lines =
            if reply.outcome.errors.is_empty() { 0 } else { Config::of(&context.project)?.max_lines };
        Ok(report::finding(reply, &context.project, max_lines).map_or(Verdict::Pass, Verdict::Advise))
    }

    fn examine(project: &Project, config: &Config) -> Vec<Problem> {
        about::problems(project, config)
    }

    fn retire(project: &Project) -> Result<()> {
        client::stop(project.root())
    }

    fn command(arguments: &[OsString]) -> Option<Result<ExitCode>> {
        match arguments {
            [flag, root] if flag == "--serve" => {
                Some(server::serve(Path::new(root)).map(|()| ExitCode::SUCCESS))
            }
            _ => None,
        }
    }
}

fn warm_up(context: &Context) -> Result<()> {
    let (config, place) = (Config::of(&context.project)?, Place::of(context));
    if config.has_commands() || place.has_code() {
        client::tell(&place.root, &config, &Request::WarmUp { cwd: place.cwd })?;
    }
    Ok(())
}

fn before(context: &Context, call: &hook::Call) -> Result<()> {
    let Some(Concern { root, config, call }) = Concern::of(context, call)? else { return Ok(()) };
    // A failure is told after the call, when there is a change that went unchecked.
    let _ = client::ask(&root, &config, &Request::Before(call));
    Ok(())
}

fn after(context: &Context, done: &hook::Call) -> Result<Option<Reply>> {
    let Some(Concern { root, config, call }) = Concern::of(context, done)? else {
        return late::collect(context, false, Duration::ZERO);
    };
    let edit = match &done.tool {
        Tool::Edit { replacements, .. } => replacements.clone(),
        _ => Vec::new(),
    };
    let names_a_file = !call.targets.paths.is_empty();
    let mut reply = match client::ask(&root, &config, &Request::After(call, edit)) {
        Ok(reply) => reply,
        Err(error) if names_a_file => Reply::unchecked(format!("{error:#}")),
        Err(error) => return Err(error),
    };
    late::note(context, &root, &mut reply)?;
    Ok(Some(reply))
}

/// An agent can do nothing about a check that is still running, so that is told to the user.
fn at_stop(context: &Context) -> Result<Option<Reply>> {
    let Some(mut reply) = late::collect(context, true, LONGEST_WAIT)? else { return Ok(None) };
    let unfinished = std::mem::take(&mut reply.waiting_for);
    if !unfinished.is_empty() {
        let files = hook::list_of(unfinished.iter().map(|file| context.project.show(file)));
        context.notify_once(&format!("The agent stopped before the type check of {files} had finished."));
    }
    Ok(Some(reply))
}

/// What these locks guard stays usable when a thread panics.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
