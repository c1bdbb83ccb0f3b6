//! The `main` of every guard: flags, stdin, failures and exit codes, written once.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::mem;
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};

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

/// One [`Event`] a line in, one [`Report`] a line out: how the dispatcher and replays call a guard.
fn batch<G: Guard>() -> Result<ExitCode> {
    static ANSWERS: Mutex<Vec<u8>> = Mutex::new(Vec::new());
    let answers = || ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
    let send = move || io::stdout().write_all(&mem::take(&mut *answers()));
    // The caller blames a crash on the first event that has no answer.
    payload::on_panic(move || {
        let _ = send();
        1
    });

    let (mut input, mut line) = (BufReader::new(io::stdin().lock()), Vec::new());
    while input.read_until(b'\n', &mut line)? > 0 {
        let answer = serde_json::to_vec(&judge::<G>(&payload::parse(&line)?))?;
        answers().extend([&answer[..], b"\n"].concat());
        // The caller may be waiting for this answer before it sends more.
        if input.buffer().is_empty() {
            send()?;
        }
        line.clear();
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
    writeln!(io::stdout(), "{text}")?;
    Ok(ExitCode::SUCCESS)
}
