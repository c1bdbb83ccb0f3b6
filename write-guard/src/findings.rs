//! What the guard says. An `Ask` is read by the user, or by the agent where the host cannot ask.

use hook::{Finding, list_of};
use project::Globs;

pub const OUTSIDE: &str = "write-guard/outside";
pub const WIRING: &str = "write-guard/wiring";
pub const NOT_ALLOWED: &str = "write-guard/not-allowed";
pub const DENIED: &str = "write-guard/denied";
pub const CANNOT_TELL: &str = "write-guard/cannot-tell";

pub fn outside(folders: &[String]) -> Finding {
    let message = format!(
        "This writes to {}, outside the project. If the user agrees, that stays open for this session. \
        Otherwise keep the work in the project or a temporary folder.",
        list_of(folders)
    );
    Finding::new(OUTSIDE, message)
}

pub fn wiring(paths: &[String]) -> Finding {
    let message = format!(
        "This changes {}: hooks, their settings and state, and git's own files change only if the user agrees. \
        If a guard is in the way, say what it refused and why that is wrong.",
        list_of(paths)
    );
    Finding::new(WIRING, message)
}

pub fn switching_off(command: &str) -> Finding {
    let message = format!(
        "`{command}` can remove hooks or lift their refusals, so it runs only if the user agrees. If a guard is \
        in the way, say what it refused and why that is wrong."
    );
    Finding::new(WIRING, message)
}

pub fn not_allowed(path: &str, allow: &Globs) -> Finding {
    let places = list_of(allow.iter().chain(["temporary folders"]));
    let message = format!(
        "{path} may not be changed: this project allows writes only to {places}. Work there, or tell the user \
        what you need changed."
    );
    Finding::new(NOT_ALLOWED, message)
}

pub fn denied(path: &str, glob: &str) -> Finding {
    let message = format!(
        "{path} may not be changed: this project denies writes to `{glob}`. Tell the user what you need changed there."
    );
    Finding::new(DENIED, message)
}

pub fn cannot_tell(targets: &[String]) -> Finding {
    let message = format!(
        "This project limits which files may change, and it cannot be told beforehand which ones {} stands for. \
        Name each path outright.",
        list_of(targets.iter().map(|target| format!("`{target}`")))
    );
    Finding::new(CANNOT_TELL, message)
}

pub fn joined(first: Finding, second: Finding) -> Finding {
    Finding { message: format!("{}\n{second}", first.message), ..first }
}
