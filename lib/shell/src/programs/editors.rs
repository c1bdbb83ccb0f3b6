//! Stream editors, which print the changed text or put it back in place.

use crate::{Args, Command, Editor, Effect, Word, lists, powershell};

/// One run of `sed`, `perl`, `awk` or their like.
pub struct Edit {
    /// With none, it reads stdin.
    pub files: Vec<Word>,
    /// The backup suffix, empty for none, if it edits in place.
    pub in_place: Option<String>,
    /// It exits 0 when its pattern matches nothing.
    pub can_miss: bool,
}

pub fn effects(command: &Command) -> Option<Vec<Effect>> {
    let Edit { files, in_place, can_miss } = edit(command)?;
    let (suffix, mut effects) = (in_place?, Vec::new());
    let by = Editor::Named(match super::name_of(command) {
        program @ ("sd" | "ed" | "ex" | "vi" | "vim") => program.into(),
        "awk" => "awk -i inplace".into(),
        program => format!("{program} -i"),
    });
    for target in files {
        if !suffix.is_empty() && target.known().is_some() {
            effects.push(Effect::Copy { from: target.clone(), to: target.with(&suffix), exactly_to: true });
        }
        effects.push(Effect::Rewrite { target, by: by.clone(), can_miss });
    }
    Some(effects)
}

pub fn edit(command: &Command) -> Option<Edit> {
    let words = command.arguments();
    let in_place_if = |is_on: bool| is_on.then(String::new);
    let edit = match super::name_of(command) {
        "sed" => {
            let (in_place, words) = take_in_place(words, "efl", true);
            Edit { in_place, ..SED.read(&words) }
        }
        "perl" | "ruby" => {
            let (in_place, words) = take_in_place(words, "eEIMmFrxCdD", false);
            if in_place.is_none() && !Args::parse(&words, PERL.with_value).has("p n") {
                return None;
            }
            let checks_at_end = |word: &Word| word.text().contains("END") && word.text().contains("die");
            let Edit { files, can_miss, .. } = PERL.read(&words);
            Edit { files, in_place, can_miss: can_miss && !words.iter().any(checks_at_end) }
        }
        "awk" => {
            let asks_for_it = |word: &Word| lists("inplace -iinplace --include=inplace", word.text());
            Edit { in_place: in_place_if(words.iter().any(asks_for_it)), ..AWK.read(words) }
        }
        // Plain grep fails when nothing matches. Inverted, it succeeds.
        "grep" | "egrep" | "fgrep" | "rg" => Edit {
            can_miss: Args::parse(words, GREP_WITH_VALUE).has("v invert-match passthru"),
            ..GREP.read(words)
        },
        "jq" | "yq" => {
            let args = Args::parse(words, "");
            let after_filter = args.operands.iter().filter(|word| !lists("e eval", word.text())).skip(1);
            let files = Vec::from_iter(after_filter.last().cloned());
            Edit { files, in_place: in_place_if(args.has("i inplace in-place")), can_miss: false }
        }
        "sd" => {
            let args = Args::parse(words, "f flags n max-replacements");
            let files = args.operands.iter().skip(2).cloned().collect();
            Edit { files, in_place: in_place_if(!args.has("p preview")), can_miss: true }
        }
        program @ ("ed" | "ex" | "vi" | "vim") => {
            let mut files = Args::parse(words, "c p u S").operands;
            files.retain(|word| !word.text().starts_with('+') && word != "-");
            // ed exits 1 when a pattern misses.
            Edit { files, in_place: in_place_if(true), can_miss: program != "ed" }
        }
        powershell::REPLACE => Edit { files: Vec::new(), in_place: None, can_miss: true },
        _ => return None,
    };
    Some(Edit { files: edit.files.iter().map(|file| command.path(file)).collect(), ..edit })
}

/// The command line of a program that takes a script and then files.
struct Scripted {
    with_value: &'static str,
    /// The options that give the script. Without one, it is the first operand.
    script_options: &'static str,
    /// What makes a script fail on a miss.
    checks: &'static [&'static str],
}

const SED: Scripted = Scripted {
    with_value: "e expression f file l",
    script_options: "e expression f file",
    checks: &["q1", "Q1", "q 1", "Q 1"],
};
const PERL: Scripted = Scripted {
    with_value: "e E I M m F r",
    script_options: "e E",
    checks: &["or die", "|| die", "die unless", "exit 1", "exit(1)", "or abort", "or raise"],
};
const AWK: Scripted = Scripted {
    with_value: "F v f file e source i include",
    script_options: "f file e source",
    checks: &["exit 1", "exit(1)", "exit !"],
};
const GREP: Scripted =
    Scripted { with_value: GREP_WITH_VALUE, script_options: "e regexp f file", checks: &[] };

impl Scripted {
    fn read(&self, words: &[Word]) -> Edit {
        let args = Args::parse(words, self.with_value);
        let (script, operands) = match args.operands.split_first() {
            Some((script, rest)) if !args.has(self.script_options) => (script.to_string(), rest),
            _ => (args.values(self.script_options).map(Word::to_string).collect(), &args.operands[..]),
        };
        let sets_variable = |text: &str| text.contains('=') && !text.contains('/');
        let is_file = |word: &&Word| !matches!(word.text(), "" | "-") && !sets_variable(word.text());
        let can_miss = !self.checks.iter().any(|check| ends_a_statement(&script, check));
        Edit { files: operands.iter().filter(is_file).cloned().collect(), in_place: None, can_miss }
    }
}

pub const GREP_WITH_VALUE: &str =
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
