//! Wordings that make a correction only together, and those that speak against one.

use prose::{Sentence, phrases};

use super::{Cue, EARLY, IN_ANY_STATEMENT, OPENING};

/// Two points each.
pub const CLEAR: &[Cue] = &[DENIAL, CONTRAST, DISAPPROVAL, BARE_NO, SURPRISE];
/// One point each, and two at most: any long brief has a few.
pub const FAINT: &[Cue] = &[OBJECTION, NEGATION, NORM, KNOWN_FACT, REPLACEMENT, AGENTS_WORK];
/// One point off for each.
pub const AGAINST: &[Cue] = &[MALFUNCTION, ASSENT, SECOND_THOUGHTS, PROPOSAL];

const ENOUGH_POINTS: usize = 3;

/// A retort is short and gains a point. A brief for the next task is long and loses one.
const RETORT_WORDS: usize = 16;
const BRIEF_WORDS: usize = 60;

pub fn add_up(reply: &[Sentence], follows_quotation: bool) -> bool {
    let count = |cues: &[Cue]| cues.iter().filter(|cue| cue.is_in(reply)).count();
    let contradicts = follows_quotation && reply.first().is_some_and(|first| !first.is_question());
    let swears = reply.iter().take(EARLY).any(Sentence::swears);
    let wordings = count(CLEAR);
    let clear = wordings + usize::from(contradicts) + usize::from(swears);
    if clear == 0 {
        return false;
    }
    let words: usize = reply.iter().map(Sentence::len).sum();
    let points = 2 * clear + count(FAINT).min(2) + usize::from(wordings > 0 && words <= RETORT_WORDS);
    points >= ENOUGH_POINTS + count(AGAINST) + usize::from(words > BRIEF_WORDS)
}

const IN_EARLY_STATEMENT: Cue = Cue { reach: EARLY, ..IN_ANY_STATEMENT };
const IN_EARLY_SENTENCE: Cue = Cue { in_questions: true, ..IN_EARLY_STATEMENT };

const DENIAL: Cue = Cue {
    phrases: phrases![
        "^ that|this|it|those|these is|are|was not !bad|urgent|there|clear|possible|*ing|*ed",
        "^ that|this does|will|would not !work|seem *",
        "^ that|this should not be",
        "^^ yes it does|would|is|can|will $",
    ],
    #[cfg(test)]
    fires: &["It's not a queue. It's a ring buffer."],
    #[cfg(test)]
    silent: &["it's not working. it is blank after login"],
    ..IN_EARLY_STATEMENT
};

const CONTRAST: Cue = Cue {
    phrases: phrases![
        "^^ not !sure|yet|bad|now|urgent|important|only|able|*ing|*ed *",
        ", not !sure|yet|bad|now|urgent|important|only|able|*ing|*ed *",
        "not .. but the|a|an|in|on|as|to|for|rather|_",
        "not .. , but the|a|an|in|on|as|to|for|rather|_",
        "not .. , it|this|that is|should",
        "use .. , no *",
        // Without its comma: "not" that follows no auxiliary verb.
        "!do|does|did|is|are|was|were|am|can|could|will|would|should|have|has|had|must|may|might|\
         or|if|and|but|why|still|it|that|this|we|you|i|they|to|lets|maybe|probably|just|there \
         * not !sure|yet|found|set|show|shown|work|be|able|available|enough|only|*ing|*ed *",
        "and|but not the|a|an|from|in|on|_",
    ],
    #[cfg(test)]
    fires: &["use uv, not pip", "not that one, the other handler", "sort by date not the title"],
    #[cfg(test)]
    silent: &["not sure which is better", "it is a nit, not urgent"],
    ..IN_EARLY_STATEMENT
};

const DISAPPROVAL: Cue = Cue {
    phrases: phrases![
        "i|we do not like|want",
        "i hate|dislike",
        "is|are|looks|seems|feels .. horrible|terrible|awful|ugly|stupid|dumb|overkill|hacky|yuck|nonsense|\
         unnecessary|redundant|pointless|useless|irrelevant|unacceptable",
        "is|are|looks|seems|feels way|far|still? too complex|complicated|verbose|specific|generic|vague|much|\
         explicit|long|big|large",
        "^^ this|that|it is way|far|still? too !late|bad *",
        "is|are wrong|incorrect $",
        "bad idea|solution|solutions|approach|practice|design",
        "not * enough $",
        "is not|no good",
        "does not look|seem|sound|feel right|correct",
    ],
    unless: phrases!["something|what|why"],
    #[cfg(test)]
    fires: &["three layers of factories is overkill", "I don't want a wrapper, just call it"],
    #[cfg(test)]
    silent: &["would a queue be overkill?", "the upload fails because the file is too big"],
    ..IN_EARLY_STATEMENT
};

