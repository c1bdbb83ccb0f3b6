//! Moving from the shell scripts that three of the guards replace, each kept as `NAME/hook.sh`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::rewrite::{self, Rewrite};
use super::settings::Settings;
use crate::installation::Installation;
use crate::terminal::{self, Mark, item};

const GUARDS: [&str; 3] = ["memory-guard", "tdd-guard", "typecheck-on-edit"];
const FILES: [&str; 2] = [".claude/settings.json", ".claude/settings.local.json"];

/// What is left of the scripts whose guards are being installed.
pub struct ShellHooks {
    guards: Vec<&'static str>,
    /// Each settings file that registers one, without it.
    rewrites: Vec<Rewrite>,
    /// The scripts' folders that stand where a binary goes.
    in_the_way: Vec<PathBuf>,
}

impl ShellHooks {
    /// The ones to replace, once the user has agreed.
    pub fn offer(installation: &Installation, agreed: bool) -> Result<Option<Self>> {
        let found = Self::find(installation)?;
        if found.guards.is_empty() {
            return Ok(None);
        }
        let names = found.guards.join(", ");
        if agreed
            || terminal::confirm(format!("Replace the shell hooks for {names}? Their scripts are kept."))
        {
            return Ok(Some(found));
        }
        let remedy = "Install with --replace-shell-hooks to replace them; their scripts are kept.";
        if let Some(folder) = found.in_the_way.first() {
            bail!("the shell hooks' folder {} is where a binary goes.\n{remedy}", folder.display());
        }
        item(Mark::Warning, format!("The shell hooks for {names} are still registered.\n{remedy}"));
        Ok(None)
    }

    fn find(installation: &Installation) -> Result<Self> {
        let candidates = || GUARDS.into_iter().filter(|name| installation.has_guard(name));
        let mut guards: Vec<_> =
            candidates().filter(|name| installation.binary(name).join("hook.sh").exists()).collect();
        let in_the_way = guards.iter().map(|name| installation.binary(name)).collect();
        let mut rewrites = Vec::new();
        for file in FILES.map(|file| installation.root.join(file)) {
            // If it is a file that we must edit, its fault is reported there.
            let Some(settings) =
                rewrite::read(&file).ok().and_then(|text| Settings::parse(text.as_deref()).ok())
            else {
                continue;
            };
            let known = guards.len();
            guards.extend(candidates().filter(|name| settings.has_hook(&|command| is_script(command, name))));
            if guards.len() > known {
                settings.remove_hooks(&|command| candidates().any(|name| is_script(command, name)));
                rewrites.push(Rewrite::new(&file, Some(settings.text()))?);
            }
        }
        guards.sort_unstable();
        guards.dedup();
        Ok(Self { guards, rewrites, in_the_way })
    }

    pub fn will_vacate(&self, path: &Path) -> bool {
        self.in_the_way.iter().any(|folder| folder == path)
    }

    pub fn replace(&self, root: &Path) -> Result<()> {
        for folder in &self.in_the_way {
            let kept = folder.with_added_extension("old");
            fs::rename(folder, &kept).with_context(|| format!("cannot move {} aside", folder.display()))?;
            item(
                Mark::Note,
                format!("The old script is now in {}.", kept.strip_prefix(root).unwrap_or(&kept).display()),
            );
        }
        self.rewrites.iter().try_for_each(|rewrite| rewrite.stage()?.commit(root))?;
        let next = "If you had changed their variables, docs/moving.md names the keys that take their place.";
        item(Mark::Ok, format!("Replaced the shell hooks for {}.\n{next}", self.guards.join(", ")));
        Ok(())
    }
}

fn is_script(command: &str, guard: &str) -> bool {
    command.contains(&format!("/{guard}/hook.sh"))
}
