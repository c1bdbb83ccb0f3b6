//! `guardrails rules`: adds a rule to the project's rules file as a marked block, or takes it out again.

mod file;
mod rule;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use lexopt::prelude::*;
use project::Project;

use crate::arguments;
use crate::cli::Subcommand;
use crate::terminal::{self, Mark, item};
use file::RulesFile;
pub use rule::{ALL, Rule};

pub const COMMAND: Subcommand = Subcommand {
    name: "rules",
    arguments: "[list | add NAME... | remove NAME...] [--project DIR] [--file FILE]",
    summary: "Add a rule to CLAUDE.md or AGENTS.md, or take it out",
    details: "Options:
  --project DIR  The project (default: the one around the working directory)
  --file FILE    The rules file, relative to the project (default: the first of CLAUDE.md,
                 AGENTS.md and GEMINI.md that exists, else a new CLAUDE.md)

A rule is added once, at the end, between two comments. The rest of the file stays as it is.",
    run,
};

fn run(parser: &mut lexopt::Parser) -> Result<ExitCode> {
    let (mut words, mut folder, mut chosen) = (Vec::new(), None, None);
    while let Some(argument) = parser.next()? {
        match argument {
            Long("project") => folder = Some(arguments::folder(parser.value()?)?),
            Long("file") => chosen = Some(PathBuf::from(parser.value()?)),
            Value(word) => words.push(word.string()?),
            other => return Err(other.unexpected().into()),
        }
    }
    let root = match folder {
        Some(folder) => folder,
        None => Project::here()?.root().into(),
    };
    let (action, names) = words.split_first().map_or(("list", &[][..]), |(action, names)| (action, names));
    let named = names.iter().map(|name| Rule::named(name)).collect::<Result<Vec<_>>>()?;
    let files = |rule| RulesFile::all_for(rule, &root, chosen.as_deref());
    match action {
        "list" => {
            let row = |rule: Rule| {
                let place = holder(rule, &files(rule)?)?.map(|file| format!("in {}", file.name));
                Ok([rule.name.to_owned(), place.unwrap_or_else(|| "not added".into())])
            };
            terminal::table(ALL.into_iter().map(row).collect::<Result<Vec<_>>>()?);
        }
        "add" | "remove" if named.is_empty() => {
            bail!("name a rule: {}", ALL.map(|rule| rule.name).join(", "))
        }
        "add" => named.into_iter().try_for_each(|rule| add(rule, &files(rule)?))?,
        "remove" => named.into_iter().try_for_each(|rule| remove(rule, &files(rule)?))?,
        _ => bail!("unknown action `{action}`; use list, add or remove"),
    }
    Ok(ExitCode::SUCCESS)
}

fn holder(rule: Rule, files: &[RulesFile]) -> Result<Option<&RulesFile>> {
    for file in files {
        if rule.is_in(&file.text).with_context(|| file.name.clone())? {
            return Ok(Some(file));
        }
    }
    Ok(None)
}

fn add(rule: Rule, files: &[RulesFile]) -> Result<()> {
    if let Some(file) = holder(rule, files)? {
        item(Mark::Ok, format!("{} is already in {}", rule.name, file.name));
        return Ok(());
    }
    let file = files.iter().find(|file| file.path.exists() && !file.is_one_rule).unwrap_or(&files[0]);
    file.save(rule.added_to(&file.text)?)?;
    item(Mark::Ok, format!("added {} to {}", rule.name, file.name));
    Ok(())
}

