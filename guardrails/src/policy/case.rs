//! The file of cases.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use hook::{Level, Moment, Outcome, Status, Tool};
use project::{Project, files, paths};
use serde::Deserialize;
use toml::Spanned;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    case: Vec<Spanned<Table>>,
}

/// A case or one of its earlier steps, as written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Table {
    name: Option<String>,
    #[serde(default)]
    files: BTreeMap<String, Text>,
    #[serde(default)]
    steps: Vec<Table>,
    expect: Option<String>,
    code: Option<String>,
    says: Option<String>,

    agent: Option<String>,
    run: Option<String>,
    output: Option<String>,
    fails: Option<bool>,
    write: Option<PathBuf>,
    content: Option<Text>,
    edit: Option<PathBuf>,
    old: Option<String>,
    new: Option<String>,
    prompt: Option<String>,
    stop: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a file's content is a string, or { lines = COUNT }")]
enum Text {
    Literal(String),
    Filler { lines: u16 },
}

impl Text {
    fn expand(self) -> String {
        match self {
            Self::Literal(text) => text,
            Self::Filler { lines } => (1..=lines).map(|number| format!("line {number}\n")).collect(),
        }
    }
}

pub struct Case {
    pub name: String,
    pub files: Vec<(String, String)>,
    /// The last is the one that is judged.
    pub steps: Vec<Step>,
    pub expect: Level,
    pub code: Option<String>,
    pub says: Option<String>,
}

pub struct Step {
    /// The type of the subagent that takes the step.
    pub agent: Option<String>,
    pub moment: Moment,
    /// How the call ends unless it is refused. Without one, it is judged only beforehand.
    pub outcome: Option<Outcome>,
}

/// The cases in a file, each with its `FILE:LINE`.
pub fn read(project: &Project, path: &Path) -> Result<Vec<(String, Case)>> {
    let name = project.show(&paths::resolve(&std::path::absolute(path)?));
    let text = files::read_text(path).with_context(|| format!("cannot read {name}"))?;
    let text = text.with_context(|| format!("there is no file {name}"))?;
    ensure!(!text.contains('\0'), "{name} is not UTF-8; save it as UTF-8");
    let at =
        |offset| format!("{name}:{}", text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1);
    let file: File = toml::from_str(&text).map_err(|error| {
        anyhow!("{}: {}", at(error.span().unwrap_or_default().start), error.message().trim())
    })?;
    ensure!(!file.case.is_empty(), "{name} has no [[case]]; `guardrails test --help` shows one");
    let cases = file.case.into_iter().map(|table| {
        let at = at(table.span().start);
        table.into_inner().into_case().context(at.clone()).map(|case| (at, case))
    });
    cases.collect()
}

impl Table {
    fn into_case(mut self) -> Result<Case> {
        let name = self.name.take().context("the case needs a `name`")?;
        let expect =
            self.expect.take().and_then(|word| serde_json::from_value(word.to_lowercase().into()).ok());
        let expect = expect.context("`expect` must be pass, advise, redact, ask or deny")?;
        let (code, says) = (self.code.take(), self.says.take());
        let files =
            std::mem::take(&mut self.files).into_iter().map(|(path, text)| (path, text.expand())).collect();
        let earlier = std::mem::take(&mut self.steps).into_iter().map(|step| step.into_step(true));
        let steps = earlier.chain([self.into_step(false)]).collect::<Result<_>>()?;
        Ok(Case { name, files, steps, expect, code, says })
    }

    fn into_step(mut self, is_earlier: bool) -> Result<Step> {
        let succeeds = || Some(Outcome::new(Status::Succeeded, Vec::new()));
        let (moment, outcome) = if let Some(command) = self.run.take() {
            let ends = is_earlier || self.output.is_some() || self.fails.is_some();
            let status = if self.fails.take() == Some(true) { Status::Failed } else { Status::Succeeded };
            let outcome = Outcome::new(status, self.output.take().into_iter().collect());
            (Moment::before(Tool::bash(&command)), ends.then_some(outcome))
        } else if let Some(path) = self.write.take() {
            let content = self.content.take().map_or_else(|| "text\n".into(), Text::expand);
            (Moment::before(Tool::write(path, &content)), succeeds())
        } else if let Some(path) = self.edit.take() {
            let (old, new) = self.old.take().zip(self.new.take()).context("`edit` needs `old` and `new`")?;
            (Moment::before(Tool::edit(path, &old, &new)), succeeds())
        } else if let Some(prompt) = self.prompt.take() {
            (Moment::Prompt(prompt), None)
        } else if let Some(message) = self.stop.take() {
            (Moment::stop(&message), None)
        } else {
            bail!("a call is missing: run, write, edit, prompt or stop")
        };
        match self.unused_key() {
            Some(key) => bail!("`{key}` has no meaning beside this call"),
            None => Ok(Step { agent: self.agent, moment, outcome }),
        }
    }

    /// A key that was ignored would make a case that checks less than it seems to.
    fn unused_key(&self) -> Option<&'static str> {
        let keys = [
            ("files", !self.files.is_empty()),
            ("steps", !self.steps.is_empty()),
            ("expect", self.expect.is_some()),
            ("code", self.code.is_some()),
            ("says", self.says.is_some()),
            ("output", self.output.is_some()),
            ("fails", self.fails.is_some()),
            ("write", self.write.is_some()),
            ("content", self.content.is_some()),
            ("edit", self.edit.is_some()),
            ("old", self.old.is_some()),
            ("new", self.new.is_some()),
            ("prompt", self.prompt.is_some()),
            ("stop", self.stop.is_some()),
        ];
        keys.into_iter().find_map(|(key, is_there)| is_there.then_some(key))
    }
}
