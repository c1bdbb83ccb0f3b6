//! What a command would destroy, and what to do instead.

use hook::Finding;

#[derive(PartialEq)]
pub struct Danger {
    pub code: &'static str,
    /// A sentence that names the loss.
    pub fact: String,
    pub safer: &'static str,
}

impl Danger {
    /// `what` is a few words of the command, never all of it: arguments may hold passwords, and findings are logged.
    pub fn new(code: &'static str, what: &str, loses: &str, safer: &'static str) -> Self {
        Self { code, fact: format!("`{what}` would lose {loses}."), safer }
    }
}

/// One answer approves the whole line, so the question names more than its first danger.
pub fn finding(dangers: &[Danger]) -> Option<Finding> {
    const MOST_NAMED: usize = 3;
    let first = dangers.first()?;
    let mut message = format!("{} {}", first.fact, first.safer);
    message.extend(dangers.iter().take(MOST_NAMED).skip(1).map(|danger| format!(" Also, {}", danger.fact)));
    if dangers.len() > MOST_NAMED {
        message += " The line holds more such commands.";
    }
    Some(Finding::new(&format!("prod-guard/{}", first.code), message))
}
