//! `guardrails rules`: adds a rule to the project's rules file as a marked block, or takes it out again.

use std::fs;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use lexopt::prelude::*;
use project::{Project, config::nearest};

use crate::cli::Subcommand;
use crate::terminal::{self, Mark, item};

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

macro_rules! rule {
    ($name:literal) => {
        Rule { name: $name, text: include_str!(concat!(env!("GUARDRAILS_TEXTS"), "/rules/", $name, ".md")) }
    };
}

pub const ALL: [Rule; 3] =
    [rule!("evidence-based-completion"), rule!("fail-safe-defaults"), rule!("plan-vs-reality")];
const FILES: [&str; 3] = ["CLAUDE.md", "AGENTS.md", "GEMINI.md"];

fn run(arguments: &mut lexopt::Parser) -> Result<ExitCode> {
    let (mut words, mut folder, mut chosen) = (Vec::new(), None, None);
    while let Some(argument) = arguments.next()? {
        match argument {
            Long("project") => folder = Some(PathBuf::from(arguments.value()?)),
            Long("file") => chosen = Some(PathBuf::from(arguments.value()?)),
            Value(word) => words.push(word.string()?),
            other => return Err(other.unexpected().into()),
        }
    }
    let root = match folder {
        Some(folder) if !folder.is_dir() => bail!("{} is not a folder", folder.display()),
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
    file.save(&rule.added_to(&file.text)?)?;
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
            file.save(&rest)?;
            item(Mark::Ok, format!("removed {} from {}", rule.name, file.name));
        } else if rule.is_in(&rest)? {
            item(Mark::Note, format!("{} holds a copy of {} to delete by hand", file.name, rule.name));
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
pub struct Rule {
    pub name: &'static str,
    pub text: &'static str,
}

impl Rule {
    fn named(name: &str) -> Result<Self> {
        let name = name.trim_start_matches("rules/").trim_end_matches(".md");
        ALL.into_iter().find(|rule| rule.name == name).with_context(|| {
            let meant = nearest(name, ALL.map(|rule| rule.name)).unwrap_or_default();
            format!("there is no rule `{name}`; did you mean `{meant}`?")
        })
    }

    /// As a block, or copied by hand.
    pub fn is_in(&self, text: &str) -> Result<bool> {
        Ok(self.block_in(text)?.is_some() || text.replace('\r', "").contains(&self.body()))
    }

    pub fn added_to(&self, text: &str) -> Result<String> {
        // A file without a final line break stays without one, so that its bytes can be given back.
        let (before, after) = match text.chars().last() {
            _ if self.is_in(text)? => return Ok(text.into()),
            None => ("", "\n"),
            Some('\n') => ("\n", "\n"),
            Some(_) => ("\n", ""),
        };
        let [start, end] = self.marks();
        let block = format!("{before}{start}\n{}\n{end}{after}", self.body());
        Ok(format!("{text}{}", block.replace('\n', line_break(text))))
    }

    pub fn removed_from(&self, text: &str) -> Result<String> {
        let Some(block) = self.block_in(text)? else { return Ok(text.into()) };
        let (before, after, line_break) = (&text[..block.start], &text[block.end..], line_break(text));
        let before = before.strip_suffix(line_break).unwrap_or(before);
        let after = match before.chars().last() {
            None => after.trim_start_matches(line_break),
            Some('\n') => after.strip_prefix(line_break).unwrap_or(after),
            Some(_) => after,
        };
        Ok(format!("{before}{after}"))
    }

    fn marks(&self) -> [String; 2] {
        ["begin", "end"].map(|side| format!("<!-- {side} guardrails rule: {} -->", self.name))
    }

    fn body(&self) -> String {
        self.text.trim_end().replace('\r', "")
    }

    fn block_in(&self, text: &str) -> Result<Option<Range<usize>>> {
        let [start, end] = self.marks();
        let Some(from) = text.find(&start) else { return Ok(None) };
        let length = text[from..].find(&end);
        let length =
            length.with_context(|| format!("the line `{end}` is gone; put it back where the rule ends"))?;
        Ok(Some(from..from + length + end.len()))
    }
}

fn line_break(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

struct RulesFile {
    name: String,
    path: PathBuf,
    text: String,
    /// It is in a folder where a host reads one rule a file, as the installer writes them.
    is_one_rule: bool,
}

impl RulesFile {
    /// Every file that may hold `rule`, whether it exists or not.
    fn all_for(rule: Rule, root: &Path, chosen: Option<&Path>) -> Result<Vec<Self>> {
        if let Some(name) = chosen {
            return Ok(vec![Self::read(root, name, false)?]);
        }
        let folders = hook::hosts::ALL.iter().filter_map(|host| host.facts().rules_folder);
        let own = folders.map(|folder| Self::read(root, format!("{folder}/{}.md", rule.name).as_ref(), true));
        FILES.iter().map(|name| Self::read(root, name.as_ref(), false)).chain(own).collect()
    }

    fn read(root: &Path, name: &Path, is_one_rule: bool) -> Result<Self> {
        let (path, name) = (root.join(name), name.display().to_string());
        let text = match fs::read_to_string(&path) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                String::new()
            }
            read => read.with_context(|| format!("cannot read {name}"))?,
        };
        Ok(Self { name, path, text, is_one_rule })
    }

    /// Writes in place, and keeps a file that a link leads to: `CLAUDE.md` is often a link to `AGENTS.md`.
    fn save(&self, text: &str) -> Result<()> {
        let is_linked = FILES.iter().any(|name| self.path.with_file_name(name).is_symlink());
        let saved = if text.is_empty() && !is_linked {
            fs::remove_file(&self.path)
        } else {
            fs::write(&self.path, text)
        };
        saved.with_context(|| format!("cannot write {}", self.name))
    }
}

#[cfg(test)]
mod tests {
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
