//! Tells the user what was installed, and what is left to them.

use std::path::Path;

use hook::hosts::{self, Host, Scope};
use project::{Project, paths};

use super::ignore::{self, Repository};
use super::shell_prefix::{self, ShellPrefix};
use super::{COMMAND_NAME, guidance, parts};
use crate::guard::Guard;
use crate::installation::Installation;
use crate::screen;
use crate::terminal::{self, Mark, item, say};

pub fn print(installation: &Installation, guards: &[Guard], changed: bool) {
    let verb = if changed { "Installed" } else { "Already installed" };
    terminal::heading(format!("{verb} in {}", installation.folder.display()));
    let indent = guards.iter().map(|guard| guard.name().len() + 4).max().unwrap_or_default();
    terminal::table(
        guards.iter().map(|guard| [guard.name().into(), screen::hanging(&guard.description.summary, indent)]),
    );
    say("");
    for host in installation.hosts() {
        describe_host(installation, host, guards);
    }
    for guard in guards
        .iter()
        .map(|guard| &guard.description)
        .filter(|guard| guard.version != env!("CARGO_PKG_VERSION"))
    {
        item(
            Mark::Warning,
            format!("{} is version {}, unlike guardrails. Upgrade both.", guard.name(), guard.version),
        );
    }
    if shell_prefix::is_wanted(installation) && ShellPrefix::of(installation).is_none() {
        let guard = shell_prefix::GUARD;
        item(
            Mark::Warning,
            format!("{guard} cannot wrap the shell here, so a failed command's output is not scrubbed."),
        );
    }
    if installation.manifest.scope != Scope::User {
        advise_on_git(installation);
        point_out_hosts(installation);
    }
}

pub fn print_next_step(installation: &Installation, works: bool) {
    let here = std::env::current_dir().unwrap_or_default();
    let typed = |path: &Path| screen::quoted(&paths::slashed(path.strip_prefix(&here).unwrap_or(path)));
    let mut command = format!("{} doctor", typed(&installation.binary(COMMAND_NAME)));
    let is_around = Project::here().is_ok_and(|project| project.root() == installation.root);
    if installation.manifest.scope != Scope::User && !is_around {
        command += &format!(" --project {}", typed(&installation.root));
    }
    let state = if works { "Ready" } else { "Not working yet. Mend what failed above" };
    say(format!("\n{state}. To check again: {command}"));
}

fn describe_host(installation: &Installation, host: &dyn Host, guards: &[Guard]) {
    let (facts, below) = (host.facts(), |path: &Path| relative(installation, path));
    let mut files: Vec<_> = installation.wiring(host).iter().map(|wiring| below(wiring.file())).collect();
    files.dedup();
    let mut guidance = format!("Skills: {}.", below(&guidance::skills_folder(installation, host)));
    if let Some(rule) = guidance::rules(installation, host).iter().find(|rule| rule.file.exists()) {
        guidance += &format!(" Rules: {}.", below(facts.rules_folder.map_or(&rule.file, Path::new)));
    }
    let is_wired = installation.is_wired_in(host);
    let wiring = if is_wired { format!("wired in {}", files.join(", ")) } else { "nothing to wire".into() };
    item(Mark::Ok, format!("{}: {wiring}.\n{guidance}", facts.title));
    facts.notes.iter().for_each(|note| item(Mark::Note, note));
    for guard in guards.iter().filter(|_| is_wired) {
        if let Some(reason) = host.facts().lacks(&guard.description) {
            item(Mark::Warning, format!("{} cannot work in {}: {reason}", guard.name(), facts.title));
        }
    }
}

fn advise_on_git(installation: &Installation) {
    if installation.manifest.scope == Scope::Shared {
        item(Mark::Note, "Commit what `git status` shows. Teammates then run install.sh for the binaries.");
    }
    let personal = ignore::personal_files(installation, &parts::wiring(installation));
    let tracked = Repository::around(&installation.root).map(|repository| repository.tracked(&personal));
    for file in tracked.into_iter().flatten().filter(|_| installation.manifest.scope == Scope::Local) {
        let remedy = "Leave that change uncommitted, or install with --shared.";
        item(Mark::Warning, format!("{file} is in git, and now holds a path of this machine.\n{remedy}"));
    }
}

fn point_out_hosts(installation: &Installation) {
    for facts in hosts::ALL.iter().filter(|host| !installation.has_host(**host)).map(|host| host.facts()) {
        if let Some(sign) = facts.signs.iter().find(|sign| is_sign(installation, sign)) {
            item(
                Mark::Note,
                format!("{sign} suggests {}. To guard it too, add --host {}.", facts.title, facts.name),
            );
        }
    }
}

/// Our own binaries make a `.claude` folder for every host.
fn is_sign(installation: &Installation, sign: &str) -> bool {
    let path = installation.root.join(sign);
    path.exists() && !installation.folder.starts_with(path)
}

/// From the project, or from `~`.
fn relative(installation: &Installation, path: &Path) -> String {
    let home = if installation.manifest.scope == Scope::User { "~/" } else { "" };
    format!("{home}{}", paths::slashed(path.strip_prefix(&installation.root).unwrap_or(path)))
}
