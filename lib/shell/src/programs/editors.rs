//! Stream editors, which print the changed text or put it back in place, and programs that apply patches.

use crate::{Args, Command, Effect, Piece, Word, lists};

/// One run of `sed`, `perl`, `awk` or their like.
pub struct Edit {
    /// Absolute. With none, it reads stdin.
    pub files: Vec<Word>,
    /// The backup suffix, empty for none, if it edits in place.
    pub in_place: Option<String>,
    /// It exits 0 when its pattern matches nothing.
    pub can_miss: bool,
}

pub fn effects(command: &Command) -> Option<Vec<Effect>> {
    if let Some(patch) = patch(command) {
        return Some(patch);
    }
    let Edit { files, in_place, can_miss } = edit(command)?;
    let (suffix, mut effects) = (in_place?, Vec::new());
    let by = match super::name_of(command) {
        program @ ("sd" | "ed" | "ex" | "vi" | "vim") => program.into(),
        "awk" => "awk -i inplace".into(),
        program => format!("{program} -i"),
    };
    for target in files {
        if !suffix.is_empty() && target.known().is_some() {
            effects.push(Effect::Copy { from: target.clone(), to: target.with(&suffix), exactly_to: true });
        }
        effects.push(Effect::Rewrite { target, by: String::clone(&by), can_miss });
    }
    Some(effects)
}

pub fn edit(command: &Command) -> Option<Edit> {
    let words = command.arguments();
    // `with_value` options, those of them that hold the script, and what in a script fails on a miss.
    let scripted = |words: &[Word], in_place, with_value, script_options, checks: &[&str]| {
        let args = Args::parse(words, with_value);
        let (script, files) = match args.operands.split_first() {
            Some((script, files)) if !args.has(script_options) => (script.to_string(), files),
            _ => (args.values(script_options).map(Word::to_string).collect(), &args.operands[..]),
        };
        let is_file = |word: &&Word| {
            !word.text().is_empty()
                && *word != "-"
                && (word.text().contains('/') || !word.text().contains('='))
        };
        let files = files.iter().filter(is_file).map(|file| command.path(file)).collect();
        Edit { files, in_place, can_miss: !checks.iter().any(|check| ends_a_statement(&script, check)) }
    };
    Some(match super::name_of(command) {
        "sed" => {
            let (in_place, words) = take_in_place(words, "efl", true);
            scripted(
                &words,
                in_place,
                "e expression f file l",
                "e expression f file",
                &["q1", "Q1", "q 1", "Q 1"],
            )
        }
        "perl" | "ruby" => {
            let (in_place, words) = take_in_place(words, "eEIMmFrxCdD", false);
            let checks = ["or die", "|| die", "die unless", "exit 1", "exit(1)", "or abort", "or raise"];
            let mut edit = scripted(&words, in_place, "e E I M m F r", "e E", &checks);
            edit.can_miss &=
                words.iter().all(|word| !(word.text().contains("END") && word.text().contains("die")));
            let loops = Args::parse(&words, "e E I M m F r").has("p n");
            Some(edit).filter(|edit| loops || edit.in_place.is_some())?
        }
        "awk" => {
            let in_place = words
                .iter()
                .any(|word| lists("inplace -iinplace --include=inplace", word.text()))
                .then(String::new);
            scripted(
                words,
                in_place,
                "F v f file e source i include",
                "f file e source",
                &["exit 1", "exit(1)", "exit !"],
            )
        }
        "grep" | "egrep" | "fgrep" | "rg" => {
            let args = Args::parse(words, GREP_VALUES);
            // Plain grep fails when nothing matches. Inverted, it succeeds.
            Edit {
                can_miss: args.has("v invert-match passthru"),
                ..scripted(words, None, GREP_VALUES, "e regexp f file", &[])
            }
        }
        "jq" | "yq" => {
            let words: Vec<_> = words.iter().filter(|word| !lists("e eval", word.text())).cloned().collect();
            let in_place = Args::parse(&words, "").has("i inplace in-place").then(String::new);
            let files = Vec::from_iter(
                Args::parse(&words, "").operands.iter().skip(1).last().map(|file| command.path(file)),
            );
            Edit { files, in_place, can_miss: false }
        }
        "sd" => {
            let args = Args::parse(words, "f flags n max-replacements");
            let files = args.operands.iter().skip(2).map(|file| command.path(file)).collect();
            Edit { files, in_place: (!args.has("p preview")).then(String::new), can_miss: true }
        }
        program @ ("ed" | "ex" | "vi" | "vim") => {
            let files = Args::parse(words, "c p u S")
                .operands
                .into_iter()
                .filter(|word| !word.text().starts_with('+') && word != "-");
            // ed exits 1 when a pattern misses.
            Edit {
                files: files.map(|file| command.path(&file)).collect(),
                in_place: Some(String::new()),
                can_miss: program != "ed",
            }
        }
        _ => return None,
    })
}

