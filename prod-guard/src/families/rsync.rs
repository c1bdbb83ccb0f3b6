//! `rsync --delete`, which removes whatever the source lacks.

use std::path::{Path, PathBuf};

use anyhow::Result;
use project::paths;
use shell::{Args, Word};

use super::delete::CODE;
use crate::danger::Danger;
use crate::line::Step;
use crate::loss;

const SAFER: &str = "Preview it with --dry-run, or keep what it removes with --backup-dir.";

pub fn judge(step: Step) -> Result<Option<Danger>> {
    let command = step.command;
    if command.program() != "rsync"
        || !command.arguments().iter().any(|word| word.text().starts_with("--del"))
    {
        return Ok(None);
    }
    let args = Args::parse(command.arguments(), shell::RSYNC_WITH_VALUE);
    let deletes =
        args.has("del delete delete-before delete-during delete-delay delete-after delete-excluded");
    let Some((to, sources)) =
        args.operands.split_last().filter(|_| deletes && !args.has("n dry-run b backup backup-dir"))
    else {
        return Ok(None);
    };
    let danger = |loses: &str| Some(Danger::new(CODE, "rsync --delete", loses, SAFER));
    if let Some((_, path)) = on_other_machine(to) {
        let is_scratch = path.starts_with('/') && loss::is_disposable_target(step, &Word::exact(path));
        return Ok(if is_scratch {
            None
        } else {
            danger(&format!("whatever {to} has that the source lacks"))
        });
    }
    let excluded: Vec<_> = args.values("exclude").filter(|_| !args.has("delete-excluded")).collect();
    for from in sources {
        // Without a final slash the folder itself is copied, and only that copy is pruned.
        let is_content = from.text().ends_with('/') || from.text().ends_with('.');
        let name = Word::exact(paths::file_name(Path::new(from.text())));
        let mirror = if is_content { command.path(to) } else { command.path(to).join(&name) };
        let original =
            command.path(from).known().filter(|_| on_other_machine(from).is_none()).map(PathBuf::from);
        let folder = paths::resolve(Path::new(mirror.text()));
        let is_pruned = |file: &Path| {
            let below = file.strip_prefix(&folder).unwrap_or(file);
            let is_in_source = original.as_ref().is_some_and(|original| original.join(below).exists());
            file != folder
                && !is_in_source
                && !excluded.iter().any(|pattern| excludes(&pattern.literal(), below))
        };
        if let Some(loses) = loss::of_deleting(step, &[mirror], &is_pruned)? {
            return Ok(danger(&loses));
        }
    }
    Ok(None)
}

fn on_other_machine(operand: &Word) -> Option<(&str, &str)> {
    operand.text().split_once(':').filter(|(host, _)| !host.contains('/'))
}

fn excludes(pattern: &str, below: &Path) -> bool {
    let pattern = pattern.trim_end_matches('/');
    let pattern = pattern.strip_prefix('/').map_or_else(|| format!("**/{pattern}"), String::from);
    below.ancestors().any(|path| fast_glob::glob_match(&pattern, paths::slashed(path)))
}