fn remove(rule: Rule, files: &[RulesFile]) -> Result<()> {
    if holder(rule, files)?.is_none() {
        item(Mark::Ok, format!("{} was not added", rule.name));
    }
    for file in files {
        let is_whole = file.is_one_rule && file.text.replace('\r', "").trim_end() == rule.body();
        let rest = if is_whole { String::new() } else { rule.removed_from(&file.text)? };
        if rest != file.text {
            file.save(rest)?;
            item(Mark::Ok, format!("removed {} from {}", rule.name, file.name));
        } else if rule.is_in(&rest)? {
            item(Mark::Note, format!("{} holds a copy of {} to delete by hand", file.name, rule.name));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::*;

    fn rules(root: &Path, arguments: &str) -> Result<ExitCode> {
        let words = arguments.split(' ').chain(["--project", root.to_str().unwrap()]);
        run(&mut lexopt::Parser::from_args(words))
    }

    #[test]
    fn a_rule_is_added_once_and_removing_it_gives_the_bytes_back() {
        for original in ["# Shop\n", "# Shop", "# Shop\n\n", "\u{feff}# Shop\r\n\r\nUse tabs.\r\n", "a\r\nb"]
        {
            for order in ["plan-vs-reality fail-safe-defaults", "fail-safe-defaults plan-vs-reality"] {
                let project = tempfile::tempdir().unwrap();
                let file = project.path().join("AGENTS.md");
                fs::write(&file, original).unwrap();
                rules(project.path(), "add plan-vs-reality fail-safe-defaults plan-vs-reality").unwrap();
                let text = fs::read_to_string(&file).unwrap();
                assert!(text.starts_with(original));
                assert_eq!(text.matches("## Plans and reality").count(), 1);
                assert_eq!(text.contains("reality\r\n"), original.contains('\r'));
                rules(project.path(), &format!("remove {order}")).unwrap();
                assert_eq!(fs::read_to_string(&file).unwrap(), original);
            }
        }
    }

    #[test]
    fn a_file_made_for_a_rule_goes_with_it() {
        let project = tempfile::tempdir().unwrap();
        rules(project.path(), "add evidence-based-completion").unwrap();
        assert!(project.path().join("CLAUDE.md").exists());
        rules(project.path(), "remove evidence-based-completion").unwrap();
        assert!(!project.path().join("CLAUDE.md").exists());
    }

    #[test]
    fn a_copy_made_by_hand_and_a_block_without_its_end_are_left_alone() {
        let project = tempfile::tempdir().unwrap();
        let file = project.path().join("CLAUDE.md");
        let text = format!("{}<!-- begin guardrails rule: plan-vs-reality -->\nMine.\n", ALL[1].text);
        fs::write(&file, &text).unwrap();
        rules(project.path(), "add fail-safe-defaults").unwrap();
        let error = rules(project.path(), "remove plan-vs-reality").unwrap_err();
        assert!(format!("{error:#}").starts_with("CLAUDE.md: the line"));
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }

    #[cfg(unix)]
    #[test]
    fn a_linked_rules_file_stays_a_link() {
        let project = tempfile::tempdir().unwrap();
        let (link, file) = (project.path().join("CLAUDE.md"), project.path().join("AGENTS.md"));
        fs::write(&file, "# Shop\n").unwrap();
        std::os::unix::fs::symlink("AGENTS.md", &link).unwrap();
        rules(project.path(), "add plan-vs-reality").unwrap();
        assert!(link.is_symlink() && fs::read_to_string(&file).unwrap().contains("## Plans"));
        rules(project.path(), "remove plan-vs-reality").unwrap();
        assert_eq!(fs::read_to_string(&link).unwrap(), "# Shop\n");
    }

    #[test]
    fn a_rule_that_the_installer_wrote_is_known() {
        let project = tempfile::tempdir().unwrap();
        let installed = project.path().join(".claude/rules/fail-safe-defaults.md");
        fs::create_dir_all(installed.parent().unwrap()).unwrap();
        fs::write(&installed, ALL[1].text).unwrap();
        rules(project.path(), "add fail-safe-defaults").unwrap();
        rules(project.path(), "remove fail-safe-defaults").unwrap();
        assert!(!installed.exists() && !project.path().join("CLAUDE.md").exists());
    }

    #[test]
    fn every_file_in_the_rules_folder_is_offered() {
        let folder = Path::new(env!("GUARDRAILS_TEXTS")).join("rules");
        for entry in fs::read_dir(folder).unwrap() {
            Rule::named(entry.unwrap().file_name().to_str().unwrap()).unwrap();
        }
    }
}
