//! Where output goes: redirects, pipes, and the files that this same line has written.

use super::{Frame, Walked, Walker};
use crate::syntax::Redirect;
use crate::{Certainty, Command, Content, Editor, Effect, Limit, Piece, Word};

/// Longer output is simply unknown, so that handing it down a pipeline stays cheap.
const MOST_PIECES: usize = 400;

pub fn append(output: &mut Content, more: Content) {
    if output.len() + more.len() <= MOST_PIECES {
        output.extend(more);
    } else if output.last() != Some(&Piece::Unknown) {
        output.push(Piece::Unknown);
    }
}

/// How printed text becomes words.
#[derive(Clone, Copy, PartialEq)]
pub enum Split {
    Whole,
    Lines,
    Blanks,
}

/// An output redirect: a file, or with no target another stream.
pub struct Output {
    target: Option<Word>,
    append: bool,
    is_stdout: bool,
}

impl Walker {
    /// Expands a statement's redirects, which the shell does before it runs.
    pub(super) fn open(
        &mut self,
        redirects: &[Redirect],
        frame: &Frame,
    ) -> Result<(Frame, Vec<Output>), Limit> {
        let (mut inner, mut outputs) = (frame.clone(), Vec::new());
        for redirect in redirects {
            match redirect {
                Redirect::Text(body) => {
                    let text = self.scalar(body.get().map_or(&[], Vec::as_slice), frame)?;
                    inner.stdin = text.into_iter().map(Piece::Text).collect();
                }
                Redirect::Input(source) => {
                    let files = self.fields(std::slice::from_ref(source), frame)?;
                    inner.stdin =
                        files.iter().map(|file| Piece::File(self.scope.shell.cwd.join(file))).collect();
                }
                &Redirect::Output { ref target, append, is_stdout } => {
                    for target in self.fields(std::slice::from_ref(target), frame)? {
                        let is_sink =
                            matches!(target.text(), "" | "/dev/null" | "/dev/stdout" | "/dev/stderr");
                        outputs.push(Output {
                            target: (!is_sink).then(|| self.scope.shell.cwd.join(&target)),
                            append,
                            is_stdout,
                        });
                    }
                }
                Redirect::StdoutElsewhere => {
                    outputs.push(Output { target: None, append: false, is_stdout: true })
                }
            }
        }
        Ok((inner, outputs))
    }

    /// Sends what a statement `printed` to its redirects, and returns what is left for the pipe.
    pub(super) fn deliver(
        &mut self,
        mut printed: Content,
        outputs: Vec<Output>,
        first: usize,
        frame: &Frame,
    ) -> Walked {
        let mut writes = Vec::new();
        for Output { target, append, is_stdout } in outputs.into_iter().rev() {
            let content = if is_stdout { std::mem::take(&mut printed) } else { vec![Piece::Unknown] };
            writes.extend(target.map(|target| Effect::Write { target, append, content }));
        }
        if !writes.is_empty() {
            let is_own = |command: &mut Command| command.remote == frame.remote;
            let own = if self.commands.len() == first + 1 { self.commands.pop_if(is_own) } else { None };
            let command = own.unwrap_or_else(|| self.command(Vec::new(), frame));
            self.record(command, writes);
        }
        Ok(printed)
    }

    /// Lists a command with its effects.
    pub(super) fn record(&mut self, mut command: Command, effects: Vec<Effect>) {
        for effect in effects {
            match (self.track(&effect), effect) {
                (Some(rewrite), Effect::Move { from, .. }) => {
                    command.effects.extend([rewrite, Effect::Remove { target: from, recursive: false }]);
                }
                (rewrite, effect) => command.effects.push(rewrite.unwrap_or(effect)),
            }
        }
        self.commands.push(command);
    }

