//! Library calls that read, write, move or delete files.

use super::Step;
use super::calls::Call;
use super::evaluate::{Draft, Evaluator, Planned};
use super::value::{Shape, Trace, Value};
use crate::{Effect, Piece, Word, lists};

/// These turn text into data, and an update to data has no pattern to miss.
const PARSERS: &str = "json JSON yaml YAML toml tomllib tomlkit csv ast ET ElementTree pickle plistlib pd";

impl<'t> Evaluator<'t> {
    fn path(&self, value: &Value) -> Word {
        self.cwd.join(&value.as_word())
    }

    pub fn file_call(&mut self, call: &Call<'t>) -> Option<Value<'t>> {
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
                return Some(Value::of(Shape::Handle(self.draft(path, false))));
            }
            "write_text" | "write_bytes" | "writeFile" | "writeTextFile" | "appendFile" => {
                return self.write_whole(path, name == "appendFile", &other);
            }
            "write" if call.module == "Bun" => return self.write_whole(path, false, &other),
            "write" | "writelines" => return self.write(&call.object, &call.argument(0)),
            "print" | "log" => {
                let stdout = Value::of(Shape::Handle(self.stdout));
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
        self.drafts.push(Draft::new(target, append, self.loops > 0));
        self.steps.push(Planned::Draft(self.drafts.len() - 1));
        self.drafts.len() - 1
    }

    fn write_whole(&mut self, target: Word, append: bool, text: &Value<'t>) -> Option<Value<'t>> {
        let handle = Value::of(Shape::Handle(self.draft(target, append)));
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
}
