//! Follows a syntax tree as the shell would, keeping track of the directory, variables and streams.

mod braces;
mod builtins;
mod expand;
mod feeders;
mod invoke;
mod scope;
mod streams;
mod wrappers;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::syntax::{self, Chain, Kind, Pipeline, Statement, bare};
use crate::{
    Command, Content, Limit, MOST_BYTES, MOST_COMMANDS, MOST_LEVELS, Piece, Script, Start, Word, powershell,
};
use scope::Scope;

/// After this many commands loops are no longer unrolled: their variable becomes unknown instead.
const UNROLLING_STEPS: usize = 20_000;
/// The memory that expanded words may take. The longest text allowed stays below it, unless it repeats itself.
const MOST_EXPANDED: usize = 160 << 20;

#[derive(Clone, Copy)]
pub enum Language {
    Bash,
    PowerShell,
}

pub fn read(text: &str, start: Start, language: Language) -> Result<Script, Limit> {
    if text.len() > MOST_BYTES {
        return Err(Limit::Size);
    }
    let mut walker = Walker {
        scope: Scope::new(start),
        root: Word::of_path(start.root),
        functions: BTreeMap::new(),
        traps: Vec::new(),
        written: BTreeMap::new(),
        captured: BTreeMap::new(),
        commands: Vec::new(),
        understood: true,
        depth: 0,
        steps: 0,
        expanded: 0,
        bytes_left: 8 * MOST_BYTES,
    };
    let frame = Frame { decides_status: true, ..Frame::default() };
    walker.script(text, language, &frame)?;
    let final_cwd = walker.scope.shell.cwd.clone();
    for trap in std::mem::take(&mut walker.traps) {
        walker.script(&trap.literal(), language, &frame.unchecked())?;
    }
    Ok(Script { commands: walker.commands, final_cwd, understood: walker.understood })
}

struct Walker {
    scope: Scope,
    root: Word,
    functions: BTreeMap<String, Rc<Statement>>,
    traps: Vec<Word>,
    /// What this line has put in files so far, by path.
    written: BTreeMap<String, Content>,
    /// The unknown words that hold a file's text, such as `$(sed s/a/b/ f)`, by how they are written.
    captured: BTreeMap<String, Piece>,
    commands: Vec<Command>,
    understood: bool,
    depth: usize,
    steps: usize,
    expanded: usize,
    /// A variable that doubles itself, or a script run over and over, must not use up the machine.
    bytes_left: usize,
}

/// What a statement inherits from those around it.
#[derive(Clone, Default)]
struct Frame {
    stdin: Content,
    wrappers: Vec<String>,
    remote: Option<String>,
    background: bool,
    in_loop: bool,
    decides_status: bool,
}

impl Frame {
    fn unchecked(&self) -> Self {
        Self { decides_status: false, ..self.clone() }
    }

    fn inside(&self, wrapper: &str) -> Self {
        let mut frame = self.clone();
        if !frame.wrappers.iter().any(|outer| outer == wrapper) {
            frame.wrappers.push(wrapper.into());
        }
        frame
    }
}

/// What something prints.
type Walked = Result<Content, Limit>;

impl Walker {
    fn script(&mut self, text: &str, language: Language, frame: &Frame) -> Walked {
        if !self.afford(text.len()) {
            return Err(Limit::Expansion);
        }
        let (list, understood) = match language {
            Language::Bash => syntax::parse(text, self.depth)?,
            Language::PowerShell => powershell::translate(text)?,
        };
        self.understood &= understood;
        self.list(&list, frame)
    }

    fn afford(&mut self, bytes: usize) -> bool {
        self.bytes_left.checked_sub(bytes).map(|left| self.bytes_left = left).is_some()
    }

    fn count_step(&mut self) -> Result<(), Limit> {
        self.steps += 1;
        if self.steps > MOST_COMMANDS + UNROLLING_STEPS { Err(Limit::Commands) } else { Ok(()) }
    }

    fn count_words(&mut self, words: &[Word], copies: usize) -> Result<(), Limit> {
        self.expanded += copies * words.iter().map(|word| word.text().len() + 64).sum::<usize>();
        if self.expanded > MOST_EXPANDED { Err(Limit::Expansion) } else { Ok(()) }
    }

    fn may_unroll(&self) -> bool {
        self.steps < UNROLLING_STEPS && self.expanded < MOST_EXPANDED / 8
    }

