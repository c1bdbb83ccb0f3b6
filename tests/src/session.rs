//! One run of a host: the job that the Python driver is given, and the report that it returns.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::step::Action;
use crate::{Agent, Project, Step};

#[must_use]
pub struct Session<'a> {
    project: &'a Project,
    agent: Agent,
    checkout: PathBuf,
    folder: PathBuf,
    prompts: Vec<String>,
    model: Option<String>,
    mode: String,
    trust_hooks: bool,
    args: Vec<String>,
    env: BTreeMap<String, String>,
}

/// What followed one reply of the model, up to the next.
#[derive(Debug, Deserialize)]
pub struct Seen {
    /// Whether the host called the model again.
    pub answered: bool,
    /// The tool's result.
    pub result: String,
    /// Any other text that the model was shown.
    pub context: Vec<String>,
    /// From here on, only Claude Code reports.
    pub is_error: bool,
    /// The reason given for each permission prompt.
    pub permission_prompts: Vec<String>,
    /// Shown to the user alone.
    pub notices: Vec<String>,
    /// What the hooks printed.
    pub hook_output: Vec<String>,
    pub subagent: Vec<Seen>,
}

#[derive(Debug, Deserialize)]
pub struct Run {
    /// All that the model was shown before its first reply: rules, skills, the prompt and hooks' context.
    pub opening: Seen,
    /// One for each step, then one for each time that the model was called after its script had ended.
    pub steps: Vec<Seen>,
    exit: Exit,
}

#[derive(Debug, Deserialize)]
struct Exit {
    code: Option<i32>,
    output: String,
}

impl Seen {
    /// All that the model was shown.
    pub fn text(&self) -> String {
        format!("{}\n{}", self.result, self.context.join("\n"))
    }

    /// The code of each finding that the model was shown, such as `memory-guard/too-long`.
    pub fn codes(&self) -> Vec<String> {
        let is_name =
            |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_lowercase() || c == '-');
        let text = self.text();
        let bracketed = text.split('[').skip(1).filter_map(|rest| Some(rest.split_once(']')?.0));
        let codes =
            bracketed.filter(|code| code.split_once('/').is_some_and(|(a, b)| is_name(a) && is_name(b)));
        codes.map(String::from).collect()
    }
}

impl Run {
    /// What the host printed. For Claude Code, its standard error.
    pub fn output(&self) -> &str {
        &self.exit.output
    }
}

impl<'a> Session<'a> {
    pub(crate) fn new(project: &'a Project, agent: Agent) -> Self {
        Self {
            project,
            agent,
            checkout: project.root().into(),
            folder: PathBuf::new(),
            prompts: Vec::new(),
            model: None,
            mode: "manual".into(),
            trust_hooks: true,
            args: Vec::new(),
            env: BTreeMap::new(),
        }
    }

    /// The user's prompt. Claude Code takes several: each is sent once the turn before it has ended.
    pub fn prompt(mut self, text: &str) -> Self {
        self.prompts.push(text.into());
        self
    }

    /// Starts the host in this subdirectory.
    pub fn start_in(self, folder: &str) -> Self {
        Self { folder: folder.into(), ..self }
    }

    /// Starts the host in another checkout, such as [`Project::worktree`] makes.
    pub fn checkout(self, root: &Path) -> Self {
        Self { checkout: root.into(), ..self }
    }

    /// Hosts choose their tools by the model's name: most give a `gpt-` model `apply_patch`.
    pub fn model(self, name: &str) -> Self {
        Self { model: Some(name.into()), ..self }
    }

    /// Claude Code's permission mode, `manual` by default. The other hosts approve every call.
    pub fn mode(self, mode: &str) -> Self {
        Self { mode: mode.into(), ..self }
    }

    /// Codex and Copilot then run only the hooks that their configuration in the home directory trusts.
    pub fn hooks_need_trust(self) -> Self {
        Self { trust_hooks: false, ..self }
    }

    pub fn args(mut self, args: &[&str]) -> Self {
        self.args.extend(args.iter().copied().map(String::from));
        self
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.insert(name.into(), value.into());
        self
    }

    /// Plays the steps, and panics unless the host ended well and every step's checks hold.
    #[track_caller]
    pub fn run(self, steps: impl IntoIterator<Item = Step>) -> Run {
        let steps: Vec<Step> = steps.into_iter().collect();
        let run = self.drive(&steps);
        let mut failures: Vec<String> =
            steps.iter().enumerate().flat_map(|(i, step)| step.failures(run.steps.get(i))).collect();
        if run.exit.code != Some(0) {
            failures.push(format!("the host ended with {:?}", run.exit.code));
        }
        assert!(
            failures.is_empty(),
            "in {:?}:\n{}\nIt printed:\n{}",
            self.agent,
            failures.join("\n"),
            run.output()
        );
        run
    }

    fn drive(&self, steps: &[Step]) -> Run {
        let job = json!({
            "host": self.agent.name(),
            "program": self.agent.program(),
            "root": self.checkout,
            "directory": self.checkout.join(&self.folder),
            "home": self.project.home(),
            "prompts": if self.prompts.is_empty() { json!(["Do the task."]) } else { json!(self.prompts) },
            "steps": self.script(steps),
            "model": self.model,
            "mode": self.mode,
            "trust_hooks": self.trust_hooks,
            "args": self.args,
            "env": self.env,
        });
        let file = tempfile::NamedTempFile::new().expect("create the job's file");
        serde_json::to_writer(&file, &job).expect("write the job");
        let mut driver = Command::new(testkit::tools::python(10));
        driver.args(["-B", "-m", "driver"]).arg(file.path()).current_dir(env!("CARGO_MANIFEST_DIR"));
        let output = driver.output().expect("start the driver");
        assert!(output.status.success(), "the driver failed:\n{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).expect("the driver's report")
    }

    fn script(&self, steps: &[Step]) -> Vec<Value> {
        let render = |step: &Step| {
            if let Action::Say(text) = &step.action {
                return json!({ "say": text });
            }
            let (tool, input) = self.agent.call(&step.action, &self.checkout);
            let nested = self.script(&step.subagent);
            json!({ "tool": tool, "input": input, "user_refuses": step.user_refuses, "steps": nested })
        };
        steps.iter().map(render).collect()
    }
}
