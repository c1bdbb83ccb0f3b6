//! What a program prints, where that can be told without running it.

use super::editors;
use crate::syntax::unescape_c;
use crate::{Args, Command, Content, Editor, GitCall, Piece, Word, lists};

const SILENT: &str = "true false : test [ exit return sleep wait mkdir touch rm cp mv ln chmod sponge";
/// Filters that pass on some of their lines unchanged, with their options that take a value.
const SELECTORS: &[(&str, &str)] =
    &[("head", "n c"), ("tail", "n c"), ("sort", "k t o"), ("uniq", "f s"), ("tac", "")];

/// `serial` tells one `mktemp` from the next.
pub fn printed_by(command: &Command, root: &Word, serial: usize, temp: &Word) -> Content {
    let words = command.arguments();
    let line = |word: Word| vec![Piece::Text(word.with("\n"))];
    let operand = || Args::parse(words, "").operands.into_iter().next();
    let printed = match super::name_of(command) {
        program if lists(SILENT, program) => Some(Content::new()),
        "echo" => Some(echo(words)),
        "printf" => printf(words).map(|text| vec![Piece::Text(text)]),
        "tee" => Some(command.stdin.clone()),
        "cat" if words.iter().all(|word| !word.text().starts_with('-') || lists("- --", word.text())) => {
            let words = Args::parse(words, "").operands;
            let read = |file: &Word| {
                if file == "-" { command.stdin.clone() } else { vec![Piece::File(command.path(file))] }
            };
            Some(if words.is_empty() { command.stdin.clone() } else { words.iter().flat_map(read).collect() })
        }
        "pwd" => Some(line(command.cwd.clone())),
        "realpath" | "readlink" => operand().map(|path| line(command.path(&path))),
        "dirname" => operand().as_ref().and_then(Word::known).map(|path| line(Word::exact(dirname(path)))),
        "basename" if words.len() == 1 => {
            words[0].known().map(|path| line(Word::exact(Word::exact(path.trim_end_matches('/')).program())))
        }
        "mktemp" => Some(line(mktemp(words, serial, temp))),
        "git" => command.git().and_then(|git| printed_by_git(&git, &command.cwd, root)),
        _ => listed_names(command)
            .map(|names| names.into_iter().map(Piece::Names).collect())
            .or_else(|| filtered(command)),
    };
    printed.unwrap_or_else(|| vec![Piece::Unknown])
}

fn printed_by_git(git: &GitCall, cwd: &Word, root: &Word) -> Option<Content> {
    let args = git.args("x exclude");
    let pathspecs = match (git.verb, &args.operands[..]) {
        ("rev-parse", _) if args.has("show-toplevel") => {
            return (git.folder == *cwd).then(|| vec![Piece::Text(root.with("\n"))]);
        }
        ("show", [blob]) if blob.text().contains(':') => {
            let file = git.path(&blob.after(blob.text().find(':')? + 1));
            return Some(vec![Piece::Filtered { by: Editor::Git, inputs: vec![file], can_miss: false }]);
        }
        // No pattern matches files that are gone.
        ("ls-files", _) if args.has("d deleted") => return None,
        ("ls-files", pathspecs) => pathspecs,
        _ if args.has("l name-only") => git.after_dashes().unwrap_or_default(),
        _ => return None,
    };
    // Git's `*` crosses folders. Any other pathspec only narrows what is listed.
    let is_name = |glob: &&str| glob.starts_with('*') && !glob.contains('/');
    let name = if let [only] = pathspecs { only.known().filter(is_name) } else { None };
    Some(vec![Piece::Names(Word::exact(".").some_below(name.unwrap_or("*")))])
}

fn dirname(path: &str) -> &str {
    match path.trim_end_matches('/').rsplit_once('/') {
        Some(("", _)) => "/",
        Some((folder, _)) => folder,
        None => ".",
    }
}

fn echo(words: &[Word]) -> Content {
    let is_option = |word: &&Word| lists("-n -e -E -ne -en", word.text());
    let (options, words) = words.split_at(words.iter().take_while(is_option).count());
    let has = |letter| options.iter().any(|option| option.text().contains(letter));
    let shown = |word: &Word| {
        word.known().filter(|_| has('e')).map_or(word.clone(), |text| Word::exact(&unescape_c(text)))
    };
    let text = Word::spaced(&words.iter().map(shown).collect::<Vec<_>>());
    vec![Piece::Text(if has('n') { text } else { text.with("\n") })]
}

