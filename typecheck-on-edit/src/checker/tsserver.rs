//! tsserver's own protocol, for TypeScript 5 and 6.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use project::paths;
use serde_json::{Value, json};

use super::locate;
use super::pipe::{LONGEST_ANSWER, LONGEST_START, Pipe};
use super::session::{DiskEvent, Session};
use crate::diagnostic::Diagnostic;
use crate::snapshot::Snapshot;

/// Left to itself tsserver watches the disk, and hears of a change after it was asked about it.
/// With `--canUseWatchEvents` it says what it would watch, and is told.
const ARGUMENTS: [&str; 4] = [
    "--disableAutomaticTypingAcquisition",
    "--canUseWatchEvents",
    "--noGetErrOnBackgroundUpdate",
    "--locale=en",
];

enum Watch {
    File(PathBuf),
    Folder { path: PathBuf, is_recursive: bool },
}

pub struct Tsserver {
    pipe: Pipe,
    sequence: u64,
    open: HashSet<PathBuf>,
    watches: HashMap<u64, Watch>,
    /// Before TypeScript 5.4 there are no watch events, and only a reload is sure to see a change.
    needs_reload: bool,
}

impl Tsserver {
    pub fn start(package: &Path, root: &Path) -> Result<Self> {
        let mut command = Command::new("node");
        let pipe =
            Pipe::start(command.arg(package.join("lib/tsserver.js")).args(ARGUMENTS).current_dir(root))?;
        let mut server =
            Self { pipe, sequence: 0, open: HashSet::new(), watches: HashMap::new(), needs_reload: false };
        let preferences = json!({"preferences": {"includePackageJsonAutoImports": "off"}});
        server.try_asking("configure", preferences, LONGEST_START)?;
        Ok(server)
    }

    fn tell(&mut self, command: &str, arguments: Value) -> Result<()> {
        self.sequence += 1;
        let request =
            json!({"seq": self.sequence, "type": "request", "command": command, "arguments": arguments});
        self.pipe.send(&format!("{request}\n"))
    }

    fn try_asking(&mut self, command: &str, arguments: Value, limit: Duration) -> Result<Value> {
        self.tell(command, arguments)?;
        loop {
            let message = self.pipe.receive(limit)?;
            if message["request_seq"] == self.sequence {
                return Ok(message);
            }
            self.overhear(&message);
        }
    }

    fn ask(&mut self, command: &str, arguments: Value) -> Result<Value> {
        let mut answer = self.try_asking(command, arguments, LONGEST_ANSWER)?;
        let cause = answer["message"].as_str().unwrap_or_default();
        ensure!(answer["success"] == true, "{command} failed: {cause:.200}");
        Ok(answer["body"].take())
    }

    fn overhear(&mut self, message: &Value) {
        let (body, event) = (&message["body"], message["event"].as_str());
        let (Some(id), path) = (body["id"].as_u64(), body["path"].as_str().unwrap_or_default().into()) else {
            return;
        };
        match event {
            Some("createFileWatcher") => self.watches.insert(id, Watch::File(path)),
            Some("createDirectoryWatcher") => {
                self.watches.insert(id, Watch::Folder { path, is_recursive: body["recursive"] == true })
            }
            Some("closeFileWatcher") => self.watches.remove(&id),
            _ => None,
        };
    }

    /// Whether a tsconfig covers the file. Only opening a file loads its project.
    fn load_project(&mut self, file: &Path, snapshot: &Snapshot) -> Result<bool> {
        let folder = locate::tsconfig_folder(file);
        let arguments = json!({"file": file, "needFileNameList": false});
        let mut answer = Value::Null;
        // A loaded project can hold this file just because it imports it, and then does not check it.
        if self.is_open(file) || self.open.iter().any(|open| locate::tsconfig_folder(open) == folder) {
            answer = self.try_asking("projectInfo", arguments.clone(), LONGEST_ANSWER)?["body"].take();
        }
        if answer.is_null() {
            self.show(file, &snapshot.text()?)?;
            answer = self.ask("projectInfo", arguments)?;
        }
        ensure!(answer["languageServiceDisabled"] != true, "the project is too large for it");
        Ok(answer["configFileName"].as_str().is_some_and(|name| name.ends_with(".json")))
    }
}

impl Session for Tsserver {
    fn notify(&mut self, file: &Path, event: DiskEvent) -> Result<()> {
        while let Some(message) = self.pipe.waiting() {
            self.overhear(&message);
        }
        self.needs_reload |= self.watches.is_empty() && !self.open.is_empty();
        let kind = match event {
            DiskEvent::Created => "created",
            DiskEvent::Changed => "updated",
            DiskEvent::Deleted => "deleted",
        };
        let mut changes = Vec::new();
        for (id, watch) in &self.watches {
            let mut seen = match watch {
                Watch::File(path) if path == file => vec![file],
                // The folders on the way to the file may be new or gone too.
                Watch::Folder { path, is_recursive }
                    if event != DiskEvent::Changed && file.starts_with(path) =>
                {
                    let below = file.ancestors().take_while(|step| step != path);
                    below.filter(|step| *is_recursive || step.parent() == Some(path)).collect()
                }
                _ => continue,
            };
            seen.reverse();
            changes.push(json!({"id": id, kind: seen.into_iter().map(paths::slashed).collect::<Vec<_>>()}));
        }
        changes.into_iter().try_for_each(|change| self.tell("watchChange", change))
    }

    fn show(&mut self, file: &Path, text: &str) -> Result<()> {
        self.open.insert(file.into());
        self.ask("updateOpen", json!({"openFiles": [{"file": file, "fileContent": text}]})).map(drop)
    }

    fn is_open(&self, file: &Path) -> bool {
        self.open.contains(file)
    }

    fn close(&mut self, file: &Path) -> Result<()> {
        if !self.open.remove(file) {
            return Ok(());
        }
        self.ask("updateOpen", json!({"closedFiles": [file]})).map(drop)
    }

    fn errors(&mut self, files: &[(&Path, &Snapshot)]) -> Result<Vec<Diagnostic>> {
        if std::mem::take(&mut self.needs_reload) {
            self.tell("reloadProjects", json!({}))?;
        }
        let mut errors = Vec::new();
        for &(file, snapshot) in files {
            if !self.load_project(file, snapshot)? {
                continue;
            }
            for command in ["syntacticDiagnosticsSync", "semanticDiagnosticsSync"] {
                let report = self.ask(command, json!({"file": file}))?;
                let items =
                    report.as_array().into_iter().flatten().filter(|item| item["category"] == "error");
                errors.extend(items.map(|item| Diagnostic {
                    file: file.into(),
                    line: item["start"]["line"].as_u64().unwrap_or(1) as usize,
                    column: item["start"]["offset"].as_u64().unwrap_or(1) as usize,
                    code: format!("TS{}", item["code"]),
                    message: item["text"].as_str().unwrap_or_default().into(),
                }));
            }
        }
        Ok(errors)
    }
}
