//! Holds a host's files against what the installer writes, and finds the commands that are registered.

use std::collections::BTreeMap;
use std::path::Path;

use hook::hosts::{Host, Scope, Wiring};
use hook::{Problem, Stage, list_of};
use project::{Project, files};
use serde_json::Value;

use super::settings::{self, Handler};
use super::{REWIRE, claude, switches};
use crate::guard::Guard;
use crate::installation::{DISPATCHER, Installation, names_dispatcher};

const COVER_WORKTREES: &str =
    "To cover worktrees, install with --shared and commit the wiring, or with --user.";

pub struct Wired {
    /// The program and arguments that the host runs at each stage.
    pub commands: BTreeMap<Stage, Vec<String>>,
    pub problems: Vec<Problem>,
}

struct Inspection<'i> {
    host: &'static dyn Host,
    installation: &'i Installation,
    project: &'i Project,
    wired: Wired,
}

pub fn examine(
    host: &'static dyn Host,
    installation: &Installation,
    project: &Project,
    guards: &[Guard],
) -> Wired {
    let commands = installation.commands(host);
    let mut inspection =
        Inspection { host, installation, project, wired: Wired { commands, problems: Vec::new() } };

    let name = host.facts().name;
    if installation.has_host(host) {
        installation.wiring(host).iter().for_each(|wiring| inspection.file(wiring));
    } else if !(installation.is_plugin() && name == "claude") {
        inspection.fail(
            "The guards are not installed for this host.",
            format!("Run `guardrails install --host {name}`."),
        );
        return inspection.wired;
    }
    let mut wired = inspection.wired;
    wired.problems.extend(switches::examine(host, project));
    if name == "claude" {
        wired.problems.extend(claude::examine(installation, project, guards));
    }
    wired.problems.extend(host.installable().trust_problems(project.root(), installation.manifest.scope));
    wired
}

impl Inspection<'_> {
    fn file(&mut self, wiring: &Wiring) {
        let (installed_in, root) = (self.installation.root.as_path(), self.project.root());
        // From a worktree, only Claude Code looks in the main checkout.
        let in_worktree = installed_in != root
            && installed_in == self.project.main_root()
            && self.host.facts().name != "claude";
        let path = if in_worktree { root } else { installed_in }.join(wiring.file());
        let name = self.project.show(&path);
        if !path.exists() {
            let remedy = if in_worktree { COVER_WORKTREES } else { REWIRE };
            return self.fail(format!("{name} is missing, so nothing there calls the guards."), remedy);
        }
        let read = match wiring {
            Wiring::JsonHooks { hooks, .. } => settings::read(&path, self.host)
                .map(|settings| self.settings(&name, &settings, &hooks.clone().into())),
            Wiring::Block { text, .. } | Wiring::Whole { text, .. } => self.text(&path, text),
        };
        if let Err(error) = read {
            let fact = format!(
                "{name} is malformed, so the host takes no hook from it: {}.",
                format!("{error:#}").trim_end()
            );
            self.fail(fact, "Correct the file.");
        }
    }

    /// A script, a plugin or a block of TOML is only known to work as it was written.
    fn text(&mut self, path: &Path, written: &str) -> anyhow::Result<()> {
        let found = files::read_text(path)?.unwrap_or_default().replace("\r\n", "\n");
        if project::paths::extension(path) == "toml" {
            toml::de::DeTable::parse(&found).map_err(|error| anyhow::anyhow!("{}", error.message()))?;
        }
        let name = self.project.show(path);
        if self.leads_elsewhere(&found) {
            self.moved(&name);
        } else if !found.contains(written.trim()) {
            self.fail(format!("{name} is not as install writes it: it was edited, or is outdated."), REWIRE);
        }
        Ok(())
    }

    fn settings(&mut self, name: &str, settings: &Value, written: &Value) {
        let mut found = settings::handlers(&settings["hooks"]);
        found.retain(|handler| handler.starts(DISPATCHER));
        if found.iter().any(|handler| self.leads_elsewhere(handler.command())) {
            return self.moved(name);
        }
        let (mut absent, mut narrowed, mut doubled) = (Vec::new(), Vec::new(), Vec::new());
        for written in settings::handlers(written) {
            let of_event: Vec<_> = found.iter().filter(|handler| handler.event == written.event).collect();
            match of_event.iter().find(|handler| reaches_as_far(handler, &written)) {
                Some(handler) => self.adopt(handler, &written),
                None if of_event.is_empty() => absent.push(written.event),
                None => narrowed.push(written.event),
            }
            doubled.extend((of_event.len() > 1).then_some(written.event));
        }
        if !absent.is_empty() {
            self.fail(format!("{name} does not start {DISPATCHER} on {}.", list_of(absent)), REWIRE);
        }
        if !narrowed.is_empty() {
            let fact = format!("In {name}, a changed matcher, `if` or `async` lets calls miss the guards on");
            self.fail(format!("{fact} {}.", list_of(narrowed)), REWIRE);
        }
        if !doubled.is_empty() {
            let fact = format!("{name} has {DISPATCHER} registered twice on {}.", list_of(doubled));
            self.wired.problems.push(Problem::warning(fact, REWIRE));
        }
    }

    /// Canaries go through a command that the user has changed, not through the one that was written.
    fn adopt(&mut self, handler: &Handler, written: &Handler) {
        let stage = self.host.facts().events.iter().find(|(name, _)| *name == handler.event);
        let Some((_, stage)) = stage.filter(|_| handler.entry != written.entry) else { return };
        let command = match handler.entry["args"].as_array() {
            Some(arguments) => {
                let words = [handler.command()].into_iter().chain(arguments.iter().filter_map(Value::as_str));
                words
                    .map(|word| word.replace("${CLAUDE_PROJECT_DIR}", &self.project.root().to_string_lossy()))
                    .collect()
            }
            None => {
                let as_written = self.wired.commands.remove(stage).unwrap_or_default();
                let shell = as_written
                    .split_last()
                    .map(|(_, shell)| shell.to_vec())
                    .filter(|shell| !shell.is_empty());
                [shell.unwrap_or_else(|| vec!["sh".into(), "-c".into()]), vec![handler.command().into()]]
                    .concat()
            }
        };
        self.wired.commands.insert(*stage, command);
    }

    /// Whether `text` names a dispatcher by an absolute path that is not this installation's.
    fn leads_elsewhere(&self, text: &str) -> bool {
        // Each kind of file escapes a path in its own way.
        let bare = |text: &str| text.replace(['\\', '\'', '"'], "");
        let is_relative = self.installation.manifest.scope == Scope::Shared || text.contains("PROJECT_DIR");
        !is_relative
            && names_dispatcher(text)
            && !bare(text).contains(&bare(&self.installation.dispatcher().to_string_lossy()))
    }

    fn moved(&mut self, name: &str) {
        self.fail(
            format!("{name} starts a {DISPATCHER} in another place: the project was moved or copied."),
            REWIRE,
        );
    }

    fn fail(&mut self, fact: impl Into<String>, remedy: impl Into<String>) {
        self.wired.problems.push(Problem::fatal(fact, remedy));
    }
}

fn reaches_as_far(handler: &Handler, written: &Handler) -> bool {
    (handler.matcher.is_null() || handler.matcher == written.matcher)
        && handler.entry["type"] == written.entry["type"]
        && handler.entry["if"].is_null()
        && handler.entry["async"] != true
}
