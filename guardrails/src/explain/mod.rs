//! `guardrails explain`: how the guards read a call, or what a finding means.

mod call;
mod topic;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use hook::{Level, Moment, Tool};
use lexopt::prelude::*;
use project::{Project, files};

use crate::cli::Subcommand;
use crate::terminal;

pub const COMMAND: Subcommand = Subcommand {
    name: "explain",
    arguments: "'COMMAND' | --write PATH | --prompt TEXT | CODE | GUARD [--json]",
    summary: "Show how the guards read a call, or what a finding means",
    details: "\
For a call, shows the commands found, the directory of each, the files touched, and each guard's
verdict with its reason. The call is never run. Exits 2 if it would be refused or put to you.

Options:
  --write PATH     A write of this file, with its present content unless --content is given
  --content TEXT   What is written
  --prompt TEXT    A prompt of yours
  --json           Print JSON

Examples:
  guardrails explain 'cd src && sed -i s/colour/color/ *.css'
  guardrails explain memory-guard/too-long",
    run,
};

const REFUSED: u8 = 2;

fn run(parser: &mut lexopt::Parser) -> Result<ExitCode> {
    let (mut words, mut write, mut content, mut prompt, mut json) = (Vec::new(), None, None, None, false);
    while let Some(argument) = parser.next()? {
        match argument {
            Long("json") => json = true,
            Long("write") => write = Some(PathBuf::from(parser.value()?)),
            Long("content") => content = Some(parser.value()?.string()?),
            Long("prompt") => prompt = Some(parser.value()?.string()?),
            Value(word) => words.push(word.string()?),
            other if words.is_empty() => return Err(other.unexpected().into()),
            _ => bail!("put the whole command in quotes"),
        }
    }
    ensure!(content.is_none() || write.is_some(), "--content goes with --write");
    let project = Project::here()?;
    let moment = match (&words[..], write, prompt) {
        ([word], None, None) => match topic::Topic::named(word, &project)? {
            Some(topic) if json => return terminal::json(&topic).map(|()| ExitCode::SUCCESS),
            Some(topic) => {
                topic.print();
                return Ok(ExitCode::SUCCESS);
            }
            None => Moment::before(Tool::bash(word)),
        },
        ([], Some(path), None) => {
            let present = || files::read_text(&path).ok().flatten();
            let content = content.or_else(present).unwrap_or_else(|| "text\n".into());
            Moment::before(Tool::write(path, &content))
        }
        ([], None, Some(prompt)) => Moment::Prompt(prompt),
        ([_, _, ..], None, None) => bail!("put the whole command in quotes"),
        _ => bail!("give one command, --write, --prompt, code or guard; see --help"),
    };
    let explained = call::explain(moment, &project)?;
    if json {
        terminal::json(&explained)?;
    } else {
        explained.print();
    }
    Ok(if explained.verdict < Level::Ask { ExitCode::SUCCESS } else { ExitCode::from(REFUSED) })
}
