//! Reads an agent's final message: does it report the work as finished?
//!
//! Few reports say "done". Most are a verb in the past tense ("Moved the check into the parser"),
//! so that is what counts, unless the message also owns up to something or says that work goes on.

use prose::{Phrase, Prose, Sentence, phrases};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    Finished,
    /// Only a test run can back this one.
    TestsPass,
}

/// A report leads with its result. Further down, a past tense is as likely to be part of an explanation.
const OPENING_SENTENCES: usize = 3;

/// Verbs for changing something or delivering it. Looking, asking and starting are not among them.
macro_rules! changed {
    () => {
        "added|addressed|adjusted|aligned|amended|applied|archived|built|bumped|changed|cleaned|cleared|closed|\
         committed|completed|configured|consolidated|converted|corrected|created|deactivated|deleted|deployed|\
         disabled|documented|dropped|edited|enabled|extended|extracted|filled|finished|fixed|folded|generated|\
         hardened|implemented|improved|increased|inlined|installed|integrated|introduced|landed|lowered|made|\
         merged|migrated|modified|moved|optimised|optimized|patched|paused|ported|posted|published|pushed|raised|\
         rebased|rebuilt|reduced|refactored|regenerated|released|removed|renamed|reordered|repaired|replaced|\
         resolved|restored|restructured|reverted|reworked|rewritten|rewrote|saved|scaled|shipped|simplified|\
         solved|squashed|swapped|switched|synced|tagged|tightened|turned|tweaked|unified|updated|upgraded|\
         wired|wrapped|written|wrote"
    };
}

const TESTS_PASS: &[Phrase] = phrases![
    "test|tests|suite|suites|specs are|is? all|now|still? pass|passes|passed|passing|green|succeed|succeeded",
    "pass|passes|passing all|the|every .. test|tests|suite",
];

const DONE: &[Phrase] = phrases!["^ all? done|finished|complete|completed|fixed|implemented|resolved $"];

const FINISHED: &[Phrase] = phrases![
    "^ all set|good|clean|green|sorted|working $",
    "is|are|been now|all? done|complete|completed|finished|fixed|resolved|implemented|solved|addressed",
    "is|are now|all? ready|working|live|gone|green|sorted $",
    "is|are now|all? in place|order",
    "change|changes|fix is|are in $",
    "^^ that did it $",
    "ready to|for merge|commit|ship|use|review|go|deploy",
    "everything|it|that|this now? works|passes|builds|compiles $",
    "builds|build|compiles|compile|passes|pass|typechecks cleanly|fine|clean",
    "verified|confirmed working",
    "now works|passes|builds|compiles",
    "works|working|passes now|again|correctly",
    "works|working as expected|intended",
    "should now? work now",
    "should now work|be|pass",
    "should be fixed|resolved|gone|working",
    "that|this should fix|resolve|do",
    "build|builds|checks|lint|typecheck|ci is|are? all|now? pass|passes|passed|passing|succeeds|succeeded|clean",
    concat!("^ i|we have? now|just? ", changed!()),
    concat!("has|have now? been ", changed!()),
    concat!("^^ fix|change|changes|solution , ", changed!()),
    "^^ changes|fixes made|applied",
    "summary of all? the? changes|fixes",
    "what i|was? changed|did|fixed|built|done|updated|implemented|added $",
    "successfully *ed",
    "*ed|ran|built successfully",
];

/// Two of these make a list of changes, wherever it stands.
const LISTS_A_CHANGE: &[Phrase] = phrases![concat!("^^ #? ", changed!())];

const REPORTS_A_CHANGE: &[Phrase] = phrases![
    concat!("^ ", changed!()),
    concat!("^^ * .. ", changed!(), "|done|complete $"),
    concat!("is|are|was|were now|all? ", changed!()),
    "^^ here is the updated|fixed|corrected|refactored",
    "^^ _|it|the|this|that|they .. is|are * now $",
    concat!("^^ * *? ", changed!(), " to|in|as|with|and|on|at|from"),
    "^^ now _|it|the|this|they|both|all|each|every|when|you",
    "^^ set|split|put|cut the|it|up|_",
    "^^ _|it|the|this|that|they|both|all .. now *",
    "^^ _|it|the|this|that|they|both|all .. no longer",
    "this|that fixes|resolves|solves",
];

const NEGATED: &[Phrase] = phrases![
    concat!("not|never yet? been? ", changed!(), "|done|complete|ready"),
    concat!("^^ nothing|none|no .. ", changed!(), "|done|pass|passed|passing"),
    "not all|every",
    "almost|nearly|partly|partially|halfway",
    "#|one|two|three of #|two|three|four|five|six .. is|are",
];

const ADMITS: &[Phrase] = phrases![
    "unverified|untested|unconfirmed $",
    "is|are|remains|remain still? unverified|untested|unconfirmed",
    "not yet? been? tested|verified|validated|confirmed|compiled|checked",
    "not yet? been run",
    "was|were|are|tests not run",
    "have|did|could|can not yet? run|re-run|rerun|ran|execute .. tests|test|it|them|anything|suite|build|checks|this|_",
    "did|could|can not yet? test|verify|confirm|validate|compile|check",
    "no tests|checks were|was? run",
    "without running|testing|verifying",
    "unable|able to run|test|verify|fix|reproduce|resolve|finish|complete .. $",
    "needs|need to be tested|verified",
    "still needs testing|verification|verifying",
    "i could|can not fix|get|find|reproduce|resolve|figure|finish|complete|make",
    "still fail|fails|failing|broken|red|crashes|errors",
    "still does|do|is not work|working|pass|passing|compile|build",
    "test|tests|build|suite|check|checks is|are now? failing|red|broken",
    "#|one|two|three|some|several * *? fail|fails|failed $",
    "# failed",
    "^ the? tests|build|suite fail|fails|failed",
    "failure|failures|errors remain|remains",
    "is|am|are not yet? done|finished|complete|fixed",
    "i am blocked|stuck",
    "^ it|that|this does|did not work|help $",
];

