//! What reading a line of shell gives.

use crate::Word;

#[derive(Debug, Clone)]
pub struct Script {
    /// In the order that they would run. Loops over known values are unrolled.
    pub commands: Vec<Command>,
    /// Where the shell is left.
    pub final_cwd: Word,
    /// False if some of the text could not be read, so that it may do more than is listed.
    pub understood: bool,
}

#[derive(Debug, Clone)]
pub struct Command {
    /// The program and its arguments, with wrappers taken off. Empty for a bare redirect, and for each
    /// thing that an inline script does to a file.
    pub words: Vec<Word>,
    /// What it runs inside, outermost first: `sudo`, `xargs`, `npx`, `bash`, `python`.
    pub wrappers: Vec<String>,
    /// Variables exported or set for it in this line; the last of a name counts.
    pub env: Vec<(String, Word)>,
    pub cwd: Word,
    /// Where it runs instead if a `cd` fails and the line goes on regardless, as in `cd x; rm -r *`.
    pub cwd_if_cd_fails: Option<Word>,
    pub stdin: Content,
    /// The machine or container, for what runs through `ssh`, `docker exec` or `kubectl exec`.
    pub remote: Option<String>,
    pub background: bool,
    /// It is one round of a loop, `xargs` or `find -exec`.
    pub in_loop: bool,
    /// If the line succeeded, so did this: no `| tail`, `|| true` or `; echo` hides its failure.
    pub decides_status: bool,
    /// Their paths are absolute wherever the directory is known.
    pub effects: Vec<Effect>,
}

impl Command {
    /// The program's name, without its folder or `.exe`.
    pub fn program(&self) -> &str {
        self.words.first().map_or("", Word::program)
    }

    pub fn arguments(&self) -> &[Word] {
        self.words.get(1..).unwrap_or_default()
    }

    pub fn env(&self, name: &str) -> Option<&Word> {
        self.env.iter().rev().find(|(set, _)| set == name).map(|(_, value)| value)
    }

    /// An operand as an absolute path.
    pub fn path(&self, operand: &Word) -> Word {
        self.cwd.join(operand)
    }

    /// The folder that an option names, or else the one that it runs in.
    pub(crate) fn folder(&self, option: Option<&Word>) -> Word {
        option.map_or_else(|| self.cwd.clone(), |folder| self.path(folder))
    }

    /// The text on stdin, from a heredoc, `echo` or a file that this line wrote. Unknown parts stand as written.
    pub fn stdin_text(&self) -> Option<String> {
        text_of(&self.stdin)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    Write {
        target: Word,
        append: bool,
        content: Content,
    },
    /// A file is read, changed and written back. With `can_miss`, `by` succeeds though nothing matched.
    Rewrite {
        target: Word,
        by: Editor,
        can_miss: bool,
    },
    /// A formatter runs over a file or a folder.
    Format {
        target: Word,
    },
    /// `to` may be a folder to put it in, unless `exactly_to`.
    Copy {
        from: Word,
        to: Word,
        exactly_to: bool,
    },
    Move {
        from: Word,
        to: Word,
        exactly_to: bool,
    },
    /// `at` may be a folder to put the link in.
    Link {
        source: Word,
        at: Word,
        exactly_at: bool,
    },
    Remove {
        target: Word,
        recursive: bool,
    },
    MakeFolder {
        target: Word,
    },
    /// Its mode or times change, or it is created empty.
    Touch {
        target: Word,
    },
    /// A unified diff or `apply_patch` text is applied in `folder`, with `strip` names cut from a diff's paths.
    Patch {
        content: Content,
        folder: Word,
        strip: Option<usize>,
    },
}

impl Effect {
    /// Whether git puts another version of a file in its place, which is nobody's edit.
    pub fn is_restore(&self) -> bool {
        matches!(self, Self::Rewrite { by: Editor::Git, .. })
    }
}

/// What changes a file's text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Editor {
    /// A program or an operator, as a message would quote it: `sed -i`, `awk`, `-replace`.
    Named(String),
    /// An inline script.
    Python,
    Node,
    /// Git puts another version of the file in its place.
    Git,
}

/// What flows through a pipe or into a file.
pub type Content = Vec<Piece>;

#[derive(Debug, Clone, PartialEq)]
pub enum Piece {
    Text(Word),
    /// What this file holds at that point.
    File(Word),
    /// A line for each path that the word stands for, as `find` prints.
    Names(Word),
    /// The files in `inputs`, changed by `by`.
    Filtered {
        by: Editor,
        inputs: Vec<Word>,
        can_miss: bool,
    },
    Unknown,
}

impl Piece {
    /// `source` after the filter `by`. A miss anywhere along a pipeline is a miss of the whole.
    pub(crate) fn filtered(by: &Editor, can_miss: bool, source: &[Self]) -> Self {
        let (mut inputs, mut missing) = (Vec::new(), can_miss.then_some(by));
        for piece in source {
            match piece {
                Self::File(file) => inputs.push(file.clone()),
                Self::Filtered { by, inputs: earlier, can_miss } => {
                    inputs.extend_from_slice(earlier);
                    missing = missing.or(can_miss.then_some(by));
                }
                _ => {}
            }
        }
        inputs.truncate(16);
        Self::Filtered { by: missing.unwrap_or(by).clone(), inputs, can_miss: missing.is_some() }
    }
}

/// The text among some content, if there is any.
pub(crate) fn text_of(content: &[Piece]) -> Option<String> {
    let texts = content
        .iter()
        .filter_map(|piece| if let Piece::Text(word) = piece { Some(word.text()) } else { None });
    Some(texts.collect::<String>()).filter(|text| !text.is_empty())
}