    /// Notes what an effect leaves in its file.
    /// If that is the file's own text, changed, returns the rewrite that it is.
    fn track(&mut self, effect: &Effect) -> Option<Effect> {
        let (target, held) = match effect {
            Effect::Write { target, append: true, content } => {
                let mut held = self.held_in(target);
                append(&mut held, self.opened(content));
                self.written.insert(target.text().into(), held);
                return None;
            }
            Effect::Write { target, content, .. } => (target, self.opened(content)),
            Effect::Copy { from, to, .. } | Effect::Move { from, to, .. } => (to, self.held_in(from)),
            Effect::Rewrite { target, .. } | Effect::Remove { target, .. } => {
                (target, vec![Piece::File(target.clone())])
            }
            _ => return None,
        };
        let rewrite = rewrite_of(target, &held);
        let held = if rewrite.is_some() { vec![Piece::File(target.clone())] } else { held };
        self.written.insert(target.text().into(), held);
        rewrite
    }

    /// Notes which files the expansion written as `source` was made from, so that printing it carries them on.
    pub(super) fn capture(&mut self, source: &str, content: &[Piece], can_miss: bool) {
        let piece = Piece::filtered(&Editor::Named(source.into()), can_miss, &self.opened(content));
        match &piece {
            Piece::Filtered { inputs, .. } if !inputs.is_empty() => {
                self.captured.insert(source.into(), piece)
            }
            _ => self.captured.remove(source),
        };
    }

    /// What a file holds, as far as this line knows.
    pub(super) fn held_in(&self, file: &Word) -> Content {
        self.written.get(file.text()).cloned().unwrap_or_else(|| vec![Piece::File(file.clone())])
    }

    /// The content, with each file that this line wrote and each captured word replaced by what it holds.
    pub(super) fn opened(&self, content: &[Piece]) -> Content {
        let mut opened = Content::new();
        for piece in content {
            let pieces = match piece {
                Piece::File(file) => self.held_in(file),
                Piece::Filtered { by, inputs, can_miss } => {
                    let sources = inputs.iter().flat_map(|input| self.held_in(input)).collect::<Content>();
                    vec![Piece::filtered(by, *can_miss, &sources)]
                }
                Piece::Text(word) if word.known().is_none() => {
                    vec![self.captured.get(word.text().trim_end()).unwrap_or(piece).clone()]
                }
                other => vec![other.clone()],
            };
            append(&mut opened, pieces);
        }
        opened
    }

    /// The words in printed text, as `xargs` and `read` take them.
    pub(super) fn items_in(&self, content: &[Piece], split: Split) -> Vec<Word> {
        self.known_items(content, split)
            .filter(|items| !items.is_empty())
            .unwrap_or_else(|| vec![Word::unknown("$input")])
    }

    pub(super) fn known_items(&self, content: &[Piece], split: Split) -> Option<Vec<Word>> {
        let (mut names, mut texts) = (Vec::new(), Vec::new());
        for piece in self.opened(content) {
            match piece {
                Piece::Names(word) => names.push(word),
                Piece::Text(word) => texts.push(word),
                _ => return None,
            }
        }
        let text = Word::concat(&texts);
        let text = text.before(text.text().trim_end_matches('\n').len());
        match (split, text.certainty()) {
            _ if text.text().is_empty() && !names.is_empty() => {}
            (Split::Whole, _) => names.push(text),
            (_, Certainty::Unknown { .. }) if text.text().contains(char::is_whitespace) => return None,
            (_, Certainty::Unknown { .. }) => names.push(text),
            (_, certainty) => {
                let separates = |character| {
                    matches!(character, '\n' | '\0') || (split == Split::Blanks && character == ' ')
                };
                let items = text.text().split(separates).filter(|item| !item.is_empty());
                names.extend(items.map(|item| Word::new(item, certainty)).take(MOST_PIECES + 1));
            }
        }
        Some(names).filter(|names| names.len() <= MOST_PIECES)
    }
}

/// Putting a file's own filtered text back into it is an edit in place.
fn rewrite_of(target: &Word, content: &[Piece]) -> Option<Effect> {
    let rewrites = content.iter().filter_map(|piece| match piece {
        Piece::Filtered { by, inputs, can_miss } if inputs.contains(target) => Some((*can_miss, by)),
        _ => None,
    });
    let (can_miss, by) = rewrites.max_by_key(|(can_miss, _)| *can_miss)?;
    Some(Effect::Rewrite { target: target.clone(), by: by.clone(), can_miss })
}
