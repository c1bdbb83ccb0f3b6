//! The Language Server Protocol, as TypeScript 7, ty and pyright speak it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use project::paths;
use serde_json::{Value, json};

use super::locate::PythonProject;
use super::pipe::{LONGEST_ANSWER, LONGEST_START, Pipe};
use super::pyright::Scope;
use super::session::{DiskEvent, Session};
use crate::diagnostic::Diagnostic;
use crate::snapshot::Snapshot;

const ERROR_SEVERITY: u64 = 1;
/// RequestCancelled, ContentModified and ServerCancelled.
const ASK_AGAIN: std::ops::RangeInclusive<i64> = -32802..=-32800;
const MOST_TRIES: usize = 5;

enum Dialect {
    /// Answers for closed files, and for files in no project too.
    TypeScript,
    /// Answers for open files only.
    Ty,
    /// Answers for open files only, and for excluded ones too.
    Pyright(Scope),
}

pub struct Lsp {
    pipe: Pipe,
    dialect: Dialect,
    /// By section, for `workspace/configuration`.
    settings: Value,
    /// Serves as request id and as document version, which both only have to grow.
    counter: u64,
    open: HashSet<PathBuf>,
}

impl Lsp {
    pub fn typescript(program: &Path, root: &Path) -> Result<Self> {
        let settings = json!({"typescript": {
            "reportStyleChecksAsWarnings": false,
            "disableAutomaticTypeAcquisition": true,
            "tsserver": {"automaticTypeAcquisition": {"enabled": false}},
            "suggest": {"autoImports": false},
        }});
        let mut command = Command::new(program);
        // Go's default spends a quarter of a large check on collecting garbage.
        command.env("GOGC", std::env::var_os("GOGC").unwrap_or_else(|| "300".into()));
        Self::start(command.args(["--lsp", "--stdio"]).current_dir(root), root, Dialect::TypeScript, settings)
    }

    pub fn ty(program: &Path, project: &PythonProject) -> Result<Self> {
        Self::start(project.command(program).arg("server"), &project.root, Dialect::Ty, json!({"ty": {}}))
    }

    pub fn pyright(package: &Path, project: &PythonProject) -> Result<Self> {
        let analysis = json!({"autoSearchPaths": true});
        let settings = json!({"python": {"pythonPath": project.interpreter(), "analysis": analysis}});
        let mut command = project.command(Path::new("node"));
        command.arg(package.join("langserver.index.js")).arg("--stdio");
        Self::start(&mut command, &project.root, Dialect::Pyright(Scope::of(&project.root)), settings)
    }

    fn start(command: &mut Command, root: &Path, dialect: Dialect, settings: Value) -> Result<Self> {
        let mut server =
            Self { pipe: Pipe::start(command)?, dialect, settings, counter: 0, open: HashSet::new() };
        let watching = json!({"dynamicRegistration": true, "relativePatternSupport": true});
        let hello = json!({
            "processId": std::process::id(),
            "rootUri": uri(root),
            "workspaceFolders": [{"uri": uri(root), "name": paths::file_name(root)}],
            "initializationOptions": matches!(server.dialect, Dialect::TypeScript).then(|| json!({"disablePushDiagnostics": true})),
            "capabilities": {
                "workspace": {"configuration": true, "didChangeWatchedFiles": watching},
                "textDocument": {"diagnostic": {"dynamicRegistration": true}},
            },
        });
        server.ask("initialize", &[hello], LONGEST_START)?;
        server.tell("initialized", json!({}))?;
        Ok(server)
    }

    fn send(&mut self, mut message: Value) -> Result<()> {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        self.pipe.send(&format!("Content-Length: {}\r\n\r\n{body}", body.len()))
    }

    fn tell(&mut self, method: &str, params: Value) -> Result<()> {
        // A server that waits for an answer may stop reading, and this write would never end.
        while let Some(message) = self.pipe.waiting() {
            self.oblige(&message)?;
        }
        self.send(json!({"method": method, "params": params}))
    }

    /// Sends one request for each of `params` without waiting in between, and returns the results in order.
    /// A failure about one file stands in for its result.
    fn ask(&mut self, method: &str, params: &[Value], limit: Duration) -> Result<Vec<Value>> {
        let (mut results, mut waiting) = (vec![Value::Null; params.len()], HashMap::new());
        let mut unsent: Vec<_> = (0..params.len()).map(|index| (index, 1)).collect();
        while !(unsent.is_empty() && waiting.is_empty()) {
            for (index, tries) in unsent.drain(..) {
                self.counter += 1;
                waiting.insert(self.counter, (index, tries));
                self.send(json!({"id": self.counter, "method": method, "params": params[index]}))?;
            }
            let mut message = self.pipe.receive(limit)?;
            if message["method"].is_string() {
                self.oblige(&message)?;
            } else if let Some((index, tries)) = message["id"].as_u64().and_then(|id| waiting.remove(&id)) {
                match message["error"]["code"].as_i64() {
                    None => results[index] = message["result"].take(),
                    Some(code) if ASK_AGAIN.contains(&code) && tries < MOST_TRIES => {
                        unsent.push((index, tries + 1))
                    }
                    Some(_) if params[index]["textDocument"].is_object() => {
                        results[index] = message["error"].take()
                    }
                    Some(_) => bail!("{method} failed: {}", message["error"]["message"]),
                }
            }
        }
        Ok(results)
    }