    fn nested<T>(&mut self, walk: impl FnOnce(&mut Self) -> Result<T, Limit>) -> Result<T, Limit> {
        if self.depth >= MOST_LEVELS {
            return Err(Limit::Nesting);
        }
        self.depth += 1;
        let walked = walk(self);
        self.depth -= 1;
        walked
    }

    fn subshell(&mut self, walk: impl FnOnce(&mut Self) -> Walked) -> Walked {
        let mark = self.scope.mark();
        let output = walk(self);
        self.scope.undo(mark);
        output
    }

    /// Walks `branches` of which any one, or none, may run. Says whether they change a variable or the directory.
    fn perhaps<B>(
        &mut self,
        branches: &[B],
        output: &mut Content,
        walk: impl Fn(&mut Self, &B) -> Walked,
    ) -> Result<bool, Limit> {
        let mut changed = BTreeSet::new();
        for branch in branches {
            let mark = self.scope.mark();
            if !walk(self, branch)?.is_empty() {
                streams::append(output, vec![Piece::Unknown]);
            }
            changed.extend(self.scope.undo(mark));
        }
        changed.iter().for_each(|name| self.scope.forget(name));
        Ok(!changed.is_empty())
    }

    fn list(&mut self, list: &[Chain], frame: &Frame) -> Walked {
        let mut output = Content::new();
        for (index, chain) in list.iter().enumerate() {
            let printed = if chain.background {
                let frame = Frame { background: true, ..frame.unchecked() };
                self.subshell(|walker| walker.chain(chain, false, &frame))?
            } else {
                self.chain(chain, index + 1 == list.len(), frame)?
            };
            streams::append(&mut output, printed);
        }
        Ok(output)
    }

    fn chain(&mut self, chain: &Chain, ends_list: bool, frame: &Frame) -> Walked {
        let (mut output, pipelines) = (Content::new(), &chain.pipelines);
        let outer_fallback = self.scope.shell.cwd_if_cd_fails.clone();
        let last_fallback = pipelines.iter().rposition(|pipeline| pipeline.is_fallback);
        let gives_up = pipelines.last().is_some_and(|last| last.is_fallback && exits_with_failure(last));
        let last_excuse =
            pipelines.iter().rposition(|pipeline| pipeline.is_fallback && !exits_with_failure(pipeline));
        let mut moved_from = None;
        for (index, pipeline) in pipelines.iter().enumerate() {
            let stops_line =
                ends_list || gives_up || (self.scope.shell.errexit && index + 1 == pipelines.len());
            let is_excused =
                pipeline.is_fallback || pipeline.negated || last_excuse.is_some_and(|at| at > index);
            let frame =
                Frame { decides_status: frame.decides_status && stops_line && !is_excused, ..frame.clone() };
            let before = self.scope.shell.cwd.clone();
            if pipeline.is_fallback {
                self.perhaps(&[pipeline], &mut output, |walker, pipeline| walker.pipeline(pipeline, &frame))?;
            } else {
                streams::append(&mut output, self.pipeline(pipeline, &frame)?);
            }
            if self.scope.shell.cwd != before {
                moved_from.get_or_insert(before);
                self.scope.shell.cwd_if_cd_fails = None;
            }
        }
        if moved_from.is_some() && last_fallback.is_none() && !self.scope.shell.errexit {
            self.scope.shell.cwd_if_cd_fails = moved_from.or(outer_fallback);
        }
        Ok(output)
    }

    fn pipeline(&mut self, pipeline: &Pipeline, frame: &Frame) -> Walked {
        if let [only] = &pipeline.stages[..] {
            return self.statement(only, frame);
        }
        let mut flowing = frame.stdin.clone();
        for (index, stage) in pipeline.stages.iter().enumerate() {
            let counts = self.scope.shell.pipefail || index + 1 == pipeline.stages.len();
            let frame =
                Frame { stdin: flowing, decides_status: frame.decides_status && counts, ..frame.clone() };
            flowing = self.subshell(|walker| walker.statement(stage, &frame))?;
        }
        Ok(flowing)
    }

    fn statement(&mut self, statement: &Statement, frame: &Frame) -> Walked {
        self.count_step()?;
        let (frame, outputs) = self.open(&statement.redirects, frame)?;
        let first = self.commands.len();
        let printed = match &statement.kind {
            Kind::Simple { assignments, words } => self.simple(assignments, words, &frame)?,
            compound => self.nested(|walker| walker.compound(compound, &frame))?,
        };
        self.deliver(printed, outputs, first, &frame)
    }

