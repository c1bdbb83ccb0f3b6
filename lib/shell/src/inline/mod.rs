//! Python and JavaScript given on the command line: the files that they write and the commands that they run.
//!
//! The script is followed once from the top, with paths as values. Text read from a file carries a
//! trace of the patterns that shaped it, which tells whether a rewrite fails when one is not there.

mod calls;
mod evaluate;
mod expressions;
mod files;
mod paths;
mod processes;
mod statements;
mod text;
mod value;
mod variables;

use std::ops::ControlFlow;

use memchr::memmem;
use tree_sitter::{ParseOptions, Parser};

use crate::{Args, Command, Content, Effect, Piece, Word, lists};
use evaluate::Evaluator;

/// A script with none of these cannot touch a file in any way that is known here, and is not parsed.
const HINTS: &str = "write Write dump( open( inplace stdin remove unlink rmtree rmdir rm( rmSync rename os.replace \
    copy cpSync move( mkdir makedirs touch( appendFile system( subprocess child_process";

#[derive(Clone, Copy, PartialEq)]
enum Language {
    Python,
    JavaScript,
}

/// How an interpreter was started. With neither `code` nor `file`, the script is on stdin.
pub struct Launch {
    language: Language,
    pub code: Option<Word>,
    pub file: Option<Word>,
    /// `sys.argv` or `process.argv`.
    argv: Vec<Word>,
}

pub enum Step {
    Effect { effect: Effect, in_loop: bool },
    Run { words: Vec<Word>, cwd: Word },
}

pub struct Reading {
    pub steps: Vec<Step>,
    pub printed: Content,
    pub understood: bool,
}

pub fn launch(command: &Command) -> Option<Launch> {
    let (program, arguments) = (command.program(), command.arguments());
    let (language, code_options, with_value) =
        match program.trim_end_matches(|end: char| end.is_ascii_digit() || end == '.') {
            "python" | "pypy" | "py" => (Language::Python, "c", "c m W X"),
            "node" | "nodejs" | "bun" | "tsx" | "deno" => {
                (Language::JavaScript, "e eval p print", "e eval p print r require import")
            }
            _ => return None,
        };
    let (arguments, evaluates) = match arguments.split_first() {
        Some((verb, rest)) if lists("run eval", verb.text()) && lists("bun deno", program) => {
            (rest, verb == "eval")
        }
        _ => (arguments, false),
    };
    let (options, mut operands) = Args::leading(arguments, with_value);
    let code = if evaluates { operands.split_off_first() } else { options.value(code_options) }.cloned();
    let file = operands.first().filter(|file| code.is_none() && *file != "-").cloned();
    let own_names = usize::from(language == Language::JavaScript)
        + usize::from(code.is_some() && language == Language::Python);
    let argv = std::iter::repeat_n(Word::exact(program), own_names).chain(operands.iter().cloned()).collect();
    (!options.has("m check")).then_some(Launch { language, code, file, argv })
}

pub fn read(launch: &Launch, source: &str, command: &Command, home: Word) -> Reading {
    let unread = |understood| Reading { steps: Vec::new(), printed: vec![Piece::Unknown], understood };
    if !may_touch_files(source, command) {
        return unread(true);
    }
    let grammar = match launch.language {
        Language::Python => tree_sitter_python::LANGUAGE,
        Language::JavaScript => tree_sitter_javascript::LANGUAGE,
    };
    let mut parser = Parser::new();
    if parser.set_language(&grammar.into()).is_err() {
        return unread(false);
    }
    // Recovering from errors can be quadratic. A sound script takes a fraction of these rounds.
    let mut rounds = 0..100 + source.len() / 20;
    let mut progress = |_: &_| rounds.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()));
    let options = ParseOptions::new().progress_callback(&mut progress);
    let tree = parser.parse_with_options(
        &mut |at, _| source.as_bytes().get(at..).unwrap_or_default(),
        None,
        Some(options),
    );
    tree.map_or_else(
        || unread(false),
        |tree| Evaluator::new(launch, source, command, home).run(tree.root_node()),
    )
}

fn may_touch_files(source: &str, command: &Command) -> bool {
    let holds = |hint: &str| memmem::find(source.as_bytes(), hint.as_bytes()).is_some();
    HINTS.split(' ').filter(|hint| holds(hint)).any(|hint| match hint {
        // Most scripts open a file only to read it, or filter a pipe. Neither is worth a parse.
        "open(" => {
            ["'w", "\"w", "'a'", "\"a\"", "'ab", "\"ab", "'x", "\"x", "+'", "+\""].into_iter().any(holds)
        }
        "stdin" => command.stdin.iter().any(|piece| matches!(piece, Piece::File(_))) && !holds("json.load"),
        _ => true,
    })
}
