//! Wordings that state a rule meant to last.

use prose::phrases;

use super::{Cue, IN_ANY_STATEMENT};

pub const ALL: &[Cue] = &[STANDING_ORDER, ALWAYS_OR_NEVER, WRITE_IT_DOWN];

/// What people tell an agent to do, or not to do, as a matter of working practice.
macro_rules! practice {
    () => {
        "use|run|ask|check|commit|push|merge|rebase|add|write|edit|touch|modify|change|delete|remove|put|keep|\
         prefer|follow|make|do|include|test|verify|read|update|create|start|skip|assume|guess|hardcode|call|\
         import|mock|leave|name|mention|tell|show|reply|respond|answer|deploy|install|force|amend|squash|\
         format|lint|work|go|pull|open|wait|stage|stash|log|store|expose|rely|cast|try|look|give|say|pass"
    };
}

macro_rules! rules_file {
    () => {
        "claude.md|agents.md|gemini.md"
    };
}

const STANDING_ORDER: Cue = Cue {
    in_questions: true,
    phrases: phrases![
        "from now|here on",
        "henceforth",
        "^ going|moving forward",
        "always|never .. going|moving forward",
        concat!("^ in|for the? future , ", practice!(), "|always|never|you|remember"),
        concat!("^ in|for the? future ", practice!(), "|always|never|you|remember"),
        "for future reference ,",
        concat!("^ for? next time , ", practice!(), "|just"),
        concat!("^ for? next time ", practice!(), "|just"),
        "^ next time you !will|can|should *",
        "^ as a general? rule",
        "^ rule of thumb ,",
        "^ new|general|golden|house rule ,",
        "^ the|our rule|convention|policy here? is",
        "^^ keep|bear in mind that? we",
        "^ remember to .. before|after|when|every|each",
        "^ remember , !when|what|how|i",
        "^ remember that|this|we|not|always|never",
        "^ whenever|anytime you !are|want|can",
        "^ every|each|any time you",
        "before|after every commit|push|pr|change|edit|task",
        "i|we always|generally prefer",
        "i|we prefer .. over",
    ],
    unless: phrases!["what|how", "^^ are|is|does", "will|would"],
    #[cfg(test)]
    fires: &["nice. from now on squash before merging", "Next time, ask first", "remember we deploy by tag"],
    #[cfg(test)]
    silent: &["we may shard it in the future", "what's the plan going forward?", "it hung the next time too"],
    ..IN_ANY_STATEMENT
};

const ALWAYS_OR_NEVER: Cue = Cue {
    phrases: phrases![
        "^^ always|never !mind|the|a|an|in|on|at|so|been|seen|heard|had|got|saw|knew|thought|*ed|*ing|*s *",
        concat!(", always ", practice!()),
        concat!("and always ", practice!()),
        concat!("^ never ever? ", practice!()),
        "^ do not ever",
        "you|we should|must|shall always|never",
        "you|we always|never should|must",
        "you|we need|have to always",
        "^ we|you always|never use|want|commit|push|run|do|edit|put|write|keep|prefer|merge",
        "^ make sure to|you|we always|never",
        "^ remember|ensure to|you|we always|never",
        "i never|always want you",
        "should|must never be|have|go|get|hit|touch|contain|import|use",
        "must always",
        "make sure you|we always|never",
        "are never !*ed|run|sent|shown|set|read|written|going",
        "you are not allowed",
        ", ever|always $",
        "do not want .. ever",
        "in this repo|project|codebase|repository we !want|need",
        "^ we must not",
    ],
    #[cfg(test)]
    fires: &["never run the seeder by hand", "Always quote paths", "we should never log tokens"],
    #[cfg(test)]
    silent: &[
        "the job never finishes on the runner",
        "I never use that laptop",
        "does CI always run twice?",
        "never mind, carry on",
        "always the same stack trace",
    ],
    ..IN_ANY_STATEMENT
};

const WRITE_IT_DOWN: Cue = Cue {
    in_questions: true,
    phrases: phrases![
        concat!(rules_file!(), " .. that|to .. always|never|should|must|not"),
        concat!("update|extend|amend the|your|our? ", rules_file!(), " .. that|so"),
        concat!("rule|note|reminder|learning|lesson|instruction .. to|in ", rules_file!()),
        concat!("add|put|save|write|note this|that|it .. to|in|into the|your|our? ", rules_file!()),
        concat!("to|in|into ", rules_file!(), " that|so"),
        "add|put|save|write|note|keep this|that|it .. to|in|into your memory|rules|instructions",
        "add|save this|that|it to memory",
        "update your memory",
        "so that? you remember",
        "so that? you do not forget|repeat",
    ],
    #[cfg(test)]
    fires: &["note in AGENTS.md that builds must be offline", "could you save that to your memory?"],
    #[cfg(test)]
    silent: &["is AGENTS.md up to date?", "keep it in memory rather than on disk"],
    ..IN_ANY_STATEMENT
};
