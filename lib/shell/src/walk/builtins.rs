//! Assignments, and the builtins that change the shell itself.

use super::{Frame, Walked, Walker};
use crate::syntax::{Assignment, DECLARERS, Parts};
use crate::{Args, Content, Limit, Piece, Word, lists};

/// `pushd` keeps its stack in a variable that no script can name, so that subshells undo it too.
const FOLDER_STACK: &str = "folder stack";

impl Walker {
    pub(super) fn simple(&mut self, assignments: &[Assignment], words: &[Parts], frame: &Frame) -> Walked {
        let words = self.fields(words, frame)?;
        let program = words.first().map_or("", Word::text);
        if words.is_empty() || lists(DECLARERS, program) {
            let exports = program == "export" || words.iter().any(|word| word == "-x");
            for assignment in assignments {
                let value = self.assigned(assignment, frame)?;
                self.scope.set(&assignment.name, value);
            }
            let names =
                assignments.iter().map(|it| it.name.as_str()).chain(words.iter().skip(1).map(Word::text));
            for name in names.filter(|name| exports && !name.starts_with('-')) {
                self.scope.export(name, self.scope.word(name));
            }
            // `$(< file)` reads the file; `> file` alone empties it.
            return Ok(frame.stdin.iter().filter(|piece| matches!(piece, Piece::File(_))).cloned().collect());
        }
        let exported = self.scope.shell.exported.clone();
        for assignment in assignments {
            let value = Word::spaced(&self.assigned(assignment, frame)?);
            self.scope.export(&assignment.name, value);
        }
        let printed = self.invoke(&words, frame);
        if !assignments.is_empty() {
            self.scope.shell.exported = exported;
        }
        printed
    }

    fn assigned(&mut self, assignment: &Assignment, frame: &Frame) -> Result<Vec<Word>, Limit> {
        let new = match &assignment.values[..] {
            [value] if !assignment.is_array => self.scalar(value, frame)?,
            values => self.fields(values, frame)?,
        };
        if !assignment.append {
            return Ok(new);
        }
        let earlier = self
            .scope
            .get(&assignment.name)
            .filter(|words| self.afford(words.iter().map(|word| word.text().len() + 32).sum()));
        let whole =
            [earlier.unwrap_or_else(|| vec![Word::unknown(&format!("${}", assignment.name))]), new].concat();
        Ok(if assignment.is_array { whole } else { vec![Word::concat(&whole)] })
    }

    /// Applies a builtin to the scope, and returns what it prints. `None` for any other program.
    pub(super) fn builtin(&mut self, words: &[Word]) -> Option<Content> {
        let (program, arguments) = words.split_first()?;
        let operands = || Args::parse(arguments, "").operands;
        match program.text() {
            "cd" => {
                let folder = match operands().pop() {
                    Some(folder) if folder == *"-" => self.scope.word("OLDPWD"),
                    folder => folder.unwrap_or_else(|| self.scope.word("HOME")),
                };
                self.enter(&folder);
            }
            "pushd" => {
                let mut stack =
                    self.scope.get(FOLDER_STACK).filter(|stack| stack.len() < 16).unwrap_or_default();
                stack.push(self.scope.shell.cwd.clone());
                self.scope.set(FOLDER_STACK, stack);
                self.enter(&operands().pop().unwrap_or_else(|| Word::unknown("$PWD")));
                return Some(vec![Piece::Unknown]);
            }
            "popd" => {
                let mut stack = self.scope.get(FOLDER_STACK).unwrap_or_default();
                self.enter(&stack.pop().unwrap_or_else(|| Word::unknown("$PWD")));
                self.scope.set(FOLDER_STACK, stack);
                return Some(vec![Piece::Unknown]);
            }
            "set" => self.set_options(arguments),
            "shift" => {
                let count = arguments.first().map_or(Some(1), |count| count.text().parse().ok());
                self.scope.shell.arguments =
                    self.scope.shell.arguments.take().and_then(|all| Some(all.get(count?..)?.into()));
            }
            "unset" | "read" | "mapfile" | "readarray" | "getopts" => {
                operands().iter().for_each(|name| self.scope.forget(name.text()));
            }
            "printf" if arguments.first().is_some_and(|first| first == "-v") => {
                self.scope.forget(arguments.get(1)?.text())
            }
            "trap" => self.traps.extend(operands().into_iter().next()),
            _ => return None,
        }
        Some(Content::new())
    }

    pub(super) fn enter(&mut self, folder: &Word) {
        let left = self.scope.shell.cwd.clone();
        self.scope.shell.cwd = left.enter(folder);
        self.scope.set("OLDPWD", vec![left]);
    }

    /// The options of `set`, which a new shell takes too.
    pub(super) fn set_options(&mut self, arguments: &[Word]) {
        let (shell, mut turns_on) = (&mut self.scope.shell, true);
        for (index, argument) in arguments.iter().map(Word::text).enumerate() {
            match argument {
                "--" => return shell.arguments = Some(arguments[index + 1..].into()),
                "pipefail" => shell.pipefail = turns_on,
                "errexit" => shell.errexit = turns_on,
                _ if argument.starts_with(['-', '+']) && !argument.starts_with("--") => {
                    turns_on = argument.starts_with('-');
                    shell.errexit = if argument.contains('e') { turns_on } else { shell.errexit };
                }
                _ => {}
            }
        }
    }
}
