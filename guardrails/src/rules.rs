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

/// `rules` in this crate is a link to the repository's folder, which `cargo package` follows.
const RULES: [(&str, &str); 3] = [
    ("evidence-based-completion", include_str!("../rules/evidence-based-completion.md")),
    ("fail-safe-defaults", include_str!("../rules/fail-safe-defaults.md")),
    ("plan-vs-reality", include_str!("../rules/plan-vs-reality.md")),
];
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
    let names = chosen.map_or_else(|| FILES.map(PathBuf::from).into(), |file| vec![file]);
    let mut files = names.iter().map(|name| RulesFile::read(&root, name)).collect::<Result<Vec<_>>>()?;
    let (action, names) = words.split_first().map_or(("list", &[][..]), |(action, names)| (action, names));
    let rules = names.iter().map(|name| Rule::named(name)).collect::<Result<Vec<_>>>()?;
    match action {
        "list" => list(&files)?,
        "add" | "remove" if rules.is_empty() => bail!("name a rule: {}", RULES.map(|rule| rule.0).join(", ")),
        "add" => rules.iter().try_for_each(|rule| add(rule, &mut files))?,
        "remove" => rules.iter().try_for_each(|rule| remove(rule, &mut files))?,
        _ => bail!("unknown action `{action}`; use list, add or remove"),
    }
    Ok(ExitCode::SUCCESS)
}

fn list(files: &[RulesFile]) -> Result<()> {
    let rows = RULES.map(|(name, text)| {
        let place = Rule { name, text }.holder(files)?.map(|file| format!("in {}", file.name));
        Ok([name.to_owned(), place.unwrap_or_else(|| "not added".into())])
    });
    terminal::table(rows.into_iter().collect::<Result<Vec<_>>>()?);
    Ok(())
}

fn add(rule: &Rule, files: &mut [RulesFile]) -> Result<()> {
    if let Some(file) = rule.holder(files)? {
        item(Mark::Ok, format!("{} is already in {}", rule.name, file.name));
        return Ok(());
    }
    let file = &mut files[files.iter().position(|file| file.path.exists()).unwrap_or(0)];
    let text = file.text.as_str();
    // A file without a final line break stays without one, so that `remove` can give its bytes back.
    let (before, after) = match text.chars().last() {
        None => ("", "\n"),
        Some('\n') => ("\n", "\n"),
        Some(_) => ("\n", ""),
    };
    let [start, end] = rule.marks();
    let block = format!("{before}{start}\n{}\n{end}{after}", rule.body()).replace('\n', file.line_break());
    file.save(format!("{text}{block}"))?;
    item(Mark::Ok, format!("added {} to {}", rule.name, file.name));
    Ok(())
}

fn remove(rule: &Rule, files: &mut [RulesFile]) -> Result<()> {
    let mut removed = false;
    for file in files.iter_mut() {
        let Some(block) = rule.block_in(file)? else { continue };
        let line_break = file.line_break();
        let (before, after) = (&file.text[..block.start], &file.text[block.end..]);
        let before = before.strip_suffix(line_break).unwrap_or(before);
        let after = match before.chars().last() {
            None => after.trim_start_matches(line_break),
            Some('\n') => after.strip_prefix(line_break).unwrap_or(after),
            Some(_) => after,
        };
        file.save(format!("{before}{after}"))?;
        item(Mark::Ok, format!("removed {} from {}", rule.name, file.name));
        removed = true;
    }
    match rule.holder(files)? {
        Some(file) => {
            item(Mark::Note, format!("{} holds a copy of {} to delete by hand", file.name, rule.name))
        }
        None if !removed => item(Mark::Ok, format!("{} was not added", rule.name)),
        None => {}
    }
    Ok(())
}

struct Rule {
    name: &'static str,
    text: &'static str,
}

impl Rule {
    fn named(name: &str) -> Result<Self> {
        let name = name.trim_start_matches("rules/").trim_end_matches(".md");
        let Some((name, text)) = RULES.into_iter().find(|rule| rule.0 == name) else {
            let meant = nearest(name, RULES.map(|rule| rule.0)).unwrap_or_default();
            bail!("there is no rule `{name}`; did you mean `{meant}`?");
        };
        Ok(Self { name, text })
    }

    fn marks(&self) -> [String; 2] {
        ["begin", "end"].map(|side| format!("<!-- {side} guardrails rule: {} -->", self.name))
    }

    fn body(&self) -> String {
        self.text.trim_end().replace('\r', "")
    }

    fn block_in(&self, file: &RulesFile) -> Result<Option<Range<usize>>> {
        let [start, end] = self.marks();
        let Some(from) = file.text.find(&start) else { return Ok(None) };
        let length = file.text[from..].find(&end).with_context(|| {
            format!("{} has lost the line `{end}`; put it back where the rule ends", file.name)
        })?;
        Ok(Some(from..from + length + end.len()))
    }

    /// The first file that has this rule, as a block or copied by hand.
    fn holder<'f>(&self, files: &'f [RulesFile]) -> Result<Option<&'f RulesFile>> {
        for file in files {
            if self.block_in(file)?.is_some() || file.text.replace('\r', "").contains(&self.body()) {
                return Ok(Some(file));
            }
        }
        Ok(None)
    }
}

struct RulesFile {
    name: String,
    path: PathBuf,
    text: String,
}

impl RulesFile {
    fn read(root: &Path, name: &Path) -> Result<Self> {
        let (path, name) = (root.join(name), name.display().to_string());
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            read => read.with_context(|| format!("cannot read {name}"))?,
        };
        Ok(Self { name, path, text })
    }

    fn line_break(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    /// Writes in place: `CLAUDE.md` is often a link to `AGENTS.md`.
    fn save(&mut self, text: String) -> Result<()> {
        let is_spent = text.is_empty() && !self.path.is_symlink();
        let saved = if is_spent { fs::remove_file(&self.path) } else { fs::write(&self.path, &text) };
        self.text = text;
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
        let text = format!("{}<!-- begin guardrails rule: plan-vs-reality -->\nMine.\n", RULES[1].1);
        fs::write(&file, &text).unwrap();
        rules(project.path(), "add fail-safe-defaults").unwrap();
        let error = rules(project.path(), "remove plan-vs-reality").unwrap_err();
        assert!(error.to_string().starts_with("CLAUDE.md has lost the line"));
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
    fn every_file_in_the_rules_folder_is_offered() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("rules");
        for entry in fs::read_dir(folder).unwrap() {
            Rule::named(entry.unwrap().file_name().to_str().unwrap()).unwrap();
        }
    }
}
