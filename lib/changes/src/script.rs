//! Reads a shell call from the directory that it started in.

use std::path::{Path, PathBuf};

use anyhow::Result;
use hook::{Dialect, Event, Moment, Tool};
use project::{Project, paths};
use shell::{Script, Start};

/// The commands of a shell call, with no look at the files that they touch. `None` for any other event.
pub fn script_of(event: &Event, project: &Project) -> Result<Option<Script>> {
    let Some(Tool::Shell { command, dialect }) = event.moment.call().map(|call| &call.tool) else {
        return Ok(None);
    };
    let (home, temp) = (paths::home(), paths::from_env("TMPDIR").or_else(|| paths::from_env("TEMP")));
    // Finding the root costs several system calls, and only `git rev-parse` needs it.
    let resolved = command.contains("--show-toplevel").then(|| paths::resolve(&event.cwd));
    let root = resolved.as_deref().and_then(|cwd| project.root_of(cwd)).unwrap_or(&event.cwd);
    let read = |cwd: &Path| {
        let start = Start { cwd, home: home.as_deref(), temp: temp.as_deref(), root };
        match dialect {
            Dialect::Bash => shell::bash(command, start),
            Dialect::PowerShell => shell::powershell(command, start),
        }
    };
    let script = read(&event.cwd)?;
    let has_moved = matches!(event.moment, Moment::After(..)) && event.host.facts().cwd_follows_cd;
    let start =
        script.final_cwd.known().filter(|_| has_moved).and_then(|end| rewind(&event.cwd, Path::new(end)));
    Ok(Some(match start {
        Some(start) => read(&start)?,
        None => script,
    }))
}

/// Where a line must have started to leave the shell in `now`, given that from `now` it would go on to `again`.
///
/// After `cd src && sed -i ... a.js` the host reports `src`, and reading the line from there would edit `src/src/a.js`.
fn rewind(now: &Path, again: &Path) -> Option<PathBuf> {
    let shared = now.ancestors().find(|folder| again.starts_with(folder))?;
    let (up, down) = (now.strip_prefix(shared).ok()?, again.strip_prefix(shared).ok()?);
    if now == again || !now.ends_with(down) {
        return None;
    }
    let mut start = now.ancestors().nth(down.iter().count())?.to_path_buf();
    // The folders that `cd ..` came out of are no longer known, and no longer matter.
    start.extend(up.iter().map(|_| "_"));
    Some(start)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_cd_that_has_already_happened_is_undone() {
        let rewound =
            |now, again| rewind(Path::new(now), Path::new(again)).map(|start| start.display().to_string());
        assert_eq!(rewound("/shop/src", "/shop/src/src").as_deref(), Some("/shop"));
        assert_eq!(rewound("/shop", "/").as_deref(), Some("/shop/_"));
        assert_eq!(rewound("/shop", "/shop"), None);
        // The host puts the shell back once it leaves the project.
        assert_eq!(rewound("/shop", "/tmp/probe"), None);
    }
}
