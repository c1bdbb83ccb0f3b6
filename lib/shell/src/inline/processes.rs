//! Library calls that start a program, or end the script.

use super::Step;
use super::calls::Call;
use super::evaluate::{Evaluator, Planned};
use super::value::Value;
use crate::{Word, lists};

impl<'t> Evaluator<'t> {
    pub fn process_call(&mut self, call: &Call<'t>) -> Option<Value<'t>> {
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
