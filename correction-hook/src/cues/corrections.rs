//! Wordings that are a correction by themselves.

use prose::phrases;

use super::{Cue, EARLY, IN_ANY_STATEMENT, OPENING};

pub const ALL: &[Cue] =
    &[RESTATEMENT, VERDICT, BLAME, POINTING_OUT, CHALLENGE, REFUSAL, PROHIBITION, HABIT, UNDO, ON_PURPOSE];

const RESTATEMENT: Cue = Cue {
    in_questions: true,
    phrases: phrases![
        "i meant !to",
        "i meant to say|write",
        "i was not clear",
        "^^ to clarify , i",
        "^^ correction , *",
        "^^ i am asking|saying",
        "^ my point|question is|was",
        "i only? wanted only? the|a|it|you",
        "^^ i did not want",
        "did not? i just? ask|say|tell",
        "who said anything",
        "read my .. again",
        "what i mean|asked|said|wanted",
        "^ i mean the|about|for|in|on|to|not|like|just|only|that|_",
        "when i say|said|mean",
        "i have? already|just? told you",
        "i have? already|just? asked you !for",
        "i have? already|just? said !yes|ok|earlier|before",
        "i only? asked for|to",
        "i did not say|ask|tell|mean|request|approve",
        "i did not want you|that|this|to",
        "i never said|asked|told|wanted",
        "nobody|who asked|told you",
        "i am|was not? talking|referring|asking about|to|for",
        "i do not exactly? mean",
        "not what i|we !see|get|am|expect|expected",
        "^ as|like i said|mentioned|told",
        "i thought i said|told|asked",
        "how many times do|did|have|must i",
    ],
    unless: phrases!["exactly what", "^^ that is|was what|my", "my bad|mistake", "recall|remind"],
    #[cfg(test)]
    fires: &["i ment the admin page", "I SAID LEAVE THE SCHEMA ALONE", "didnt i tell u to use tabs?"],
    #[cfg(test)]
    silent: &["I mean, either would do", "that's exactly what I meant", "I asked Sam about the quota"],
    ..IN_ANY_STATEMENT
};

const VERDICT: Cue = Cue {
    phrases: phrases![
        "that|this|it|you|your is|was|are|were still|all|just|plain|so? wrong|incorrect|false|mistaken|backwards",
        "is|are not quite|entirely|exactly? correct|right|true|accurate !now|anymore",
        "^^ not quite|exactly|true|correct|right $",
        "that|this|it is not the right|correct|way|point|idea|goal|case",
        "that|this is not how",
        "that|this does not look|seem|sound right|correct",
        "your .. is|was|are wrong|incorrect|flawed|off",
        "^^ still? wrong|incorrect $",
        "^^ wrong file|branch|place|folder|directory|repo|approach|one|way|function",
        "that|this is the wrong",
        "you .. the wrong",
        "you have? .. got .. wrong|wrongly|backwards",
        "that|this can not be right|correct|true",
        "^ i disagree",
        "^ i do not agree",
        "^^ that is not it $",
        "^^ that is the old|other",
        "^^ that is a hack|workaround|band-aid",
        "^^ it|that|this should have been",
        "^^ it? is? the? opposite|inverse|reverse $",
        "^^ it? is? the? other way round|around $",
        "^^ none of these|those !work|help|are|is",
        "makes|make no sense",
        "does|do not make any|much? sense",
        "does|do not belong in|there|here",
        "there is no point *ing|in",
        "^^ rethink this|that|it",
        "there is no such",
        "beats|defeats|misses the whole|entire? point|purpose",
    ],
    unless: phrases!["maybe|perhaps|whether|says", "not sure", "^^ yes|yeah|agreed"],
    #[cfg(test)]
    fires: &["thats wrong, the limit is per user", "wrong branch", "a second cache makes no sense"],
    #[cfg(test)]
    silent: &["what is wrong with the build", "I could be wrong", "it shows the wrong total on Safari"],
    ..IN_ANY_STATEMENT
};

const BLAME: Cue = Cue {
    in_questions: true,
    phrases: phrases![
        "you have? just|still|again|once? again? forgot|forgotten|missed|broke|broken|ignored|skipped|\
         misunderstood|misread|overlooked|messed|screwed|fucked|lied|hallucinated|invented|overwrote|failed",
        "you have? made .. up $",
        "^ you still|just? did|have not !need|have",
        "you do not understand|listen",
        "you misunderstand",
        "you keep|kept *ing",
        "you are still|again *ing",
        "you are not *ing|using|doing|follow|allowed",
        "you are missing|overcomplicating|overthinking|overengineering|confusing|ignoring|guessing|misunderstanding",
        "you are|were not? supposed|meant to",
        "you should not? have *ed|done|made|run|put|written|left|kept|read|told",
        "^ you should|must not !need",
        "you have? *ed .. instead|without|prematurely",
        "as you should|were $",
        "your .. broke|breaks|introduced|removed",
        "your .. is way? too",
        "you made broke|breaks",
        "instead of guessing|assuming|reinventing",
        "instead of .. your own",
        "^^ you have to use",
        "you need|have to re-read|reread|read|listen|stop|follow|pay",
        "you are? a|an? idiot|muppet|lazy|dumb|stupid",
        "liar|dumbass|moron",
    ],
    unless: phrases!["did|have|do you", "anything", "in case", "make sure"],
    #[cfg(test)]
    fires: &["u forgot the index", "you didn't run the formatter", "you keep renaming my variables"],
    #[cfg(test)]
    silent: &["check if you missed a caller", "have you missed any?", "you didn't need long, nice"],
    ..IN_ANY_STATEMENT
};

