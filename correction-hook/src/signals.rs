//! The kinds of language in which people correct an agent or lay down a rule.
//!
//! A word such as "no" or "never" means nothing by itself. Each signal needs it aimed at the agent
//! or at its work, and keeps its look-alikes beside it.

use prose::{Phrase, Sentence, phrases};

use crate::Lesson;

pub struct Signal {
    pub lesson: Lesson,
    place: Place,
    phrases: &'static [Phrase],
    /// Any of these in the same sentence cancels the signal.
    unless: &'static [Phrase],
    #[cfg(test)]
    fires: &'static [&'static str],
    #[cfg(test)]
    silent: &'static [&'static str],
}

enum Place {
    Anywhere,
    /// In any sentence that is not a question.
    Statement,
    Exclamation,
    /// In the first sentence, which answers what the agent just did. Later ones brief the next task.
    Opening,
    /// The same, with one of these phrases in the second sentence.
    OpeningBefore(&'static [Phrase]),
}

impl Signal {
    pub fn is_in(&self, sentences: &[Sentence]) -> bool {
        let (searched, may_ask) = match (&self.place, sentences) {
            (Place::Anywhere, _) => (sentences, true),
            (Place::Statement | Place::Exclamation, _) => (sentences, false),
            (Place::Opening, [_, ..]) => (&sentences[..1], false),
            (Place::OpeningBefore(sequel), [_, second, ..]) if second.has(sequel) => (&sentences[..1], false),
            _ => return false,
        };
        searched.iter().any(|sentence| {
            (sentence.is_exclamation() || !matches!(self.place, Place::Exclamation))
                && sentence.has(self.phrases)
                && !sentence.has(self.unless)
                && (may_ask || !sentence.is_question())
        })
    }
}

pub const ALL: &[Signal] = &[
    STANDING_ORDER,
    ALWAYS_OR_NEVER,
    WRITE_IT_DOWN,
    RESTATEMENT,
    VERDICT,
    BLAME,
    POINTING_OUT,
    CHALLENGE,
    REFUSAL,
    NOT_THIS_BUT_THAT,
    PROHIBITION,
    HABIT,
    UNDO,
    CONTRAST,
    OUTBURST,
];

/// What people tell an agent to do, or not to do, as a matter of working practice.
macro_rules! practice {
    () => {
        "use|run|ask|check|commit|push|merge|rebase|add|write|edit|touch|modify|change|delete|remove|put|keep|\
         prefer|follow|make|do|include|test|verify|read|update|create|start|skip|assume|guess|hardcode|call|\
         import|mock|leave|name|mention|tell|show|reply|respond|answer|deploy|install|force|amend|squash|\
         format|lint|work|go|pull|open|wait|stage|stash|log|store|expose|rely|cast|set|try|look|give|say"
    };
}

const ONLY_THIS_TIME: &[Phrase] = phrases!["yet", "for now", "right now", "this time", "for the moment"];

const STANDING_ORDER: Signal = Signal {
    lesson: Lesson::Rule,
    place: Place::Anywhere,
    phrases: phrases![
        "from now|here on",
        "henceforth",
        "^ going|moving forward",
        "going forward $",
        concat!("^ in|for the? future , ", practice!(), "|always|never|you|remember"),
        concat!("^ in|for the? future ", practice!(), "|always|never|you|remember"),
        "for future reference ,",
        concat!("^ next time , ", practice!(), "|just|you"),
        concat!("^ next time ", practice!(), "|just|you"),
        "^ as a general? rule",
        "^ rule of thumb ,",
        "^^ i generally|always? prefer .. , keep|remember",
        "^^ keep|bear in mind that? we",
        "^ remember to .. before|after|when|every|each",
        "^ new|general|golden|house rule ,",
        "^ whenever|anytime you",
        "^ every|each|any time you",
        "^ remember , !when|what|how",
        "^ remember that|this|we|not|always|never",
        "i|we always? prefer .. over",
    ],
    unless: phrases!["what|how"],
    #[cfg(test)]
    fires: &["nice. from now on squash before merging", "Next time, ask first", "remember we deploy by tag"],
    #[cfg(test)]
    silent: &["we may shard it in the future", "what's the plan going forward?", "it hung the next time too"],
};

const ALWAYS_OR_NEVER: Signal = Signal {
    lesson: Lesson::Rule,
    place: Place::Statement,
    phrases: phrases![
        concat!("^^ always ", practice!()),
        concat!(", always ", practice!()),
        concat!("^ never ever? ", practice!()),
        "^ do not ever",
        "you|we should|must|shall always|never",
        "you|we always|never should|must",
        "you|we need|have to always",
        "^ we|you always|never use|want|commit|push|run|do|edit|put|write|keep|prefer|merge",
        "^ make sure to|you|we always|never",
        "^ remember to always|never",
        "i never|always want you",
        "should|must never be|have|go|get|hit|touch|contain|import|use",
        "are never !*ed|run|sent|shown|set|read|written|going",
        "you are not allowed",
        ", ever $",
        "in this repo|project|codebase|repository we",
    ],
    unless: &[],
    #[cfg(test)]
    fires: &["never run the seeder by hand", "Always use pnpm here", "we should never log tokens"],
    #[cfg(test)]
    silent: &[
        "the job never finishes on the runner",
        "I never use that laptop",
        "does CI always run twice?",
        "never mind, carry on",
        "always the same stack trace",
    ],
};

const WRITE_IT_DOWN: Signal = Signal {
    lesson: Lesson::Rule,
    place: Place::Anywhere,
    phrases: phrases![
        "claude.md|agents.md|gemini.md .. that|to .. always|never|should|must|not",
        "update|extend|amend the|your|our? claude.md|agents.md|gemini.md .. that|so",
        "add|put|write a rule|note|reminder .. claude.md|agents.md|gemini.md",
        "add|put|save|write|note this|that|it down? to|in|into the|your|our? claude.md|agents.md|gemini.md",
        "add|put|save|write|note this|that|it down? to|in|into your memory|rules|instructions",
        "so that? you remember",
        "so that? you do not forget",
    ],
    unless: &[],
    #[cfg(test)]
    fires: &["note in AGENTS.md that builds must be offline", "could you save that to your memory?"],
    #[cfg(test)]
    silent: &["is AGENTS.md up to date?", "keep it in memory rather than on disk"],
};

const RESTATEMENT: Signal = Signal {
    lesson: Lesson::Correction,
    place: Place::Anywhere,
    phrases: phrases![
        "i meant !to",
        "i meant to say|write",
        "i was not clear",
        "^^ to clarify , i",
        "i only? wanted the|a|it|you",
        "did i ask|say|tell",
        "who said anything",
        "read my .. again",
        "^^ i did not want",
        "^^ correction , *",
        "what i mean|asked|said|wanted",
        "^ i mean the|for|in|on|to|not|like|just|only|_",
        "when i say|said|mean",
        "i have? already|just? told|asked you",
        "i have? already|just? said !yes|ok|earlier|before",
        "i only? asked for|to",
        "i did not say|ask|tell|mean|request|approve",
        "i did not want you|that|this|to",
        "i never said|asked|told|wanted",
        "did not i say|tell|ask",
        "nobody|who asked|told you",
        "i am|was not? talking|referring|asking about|to|for",
        "i do not exactly? mean",
        "not what i|we !see|get|am|expect|expected",
        "^ as|like i said|mentioned|told",
        "i thought i said|told|asked",
        "how many times do|did|have|must i",
    ],
    unless: phrases!["exactly what", "that is what", "my bad|mistake"],
    #[cfg(test)]
    fires: &["i ment the admin page", "I SAID LEAVE THE SCHEMA ALONE", "didnt i tell u to use tabs?"],
    #[cfg(test)]
    silent: &[
        "I mean, either would do",
        "that's exactly what I meant, thanks",
        "I asked Sam about the quota",
    ],
};

const VERDICT: Signal = Signal {
    lesson: Lesson::Correction,
    place: Place::Statement,
    phrases: phrases![
        "that|this|it|you|your is|was|are|were still|all|just|plain|so? wrong|incorrect|false|mistaken|backwards",
        "is|are not quite? correct|right|true|accurate $",
        "that|this is not the right|correct|way|point|idea|goal",
        "that|this is not how",
        "your .. is|was|are wrong|incorrect|flawed|off",
        "^^ wrong|incorrect $",
        "^^ wrong file|branch|place|folder|directory|repo|approach|one|way|function",
        "^^ not quite|exactly $",
        "that|this is the wrong",
        "you .. the wrong",
        "you have? .. got .. wrong|wrongly|backwards",
        "that|this can not be right|correct|true",
        "^ i disagree",
        "^^ that is not it $",
        "^^ still wrong|incorrect",
        "^^ that|this|it was intentional|deliberate",
        "^^ that|this|it was on purpose",
        "^^ that is the old|other",
        "^^ that is a hack|workaround|band-aid",
        "^^ that|this is way? too much|complex|complicated|verbose",
        "^^ it|that|this should have been",
        "^^ it|that|this was supposed|meant to",
        "^^ it? is? the? opposite|inverse|reverse $",
        "^^ it? is? the? other way round|around",
        "^^ that is not the|a|an|where|why !problem|issue|big|bad|concern|priority|blocker",
        "^^ none of these|those $",
        "that|this makes no sense",
        "that|this does not make any? sense",
        "does|do not belong in|there|here",
        "there is no point *ing|in",
    ],
    unless: phrases!["maybe|perhaps|whether|says", "not sure"],
    #[cfg(test)]
    fires: &["thats wrong, the limit is per user", "wrong branch", "your assumption is incorrect"],
    #[cfg(test)]
    silent: &["what is wrong with the build", "I could be wrong", "it shows the wrong total on Safari"],
};

const BLAME: Signal = Signal {
    lesson: Lesson::Correction,
    place: Place::Anywhere,
    phrases: phrases![
        "you have? just|still|again|once? again? forgot|forgotten|missed|broke|broken|ignored|skipped|\
         misunderstood|misread|overlooked|messed|screwed|fucked|lied|hallucinated|invented|overwrote|failed",
        "you have? made .. up $",
        "^ you still|just? did|have not !need|have",
        "you do not understand|listen",
        "you keep|kept *ing",
        "you are still|again *ing",
        "you are not *ing|using|doing|follow|allowed",
        "you are missing|overcomplicating|overthinking|overengineering|confusing|ignoring|guessing|misunderstanding",
        "you are|were not? supposed",
        "you should not? have *ed|done|made|run|put|written|left|kept|read|told",
        "you should not be *ing",
        "you have? *ed .. instead|without|prematurely",
        "as you should|were $",
        "you misunderstand",
        "you are|were not? meant to",
        "your .. broke|breaks|introduced|removed",
        "your .. is way? too",
        "you made broke|breaks",
        "instead of guessing|assuming|reinventing",
        "instead of .. your own",
        "^^ you have to use",
        "you need|have to re-read|reread|read|listen|stop|follow|pay",
        "you idiot|moron|dumbass|muppet",
    ],
    unless: phrases!["did|have|do you", "anything", "in case", "make sure"],
    #[cfg(test)]
    fires: &["u forgot the index", "you didn't run the formatter", "you keep renaming my variables"],
    #[cfg(test)]
    silent: &["check if you missed a caller", "have you missed any?", "you didn't need long, nice"],
};

macro_rules! you_acted {
    () => {
        "you have? just|only|never|still? !mentioned|asked|suggested|proposed|recommended|nailed|fixed|solved|wanted|needed|\
         finished|stopped|crashed|listed|described|identified|convinced|succeeded|proceed \
         *ed|used|put|made|left|took|ran|built|set|broke|kept|went"
    };
}

/// People do not tell an agent what it has just done unless they object to it.
const POINTING_OUT: Signal = Signal {
    lesson: Lesson::Correction,
    place: Place::Statement,
    phrases: phrases![
        concat!("^ ", you_acted!()),
        concat!("noticed|see|think|like|seems that? ", you_acted!()),
        "^ you are *ing|using|doing the|a|an|it|my|our|_|too",
    ],
    unless: phrases!["thanks|thank|good|nice|great|perfect", "my day", "as you"],
    #[cfg(test)]
    fires: &["but you hardcoded the port", "I see you put it in the root package"],
    #[cfg(test)]
    silent: &["commit the files you changed", "you mentioned a second option", "you fixed it, thanks"],
};

const CHALLENGE: Signal = Signal {
    lesson: Lesson::Correction,
    place: Place::Anywhere,
    phrases: phrases![
        "why .. did|are|would|have|were not? you !think|say|choose|pick|suggest|recommend|decide|go|prefer",
        "why did|are|have you not",
        "why do you !think|say|believe|suggest|recommend|prefer|need|want|ask *",
        "are you stupid|dumb|blind|kidding|serious|listening",
        "why you *ed|*ing|did|are",
        "what are you doing",
        "what the * are|did you",
        "did|do you even",
    ],
    unless: &[],
    #[cfg(test)]
    fires: &["why did you delete my fixtures?", "why arent you using the helper", "did you even read it"],
    #[cfg(test)]
    silent: &["why did you choose a heap here?", "why do you think it leaks?", "why are we on v2?"],
};

const REFUSAL: Signal = Signal {
    lesson: Lesson::Correction,
    place: Place::Opening,
    phrases: phrases![
        "^^ no , !i|then|lets|nothing|still|same|not",
        "^^ no no",
        "^^ no , i want|wanted|need|mean|do|am",
        "^^ no , not the|that|this|like|in|there|here|a",
        "^^ no i|we want|wanted|need|mean|should|use|have|do",
        "^^ no you|just|not|it|that|this|the|use|remove|revert|keep|put|make|do|only|stop|undo|move|add|delete",
        "^^ no run|read|write|create|go|look|try|check|change|call|set the|it|this|that|them|here|a|in|to|at|_",
        "^^ no .. you *",
    ],
    unless: phrases![
        "fine|good|ok|okay|thanks|thank|worries|ignore|skip|later|yet|enough|right",
        "^^ no , no need|problem",
        "that is all|it",
        "leave it|that",
        "lets see",
        "not see|seeing|know|think|work|working|have|sure",
        "still|same",
        "for now",
        "go ahead",
    ],
    #[cfg(test)]
    fires: &["no, the cache belongs in the gateway", "nope use the v2 client", "wait no, put it under lib"],
    #[cfg(test)]
    silent: &[
        "no rows came back",
        "No, that's fine",
        "no thanks",
        "nope, still crashes",
        "no",
        "no, I don't know",
    ],
};

const NOT_THIS_BUT_THAT: Signal = Signal {
    lesson: Lesson::Correction,
    place: Place::OpeningBefore(phrases![
        "^^ it|that|this is|should !fine|good|ok|still|working|not",
        "^^ you|we need|have|should|must|use",
        "^^ * should",
        "^^ i want|wanted|need",
        "^^ just? use|keep|put|do|only|read|look",
        "^^ the other",
        "instead",
    ]),
    phrases: phrases!["^^ no *? *? $", "^^ it|that|this is not", "^^ i do not want", "^^ stop $"],
    unless: phrases![
        "no need|problem|worries|thanks|idea|errors|luck|change|changes|rush",
        "not working|showing|loading|running|bad|urgent|there",
    ],
    #[cfg(test)]
    fires: &["no yarn. we use bun", "It's not a queue. It's a ring buffer.", "No. Keep the old signature."],
    #[cfg(test)]
    silent: &["No errors. We should tag it.", "it's not working. it is blank after login"],
};

const PROHIBITION: Signal = Signal {
    lesson: Lesson::Correction,
    place: Place::Opening,
    phrases: phrases![
        "^^ do not !worry|forget|forge|froget|know|think|see|understand|care|mind|bother|need|have|want|like|remember|get|\
         change|implement|code|fix|start|merge *",
        "i do not want you",
        "^ you should|must|can not !need|have",
        "^^ we do not use|do",
        "^^ we already have|did|built|use|had|discussed|agreed|decided",
        "^^ there is already a|an|_",
        "^^ i do not want .. in the code|commits|tests",
        "^^ it|this|that should not be|have|need !possible|hard|long|a|an",
    ],
    unless: ONLY_THIS_TIME,
    #[cfg(test)]
    fires: &[
        "dont mock the database in these",
        "we don't use lodash here",
        "we already have a helper for it",
    ],
    #[cfg(test)]
    silent: &["don't worry about it", "Don't deploy yet", "Rename the flag. Don't touch the docs."],
};

const HABIT: Signal = Signal {
    lesson: Lesson::Correction,
    place: Place::Statement,
    phrases: phrases![
        "^ stop|quit *ing|using|doing",
        "can|could you stop *ing|using|doing",
        "^ do not .. again",
        "^ do not do that|this",
        "^ do not .. every|each time",
        "^ do not .. without asking|permission|my|me",
        "^ ask me? before|first",
    ],
    unless: phrases!["stop everything|anything|polling|watching|running|monitoring"],
    #[cfg(test)]
    fires: &["stop apologising", "Fine, but don't force-push again", "ask me before installing things"],
    #[cfg(test)]
    silent: &["stop the dev server", "the worker should stop retrying after five", "stop everything"],
};

const UNDO: Signal = Signal {
    lesson: Lesson::Correction,
    place: Place::Anywhere,
    phrases: phrases![
        "^ revert|undo that|this|those|these|it|your|what",
        "can|could you revert|undo that|this|those|these|it|your|what",
        "^^ revert|undo $",
        "i have? reverted|undid|undone your",
        "^ put|change|move|switch|set it|that|them|this back",
    ],
    unless: phrases!["commit|pr|release|deploy|migration|afterwards|after|if"],
    #[cfg(test)]
    fires: &["undo that, the old name was deliberate", "put it back"],
    #[cfg(test)]
    silent: &["add an undo button", "revert that commit on the release branch"],
};

const CONTRAST: Signal = Signal {
    lesson: Lesson::Correction,
    place: Place::Opening,
    phrases: phrases![
        "^^ not that|this|those|there|here|like|as|in|the !sure|yet",
        "^^ not * , the",
        "^^ we? use .. not *",
        "^^ we? use .. , not *",
        "^^ it|that|this is .. , not *",
        "should be|go|use .. , not *",
        "should be|go|use * *? not *",
    ],
    unless: phrases!["not sure|yet|urgent|bad|important|working", "i know"],
    #[cfg(test)]
    fires: &["use uv, not pip", "not that one, the other handler", "it should be per tenant not global"],
    #[cfg(test)]
    silent: &["not sure which is better", "it is a nit, not urgent"],
};

const OUTBURST: Signal = Signal {
    lesson: Lesson::Correction,
    place: Place::Exclamation,
    phrases: phrases!["^^ no|not|never *", "should not", "^^ no|stop|wrong $", "^ do not", ", no|not *"],
    unless: phrases![
        "no way|worries|problem|errors|more|need|rush|regrets|issues|failures|luck",
        "not bad|working|worry|forget|yet|sure|know",
    ],
    #[cfg(test)]
    fires: &["no global state! pass it in", "It goes in the client. Not in the server!"],
    #[cfg(test)]
    silent: &["not bad!", "No more flakes!", "don't forget the changelog!"],
};

#[cfg(test)]
mod tests {
    use prose::Prose;

    use super::ALL;

    #[test]
    fn each_signal_finds_its_own_examples() {
        for signal in ALL {
            for text in signal.fires {
                let prose = Prose::new(text);
                assert!(signal.is_in(&prose.sentences().collect::<Vec<_>>()), "{text}");
            }
        }
    }

    #[test]
    fn no_signal_fires_on_any_look_alike() {
        for text in ALL.iter().flat_map(|signal| signal.silent) {
            assert_eq!(crate::lesson_in(text), None, "{text}");
        }
    }
}
