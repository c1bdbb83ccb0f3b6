//! Each way to get the guards, from an empty project and home to a write refused in the real Claude Code.

use std::fs::{self, File};
use std::path::Path;
use std::{env, os};

use real_hosts::Project;

use super::release::{self, VERSION, checkout};
use super::*;

/// A release's install.sh as `curl ... | sh` runs it, with this address in place of the repository's.
fn piped_script(project: &Project, address: &str) -> Command {
    let script = fs::read_to_string(release::archives().join("install.sh")).expect("read the script");
    assert!(script.contains(&release::address()), "packaging fills the address in");
    project.write("~/piped", script.replace(&release::address(), address));
    let mut shell = project.command("/bin/sh");
    shell
        .args(["-s", "--", "memory-guard"])
        .stdin(File::open(project.path("~/piped")).expect("open the script"));
    shell.env("PATH", release::bare_path(project, "curl"));
    shell
}

/// Cargo with the tester's toolchain and registry, but a home of its own for what it installs.
fn cargo(project: &Project) -> Command {
    let usual =
        env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let (usual, own) = (usual.expect("cargo's home"), project.path("~/.cargo"));
    fs::create_dir_all(&own).expect("make cargo's home");
    for name in ["registry", "config.toml"].into_iter().filter(|name| usual.join(name).exists()) {
        os::unix::fs::symlink(usual.join(name), own.join(name)).expect("share the registry");
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo.env("CARGO_HOME", own).env("CARGO_INCREMENTAL", "0").current_dir(project.root());
    cargo
}

/// Has a `guardrails` with no guard beside it find memory-guard where cargo put it.
fn install_from_path(project: &Project, guardrails: &Path) {
    let path =
        env::join_paths([project.path("~/.cargo/bin"), release::bare_path(project, "curl")]).expect("a PATH");
    succeeds(project.command(guardrails).args(["install", "memory-guard"]).env("PATH", path));
    assert_guarded(project);
}

#[test]
fn an_unpacked_archive_with_no_rust() {
    let project = Project::new();
    let folder = release::unpack(&project, "guardrails");
    succeeds(project.command(folder.join("install.sh")).env("PATH", release::bare_path(&project, "none")));
    fs::remove_dir_all(folder).unwrap();
    assert_guarded(&project);
}

#[test]
fn the_script_alone_downloads_the_latest_release() {
    let project = Project::new();
    // Whatever lies in the working directory is not the pack.
    project.script("guardrails", "exit 9");
    succeeds(&mut piped_script(&project, &release::serve(release::archives(), "/releases/latest/download")));
    assert!(tree(&project.path("~/.cache")).is_empty());
    assert_guarded(&project);
}

#[test]
fn the_repositorys_script_alone_takes_no_other_projects_address() {
    let project = Project::new().file("Cargo.toml", "repository = \"file:///shop\"\n");
    fs::copy(checkout().join("install.sh"), project.path("install.sh")).unwrap();
    let error = fails(project.command("sh").arg("install.sh"));
    assert!(error.contains("use a release's install.sh") && !error.contains("Downloading"), "{error}");
}

#[test]
fn a_wrong_or_missing_checksum_installs_nothing() {
    let archive = release::archive("guardrails");
    let name = archive.file_name().unwrap().to_string_lossy();
    let anothers = fs::read(release::archive("memory-guard").with_added_extension("sha256")).unwrap();
    for (checksum, cause) in
        [(Some(anothers), "does not match"), (Some(Vec::new()), "does not match"), (None, "404")]
    {
        let project = Project::new().file(&format!("~/site/{name}"), fs::read(&archive).unwrap());
        checksum.inspect(|checksum| project.write(&format!("~/site/{name}.sha256"), checksum));
        let address = release::serve(&project.path("~/site"), "/releases/latest/download");
        let error = fails(&mut piped_script(&project, &address));
        assert!(error.contains(cause), "{error}");
        assert!(!project.has(".claude") && tree(&project.path("~/.cache")).is_empty());
    }
}

#[test]
fn skills_add_brings_a_skill_that_carries_the_installer() {
    let project = Project::new();
    // The last release that runs on Node 20.
    let mut skills = project.command(testkit::tools::npm(&["skills@1.5.18"]).bin("skills"));
    skills.env("DISABLE_TELEMETRY", "1").arg("add").arg(release::published(&project, "latest/download"));
    succeeds(skills.args(["--skill", "*", "--agent", "claude-code", "--yes"]));
    let mut added: Vec<_> =
        fs::read_dir(project.path(".claude/skills")).unwrap().map(|it| it.unwrap().file_name()).collect();
    added.sort();
    assert_eq!(added, ["guardrails", "record-lesson", "verify-before-done"]);

    succeeds(project.command("sh").arg(".claude/skills/guardrails/install.sh"));
    assert_guarded(&project);
    succeeds(&mut guardrails(&project, &["uninstall"]));
    assert!(
        project.has(".claude/skills/record-lesson/SKILL.md"),
        "the skill was the user's before it was ours"
    );
}

#[test]
fn cargo_install_from_a_git_url() {
    let project = Project::new();
    let url = format!("file://{}", release::repository(&project).display());
    let built = testkit::built("guardrails");
    let mut install = cargo(&project);
    install.args(["install", "--git", &url, "memory-guard", "--locked", "--debug", "--target-dir"]);
    succeeds(install.arg(built.ancestors().nth(3).unwrap()));
    install_from_path(&project, &release::unpack(&project, "agent-guardrails").join("guardrails"));
}

#[test]
fn cargo_binstall_with_no_fallback() {
    let project = Project::new();
    let source = release::published(&project, &format!("download/v{VERSION}"));
    // Its lockfile holds a build dependency that asks for a later Rust than it needs.
    let lean = ["--no-default-features", "--features=rustls", "--ignore-rust-version"];
    let program = testkit::tools::cargo("cargo-binstall@1.24.0", &lean).bin("cargo-binstall");
    for (package, folder) in [("memory-guard", "memory-guard"), ("agent-guardrails", "guardrails")] {
        let mut binstall = project.command(&program);
        binstall.args([package, "--no-confirm", "--disable-telemetry", "--no-discover-github-token"]);
        binstall.args(["--allow-insecure-http", "--disable-strategies", "compile,quick-install"]);
        succeeds(binstall.arg("--manifest-path").arg(source.join(folder).join("Cargo.toml")));
    }
    install_from_path(&project, &project.path("~/.cargo/bin/guardrails"));
}

#[test]
fn binstall_is_pointed_at_an_archive_that_holds_each_packages_programs() {
    let mut metadata = Command::new(env!("CARGO"));
    let metadata = metadata.args(["metadata", "--no-deps", "--format-version=1"]).output().unwrap();
    let metadata: serde_json::Value = serde_json::from_slice(&metadata.stdout).unwrap();
    let target = succeeds(Command::new("rustc").args(["--print", "host-tuple"]));
    for package in
        metadata["packages"].as_array().unwrap().iter().filter(|package| package["publish"].is_null())
    {
        let name = package["name"].as_str().unwrap();
        for program in package["targets"].as_array().unwrap().iter().filter(|it| it["kind"][0] == "bin") {
            let values = [
                ("name", name),
                ("target", target.trim()),
                ("bin", program["name"].as_str().unwrap()),
                ("binary-ext", ""),
            ];
            let filled = |key: &str| {
                let template = package["metadata"]["binstall"][key]
                    .as_str()
                    .unwrap_or_else(|| panic!("{name} has no {key}"));
                values.iter().fold(template.to_owned(), |text, (key, value)| {
                    text.replace(&format!("{{ {key} }}"), value)
                })
            };
            let file = filled("pkg-url").replace("{ repo }/releases/download/v{ version }/", "");
            succeeds(
                Command::new("tar").arg("-tzf").arg(release::archives().join(file)).arg(filled("bin-dir")),
            );
        }
    }
}

#[test]
fn one_binary_copied_by_hand_and_wired_as_its_help_says() {
    let project = Project::new().file(".claude/hooks/.keep", "");
    let guard = project.path(".claude/hooks/memory-guard");
    fs::rename(release::unpack(&project, "memory-guard").join("memory-guard"), &guard).unwrap();
    let help = succeeds(project.command(guard).arg("--help"));
    project.write(LOCAL, help.rsplit_once("settings.local.json:").unwrap().1);
    assert_guarded(&project);
}

#[test]
fn the_script_in_a_checkout_builds_them() {
    let project = Project::new();
    let mut script = Command::new(checkout().join("install.sh"));
    for (name, folder) in [("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup")] {
        script.env(name, env::var_os(name).unwrap_or_else(|| env::home_dir().unwrap().join(folder).into()));
    }
    script.env("HOME", project.home()).env_remove("XDG_STATE_HOME").env_remove("XDG_CONFIG_HOME");
    // The profile of these tests, so that cargo finds its work done.
    script.env("GUARDRAILS_PROFILE", if cfg!(debug_assertions) { "dev" } else { "release" });
    succeeds(script.arg("--all").current_dir(project.root()));
    assert_guarded(&project);
}
