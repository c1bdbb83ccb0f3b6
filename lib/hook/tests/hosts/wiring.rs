use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use agent_guardrails_hook::hosts::{self, Host, Scope, Setup};
use agent_guardrails_hook::{Stage, Trigger};

/// What the host's command prints at each stage, when started in `folder`.
fn printed(host: &dyn Host, setup: &Setup, folder: &Path) -> Vec<String> {
    let run = |stage| {
        let command = host.installable().command(setup, stage);
        let variable = host.facts().project_variable.map(|name| (name, folder));
        let ran = Command::new(&command[0]).args(&command[1..]).current_dir(folder).envs(variable).output();
        let ran = ran.expect("start the command");
        assert!(ran.status.success() && ran.stderr.is_empty(), "{host:?}: {ran:?}");
        String::from_utf8_lossy(&ran.stdout).into_owned()
    };
    [Stage::Before, Stage::After].map(run).into()
}

#[test]
fn every_command_finds_the_dispatcher_or_says_that_it_is_gone_without_failing() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("repository/Ann's $shop");
    let dispatcher = root.join(".claude/hooks/guardrails-hook");
    fs::create_dir_all(root.join(".claude/hooks")).unwrap();
    assert!(Command::new("git").args(["init", "-q", ".."]).current_dir(&root).status().unwrap().success());
    let triggers = &[Trigger::BEFORE_CHANGES, Trigger::AFTER_CHANGES].concat();
    let setup = |scope| Setup { scope, root: &root, dispatcher: &dispatcher, triggers };
    let with_hooks = || hosts::ALL.iter().copied().filter(|host| host.facts().hears(Stage::Before));

    for host in with_hooks() {
        let told = printed(host, &setup(Scope::Shared), &root);
        assert_eq!(told.iter().filter(|text| text.contains("install.sh --shared")).count(), 1, "{host:?}");
        // The others start the program themselves, and report it when they cannot.
        if host.installable().command(&setup(Scope::Local), Stage::After).len() > 1 {
            assert!(printed(host, &setup(Scope::Local), &root)[1].contains("is gone"), "{host:?}");
        }
    }

    fs::write(&dispatcher, "#!/bin/sh\necho reached\n").unwrap();
    fs::set_permissions(&dispatcher, fs::Permissions::from_mode(0o755)).unwrap();
    for (host, scope) in with_hooks().flat_map(|host| [(host, Scope::Local), (host, Scope::Shared)]) {
        assert_eq!(
            printed(host, &setup(scope), &root.join(".claude")),
            ["reached\n"; 2],
            "{host:?} {scope:?}"
        );
    }
}

#[test]
fn shared_wiring_names_no_path_of_this_machine() {
    let root = Path::new("/home/ann/shop");
    let dispatcher = &root.join(".claude/hooks/guardrails-hook");
    let setup = Setup { scope: Scope::Shared, root, dispatcher, triggers: &Trigger::BEFORE_CHANGES };
    for host in hosts::ALL {
        assert!(!format!("{:?}", host.installable().wiring(&setup)).contains("/home/ann"), "{host:?}");
    }
}
