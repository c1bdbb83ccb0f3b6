//! Any text through the scrubber, which must leave its own output alone and keep every line.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let once = scrub::text(text);
    assert_eq!(scrub::text(&once), once);
    assert_eq!(once.matches('\n').count(), text.matches('\n').count());
});
