//! The Claude Code plugin, installed by the host's own commands.

use std::fs;
use std::path::Path;

use real_hosts::{Agent, Project, shell};
use serde_json::Value;

use super::release::{self, VERSION, checkout};
use super::*;

fn claude_plugin(project: &Project) -> Command {
    let mut claude = project.command(Agent::Claude.program());
    let offline = ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER"];
    claude.envs(offline.map(|name| (name, "1"))).arg("plugin");
    claude
}

fn add_plugin(project: &Project, marketplace: &Path) {
    succeeds(claude_plugin(project).args(["marketplace", "add"]).arg(marketplace));
    succeeds(claude_plugin(project).args(["install", "guardrails@guardrails"]));
}

fn json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).expect("read the file")).expect("JSON")
}

#[test]
fn the_archive_is_a_valid_plugin_that_does_not_double_a_projects_guards() {
    let project = Project::new().file("a.txt", "a\n");
    let folder = release::unpack(&project, "guardrails");
    for manifest in ["plugin.json", "marketplace.json"] {
        let mut validate = claude_plugin(&project);
        succeeds(validate.args(["validate", "--strict"]).arg(folder.join(".claude-plugin").join(manifest)));
    }
    add_plugin(&project, &folder);
    assert_guarded(&project);

    let project = project.install(&["edit-guard"]);
    project
        .session(Agent::Claude)
        .run([shell("sed -i.bak s/a/b/ a.txt").sees_once("[edit-guard/"), long_memory()]);
}

#[test]
fn from_the_repository_it_downloads_its_binaries_or_says_that_it_has_none() {
    let project = Project::new();
    add_plugin(&project, &release::repository(&project));
    let downloading_from = |folder: &Path| {
        project.session(Agent::Claude).env("GUARDRAILS_RELEASE_URL", &format!("file://{}", folder.display()))
    };
    let run =
        downloading_from(&project.path("~/nothing")).run([shell("echo still works").sees("still works")]);
    let told = run.opening.notices.join("\n");
    assert!(told.contains("no guard is running") && told.contains("--plugin"), "{told}");

    downloading_from(release::archives()).run([long_memory()]);
}

#[test]
fn its_version_and_events_are_those_of_a_users_install() {
    let folder = checkout().join(".claude-plugin");
    assert_eq!(json(&folder.join("plugin.json"))["version"], VERSION);

    let project = Project::new();
    succeeds(&mut guardrails(&project, &["install", "--user"]));
    let (plugin, settings) =
        (json(&folder.join("hooks.json")), json(&project.path("~/.claude/settings.json")));
    for (event, entries) in settings["hooks"].as_object().unwrap() {
        let entry = &plugin["hooks"][event][0];
        assert!(
            entry.is_object() && entry["matcher"] == entries[0]["matcher"],
            "{event} should be like {entries}"
        );
    }
}