/// The format is used again until the arguments run out. Only `%s`, `%b` and `%d` are followed.
fn printf(words: &[Word]) -> Option<Word> {
    let (format, arguments) = words.strip_prefix(&[Word::exact("--")]).unwrap_or(words).split_first()?;
    let Some(format) = format.known().map(unescape_c) else {
        return Some(Word::unknown(&unescape_c(format.text())));
    };
    if format.len() * arguments.len() > crate::MOST_BYTES {
        return None;
    }
    let (mut segments, mut arguments) = (Vec::new(), arguments.iter().peekable());
    loop {
        let (before, mut rest) = (arguments.len(), format.as_str());
        while let Some((text, directive)) = rest.split_once('%') {
            let mut argument = || arguments.next().cloned().unwrap_or_else(|| Word::exact(""));
            let value = match directive.chars().next()? {
                '%' => Word::exact("%"),
                's' | 'd' => argument(),
                'b' => Word::exact(&unescape_c(argument().known()?)),
                _ => return None,
            };
            segments.extend([Word::exact(text), value]);
            rest = &directive[1..];
        }
        segments.push(Word::exact(rest));
        if arguments.peek().is_none() || arguments.len() == before {
            return Some(Word::concat(&segments));
        }
    }
}

/// A made-up name in the folder where the real one will be.
fn mktemp(words: &[Word], serial: usize, temp: &Word) -> Word {
    let args = Args::parse(words, "p suffix");
    let system = if temp.known().is_some() { temp.clone() } else { Word::exact("/tmp") };
    let name = args.operands.first().map_or(Word::exact("tmp"), Word::clone).with(&format!(".{serial}"));
    match args.value("p tmpdir") {
        Some(folder) => folder.join(&name),
        None if args.operands.is_empty() || args.has("t tmpdir") => system.join(&name),
        None => name,
    }
}

/// The files that a search would list.
fn listed_names(command: &Command) -> Option<Vec<Word>> {
    let below = |places: &[Word], pattern: &str| {
        let is_file = |place: &Word| {
            place.program().rfind('.').is_some_and(|dot| dot > 0 && !place.text().ends_with('.'))
        };
        let places = if places.is_empty() { &[Word::exact(".")] } else { places };
        places
            .iter()
            .map(|place| if is_file(place) { place.some() } else { place.some_below(pattern) })
            .collect()
    };
    match super::name_of(command) {
        "grep" | "egrep" | "rg" => {
            let args = Args::parse(command.arguments(), editors::GREP_WITH_VALUE);
            let places = args.operands.get(usize::from(!args.has("e regexp f file files"))..)?;
            let included: Vec<_> = args
                .values("include g glob")
                .map(Word::to_string)
                .filter(|glob| !glob.starts_with('!'))
                .collect();
            let pattern = if let [only] = &included[..] { only } else { "*" };
            args.has("l files-with-matches files-without-match files").then(|| below(places, pattern))
        }
        "ls" => Some(Args::parse(command.arguments(), "").operands)
            .filter(|all| !all.is_empty() && all.iter().all(Word::is_pattern)),
        _ => None,
    }
}

/// Output made from files or stdin.
fn filtered(command: &Command) -> Option<Content> {
    let program = super::name_of(command);
    let selector = SELECTORS.iter().find(|(name, _)| *name == program);
    let (files, can_miss) = match (editors::edit(command), selector) {
        (Some(edit), _) if edit.in_place.is_some() => return Some(Content::new()),
        (Some(edit), _) => (edit.files, edit.can_miss),
        (None, Some((_, with_value))) => {
            let files = Args::parse(command.arguments(), with_value).operands;
            (files.iter().map(|file| command.path(file)).collect(), false)
        }
        (None, None) if lists("tr cut cat expand iconv envsubst", program) => (Vec::new(), false),
        (None, None) => return None,
    };
    let by = Editor::Named(program.into());
    if !files.is_empty() {
        return Some(vec![Piece::Filtered { by, inputs: files, can_miss }]);
    }
    let name =
        |piece: &Piece| if let Piece::Names(names) = piece { Some(Piece::Names(names.some())) } else { None };
    if let Some(names) =
        command.stdin.iter().map(name).collect::<Option<Content>>().filter(|names| !names.is_empty())
    {
        return (selector.is_some() || lists("grep egrep rg tr", program)).then_some(names);
    }
    Some(vec![Piece::filtered(&by, can_miss, &command.stdin)])
}