macro_rules! you_acted {
    () => {
        "you have? just|only|never|still? !mentioned|asked|suggested|proposed|recommended|nailed|fixed|solved|wanted|needed|\
         finished|stopped|crashed|listed|described|identified|convinced|succeeded|proceed \
         *ed|used|put|made|left|took|ran|built|set|broke|kept|went"
    };
}

/// People do not tell an agent what it has just done unless they object to it.
const POINTING_OUT: Cue = Cue {
    phrases: phrases![
        concat!("^ ", you_acted!()),
        concat!("note|notice|noticed|think|like|seems that? ", you_acted!()),
        "^^ you are !running|working|going|getting *ing|using|doing *",
        "^^ you did it|that|this *",
    ],
    unless: phrases!["thanks|thank|good|nice|great|perfect", "my day", "as you"],
    #[cfg(test)]
    fires: &["but you hardcoded the port", "looks like you put it in the root package"],
    #[cfg(test)]
    silent: &["commit the files you changed", "you mentioned a second option", "you fixed it, thanks"],
    ..IN_ANY_STATEMENT
};

const CHALLENGE: Cue = Cue {
    in_questions: true,
    phrases: phrases![
        "why .. did|are|would|have|were not? you !think|say|choose|pick|suggest|recommend|decide|go|prefer",
        "why did|are|have you not",
        "why do you !think|say|believe|suggest|recommend|prefer|need|want|ask *",
        "are you stupid|dumb|confused|blind|kidding|serious|listening",
        "why you *ed|*ing|did|are",
        "what are you doing|talking",
        "what in? the are|did you",
        "did|do you even",
    ],
    #[cfg(test)]
    fires: &["why did you delete my fixtures?", "why arent you using the helper", "did you even read it"],
    #[cfg(test)]
    silent: &["why did you choose a heap here?", "why do you think it leaks?", "why are we on v2?"],
    ..IN_ANY_STATEMENT
};

/// "No" and then what is right, rather than a declined offer or word that a fix failed.
const REFUSAL: Cue = Cue {
    reach: OPENING,
    in_questions: true,
    phrases: phrases![
        "^^ no , !i|then|lets|nothing|still|same|not",
        "^^ no no",
        "^^ no , i want|wanted|need|mean|do|am|think",
        "^^ no , not the|that|this|like|in|there|here|a",
        "^^ no i|we want|wanted|need|mean|should|use|have|do",
        "^^ no you|just|not|it|that|this|the|they|there|why|use|remove|revert|keep|put|make|do|only|stop|undo|\
         move|add|delete|wait",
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
    silent: &["no rows came back", "No, that's fine", "no thanks", "nope, still crashes", "no, I don't know"],
};

const PROHIBITION: Cue = Cue {
    reach: OPENING,
    phrases: phrases![
        "^^ do not !worry|forget|forge|froget|know|think|see|understand|care|mind|bother|need|have|want|like|\
         remember|get|change|implement|code|fix|start|merge *",
        "^^ it|this|that should not be? !possible|hard|long|a|an|matter|take|be *",
        "^^ we already have|did|built|use|had|discussed|agreed|decided",
        "^^ there is already a|an|_",
    ],
    unless: phrases!["^^ yes", "yet", "for now", "right now", "this time", "for the moment"],
    #[cfg(test)]
    fires: &["dont mock the database in these", "we already have a helper for it"],
    #[cfg(test)]
    silent: &["don't worry about it", "Don't deploy yet", "Rename the flag. Don't touch the docs."],
    ..IN_ANY_STATEMENT
};

const HABIT: Cue = Cue {
    phrases: phrases![
        "^ stop|quit *ing|using|doing|with",
        "^^ avoid *ing|using|to",
        "can|could you stop *ing|using|doing",
        "^ do not .. again",
        "^ do not do that|this",
        "^ do not just",
        "^ do not .. every|each time",
        "^ do not .. without asking|permission|my|me",
        "^ ask me? before|first",
        "i do not want you",
        "^^ we do not use|do !it",
    ],
    unless: phrases!["stop everything|anything|polling|watching|running|monitoring", "yet"],
    #[cfg(test)]
    fires: &["stop apologising", "Fine, but don't force-push again", "we don't use lodash here"],
    #[cfg(test)]
    silent: &["stop the dev server", "the worker should stop retrying after five", "stop everything"],
    ..IN_ANY_STATEMENT
};

const UNDO: Cue = Cue {
    reach: EARLY,
    in_questions: true,
    phrases: phrases![
        "^ revert|undo all? that|this|those|these|it|your|what",
        "can|could you revert|undo all? that|this|those|these|it|your|what",
        "^^ revert|undo $",
        "revert|undo .. you *ed|made|did|just",
        "i have? reverted|undid|undone your",
        "put|change|move|switch|set|add|bring it|that|them|this back",
    ],
    unless: phrases!["commit|pr|release|deploy|migration|afterwards|after|if"],
    #[cfg(test)]
    fires: &["undo that, the old name was deliberate", "put it back"],
    #[cfg(test)]
    silent: &["add an undo button", "revert that commit on the release branch"],
};

/// The agent took a decision for a mistake.
const ON_PURPOSE: Cue = Cue {
    reach: EARLY,
    phrases: phrases![
        "on purpose",
        "by design",
        "is|was|are|were intentional|deliberate",
        "is the? correct|expected|intended behavior|behaviour",
    ],
    #[cfg(test)]
    fires: &["the port is pinned on purpose", "leave the sleep in, that was deliberate"],
    #[cfg(test)]
    silent: &["is the missing index intentional?", "check whether it is by design"],
    ..IN_ANY_STATEMENT
};
