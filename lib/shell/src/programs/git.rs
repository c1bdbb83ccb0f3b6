//! The git subcommands that name the files they change. Those that move the whole tree are not listed.

use super::files::{rename, transfers};
use crate::{Command, Editor, Effect, GitCall, Piece, Word};

pub fn effects(command: &Command) -> Option<Vec<Effect>> {
    let git = command.git()?;
    let restored = |paths: &[Word]| {
        let rewrite = |path| Effect::Rewrite { target: git.path(path), by: Editor::Git, can_miss: false };
        paths.iter().map(rewrite).collect()
    };
    let made = |folder: Option<&Word>| {
        Vec::from_iter(folder.map(|folder| Effect::MakeFolder { target: git.path(folder) }))
    };
    Some(match git.verb {
        "mv" | "rm" if git.args("").has("n dry-run cached") => Vec::new(),
        "mv" => transfers(&git.folder, &git.args(""), rename),
        "rm" => {
            let args = git.args("");
            let removal = |path| Effect::Remove { target: git.path(path), recursive: args.has("r") };
            args.operands.iter().map(removal).collect()
        }
        "stash" => restored(git.after_dashes().unwrap_or_default()),
        "checkout" => restored(&checked_out(&git)),
        "restore" => {
            let args = git.args("s source");
            restored(if args.has("S staged") && !args.has("W worktree") { &[] } else { &args.operands })
        }
        "apply" => Vec::from_iter(patch(&git, &command.stdin)),
        "init" => made(git.args("b initial-branch template").operands.first()),
        "clone" => made(clone_folder(&git).as_ref()),
        "worktree" if git.is("worktree", "add") => made(git.args("b B reason").operands.get(1)),
        "format-patch" => made(git.args("o output-directory").value("o output-directory")),
        "archive" => {
            let args = git.args("o output");
            Vec::from_iter(args.value("o output").map(|file| Effect::Touch { target: git.path(file) }))
        }
        _ => Vec::new(),
    })
}

/// Without `--`, what follows a revision is a path, and so is a lone name that reads like a file's.
fn checked_out(git: &GitCall) -> Vec<Word> {
    let args = git.args("b B orphan");
    let paths = match (git.after_dashes(), &args.operands[..]) {
        (Some(paths), _) => paths,
        (None, paths @ [only]) if names_a_file(only) && !args.has("b B t track orphan") => paths,
        (None, operands) => operands.get(1..).unwrap_or_default(),
    };
    paths.into()
}

/// `src/app.js` does, and `release/1.2` does not.
fn names_a_file(word: &Word) -> bool {
    let extension = word.program().rsplit_once('.').map_or("", |split| split.1);
    word == "."
        || (extension.starts_with(char::is_alphabetic)
            && extension != "x"
            && extension.chars().all(char::is_alphanumeric))
}

fn patch(git: &GitCall, stdin: &[Piece]) -> Option<Effect> {
    let args = git.args("p directory exclude include whitespace");
    let files = args.operands.iter().filter(|file| *file != "-");
    let files: Vec<_> = files.map(|file| Piece::File(git.path(file))).collect();
    let content = if files.is_empty() { stdin.into() } else { files };
    let strip = args.value("p").map_or(Some(1), |count| count.text().parse().ok());
    let applies = !args.has("check stat numstat summary cached") || args.has("apply");
    applies.then(|| Effect::Patch { content, folder: git.folder.clone(), strip })
}

/// With no folder given, a clone is named after its repository.
fn clone_folder(git: &GitCall) -> Option<Word> {
    let args = git.args("b branch depth o origin c config filter reference j jobs");
    let named_after = |url: &Word| {
        let name = url.known()?.trim_end_matches('/').trim_end_matches(".git").rsplit(['/', ':']).next()?;
        Some(Word::exact(name))
    };
    args.operands.get(1).cloned().or_else(|| named_after(args.operands.first()?))
}
