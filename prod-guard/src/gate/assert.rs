//! `prod-guard assert`: the same gate, for a script that runs with no agent.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use lexopt::Arg::Long;

use super::environment;

pub fn run(arguments: &[OsString]) -> Result<ExitCode> {
    let (mut file, mut force, mut what_if) = (None, false, false);
    let mut parser = lexopt::Parser::from_args(arguments);
    while let Some(argument) = parser.next()? {
        match argument {
            Long("environment-file") => file = Some(PathBuf::from(parser.value()?)),
            Long("force") => force = true,
            Long("what-if") => what_if = true,
            other => return Err(other.unexpected().into()),
        }
    }
    let file = file.context("assert needs --environment-file FILE")?;
    match environment::read(&file, &file.display().to_string()) {
        Ok(_) => {}
        Err(why) if what_if => eprintln!("prod-guard: a preview only. A real run would be refused: {why}."),
        Err(why) if force => {
            eprintln!("prod-guard: WARNING: FORCED ON PRODUCTION ({why}). This may not be reversible.")
        }
        Err(why) => bail!(
            "[prod-guard/gated] Refused on prod: {why}. Preview with --what-if, or pass --force if you mean it."
        ),
    }
    Ok(ExitCode::SUCCESS)
}
