//! The git subcommands that name the files they change. Those that move the whole tree are not listed.

use super::files::{rename, transfers};
use crate::{Args, Command, Effect, Piece, Word};

/// The subcommand with its arguments, as a command run in the folder that `-C` names.
pub fn subcommand(command: &Command) -> Option<Command> {
    if command.program() != "git" {
        return None;
    }
    let (global, rest) = Args::leading(command.arguments(), "C c git-dir work-tree namespace");
    let cwd = global.values("C").fold(command.cwd.clone(), |cwd, folder| cwd.enter(folder));
    Some(Command { words: rest.into(), cwd, ..command.clone() })
}

pub fn effects(command: &Command) -> Option<Vec<Effect>> {
    let git = subcommand(command)?;
    let args = |with_value| Args::parse(git.arguments(), with_value);
    let restored = |paths: &[Word]| {
        let rewrite = |path| Effect::Rewrite {
            target: git.path(path),
            by: format!("git {}", git.program()),
            can_miss: false,
        };
        paths.iter().map(rewrite).collect()
    };
    let made = |folder: Option<&Word>| {
        Vec::from_iter(folder.map(|folder| Effect::MakeFolder { target: git.path(folder) }))
    };
    Some(match git.program() {
        "mv" | "rm" if args("").has("n dry-run cached") => Vec::new(),
        "mv" => transfers(&git, &args(""), rename),
        "rm" => {
            let args = args("");
            args.operands
                .iter()
                .map(|path| Effect::Remove { target: git.path(path), recursive: args.has("r") })
                .collect()
        }
        "checkout" | "stash" => {
            let operands = args("b B m message orphan").operands;
            // Without `--`, what follows a revision is a path, and so is a lone name that reads like a file's.
            let paths = match (git.arguments().splitn(2, |word| word == "--").nth(1), &operands[..]) {
                (Some(paths), _) => paths,
                _ if git.program() == "stash" => &[],
                (None, [only]) if names_a_file(only) && !args("").has("b B t track") => &operands,
                (None, operands) => operands.get(1..).unwrap_or_default(),
            };
            restored(paths)
        }
        "restore" => {
            let args = args("s source");
            restored(if args.has("S staged") && !args.has("W worktree") { &[] } else { &args.operands })
        }
        "apply" => {
            let args = args("p directory exclude include whitespace");
            let files =
                args.operands.iter().filter(|file| *file != "-").map(|file| Piece::File(git.path(file)));
            let content = Some(files.collect::<Vec<_>>())
                .filter(|files| !files.is_empty())
                .unwrap_or(git.stdin.clone());
            let strip = args.value("p").map_or(Some(1), |count| count.text().parse().ok());
            let applies = !args.has("check stat numstat summary cached") || args.has("apply");
            Vec::from_iter(applies.then(|| Effect::Patch { content, folder: git.cwd.clone(), strip }))
        }
        "init" => made(args("b initial-branch template").operands.first()),
        "clone" => made(args("b branch depth o origin c config filter reference j jobs").operands.get(1)),
        "worktree" => {
            made(args("b B reason").operands.split_first().filter(|(verb, _)| *verb == "add")?.1.first())
        }
        _ => Vec::new(),
    })
}

/// `src/app.js` does, and `release/1.2` does not.
fn names_a_file(word: &Word) -> bool {
    let extension = word.program().rsplit_once('.').map_or("", |split| split.1);
    word == "."
        || (extension.starts_with(char::is_alphabetic)
            && extension != "x"
            && extension.chars().all(char::is_alphanumeric))
}
