//! Fills the Claude Code plugin's data folder. The plugin brings its own wiring and skills.

use std::path::Path;

use anyhow::{Result, ensure};
use hook::hosts::Scope;

use super::binaries::Staged;
use super::choice::Choice;
use super::journal::Journal;
use super::options::Options;
use super::rewrite::Rewrite;
use crate::installation::Installation;
use crate::manifest;
use crate::terminal::{Mark, item};

pub fn install(data: &Path, options: &Options) -> Result<()> {
    let is_default = options.guards.is_empty() && !options.all;
    ensure!(is_default, "the plugin's wiring fits only the default guards; install others with --user");
    let _alone = Journal::open(data)?;
    let choice = Choice::new(options, None, true)?;
    let plugin = Installation::new(data, choice.manifest().wired(Scope::User, Vec::new()));
    // The manifest first, because the plugin takes the dispatcher for the sign that all is there.
    Rewrite::new(&plugin.folder.join(manifest::FILE_NAME), Some(plugin.manifest.text()?))?
        .stage()?
        .commit(data)?;
    for (name, source) in choice.programs()? {
        Staged::copy(&source, plugin.binary(&name))?.map_or(Ok(()), Staged::swap_in)?;
    }
    item(Mark::Ok, format!("The plugin runs {}.", plugin.guards().collect::<Vec<_>>().join(", ")));
    Ok(())
}
