//! Calls: the script's own functions, and the library calls that touch files or start programs.

use tree_sitter::Node;

use super::Step;
use super::evaluate::{Draft, Evaluator, Planned, children, field};
use super::value::{Shape, Trace, Value};
use crate::{Content, Effect, Piece, Word, lists};

/// These turn text into data, and an update to data has no pattern to miss.
const PARSERS: &str = "json JSON yaml YAML toml tomllib tomlkit csv ast ET ElementTree pickle plistlib pd";

pub struct Call<'t> {
    /// What stands before the last dot, as written.
    pub module: &'t str,
    pub name: &'t str,
    pub object: Value<'t>,
    pub object_node: Option<Node<'t>>,
    pub arguments: Vec<(Option<&'t str>, Value<'t>)>,
    /// The text of the arguments.
    pub written: &'t str,
    /// `.join` follows.
    pub is_joined: bool,
}

impl<'t> Call<'t> {
    pub fn argument(&self, position: usize) -> Value<'t> {
        self.arguments
            .get(position)
            .filter(|(name, _)| name.is_none())
            .map(|(_, value)| value.clone())
            .unwrap_or_default()
    }

    fn named(&self, name: &str) -> Option<&Value<'t>> {
        self.arguments.iter().find(|(given, _)| *given == Some(name)).map(|(_, value)| value)
    }

    pub fn values(&self) -> Vec<Value<'t>> {
        self.arguments.iter().map(|(_, value)| value.clone()).collect()
    }
}

