//! Library calls that build paths.

use super::calls::Call;
use super::evaluate::Evaluator;
use super::value::Value;
use crate::{Certainty, Word};

impl<'t> Evaluator<'t> {
    pub fn path_call(&mut self, call: &Call<'t>) -> Option<Value<'t>> {
        let joined = || call.values().iter().map(Value::as_word).reduce(|path, name| path.join(&name));
        let pattern = |value: &Value| value.word()?.known().map(|text| Word::new(text, Certainty::Glob));
        let here = Word::exact(".");
        let path = match (call.module, call.name) {
            (_, "Path" | "PurePath") => joined().unwrap_or(here),
            ("os.path" | "path", "join" | "resolve" | "abspath" | "realpath" | "normpath") => joined()?,
            (_, "getcwd" | "cwd") => self.cwd.clone(),
            ("re", "compile" | "escape") | (_, "str" | "String" | "RegExp") => return Some(call.argument(0)),
            ("os" | "os.environ", "getenv" | "get") => {
                return Some(self.environment(call.argument(0).word()?.text()));
            }
            (_, "expanduser") => self.with_home(call.argument(0).word().or(call.object.word())?),
            ("Path" | "pathlib.Path" | "os", "home" | "homedir") => self.with_home(&Word::exact("~")),
            (_, "gettempdir" | "tmpdir") => Word::exact("/tmp"),
            (_, "mkdtemp" | "mkdtempSync" | "TemporaryDirectory") => Word::exact("/tmp/tmp.0"),
            ("glob" | "", "glob" | "iglob" | "globSync") => {
                return Some(Value::list([Value::text(pattern(&call.argument(0))?)]));
            }
            (_, "glob") => {
                return Some(Value::list([Value::text(
                    call.object.word()?.join(&pattern(&call.argument(0))?),
                )]));
            }
            (_, "rglob") => {
                return Some(Value::list([Value::text(
                    call.object.word()?.some_below(call.argument(0).word()?.known()?),
                )]));
            }
            (_, "joinpath") => call.object.word()?.join(&joined()?),
            (_, "resolve" | "absolute" | "encode" | "decode" | "toString" | "items") => {
                return Some(call.object.clone());
            }
            ("Object", "entries") | ("", "sorted" | "list") => return Some(call.argument(0)),
            _ => return None,
        };
        Some(Value::text(path))
    }

    fn with_home(&self, path: &Word) -> Word {
        if path.text().starts_with('~') {
            Word::concat(&[self.home.clone(), path.after(1)])
        } else {
            path.clone()
        }
    }
}
