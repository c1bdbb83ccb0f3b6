//! A destructive subcommand that its words alone give away.

use project::lists;

use crate::call::Call;
use crate::danger::Danger;
use crate::words::Words;

pub struct Rule {
    /// The program and its subcommand; `|` separates alternatives.
    command: &'static str,
    needs_one_of: &'static str,
    spared_by: &'static str,
    loses: &'static str,
    safer: &'static str,
}

pub const fn rule(command: &'static str, loses: &'static str, safer: &'static str) -> Rule {
    Rule { command, needs_one_of: "", spared_by: "", loses, safer }
}

impl Rule {
    pub const fn with(self, options: &'static str) -> Rule {
        Rule { needs_one_of: options, ..self }
    }

    pub const fn unless(self, options: &'static str) -> Rule {
        Rule { spared_by: options, ..self }
    }

    fn matches(&self, call: &Call) -> bool {
        let (programs, subcommand) = self.command.split_once(' ').unwrap_or((self.command, ""));
        let asks_for_help = |rest: Words| matches!(rest.texts().last(), Some("help" | "-h"));
        programs.split('|').any(|program| program == call.name)
            && call.args.after(subcommand).is_some_and(|rest| !asks_for_help(rest))
            && (self.needs_one_of.is_empty() || call.args.has(self.needs_one_of))
            && !call.args.has(self.spared_by)
            && !call.args.is_preview()
    }

    /// The words of the call that this rule names.
    fn spelled_as(&self, call: &Call) -> String {
        let is_named = |word: &&str| {
            self.command.split([' ', '|']).any(|it| it == *word) || lists(self.needs_one_of, word)
        };
        [call.name].into_iter().chain(call.args.texts().filter(is_named)).collect::<Vec<_>>().join(" ")
    }
}

pub fn first_match(code: &'static str, rules: &[Rule], call: &Call) -> Option<Danger> {
    let rule = rules.iter().find(|rule| rule.matches(call))?;
    Some(Danger::new(code, &rule.spelled_as(call), rule.loses, rule.safer))
}