impl<'t> Evaluator<'t> {
    pub(super) fn call(&mut self, node: Node<'t>) -> Option<Value<'t>> {
        let callee = field(node, &["function", "constructor"])?;
        let object_node = field(callee, &["object"]);
        let target = self.value(object_node.unwrap_or(callee));
        let list = field(node, &["arguments"])?;
        let nodes = if list.kind().starts_with("argument") { children(list) } else { vec![list] };
        let keyword = |node: &Node| {
            field(*node, &["name"])
                .filter(|_| node.kind() == "keyword_argument")
                .map(|name| self.source(name))
        };
        let names: Vec<_> = nodes.iter().map(keyword).collect();
        let arguments: Vec<_> = names.into_iter().zip(self.values(&nodes)).collect();
        if let (None, Shape::Function(function)) = (object_node, &target.shape) {
            return Some(self.apply(*function, &arguments));
        }
        let call = Call {
            module: object_node.map_or("", |object| self.source(object)),
            name: self.source(field(callee, &["attribute", "property"]).unwrap_or(callee)),
            object: if object_node.is_some() { target } else { Value::default() },
            object_node,
            arguments,
            written: self.source(list),
            is_joined: self.text_after(node).trim_start().starts_with(".join("),
        };
        let known =
            self.file_call(&call).or_else(|| self.process_call(&call)).or_else(|| self.text_call(&call));
        Some(
            known
                .or_else(|| self.path_call(&call))
                .unwrap_or_else(|| Value::from_all(&[vec![call.object.clone()], call.values()].concat())),
        )
    }

    fn path(&self, value: &Value) -> Word {
        self.cwd.join(&value.as_word())
    }

    fn file_call(&mut self, call: &Call<'t>) -> Option<Value<'t>> {
        let name = call.name.strip_suffix("Sync").unwrap_or(call.name);
        // `Path` methods act on their object, and functions on their first argument.
        let is_method = self.is_python() && call.object.word().is_some() && !call.object.is_from_file();
        let operand = |position: usize| match position.checked_sub(usize::from(is_method)) {
            Some(position) => call.argument(position),
            None => call.object.clone(),
        };
        let (path, other) = (self.path(&operand(0)), operand(1));
        let is_file_module =
            lists("os shutil", call.module) || (!self.is_python() && call.object.items().is_none());
        let effect = match name {
            "open" => {
                let mode = call.named("mode").unwrap_or(&other).as_word();
                let writes = mode.known().is_some_and(|mode| mode.contains(['w', 'a', 'x', '+']));
                let trace = if writes && !mode.text().contains('+') {
                    Trace::default()
                } else {
                    Value::content_of(path.clone()).trace
                };
                let shape = if writes {
                    Shape::Handle(self.draft(path, mode.text().contains('a')))
                } else {
                    Shape::Opaque
                };
                return Some(Value { shape, trace });
            }
            "input" | "FileInput" if call.module == "fileinput" => {
                let path =
                    call.argument(0).items().and_then(<[_]>::first).map_or(path, |first| self.path(first));
                if call.named("inplace").is_some() {
                    self.stdout = self.draft(path.clone(), false);
                }
                return Some(Value::content_of(path));
            }
            "readFile" if call.written.starts_with("(0") => return Some(self.stdin()),
            "read_text" | "read_bytes" | "readFile" | "readTextFile" | "file" => {
                let content = Value::content_of(path);
                if let Some((_, Value { shape: Shape::Function(callback), .. })) = call.arguments.last() {
                    self.apply(*callback, &[(None, Value::default()), (None, content.clone())]);
                }
                return Some(content);
            }
            "createWriteStream" => {
                return Some(Value {
                    shape: Shape::Handle(self.draft(path, false)),
                    trace: Trace::default(),
                });
            }
            "write_text" | "write_bytes" | "writeFile" | "writeTextFile" | "appendFile" => {
                return self.write_whole(path, name == "appendFile", &other);
            }
            "write" if call.module == "Bun" => return self.write_whole(path, false, &other),
            "write" | "writelines" => return self.write(&call.object, &call.argument(0)),
            "print" | "log" => {
                let stdout = Value { shape: Shape::Handle(self.stdout), trace: Trace::default() };
                let line = Value {
                    shape: Shape::Text(call.argument(0).as_word().with("\n")),
                    ..Value::from_all(&call.values())
                };
                return self.write(call.named("file").unwrap_or(&stdout), &line);
            }
            "dump" | "safe_dump" => return self.write(&call.argument(1), &Value::default()),
            _ if lists(PARSERS, call.module) || lists("safe_load BeautifulSoup", name) => {
                return Some(Value::default());
            }
            "chdir" => {
                self.cwd = self.cwd.enter(&operand(0).as_word());
                return Some(Value::default());
            }
            "rmtree" => Effect::Remove { target: path, recursive: true },
            "rm" | "rmdir" | "remove" | "unlink" if is_file_module || (is_method && name != "remove") => {
                Effect::Remove { target: path, recursive: call.written.contains("recursive") }
            }
            "rename" | "move" | "replace"
                if lists("os shutil", call.module) || (name == "rename" && other.word().is_some()) =>
            {
                Effect::Move { from: path, to: self.path(&other), exactly_to: name != "move" }
            }
            "copy" | "copy2" | "copyfile" | "copytree" | "copyFile" | "cp"
                if is_file_module && other.word().is_some() =>
            {
                Effect::Copy { from: path, to: self.path(&other), exactly_to: !lists("copy copy2", name) }
            }
            "mkdir" | "makedirs" => Effect::MakeFolder { target: path },
            "touch" | "chmod" if is_method || is_file_module => Effect::Touch { target: path },
            _ => return None,
        };
        self.steps.push(Planned::Step(Step::Effect { effect, in_loop: self.loops > 0 }));
        Some(Value::default())
    }

    fn draft(&mut self, target: Word, append: bool) -> usize {
        self.drafts.push(Draft {
            target,
            append,
            in_loop: self.loops > 0,
            content: Content::new(),
            trace: Trace::default(),
        });
        self.steps.push(Planned::Draft(self.drafts.len() - 1));
        self.drafts.len() - 1
    }

    fn write_whole(&mut self, target: Word, append: bool, text: &Value<'t>) -> Option<Value<'t>> {
        let handle = Value { shape: Shape::Handle(self.draft(target, append)), trace: Trace::default() };
        self.write(&handle, text)
    }

    fn write(&mut self, handle: &Value<'t>, text: &Value<'t>) -> Option<Value<'t>> {
        let Shape::Handle(number) = handle.shape else { return None };
        let draft = &mut self.drafts[number];
        let is_sure = self.loops == 0 && self.condition.files.is_empty();
        draft.content.push(text.word().filter(|_| is_sure).cloned().map_or(Piece::Unknown, Piece::Text));
        draft.trace.merge(&text.trace);
        if self.loops > 0 {
            self.condition.needles.iter().for_each(|needle| draft.trace.seek(needle));
        }
        Some(Value::default())
    }

    fn process_call(&mut self, call: &Call<'t>) -> Option<Value<'t>> {
        let first = call.argument(0);
        let as_words =
            |list: &Value| list.items().unwrap_or_default().iter().map(Value::as_word).collect::<Vec<_>>();
        let words = match (call.module, call.name) {
            ("sys" | "process" | "os" | "", "exit" | "_exit" | "quit") if !lists("() (0)", call.written) => {
                self.fail_unless(&first);
                return Some(Value::default());
            }
            ("", "assert" | "next") | ("assert", _) if call.name != "next" || call.arguments.len() == 1 => {
                let asserted = Value::from_all(&call.values());
                self.fail_unless(&asserted);
                return Some(asserted);
            }
            ("subprocess", "run" | "call" | "check_call" | "check_output" | "Popen")
                if first.items().is_some() =>
            {
                as_words(&first)
            }
            (_, "spawn" | "spawnSync" | "execFile" | "execFileSync") => {
                [vec![first.as_word()], as_words(&call.argument(1))].concat()
            }
            ("subprocess", _) | ("os", "system" | "popen") | (_, "execSync" | "exec")
                if first.word().is_some() && !call.module.starts_with('/') =>
            {
                vec![Word::exact("sh"), Word::exact("-c"), first.as_word()]
            }
            _ => return None,
        };
        if !(self.is_python() && call.name == "exec") {
            let cwd = match call.named("cwd") {
                Some(folder) => self.cwd.enter(&folder.as_word()),
                None if call.written.contains("cwd:") => Word::unknown("$PWD"),
                None => self.cwd.clone(),
            };
            self.steps.push(Planned::Step(Step::Run { words, cwd }));
        }
        Some(Value::default())
    }
}