pub const GREP_VALUES: &str =
    "e regexp f file A B C m max-count g glob t type T type-not include exclude exclude-dir";

/// Whether `check` stands in a script as code. As part of a replacement text it is followed by more of that.
fn ends_a_statement(script: &str, check: &str) -> bool {
    script.match_indices(check).take(16).any(|(at, _)| {
        let starts_word = !script[..at].ends_with(|before: char| before.is_alphanumeric() || before == '_');
        starts_word
            && script[at + check.len()..]
                .trim_end()
                .chars()
                .take(200)
                .all(|after| !matches!(after, '/' | '|' | '#'))
    })
}

/// Takes `-i[SUFFIX]` out of its cluster, unless a letter in `with_value` comes first and so owns the rest.
fn take_in_place(words: &[Word], with_value: &str, is_sed: bool) -> (Option<String>, Vec<Word>) {
    let (mut suffix, mut kept, mut words) = (None, Vec::new(), words.iter().peekable());
    while let Some(word) = words.next() {
        let text = word.text();
        if let Some(long) = text.strip_prefix("--").filter(|long| long.len() > 1) {
            let (name, value) = long.split_once('=').unwrap_or((long, ""));
            if "in-place".starts_with(name) {
                suffix = Some(value.into())
            } else {
                kept.push(word.clone())
            }
            continue;
        }
        let letter = text.strip_prefix('-').and_then(|_| {
            text.find(|letter| letter == 'i' || with_value.contains(letter) || (is_sed && letter == 'I'))
        });
        match letter.map(|at| (at, with_value.contains(&text[at..=at]))) {
            Some((at, false)) => {
                // BSD sed takes the suffix as a word of its own.
                let is_suffix = |next: &&Word| {
                    next.text().is_empty()
                        || (next.text().starts_with(['.', '~']) && !next.text().contains('/'))
                };
                let separate = words.next_if(|next| is_sed && at + 1 == text.len() && is_suffix(next));
                suffix = Some(separate.map_or(&text[at + 1..], Word::text).into());
                kept.extend((at > 1).then(|| word.before(at)));
            }
            Some((at, true)) if at + 1 == text.len() => {
                kept.extend([word].into_iter().chain(words.next()).cloned())
            }
            _ => kept.push(word.clone()),
        }
    }
    (suffix, kept)
}

fn patch(command: &Command) -> Option<Vec<Effect>> {
    let (content, folder, strip) = match command.program() {
        "apply_patch" | "applypatch" => (
            command.arguments().first().map_or(command.stdin.clone(), |text| vec![Piece::Text(text.clone())]),
            None,
            None,
        ),
        "patch" => {
            let args = Args::parse(command.arguments(), "p strip i input d directory o output F r B z");
            if args.has("dry-run C check") {
                return Some(Vec::new());
            }
            if let Some(file) = args.value("o output").or(args.operands.first()) {
                return Some(vec![Effect::Rewrite {
                    target: command.path(file),
                    by: "patch".into(),
                    can_miss: false,
                }]);
            }
            let content = args
                .value("i input")
                .map_or(command.stdin.clone(), |file| vec![Piece::File(command.path(file))]);
            (
                content,
                args.value("d directory").cloned(),
                args.value("p strip").and_then(|count| count.text().parse().ok()),
            )
        }
        _ => return None,
    };
    Some(vec![Effect::Patch {
        content,
        folder: folder.map_or(command.cwd.clone(), |folder| command.path(&folder)),
        strip,
    }])
}
