//! `find` and `fd`: which files they stand for, and what they do with them.

use crate::{Args, Certainty, Command, Effect, Word, lists};

const FD_WITH_VALUE: &str = "e extension t type E exclude d max-depth min-depth exact-depth S size c color j \
    threads o owner changed-within changed-before max-results ignore-file search-path";

/// More would only repeat the same folders under other names.
const MOST_PATTERNS: usize = 64;

pub struct Search {
    /// Patterns for what it finds, as it would print them.
    pub found: Vec<Word>,
    /// Each `-exec`, with its `{}` still in it.
    pub commands: Vec<Vec<Word>>,
    deletes: bool,
}

impl Search {
    pub fn removals(&self, command: &Command) -> Vec<Effect> {
        let removal = |found| Effect::Remove { target: command.path(found), recursive: true };
        self.found.iter().filter(|_| self.deletes).map(removal).collect()
    }
}

pub fn read(command: &Command) -> Search {
    if command.program() == "find" { find(command.arguments()) } else { fd(command.arguments()) }
}

fn find(arguments: &[Word]) -> Search {
    let arguments =
        &arguments[arguments.iter().take_while(|word| lists("-H -L -P -E -x", word.text())).count()..];
    let is_folder = |word: &&Word| !word.text().starts_with('-') && !lists("( !", word.text());
    let (folders, expression) = arguments.split_at(arguments.iter().take_while(is_folder).count());

    let (mut names, mut commands, mut deletes) = (Vec::new(), Vec::new(), false);
    let (mut depth, mut names_decide, mut negated) = ("**/", true, false);
    let mut words = expression.iter();
    while let Some(word) = words.next() {
        match word.text() {
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                commands
                    .push(words.by_ref().take_while(|word| !lists("; +", word.text())).cloned().collect());
            }
            "-delete" => deletes = true,
            "-name" if !negated => names.extend(words.next().map(Word::to_string)),
            "-maxdepth" if words.next().is_some_and(|levels| levels == "1") => depth = "",
            "-type" => names_decide &= words.next().is_some_and(|kind| kind == "f"),
            "-prune" => (names, names_decide) = (Vec::new(), false),
            "(" | ")" | "-o" | "-or" | "-print" | "-print0" => {}
            _ => names_decide = false,
        }
        negated = lists("! -not", word.text());
    }

    let folders = if folders.is_empty() { &[Word::exact(".")] } else { folders };
    let has_other_alternative = expression
        .windows(2)
        .any(|pair| lists("-o -or", pair[0].text()) && !lists("-name ( -type", pair[1].text()));
    if names.is_empty() || has_other_alternative || names.len() * folders.len() > MOST_PATTERNS {
        (names_decide, names) = (names_decide && names.is_empty(), vec!["*".into()]);
    }
    let certainty = if names_decide && commands.len() + usize::from(deletes) < 2 {
        Certainty::Glob
    } else {
        Certainty::Among
    };
    let patterns = || names.iter().map(|name| Word::new(&format!("{depth}{name}"), certainty));
    let found = folders.iter().flat_map(|folder| patterns().map(|pattern| folder.join(&pattern))).collect();
    Search { found, commands, deletes }
}

/// fd leaves out what is hidden or ignored, so it finds only some of the files that match.
fn fd(arguments: &[Word]) -> Search {
    let (own, template) = split_off_exec(arguments);
    let args = Args::parse(&own, FD_WITH_VALUE);
    let pattern = args.operands.first().and_then(Word::known).filter(|_| !args.has("p full-path"));
    let name = pattern.and_then(|it| if args.has("g glob") { Some(it.into()) } else { glob_for(it) });
    let mut names: Vec<_> =
        args.values("e extension").map(|it| format!("*.{}", it.text().trim_start_matches('.'))).collect();
    if names.is_empty() {
        names.push(name.unwrap_or_else(|| "*".into()));
    }
    let mut folders: Vec<_> =
        args.operands.iter().skip(1).chain(args.values("search-path")).cloned().collect();
    if folders.is_empty() {
        folders.push(Word::exact("."));
    }
    if names.len() * folders.len() > MOST_PATTERNS {
        names = vec!["*".into()];
    }
    let found = folders.iter().flat_map(|folder| names.iter().map(|name| folder.some_below(name))).collect();
    let with_placeholder = |words: &[Word]| {
        let has_one = words.iter().any(|word| word.text().contains("{}") || names_part_of_item(word));
        words.iter().cloned().chain((!has_one).then(|| Word::exact("{}"))).collect()
    };
    Search { found, commands: Vec::from_iter(template.map(with_placeholder)), deletes: false }
}

/// fd's own arguments, and the command that stands between `-x` and a `;` or the end.
fn split_off_exec(arguments: &[Word]) -> (Vec<Word>, Option<&[Word]>) {
    let Some(at) = arguments.iter().position(|word| lists("-x --exec -X --exec-batch", word.text())) else {
        return (arguments.into(), None);
    };
    let mut sections = arguments[at + 1..].splitn(2, |word| word == ";");
    let template = sections.next();
    ([&arguments[..at], sections.next().unwrap_or_default()].concat(), template)
}

/// The glob for a regular expression that is plain text, with or without anchors.
fn glob_for(regex: &str) -> Option<String> {
    let (start, rest) = regex.strip_prefix('^').map_or(("*", regex), |rest| ("", rest));
    let (text, end) = rest.strip_suffix('$').map_or((rest, "*"), |text| (text, ""));
    let is_plain = text.replace("\\.", "").chars().all(|it| it.is_alphanumeric() || "_-.".contains(it));
    let text = text.split("\\.").map(|part| part.replace('.', "?")).collect::<Vec<_>>().join(".");
    (is_plain && !text.is_empty()).then(|| format!("{start}{text}{end}"))
}

/// `{.}` and its like, which fd and GNU parallel fill with a part of each path.
pub fn names_part_of_item(word: &Word) -> bool {
    ["{.}", "{/}", "{//}", "{/.}"].iter().any(|placeholder| word.text().contains(placeholder))
}
