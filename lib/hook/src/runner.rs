//! The `main` of every guard: flags, stdin, failures and exit codes, written once.

use std::ffi::OsString;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use project::{Project, State};

use crate::{Context, Event, Guard, Moment, Problem, Report, help, payload};

pub fn run<G: Guard>() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let asks_for_help = arguments.iter().take(2).any(|argument| argument == "--help" || argument == "-h");
    let done = match arguments.first().and_then(|first| first.to_str()) {
        _ if asks_for_help => print(&help::text(&G::description())),
        Some("--version" | "-V") => print(&format!("{} {}", G::NAME, env!("CARGO_PKG_VERSION"))),
        Some("--describe") => print_json(&G::description()),
        Some("--examine") => Project::here().and_then(|project| print_json(&examine::<G>(&project))),
        Some("--retire") => {
            Project::here().and_then(|project| G::retire(&project)).map(|()| ExitCode::SUCCESS)
        }
        Some("--batch") if G::IS_HOOK => batch::<G>(),
        _ => G::command(&arguments).unwrap_or_else(|| match arguments.first() {
            Some(argument) => Err(anyhow!("unknown argument `{}`; see --help", argument.display())),
            None if !G::IS_HOOK || io::stdin().is_terminal() => print(&help::text(&G::description())),
            None => Ok(answer::<G>(io::stdin().lock())),
        }),
    };
    // Never exit 2, which hosts take for a refusal.
    done.unwrap_or_else(|error| {
        eprintln!("{}: {error:#}", G::NAME);
        ExitCode::FAILURE
    })
}

/// Acts as a hook on one host payload.
pub fn answer<G: Guard>(input: impl Read) -> ExitCode {
    payload::serve(
        input,
        || vec![G::description().registration],
        |event| {
            if matches!(event.moment, Moment::SessionStart | Moment::Stop(_))
                && let Ok(state) = State::locate()
            {
                state.prune();
            }
            judge::<G>(event)
        },
    )
}

/// One [`Event`] a line in, one [`Report`] a line out: how the dispatcher and replays call a guard. They take a
/// missing line for a crash, so none is held back.
fn batch<G: Guard>() -> Result<ExitCode> {
    for line in io::stdin().lock().split(b'\n') {
        let event = payload::parse(&line?)?;
        print_json(&judge::<G>(&event))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn judge<G: Guard>(event: &Event) -> Report {
    let context = Context::new(G::NAME, event);
    match G::judge(&context) {
        Ok(verdict) => context.into_report(verdict),
        Err(error) => G::description().registration.failed(event, &format!("{error:#}")),
    }
}

fn examine<G: Guard>(project: &Project) -> Vec<Problem> {
    match G::config(project) {
        Ok(config) => G::examine(project, &config),
        Err(error) => {
            vec![Problem::fatal(
                format!("{error:#}"),
                format!("Correct it; `{} --help` lists the keys.", G::NAME),
            )]
        }
    }
}

fn print_json(value: &impl serde::Serialize) -> Result<ExitCode> {
    print(&serde_json::to_string(value)?)
}

fn print(text: &str) -> Result<ExitCode> {
    io::stdout().write_all(format!("{text}\n").as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
