//! Commands that switch guards off without naming a file.

use std::path::Path;

use project::{Project, lists, paths};
use shell::{Args, Command, Word};

/// A program, and the operands that it starts with.
const SWITCHES: [(&str, &[&str]); 9] = [
    ("guardrails", &["uninstall"]),
    ("guardrails", &["allow"]),
    ("review-lockout", &["unlock"]),
    ("cargo", &["uninstall", "agent-guardrails"]),
    ("claude", &["plugin", "uninstall"]),
    ("claude", &["plugin", "remove"]),
    ("claude", &["plugin", "disable"]),
    ("claude", &["plugin", "marketplace", "remove"]),
    ("git", &["config", "core.hooksPath", ANY]),
];

const ANY: &str = "";

/// The words by which `command` would switch a guard off or lift a refusal.
pub fn switches_off(command: &Command, project: &Project) -> Option<String> {
    let program = command.program();
    if command.remote.is_some() || SWITCHES.iter().all(|(switch, _)| *switch != program) {
        return None;
    }
    let args = Args::parse(command.arguments(), "C c e m message exclude project host agent scope");
    if args.has("h help") {
        return None;
    }
    let opens_with = |words: &[&str]| {
        let fits =
            |(word, operand): (&&str, &Word)| *word == ANY || operand.text().eq_ignore_ascii_case(word);
        words.len() <= args.operands.len() && words.iter().zip(&args.operands).all(fits)
    };
    let switch = SWITCHES.iter().find(|(switch, words)| *switch == program && opens_with(words));
    let named = switch.map(|(_, words)| format!("{program} {}", words.join(" ")).trim_end().into());
    named.or_else(|| (program == "git").then(|| sweeps_hooks(command, &args, project))?.map(String::from))
}

/// The installed guards are ignored by git, so they go with the build output.
fn sweeps_hooks(command: &Command, args: &Args, project: &Project) -> Option<&'static str> {
    let spares = args.has("n dry-run") || args.values("e exclude").any(|it| it.text().contains(".claude"));
    let (words, pathspecs) = match &args.operands[..] {
        [verb, paths @ ..] if verb == "clean" && args.has("x X") && !spares => ("git clean -x", paths),
        [verb, rest @ ..] if verb == "stash" && args.has("a all") => match rest {
            [action, ..] if lists("list show", action.text()) => return None,
            [action, ..] if action == "save" => ("git stash --all", &[][..]),
            [action, paths @ ..] if action == "push" => ("git stash --all", paths),
            paths => ("git stash --all", paths),
        },
        _ => return None,
    };
    let hooks = project.root().join(".claude/hooks");
    let cwd = args.value("C").map_or(command.cwd.clone(), |folder| command.path(folder));
    let holds_hooks =
        |path: Word| path.known().is_some_and(|path| hooks.starts_with(paths::resolve(Path::new(path))));
    let reaches = pathspecs.iter().any(|path| holds_hooks(cwd.join(path)))
        || (pathspecs.is_empty() && holds_hooks(cwd));
    (reaches && hooks.exists()).then_some(words)
}