    fn compound(&mut self, kind: &Kind, frame: &Frame) -> Walked {
        let mut output = Content::new();
        match kind {
            Kind::Group(list) => return self.list(list, frame),
            Kind::Subshell(list) => return self.subshell(|walker| walker.list(list, frame)),
            Kind::Choice { tests, branches } => {
                output = self.list(tests, &frame.unchecked())?;
                self.perhaps(branches, &mut output, |walker, branch| {
                    walker.list(branch, &frame.unchecked())
                })?;
            }
            Kind::While { condition, body } => {
                self.list(condition, &frame.unchecked())?;
                if let Some(variable) = variable_read_by(condition) {
                    let lines = self.items_in(&frame.stdin, streams::Split::Lines);
                    return self.each(
                        variable,
                        &lines,
                        body,
                        &Frame { stdin: Content::new(), ..frame.clone() },
                    );
                }
                let round = |walker: &mut Self, body: &&Vec<Chain>| walker.list(body, &frame.unchecked());
                // A second round shows what the first one's changes lead to.
                if self.perhaps(&[body], &mut output, round)? && self.may_unroll() {
                    self.perhaps(&[body], &mut output, round)?;
                }
            }
            Kind::For { variable, items, body } => {
                let items = match items {
                    Some(items) => self.fields(items, frame)?,
                    None => self.scope.get("@").unwrap_or_else(|| vec![Word::unknown("$@")]),
                };
                return self.each(variable, &items, body, frame);
            }
            Kind::Function { name, body } => drop(self.functions.insert(name.clone(), body.clone())),
            Kind::Test(parts) => drop(self.scalar(parts, frame)?),
            Kind::Simple { .. } => {}
        }
        Ok(output)
    }

    fn each(&mut self, variable: &str, items: &[Word], body: &[Chain], frame: &Frame) -> Walked {
        let frame = Frame {
            decides_status: frame.decides_status && self.scope.shell.errexit,
            in_loop: true,
            ..frame.clone()
        };
        self.unroll(items, |walker, item| {
            walker.scope.set(variable, vec![item.clone()]);
            walker.list(body, &frame)
        })
    }

    /// Walks something once for each item, or for an unknown one in place of the rest of very many.
    fn unroll(&mut self, items: &[Word], mut walk: impl FnMut(&mut Self, &Word) -> Walked) -> Walked {
        let mut output = Content::new();
        for item in items {
            let gives_up = !self.may_unroll() && items.len() > 1;
            let item = if gives_up { &Word::unknown("$item") } else { item };
            streams::append(&mut output, walk(self, item)?);
            if item.known().is_none() && !output.is_empty() {
                streams::append(&mut output, vec![Piece::Unknown]);
            }
            if gives_up {
                break;
            }
        }
        Ok(output)
    }

    /// A command as it would run here and now, without effects as yet.
    fn command(&self, words: Vec<Word>, frame: &Frame) -> Command {
        let shell = &self.scope.shell;
        Command {
            words,
            wrappers: frame.wrappers.clone(),
            env: shell.exported.to_vec(),
            cwd: shell.cwd.clone(),
            cwd_if_cd_fails: shell.cwd_if_cd_fails.clone(),
            stdin: self.opened(&frame.stdin),
            remote: frame.remote.clone(),
            background: frame.background,
            in_loop: frame.in_loop,
            decides_status: frame.decides_status,
            effects: Vec::new(),
        }
    }
}

/// `exit 1`, alone or at the end of a group.
fn exits_with_failure(pipeline: &Pipeline) -> bool {
    match pipeline.stages.first().map(|stage| &stage.kind) {
        Some(Kind::Simple { words, .. }) => {
            words.first().and_then(bare) == Some("exit") && words.get(1).and_then(bare) != Some("0")
        }
        Some(Kind::Group(list)) => {
            list.last().and_then(|chain| chain.pipelines.last()).is_some_and(exits_with_failure)
        }
        _ => false,
    }
}

/// The variable of `while read line`, when there is just one.
fn variable_read_by(condition: &[Chain]) -> Option<&str> {
    let Kind::Simple { words, .. } = &condition.first()?.pipelines.first()?.stages.first()?.kind else {
        return None;
    };
    let mut names = words.iter().filter_map(bare).filter(|word| !word.starts_with('-'));
    (names.next()? == "read").then(|| names.next().filter(|_| names.next().is_none()))?
}