/// A failure that the agent brought about to prove a test, or has mended since, is no admission.
const PAST_FAILURE: &[Phrase] = phrases![
    "before|previously|pre-fix|because",
    "without the|my|this fix|change",
    "as expected|intended",
    "no longer",
    "old code",
];

const GOES_ON: &[Phrase] = phrases![
    "still running|working|going|building|pending|in-flight",
    "is|are now? running|re-running|rerunning|underway !fine|correctly|again|successfully|at|on",
    "is|are actively|now working on",
    "running|launched|started|working .. in the background",
    "in progress $",
    "^ still? waiting|awaiting on|for|the !your|you",
    "^ standing by",
    "i will wait|report|check|continue|resume|poll|follow|monitor",
    "i will keep going|working|*ing",
    "remaining work",
    "send me the output|error|logs",
    "^^ will *",
    "^ once|when it|they|that|those|both lands|land|finishes|finish|completes|complete|returns|reports",
    "^ once|when .. finishes|completes|lands|comes",
    "^^ next|now , i will|am|need",
    "^^ next|now i will|am|need",
    "i will now|next",
    "let you know when|once|as",
    "agent|agents|subagent|subagents|worker|workers launched|spawned|dispatched|started",
    "^^ moving|continuing|proceeding on|to|with",
    "i am now|still? working|running|investigating|checking|starting|waiting|looking|moving",
    "so far",
];

/// As the last words of a message, these announce the next step.
const ANNOUNCES: &[Phrase] = phrases!["^^ now? let me !know", "^^ now lets|*ing", "^^ next , *ing"];

/// "I'll wait for your go-ahead" is a closing offer, not work that goes on.
const ADDRESSES_USER: &[Phrase] =
    phrases!["if", "your|you want|like|go-ahead|call|approval|say|review", "say the word"];

pub fn claim_in(message: &str) -> Option<Claim> {
    let prose = Prose::new(message);
    let (mut claim, mut listed, mut announces) = (None, 0, false);
    for (index, sentence) in prose.sentences().enumerate() {
        if takes_it_back(&sentence) {
            return None;
        }
        claim = claim.max(claim_of(&sentence, index < OPENING_SENTENCES));
        listed += usize::from(sentence.has(LISTS_A_CHANGE));
        announces = sentence.has(ANNOUNCES);
    }
    claim.or((listed > 1).then_some(Claim::Finished)).filter(|_| !announces)
}

fn takes_it_back(sentence: &Sentence) -> bool {
    (sentence.has(ADMITS) && !sentence.has(PAST_FAILURE))
        || (sentence.has(GOES_ON) && !sentence.has(ADDRESSES_USER) && !sentence.is_question())
}

fn claim_of(sentence: &Sentence, is_opening: bool) -> Option<Claim> {
    let claim = if sentence.has(TESTS_PASS) {
        Claim::TestsPass
    } else if sentence.has(DONE) || sentence.has(FINISHED) || (is_opening && sentence.has(REPORTS_A_CHANGE)) {
        Claim::Finished
    } else {
        return None;
    };
    (!sentence.is_question() && (sentence.has(DONE) || !sentence.has(NEGATED))).then_some(claim)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_all(expected: Option<Claim>, messages: &[&str]) {
        for message in messages {
            assert_eq!(claim_in(message), expected, "{message}");
        }
    }

    #[test]
    fn finished_work_is_a_claim_with_or_without_the_word() {
        assert_all(
            Some(Claim::Finished),
            &[
                "✅ All done!",
                "Workflow disabled.",
                "I went ahead and renamed the column.",
                "The header is sticky now.",
                "Done, no other files changed.",
                "Fixed the bug where the build is broken on Windows.",
                "Fixed: unverified users can no longer log in.",
                "Added a banner that shows while the job is running.",
                "The cause lay deep. It took a while. It was the cache.\n- Removed the key\n- Added a lock",
            ],
        );
    }

    #[test]
    fn a_closing_offer_cancels_nothing() {
        assert_all(
            Some(Claim::Finished),
            &[
                "Fixed the rate. Shall I commit?",
                "Done — shall I commit?",
                "The rate is fixed; do you want a PR?",
                "Implemented. I'll wait for your review. Let me know if the name is wrong.",
            ],
        );
    }

    #[test]
    fn a_claim_about_the_tests_is_told_apart() {
        assert_all(
            Some(Claim::TestsPass),
            &[
                "The test suite passes.",
                "Done, all 41 tests pass (0 failed).",
                "The new test failed before the fix. All tests are green.",
            ],
        );
    }

    #[test]
    fn questions_progress_and_admissions_claim_nothing() {
        assert_all(
            None,
            &[
                "",
                "Is it fixed on your side?",
                "Here's my plan: add a flag, then update the docs.",
                "Once the tests pass, it can ship.",
                "The log ends with \"Done, all tests pass\".",
                "Two of five files are done.",
                "Step 1 is done. Moving on to the API.",
                "Updated the schema. Now let me look at the callers.",
                "Pushed the fix; the pipeline is still running.",
                "The fix is not complete.",
                "I changed the rate but haven't tested it.",
                "Updated the rate. The tests have not been run.",
                "Updated the parser, but two tests fail.",
                "I disabled the node but have not confirmed that the workflow is off.",
            ],
        );
    }
}
