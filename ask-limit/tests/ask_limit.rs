use hook::{Call, Level, Moment, Tool};
use testkit::{Answer, Sandbox};

const BINARY: &str = env!("CARGO_BIN_EXE_ask-limit");
const TOO_MANY: &str = "ask-limit/too-many";

fn ask(project: &Sandbox, session: &str, id: &str) -> Answer {
    let mut event = project.event(Moment::Before(Call { id: Some(id.into()), tool: Tool::AskUser }));
    event.session = session.into();
    project.send_event(&event)
}

#[test]
fn it_keeps_to_its_description() {
    Sandbox::check_description(BINARY);
}

#[test]
fn each_session_gets_three_questions() {
    let project = Sandbox::new(BINARY);
    for id in ["a", "b", "c"] {
        project.before_bash("ls").is_silent();
        ask(&project, "../one", id).is_silent();
    }
    ask(&project, "../one", "d").denies(TOO_MANY).saying("sensible default").saying("assumption");
    ask(&project, "two", "e").is_silent();
}

#[test]
fn a_repeated_call_id_counts_once_and_keeps_its_answer() {
    let project = Sandbox::new(BINARY).config("[ask-limit]\nmax = 2\n");
    for id in ["a", "a", "b", "a"] {
        ask(&project, "one", id).is_silent();
    }
    ask(&project, "one", "c").denies(TOO_MANY);
    ask(&project, "one", "c").denies(TOO_MANY);
}

#[test]
fn calls_without_an_id_each_count() {
    let project = Sandbox::new(BINARY).config("[ask-limit]\nmax = 1\n");
    project.before(Tool::AskUser).is_silent();
    project.before(Tool::AskUser).denies(TOO_MANY);
}

#[test]
fn of_fifty_parallel_questions_exactly_three_pass() {
    let project = &Sandbox::new(BINARY);
    let levels: Vec<Level> = std::thread::scope(|scope| {
        let calls: Vec<_> =
            (0..50).map(|id| scope.spawn(move || ask(project, "one", &id.to_string()).level)).collect();
        calls.into_iter().map(|call| call.join().unwrap()).collect()
    });
    let count = |wanted| levels.iter().filter(|&&level| level == wanted).count();
    assert_eq!((count(Level::Pass), count(Level::Deny)), (3, 47));
}

#[test]
fn a_broken_config_lets_the_question_through_and_tells_the_user() {
    let project = Sandbox::new(BINARY).config("[ask-limit]\nmax = -1\n");
    ask(&project, "one", "a").notifies("guardrails.toml:2");
}
