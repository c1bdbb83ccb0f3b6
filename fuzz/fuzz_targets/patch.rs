//! Any text as a patch, through to the files that it would leave.
#![no_main]

use hook::{Event, Moment, Tool, hosts};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let moment = Moment::before(Tool::Patch { text: text.into() });
    let event = Event::new(hosts::DEFAULT, "fuzz", "/no/such/project".into(), moment);
    let changes = changes::of(&event, &event.project()).expect("a patch has no limit to pass");
    for change in changes.files.iter().filter(|change| change.path.starts_with("/no/such")) {
        change.after();
    }
});