const BARE_NO: Cue = Cue {
    reach: OPENING,
    phrases: phrases![
        "^^ no !need|problem|worries|thanks|idea|error|errors|luck|change|changes|rush|way|more",
        "^^ stop $",
    ],
    unless: phrases![
        "no|not need",
        "lets|still|same|fine|good|thanks",
        "not see|know|work|working",
        "^^ no $",
        "^^ no *? * came|showed|shows|appears|appeared|is|are|was|were|found|yet",
    ],
    #[cfg(test)]
    fires: &["no yarn. we use bun", "no global state! pass it in"],
    #[cfg(test)]
    silent: &["No errors. We should tag it.", "no", "No more flakes!"],
    ..IN_EARLY_STATEMENT
};

const SURPRISE: Cue = Cue {
    phrases: phrases![
        "i thought we|you",
        "the whole point",
        "why are not? we *ing|using",
        "why is|are there|we|you still",
    ],
    #[cfg(test)]
    fires: &["wait, I thought we dropped the legacy route"],
    #[cfg(test)]
    silent: &["why is the job still queued?"],
    ..IN_EARLY_SENTENCE
};

const OBJECTION: Cue =
    Cue { phrases: phrases!["^^ but|wait|why|huh|hmm|erm|dude|bro|again|well|sorry"], ..IN_EARLY_SENTENCE };

const NEGATION: Cue = Cue {
    phrases: phrases![
        "^ do not !worry|forget|know",
        "should|must|can not",
        "i do not think",
        "that|this does not",
        "no|not need",
        "the wrong",
        "misleading|inaccurate",
    ],
    ..IN_EARLY_STATEMENT
};

const NORM: Cue = Cue {
    phrases: phrases!["should|must", "supposed|meant to", "belongs|belong in|to|under", "has|needs to be"],
    ..IN_EARLY_STATEMENT
};

const KNOWN_FACT: Cue = Cue {
    phrases: phrases![
        "already",
        "^ we use|have|removed|decided|agreed",
        "^^ it|this|that is !not|still|fine|good|ok|*ing",
    ],
    ..IN_EARLY_STATEMENT
};

const REPLACEMENT: Cue = Cue {
    phrases: phrases!["instead|rather", "^ use|keep|read|try|just|only *", "^^ i want|wanted|need", "i mean"],
    ..IN_EARLY_STATEMENT
};

const AGENTS_WORK: Cue = Cue {
    phrases: phrases!["you *ed|made|wrote|said|did|put|used", "^ you need|should|have|can", "your"],
    unless: phrases!["did|have you"],
    ..IN_EARLY_SENTENCE
};

const MALFUNCTION: Cue = Cue {
    phrases: phrases![
        "not work|working|see|seeing|show|showing|load|loading|appear",
        "fails|failing|failed|crashes|error|errors|bug|broken|displays|shows",
        "when i",
    ],
    ..IN_EARLY_SENTENCE
};

const ASSENT: Cue = Cue {
    reach: OPENING,
    phrases: phrases![
        "^^ yes|yeah|yep|nice|great|perfect|cool|thanks|agreed",
        "is fine|good",
        "looks|sounds|all good",
    ],
    unless: phrases!["but|however"],
    ..IN_EARLY_SENTENCE
};

const SECOND_THOUGHTS: Cue = Cue {
    phrases: phrases!["changed my mind", "my bad|mistake|fault", "never mind", "i forgot|missed|messed"],
    ..IN_EARLY_SENTENCE
};

const PROPOSAL: Cue = Cue {
    phrases: phrases![
        "maybe|perhaps|wonder|wondering",
        "^ can|could|should|shall we",
        "i think we should",
        "for now",
        "^^ now|next|lets",
    ],
    ..IN_EARLY_SENTENCE
};
