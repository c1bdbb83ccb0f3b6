//! Keeps `MEMORY.md` short enough that the host loads all of it.
//!
//! The host cuts the file off at a fixed size, which drops the newest entries first.

mod size;

use std::path::{Path, PathBuf};

use anyhow::Result;
use changes::Changes;
use hook::{
    Call, Canary, Context, Description, Finding, Guard, Moment, OnFailure, Problem, Sign, Tool, Trigger,
    Verdict,
};
use project::{Globs, Project, files, paths};
use serde::Deserialize;

use size::Size;

const TOO_LONG: &str = "memory-guard/too-long";
const OVERFLOWED: &str = "memory-guard/overflowed";
const INDEX: &str = "MEMORY.md";

pub struct MemoryGuard;

#[derive(Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Config {
    files: Globs,
    max_lines: usize,
    max_chars: usize,
}

impl Default for Config {
    fn default() -> Self {
        Self { files: Globs::of(&[INDEX]), max_lines: 150, max_chars: 25_000 }
    }
}

impl Guard for MemoryGuard {
    const NAME: &str = "memory-guard";
    type Config = Config;

    fn description() -> Description {
        let write = |lines| [Moment::before(Tool::write(INDEX, &"- note\n".repeat(lines)))];
        // A user-level config must not move the limit that the canaries test.
        let limit = "[memory-guard]\nfiles = [\"MEMORY.md\"]\nmax-lines = 150\nmax-chars = 25000\n";
        Description {
            findings: vec![
                Finding::new(TOO_LONG, "The change would take a memory file past its limit. It is refused."),
                Finding::new(
                    OVERFLOWED,
                    "A change whose result could not be known first took the file past its limit.",
                ),
            ],
            sample_config: "[memory-guard]\n\
                files = [\"MEMORY.md\"]  # a bare name matches anywhere, the host's own index included\n\
                max-lines = 150\n\
                max-chars = 25000      # UTF-16 units, as the host counts\n"
                .into(),
            canaries: [Canary::fires(TOO_LONG, write(151)), Canary::silent(write(150))]
                .map(|canary| canary.file(project::config::FILE_NAME, limit))
                .into(),
            needs_disk: true,
            ..Description::new(
                Self::NAME,
                "Keeps MEMORY.md short enough that the host loads all of it.",
                OnFailure::Ask,
                [&Trigger::BEFORE_CHANGES[..], &Trigger::AFTER_CHANGES].concat(),
            )
            .following_up_only()
            .watching_for([Sign::Change, Sign::Opaque])
        }
    }

    fn judge(context: &Context) -> Result<Verdict> {
        match &context.event.moment {
            Moment::Before(call) => predict(context, call),
            Moment::After(call, _) => measure(context, call),
            _ => Ok(Verdict::Pass),
        }
    }

    fn examine(project: &Project, config: &Config) -> Vec<Problem> {
        // A bare name may well be for a file outside the project.
        let placed: Vec<_> = config.files.iter().filter(|glob| glob.contains('/')).collect();
        Problem::unmatched(project, "files", &Globs::of(&placed))
    }
}

fn predict(context: &Context, call: &Call) -> Result<Verdict> {
    let project = &context.project;
    let changes = changes::of(context.event, project)?;
    let writes_unnamed = changes.may_write_more(context.event);
    let config = match changes.writes().next() {
        Some(_) => MemoryGuard::config(project)?,
        // This call cannot be refused, so a broken config must not hold it up.
        None if writes_unnamed => MemoryGuard::config(project).unwrap_or_default(),
        None => return Ok(Verdict::Pass),
    };
    let mut unsure = if writes_unnamed { config.within_reach(project, &changes) } else { Vec::new() };
    for change in changes
        .writes()
        .filter(|change| config.watches(project, &change.path) || config.watches(project, &change.named))
    {
        unsure.push(change.path.clone());
        let Some(text) = change.at_least() else { continue };
        let (before, after) = (Size::of(&change.on_disk()?.unwrap_or_default()), Size::of(&text));
        if let Some(excess) = after.excess(before, config.limit()) {
            let fact = format!("{} would reach", project.show(&change.path));
            return Ok(Verdict::Deny(Finding::new(TOO_LONG, config.advice(&fact, after, excess))));
        }
    }
    if !unsure.is_empty() && !context.event.replay {
        let sizes: Vec<_> = unsure.into_iter().map(|path| (size_of(&path), path)).collect();
        if let Err(error) = context.call_store(call).and_then(|store| store.write(&sizes)) {
            context.notify_once(&format!("Memory files are not measured after a change: {error:#}"));
        }
    }
    Ok(Verdict::Pass)
}

/// Even a known result is measured: a loop may have repeated it.
fn measure(context: &Context, call: &Call) -> Result<Verdict> {
    let project = &context.project;
    let noted = context.call_store(call).and_then(|store| store.take::<Vec<(Size, PathBuf)>>());
    let Ok(Some(sizes)) = noted else { return Ok(Verdict::Pass) };
    let config = MemoryGuard::config(project)?;
    let overflow = sizes.iter().find_map(|(before, path)| {
        let (fact, after) = (format!("{} now has", project.show(path)), size_of(path));
        Some(config.advice(&fact, after, after.excess(*before, config.limit())?))
    });
    Ok(overflow.map_or(Verdict::Pass, |message| Verdict::Advise(Finding::new(OVERFLOWED, message))))
}

fn size_of(path: &Path) -> Size {
    Size::of(&files::read_text(path).ok().flatten().unwrap_or_default())
}

impl Config {
    fn limit(&self) -> Size {
        Size { lines: self.max_lines, chars: self.max_chars }
    }

    fn watches(&self, project: &Project, path: &Path) -> bool {
        self.files.matches(project, path)
    }

    /// The memory files that a write to somewhere unknown could be to.
    fn within_reach(&self, project: &Project, changes: &Changes) -> Vec<PathBuf> {
        let slug = project.main_root().to_string_lossy().replace(|it: char| !it.is_ascii_alphanumeric(), "-");
        let of_host = project.home().map(|home| home.join(".claude/projects").join(slug).join("memory"));
        let named = changes.unresolved.iter().filter_map(|change| change.within.clone()).take(16);
        let folders = [project.root().to_path_buf()].into_iter().chain(of_host).chain(named);
        let mut paths: Vec<_> =
            folders.flat_map(|folder| self.files.iter().map(move |glob| folder.join(glob))).collect();
        paths.retain(|path| path.is_file());
        paths.iter().map(|path| paths::resolve(path)).collect()
    }

    fn advice(&self, fact: &str, size: Size, excess: Size) -> String {
        let shown = |size: Size| {
            let measures = [(excess.lines, size.lines, "line"), (excess.chars, size.chars, "character")];
            let over = measures.into_iter().filter(|(excess, ..)| *excess > 0);
            let counts =
                over.map(|(_, count, unit)| format!("{count} {unit}{}", if count == 1 { "" } else { "s" }));
            counts.collect::<Vec<_>>().join(" and ")
        };
        let (size, limit, excess) = (shown(size), shown(self.limit()), shown(excess));
        format!(
            "{fact} {size}; the limit is {limit}, so {excess} must go. Move detail into topic files beside it \
             and leave a one-line link to each, rather than deleting what still matters."
        )
    }
}
