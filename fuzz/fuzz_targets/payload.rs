//! Any bytes as a host's payload, through to that host's reply.
#![no_main]

use hook::{Finding, Report, Verdict, hosts, payload};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(payload) = payload::parse::<serde_json::Value>(bytes) else {
        hosts::guess(bytes);
        return;
    };
    let host = hosts::recognise(&payload);
    if let Ok(Some(event)) = host.event(&payload) {
        let finding = || Finding::new("fuzz/finding", "A fact.");
        for verdict in [Verdict::Ask(finding()), Verdict::Redact(finding(), vec!["masked".into()])] {
            host.reply(event.moment.stage(), &payload, &Report::from(verdict));
        }
    }
});
