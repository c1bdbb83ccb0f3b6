//! A shell's directory, options and variables, with a way back for subshells.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::{Start, Word};

/// Each command carries a copy, so only the latest are kept.
const MOST_EXPORTED: usize = 16;

/// The part of a scope that is cheap to copy.
#[derive(Clone)]
pub struct Shell {
    pub cwd: Word,
    pub cwd_if_cd_fails: Option<Word>,
    pub errexit: bool,
    pub pipefail: bool,
    pub exported: Rc<Vec<(String, Word)>>,
    /// `$1` and on; unknown for the line itself.
    pub arguments: Option<Rc<[Word]>>,
    /// How many shells down this is. A new shell sees only exported variables.
    level: usize,
    is_remote: bool,
}

/// Several words for an array, or for output that names several files.
type Variable = (usize, Vec<Word>);

pub struct Scope {
    pub shell: Shell,
    variables: BTreeMap<String, Variable>,
    /// Earlier values, the latest last. Copying every variable for each subshell would be quadratic.
    history: Vec<(String, Option<Variable>)>,
    home: Option<Word>,
    temp: Option<Word>,
}

pub struct Mark(Shell, usize);

impl Scope {
    pub fn new(start: Start) -> Self {
        let shell = Shell {
            cwd: Word::of_path(start.cwd),
            cwd_if_cd_fails: None,
            errexit: false,
            pipefail: false,
            exported: Rc::default(),
            arguments: None,
            level: 0,
            is_remote: false,
        };
        let (home, temp) = (start.home.map(Word::of_path), start.temp.map(Word::of_path));
        Self { shell, variables: BTreeMap::new(), history: Vec::new(), home, temp }
    }

    pub fn get(&self, name: &str) -> Option<Vec<Word>> {
        if let Some((_, words)) = self.variables.get(name).filter(|(level, _)| *level == self.shell.level) {
            return Some(words.clone());
        }
        let exported =
            || self.shell.exported.iter().rev().find(|(set, _)| set == name).map(|(_, value)| value.clone());
        let single = match (name, name.parse::<usize>()) {
            ("@" | "*", _) => return self.shell.arguments.as_deref().map(Vec::from),
            (_, Ok(position)) => {
                let argument = self.shell.arguments.as_ref()?.get(position.checked_sub(1)?);
                Some(argument.cloned().unwrap_or_else(|| Word::exact("")))
            }
            ("PWD", _) => Some(self.shell.cwd.clone()),
            ("HOME", _) if !self.shell.is_remote => exported().or_else(|| self.home.clone()),
            ("TMPDIR", _) if !self.shell.is_remote => exported().or_else(|| self.temp.clone()),
            _ => exported(),
        };
        single.map(|word| vec![word])
    }

    pub fn word(&self, name: &str) -> Word {
        let first = self.get(name).and_then(|words| words.into_iter().next());
        first.unwrap_or_else(|| Word::unknown(&format!("${name}")))
    }

    pub fn set(&mut self, name: &str, words: Vec<Word>) {
        if let (true, [word]) = (self.shell.exported.iter().any(|(set, _)| set == name), &words[..]) {
            self.export(name, word.clone());
        }
        let earlier = self.variables.insert(name.into(), (self.shell.level, words));
        self.history.push((name.into(), earlier));
    }

    /// For the programs started from here, not for the shell's own expansions.
    pub fn export(&mut self, name: &str, value: Word) {
        let exported = Rc::make_mut(&mut self.shell.exported);
        exported.retain(|(set, _)| set != name);
        exported.drain(..exported.len().saturating_sub(MOST_EXPORTED - 1));
        exported.push((name.into(), value));
    }

    pub fn forget(&mut self, name: &str) {
        let unknown = Word::unknown(&format!("${name}"));
        if name == "PWD" { self.shell.cwd = unknown } else { self.set(name, vec![unknown]) }
    }

    pub fn start_shell(&mut self, arguments: &[Word]) {
        let shell = &mut self.shell;
        (shell.level, shell.errexit, shell.pipefail) = (shell.level + 1, false, false);
        shell.arguments = Some(arguments.into());
    }

    /// Nothing known here holds on another machine.
    pub fn go_remote(&mut self) {
        self.start_shell(&[]);
        self.forget("PWD");
        (self.shell.is_remote, self.shell.exported, self.shell.cwd_if_cd_fails) = (true, Rc::default(), None);
    }

    pub fn mark(&self) -> Mark {
        Mark(self.shell.clone(), self.history.len())
    }

    /// Goes back to `mark`, and names what had changed since.
    pub fn undo(&mut self, Mark(shell, length): Mark) -> Vec<String> {
        let mut changed = Vec::from_iter((shell.cwd != self.shell.cwd).then(|| "PWD".into()));
        self.shell = shell;
        for (name, earlier) in self.history.drain(length..).rev() {
            match earlier {
                Some(variable) => self.variables.insert(name.clone(), variable),
                None => self.variables.remove(&name),
            };
            changed.push(name);
        }
        changed
    }
}
