//! The `guardrails` command line: a table of subcommands, each in a module of its own.

use std::process::ExitCode;

use anyhow::{Result, bail};
use lexopt::prelude::*;
use project::config::nearest;

use crate::terminal::{self, say};

/// In the order of `--help`.
#[rustfmt::skip]
const SUBCOMMANDS: &[Subcommand] = &[
    crate::install::COMMAND,
    crate::install::uninstall::COMMAND,
    crate::doctor::COMMAND,
    crate::list::COMMAND,
    crate::init::COMMAND,
    crate::backtest::COMMAND,
    crate::explain::COMMAND,
    crate::policy::COMMAND,
    crate::log::COMMAND,
    crate::allow::COMMAND,
    crate::rules::COMMAND,
];

pub struct Subcommand {
    pub name: &'static str,
    /// What follows the name in the usage line.
    pub arguments: &'static str,
    /// One line.
    pub summary: &'static str,
    /// The rest of its `--help`: options and examples.
    pub details: &'static str,
    /// Is handed the arguments after the name, and never `--help`.
    pub run: fn(&mut lexopt::Parser) -> Result<ExitCode>,
}

pub fn run() -> ExitCode {
    choose(&mut lexopt::Parser::from_env()).unwrap_or_else(|error| {
        terminal::error(match error.downcast_ref::<lexopt::Error>() {
            Some(misuse) => format!("{misuse}; see --help"),
            None => format!("{error:#}"),
        });
        ExitCode::FAILURE
    })
}

fn choose(parser: &mut lexopt::Parser) -> Result<ExitCode> {
    match parser.next()? {
        None | Some(Short('h') | Long("help")) => overview(),
        Some(Short('V') | Long("version")) => say(format!("guardrails {}", env!("CARGO_PKG_VERSION"))),
        Some(Value(word)) if word == "help" => match parser.value() {
            Ok(name) => named(&name.string()?)?.help(),
            Err(_) => overview(),
        },
        Some(Value(name)) => {
            let subcommand = named(&name.string()?)?;
            if !asks_for_help(parser)? {
                return (subcommand.run)(parser);
            }
            subcommand.help();
        }
        Some(other) => return Err(other.unexpected().into()),
    }
    Ok(ExitCode::SUCCESS)
}

fn asks_for_help(parser: &mut lexopt::Parser) -> Result<bool> {
    let rest = parser.raw_args()?;
    let mut options = rest.as_slice().iter().take_while(|word| *word != "--");
    Ok(options.any(|word| word == "--help" || word == "-h"))
}

fn named(name: &str) -> Result<&'static Subcommand> {
    if let Some(subcommand) = SUBCOMMANDS.iter().find(|subcommand| subcommand.name == name) {
        return Ok(subcommand);
    }
    let meant = nearest(name, SUBCOMMANDS.iter().map(|subcommand| subcommand.name)).unwrap_or("help");
    bail!("unknown command `{name}`; did you mean `{meant}`?")
}

fn overview() {
    say("Hooks that keep a coding agent to your project's rules.\n");
    terminal::heading("Usage: guardrails COMMAND [ARGUMENTS]\n");
    terminal::table(SUBCOMMANDS.iter().map(|subcommand| [subcommand.name, subcommand.summary]));
    say("\n`guardrails COMMAND --help` explains one command.");
}

impl Subcommand {
    fn help(&self) {
        say(format!("{}\n", self.summary));
        terminal::heading(format!("Usage: guardrails {} {}", self.name, self.arguments).trim_end());
        if !self.details.is_empty() {
            say(format!("\n{}", self.details.trim_end()));
        }
    }
}
