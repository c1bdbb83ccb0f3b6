//! A hook's reply, read as Claude Code would read it.

use std::process::Output;

use hook::Level;
use serde_json::Value;

#[derive(Debug)]
pub struct Answer {
    pub level: Level,
    /// What the model is told.
    pub text: String,
    /// What the user is told.
    pub notice: String,
    /// The whole reply; null if there was none.
    pub json: Value,
    /// What was sent, for failure messages.
    sent: String,
}

impl Answer {
    pub fn read(ran: &Output, sent: &[u8]) -> Self {
        let sent = hook::shorten(&String::from_utf8_lossy(sent), 1200);
        assert!(ran.status.success(), "{}: {}\non {sent}", ran.status, String::from_utf8_lossy(&ran.stderr));
        let json: Value =
            if ran.stdout.is_empty() { Value::Null } else { serde_json::from_slice(&ran.stdout).unwrap() };
        let specific = &json["hookSpecificOutput"];
        let (level, text) = match specific["permissionDecision"].as_str() {
            Some("deny") => (Level::Deny, &specific["permissionDecisionReason"]),
            Some("ask") => (Level::Ask, &specific["permissionDecisionReason"]),
            Some(other) => panic!("a guard answered {other:?}"),
            None if json["decision"] == "block" => (Level::Deny, &json["reason"]),
            None if !specific["updatedToolOutput"].is_null() => {
                (Level::Redact, &specific["additionalContext"])
            }
            None if specific["additionalContext"].is_string() => {
                (Level::Advise, &specific["additionalContext"])
            }
            None => (Level::Pass, &Value::Null),
        };
        let string = |value: &Value| value.as_str().unwrap_or_default().to_string();
        Self { level, text: string(text), notice: string(&json["systemMessage"]), json, sent }
    }

    /// Not a byte, to the model or the user.
    #[track_caller]
    pub fn is_silent(&self) {
        assert!(self.json.is_null(), "expected silence, got {}\non {}", self.json, self.sent);
    }

    #[track_caller]
    pub fn advises(&self, code: &str) -> &Self {
        self.is(Level::Advise, code)
    }

    #[track_caller]
    pub fn asks(&self, code: &str) -> &Self {
        self.is(Level::Ask, code)
    }

    #[track_caller]
    pub fn denies(&self, code: &str) -> &Self {
        self.is(Level::Deny, code)
    }

    #[track_caller]
    pub fn redacts(&self, code: &str) -> &Self {
        self.is(Level::Redact, code)
    }

    #[track_caller]
    pub fn saying(&self, text: &str) -> &Self {
        assert!(self.text.contains(text), "{text:?} is missing from {:?}\non {}", self.text, self.sent);
        self
    }

    #[track_caller]
    pub fn not_saying(&self, text: &str) -> &Self {
        assert!(!self.text.contains(text), "{text:?} is in {:?}\non {}", self.text, self.sent);
        self
    }

    /// The call goes on, and only the user is told.
    #[track_caller]
    pub fn notifies(&self, text: &str) {
        let told = self.level == Level::Pass && self.notice.contains(text);
        assert!(told, "expected a notice with {text:?}, got {}\non {}", self.json, self.sent);
    }

    #[track_caller]
    fn is(&self, level: Level, code: &str) -> &Self {
        assert_eq!(self.level, level, "got {}\non {}", self.json, self.sent);
        self.saying(&format!("[{code}]"))
    }
}
