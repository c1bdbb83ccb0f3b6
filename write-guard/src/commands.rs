//! Commands that switch guards off without naming a file.

use std::path::Path;

use project::{Project, lists, paths};
use shell::{Args, Command, GitCall, Word};

/// A program, and the operands that it starts with.
const SWITCHES: [(&str, &[&str]); 8] = [
    ("guardrails", &["uninstall"]),
    ("guardrails", &["allow"]),
    ("review-lockout", &["unlock"]),
    ("cargo", &["uninstall", "agent-guardrails"]),
    ("claude", &["plugin", "uninstall"]),
    ("claude", &["plugin", "remove"]),
    ("claude", &["plugin", "disable"]),
    ("claude", &["plugin", "marketplace", "remove"]),
];

/// The programs that can need asking about though they name no file.
pub fn programs() -> impl Iterator<Item = String> {
    let mut programs = SWITCHES.map(|(program, _)| program).to_vec();
    programs.dedup();
    programs.into_iter().chain(["git"]).map(String::from)
}

/// The words by which `command` would switch a guard off or lift a refusal.
pub fn switches_off(command: &Command, project: &Project) -> Option<String> {
    if let Some(git) = command.git() {
        let sets_hooks = setting(&git).is_some_and(|key| key.text().eq_ignore_ascii_case("core.hooksPath"));
        let words = if sets_hooks { "git config core.hooksPath" } else { sweeps_hooks(&git, project)? };
        return Some(words.into());
    }
    let mut switches = SWITCHES.iter().filter(|(program, _)| *program == command.program()).peekable();
    switches.peek()?;
    let args = Args::parse(command.arguments(), "project host agent scope");
    let opens_with =
        |words: &[&str]| args.operands.iter().take(words.len()).map(Word::text).eq(words.iter().copied());
    let (program, words) = switches.find(|(_, words)| opens_with(words) && !args.has("h help"))?;
    Some(format!("{program} {}", words.join(" ")))
}

/// The key that `git config` sets or unsets.
pub fn setting(git: &GitCall) -> Option<Word> {
    let args = (git.verb == "config").then(|| git.args("f file t type default"))?;
    match &args.operands[..] {
        _ if args.has("get get-all get-regexp get-urlmatch") => None,
        [action, key, ..] if lists("set unset", action.text()) => Some(key.clone()),
        [key] if args.has("unset unset-all") => Some(key.clone()),
        [key, _, ..] if key.text().contains('.') => Some(key.clone()),
        _ => None,
    }
}

/// The installed guards are ignored by git, so they go with the build output.
fn sweeps_hooks(git: &GitCall, project: &Project) -> Option<&'static str> {
    let args = lists("clean stash", git.verb).then(|| git.args("e exclude m message"))?;
    let spares = args.has("n dry-run") || args.values("e exclude").any(|it| it.text().contains(".claude"));
    let (words, pathspecs) = match (git.verb, &args.operands[..]) {
        ("clean", paths) if args.has("x X") && !spares => ("git clean -x", paths),
        ("stash", operands) if args.has("a all") => match operands {
            [action, ..] if lists("list show", action.text()) => return None,
            [action, ..] if action == "save" => ("git stash --all", &[][..]),
            [action, paths @ ..] if action == "push" => ("git stash --all", paths),
            paths => ("git stash --all", paths),
        },
        _ => return None,
    };
    let hooks = project.root().join(".claude/hooks");
    let holds_hooks =
        |path: &Word| path.known().is_some_and(|path| hooks.starts_with(paths::resolve(Path::new(path))));
    let reaches = pathspecs.iter().any(|path| holds_hooks(&git.path(path)))
        || (pathspecs.is_empty() && holds_hooks(&git.folder));
    (reaches && hooks.exists()).then_some(words)
}
