//! Formatters and fixers, for the files and folders that they are given.

use crate::{Args, Command, Effect};

/// The words that name one, and the options that make it write (with none, it always does).
const FORMATTERS: &[(&str, &str)] = &[
    ("prettier", "w write"),
    ("eslint", "fix"),
    ("stylelint", "fix"),
    ("biome format", "write fix"),
    ("biome check", "write fix apply"),
    ("black", ""),
    ("isort", ""),
    ("ruff format", ""),
    ("ruff check", "fix"),
    ("autopep8", "i in-place"),
    ("gofmt", "w"),
    ("gofumpt", "w"),
    ("goimports", "w"),
    ("rustfmt", ""),
    ("clang-format", "i"),
    ("shfmt", "w write"),
    ("rubocop", "a A autocorrect autocorrect-all"),
    ("dos2unix", ""),
    ("unix2dos", ""),
];
const WITH_VALUE: &str =
    "config ignore-path ext parser plugin log-level line-length edition select ignore exclude profile local";

pub fn effects(command: &Command) -> Option<Vec<Effect>> {
    let own = command.program();
    FORMATTERS.iter().filter(|(name, _)| name.starts_with(own)).find_map(|(name, writes)| {
        let (program, verb) = name.split_once(' ').unwrap_or((name, ""));
        let args = (program == own).then(|| Args::parse(command.arguments(), WITH_VALUE))?;
        let paths = match args.operands.split_first() {
            _ if verb.is_empty() => &args.operands[..],
            Some((first, paths)) if first == verb => paths,
            _ => return None,
        };
        let writes = if writes.is_empty() { !args.has("check check-only diff") } else { args.has(writes) };
        let format = |path| Effect::Format { target: command.path(path) };
        Some(if writes { paths.iter().map(format).collect() } else { Vec::new() })
    })
}
