//! A command, seen as the program or script that does the work.

use project::lists;
use shell::{Args, Command, Word};

use crate::words::Words;

const INTERPRETERS: &str = "bash sh zsh dash ksh source . node tsx ts-node deno ruby php perl py sail";
const PACKAGE_RUNNERS: &str = "npm pnpm yarn bun";
const RUNNER_OPTIONS: &str = "m o O r W X C F d require import filter dir cwd env-file";

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub command: &'a Command,
    /// The program's or the script's file name.
    pub name: &'a str,
    pub args: Words<'a>,
}

impl<'a> Call<'a> {
    /// The command as it stands, then what it launches: `php artisan ...` is also `artisan ...`.
    pub fn all(command: &'a Command) -> impl Iterator<Item = Self> {
        let call = Self { command, name: command.program(), args: Words(command.arguments()) };
        let launched = call.launched().and_then(<[Word]>::split_first).map(|(script, args)| {
            let name = script.text().rsplit(['/', '\\']).next().unwrap_or_default();
            Self { command, name, args: Words(args) }
        });
        [call].into_iter().chain(launched)
    }

    /// Whether it is one of these space-separated programs.
    pub fn is(&self, names: &str) -> bool {
        lists(names, self.name)
    }

    /// A variable that the line itself sets for it.
    pub fn variable(&self, name: &str) -> Option<&'a str> {
        self.command.env(name).and_then(Word::known)
    }

    fn launched(&self) -> Option<&'a [Word]> {
        let words = self.args.0;
        if self.is("pwsh powershell") {
            // What follows `-Command` has been read as commands of its own.
            let is_script = |word: &str| word.to_lowercase().ends_with(".ps1");
            let is_command = |word: &str| word.len() > 1 && "-command".starts_with(&word.to_lowercase());
            let at = self.args.texts().position(|word| is_script(word) || is_command(word))?;
            return is_script(words[at].text()).then(|| &words[at..]);
        }
        if !self.is(INTERPRETERS) && !self.is(PACKAGE_RUNNERS) && !self.name.starts_with("python") {
            return None;
        }
        let (options, rest) = Args::leading(words, RUNNER_OPTIONS);
        let only_checks = options.has("n c check") || (self.is("php") && options.has("l"));
        match rest {
            _ if options.has("m") => self.args.after("-m").map(|module| module.0),
            _ if only_checks => None,
            [run, rest @ ..] if run == "run" => Some(Args::leading(rest, RUNNER_OPTIONS).1),
            _ => Some(rest),
        }
    }
}