    /// Answers a request from the server, which would hang without.
    fn oblige(&mut self, message: &Value) -> Result<()> {
        let Some(id) = message.get("id") else { return Ok(()) };
        let sections =
            message["params"]["items"].as_array().filter(|_| message["method"] == "workspace/configuration");
        let setting = |item: &Value| self.settings[item["section"].as_str().unwrap_or_default()].clone();
        let result = sections.map(|sections| sections.iter().map(setting).collect::<Value>());
        self.send(json!({"id": id, "result": result}))
    }

    fn open(&mut self, file: &Path, text: &str) -> Result<()> {
        let language = match paths::extension(file) {
            "py" | "pyi" => "python",
            "ts" | "mts" | "cts" => "typescript",
            "tsx" => "typescriptreact",
            "jsx" => "javascriptreact",
            _ => "javascript",
        };
        self.open.insert(file.into());
        self.counter += 1;
        let document =
            json!({"uri": uri(file), "version": self.counter, "languageId": language, "text": text});
        self.tell("textDocument/didOpen", json!({"textDocument": document}))
    }

    fn ask_about(&mut self, method: &str, files: &[&Path]) -> Result<Vec<Value>> {
        let params: Vec<_> = files.iter().map(|file| json!({"textDocument": {"uri": uri(file)}})).collect();
        self.ask(method, &params, LONGEST_ANSWER)
    }

    fn pull(&mut self, files: &[&Path]) -> Result<Vec<Diagnostic>> {
        let reports = self.ask_about("textDocument/diagnostic", files)?;
        let mut errors = Vec::new();
        for (file, report) in files.iter().zip(&reports) {
            let Some(items) = report["items"].as_array() else {
                // TypeScript fails on a file that was deleted since the last scan. The next scan will see that.
                ensure!(!file.exists(), "it sent no report on {}: {}", file.display(), report["message"]);
                continue;
            };
            errors.extend(items.iter().filter(|item| item["severity"] == ERROR_SEVERITY).map(|item| {
                let position = |part| item["range"]["start"][part].as_u64().unwrap_or_default() as usize + 1;
                let code = match &item["code"] {
                    Value::Number(number) => format!("TS{number}"),
                    name => name.as_str().unwrap_or_default().into(),
                };
                let message = item["message"].as_str().unwrap_or_default().into();
                Diagnostic {
                    file: file.into(),
                    line: position("line"),
                    column: position("character"),
                    code,
                    message,
                }
            }));
        }
        Ok(errors)
    }
}

impl Session for Lsp {
    fn notify(&mut self, file: &Path, event: DiskEvent) -> Result<()> {
        self.tell(
            "workspace/didChangeWatchedFiles",
            json!({"changes": [{"uri": uri(file), "type": event as u8}]}),
        )
    }

    fn show(&mut self, file: &Path, text: &str) -> Result<()> {
        if !self.is_open(file) {
            self.open(file, text)?;
            // Pyright looks again at a file's importers on a change, but not on an opening.
            if !matches!(self.dialect, Dialect::Pyright(_)) {
                return Ok(());
            }
        }
        self.counter += 1;
        let document = json!({"uri": uri(file), "version": self.counter});
        self.tell(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [{"text": text}]}),
        )
    }

    fn is_open(&self, file: &Path) -> bool {
        self.open.contains(file)
    }

    fn close(&mut self, file: &Path) -> Result<()> {
        if !self.open.remove(file) {
            return Ok(());
        }
        self.tell("textDocument/didClose", json!({"textDocument": {"uri": uri(file)}}))
    }

    fn errors(&mut self, files: &[(&Path, &Snapshot)]) -> Result<Vec<Diagnostic>> {
        let is_in_scope = |file| !matches!(&self.dialect, Dialect::Pyright(scope) if !scope.holds(file));
        let files: Vec<_> = files.iter().filter(|(file, _)| is_in_scope(file)).collect();
        let paths: Vec<_> = files.iter().map(|(file, _)| *file).collect();
        if matches!(self.dialect, Dialect::TypeScript) {
            let mut errors = self.pull(&paths)?;
            let mut wrong: Vec<_> =
                paths.into_iter().filter(|file| errors.iter().any(|error| error.file == *file)).collect();
            let mut projects = self.ask_about("custom/projectInfo", &wrong)?.into_iter();
            wrong.retain(|_| projects.next().is_some_and(|project| project["configFilePath"] != ""));
            errors.retain(|error| wrong.contains(&error.file.as_path()));
            return Ok(errors);
        }
        let closed: Vec<_> = files.into_iter().filter(|(file, _)| !self.is_open(file)).collect();
        for (file, snapshot) in &closed {
            self.open(file, &snapshot.text()?)?;
        }
        let errors = self.pull(&paths)?;
        closed.iter().try_for_each(|(file, _)| self.close(file))?;
        Ok(errors)
    }
}

fn uri(path: &Path) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
    format!("file:///{}", utf8_percent_encode(paths::slashed(path).trim_start_matches('/'), ESCAPED))
}
