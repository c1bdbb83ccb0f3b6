//! What is wrong with the project: its config, what each guard finds in it, and files that git should not have.

use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use git::Git;
use hook::{Problem, list_of};
use project::config::FILE_NAME;
use project::{Project, child};

use super::REINSTALL;
use super::report::{Check, Section};
use crate::guard::Guard;
use crate::installation::Installation;
use crate::{screen, terminal};

const PATIENCE: Duration = Duration::from_secs(30);

pub fn examine(project: &Project, installation: &Installation, guards: &[Guard]) -> Section {
    let mut section = Section::new("Project");
    match tables(project, installation) {
        // Every guard would only repeat it.
        Err(error) => section
            .extend([Problem::fatal(format!("{error:#}"), "Correct it: no guard can read its settings.")]),
        Ok(problems) => {
            section.extend(problems);
            for guard in guards {
                let failed = |error| {
                    vec![Problem::fatal(format!("it could not examine the project: {error}"), REINSTALL)]
                };
                let problems = ask(guard, project).unwrap_or_else(failed);
                section
                    .checks
                    .extend(problems.into_iter().map(|problem| Check::from(problem).about(guard.name())));
            }
        }
    }
    section.extend(ignored_yet_tracked(project));
    section.or_ok("The guards find nothing wrong with it or their settings")
}

fn tables(project: &Project, installation: &Installation) -> Result<Vec<Problem>> {
    let unknown = project.unknown_tables()?.into_iter();
    let mut problems: Vec<_> =
        unknown.map(|fact| Problem::warning(fact, "Rename the table, or take it out.")).collect();
    // A project's guards add to the user's.
    let of_user = project.home().and_then(|home| Installation::at(home).ok().flatten());
    for guard in project.configured_guards()? {
        if !installation.has_guard(guard) && !of_user.as_ref().is_some_and(|of_user| of_user.has_guard(guard))
        {
            problems.push(Problem::warning(
                format!(
                    "{guard} is configured in {FILE_NAME} but not installed, so nothing applies its settings."
                ),
                format!("Run `install.sh {guard}` for this project, or take the table out."),
            ));
        }
    }
    Ok(problems)
}

fn ask(guard: &Guard, project: &Project) -> Result<Vec<Problem>> {
    let ran = child::run(Command::new(&guard.path).arg("--examine").current_dir(project.root()), PATIENCE)?;
    Ok(serde_json::from_slice(&ran.stdout)?)
}

/// Adding a file to `.gitignore` does not stop git from committing it, once it is tracked.
fn ignored_yet_tracked(project: &Project) -> Option<Problem> {
    const LIST: [&str; 4] = ["ls-files", "-ci", "--exclude-standard", "-z"];
    let listed =
        Git::unattended(project.root(), PATIENCE).run(&LIST).ok().filter(|names| !names.is_empty())?;
    let files: Vec<_> = listed.split_terminator('\0').collect();
    let named = files
        .iter()
        .fold("git rm --cached --".into(), |line: String, file| line + " " + &screen::quoted(file));
    let fits = named.len() + 2 <= screen::COLUMNS - terminal::ITEM_INDENT;
    let command = if fits { named } else { format!("git {} | xargs -0 git rm --cached --", LIST.join(" ")) };
    Some(Problem::warning(
        format!("Git-ignored, yet still tracked: {}.", list_of(files)),
        format!("To keep them on disk and out of new commits, run in the project's root:\n  {command}"),
    ))
}
