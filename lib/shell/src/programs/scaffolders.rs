//! Programs that set up a project or an environment in a folder that they are given.

use crate::{Args, Command, Effect, lists};

/// A program, the verbs that make the folder, and its options that take a value. With no verbs, it always does.
const SCAFFOLDERS: &[(&str, &str, &str)] = &[
    ("venv", "", "prompt"),
    ("virtualenv", "", "p python prompt"),
    ("uv", "venv init", "p python prompt name build-backend vcs"),
    ("poetry", "new", "name python"),
    ("django-admin", "startproject", "template"),
    ("cargo", "new init", "name edition vcs registry"),
    ("rails", "new", "d database c css j javascript m template"),
    ("mix", "new", "app module"),
    ("flutter", "create", "t template org platforms project-name"),
];
const JAVASCRIPT_WITH_VALUE: &str = "t template e example import-alias w workspace";

pub fn effects(command: &Command) -> Option<Vec<Effect>> {
    let (program, words) = match command.arguments() {
        [option, module, rest @ ..] if option == "-m" && command.program().starts_with("python") => {
            (module.text(), rest)
        }
        words => (command.program(), words),
    };
    let (verbs, with_value, position) = match program {
        // `npm create vite shop` runs `create-vite shop`.
        "npm" | "pnpm" | "yarn" | "bun" => ("create", JAVASCRIPT_WITH_VALUE, 2),
        _ if program.starts_with("create-") && !program.contains('.') => ("", JAVASCRIPT_WITH_VALUE, 0),
        _ => {
            let (_, verbs, with_value) = SCAFFOLDERS.iter().find(|(name, ..)| *name == program)?;
            (*verbs, *with_value, usize::from(!verbs.is_empty()))
        }
    };
    if !verbs.is_empty() && !lists(verbs, words.first()?.text()) {
        return None;
    }
    let folder = command.path(Args::parse(words, with_value).operands.get(position)?);
    Some(vec![Effect::MakeFolder { target: folder }])
}
