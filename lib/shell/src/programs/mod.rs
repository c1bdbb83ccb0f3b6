//! What well-known programs do to files, and what they print. One file per family.

mod editors;
mod files;
pub mod finders;
mod formatters;
mod git;
mod outputs;
mod patches;
mod printers;
mod scaffolders;

use crate::{Command, Effect};
pub use editors::GREP_WITH_VALUE;
pub use files::RSYNC_WITH_VALUE;
pub use printers::printed_by;

/// A program that is not known here has no effects that a guard can see.
pub fn effects_of(command: &Command) -> Vec<Effect> {
    let families = [
        files::effects,
        editors::effects,
        patches::effects,
        git::effects,
        formatters::effects,
        outputs::effects,
        scaffolders::effects,
    ];
    let effects = families.iter().find_map(|effects| effects(command));
    let asks_for_help = || command.arguments().iter().any(|word| word == "--help" || word == "--version");
    effects.filter(|_| !asks_for_help()).unwrap_or_default()
}

/// The program's name, with the `g` that GNU tools have on macOS taken off.
fn name_of(command: &Command) -> &str {
    match command.program() {
        gnu @ ("gsed" | "gawk" | "gcp" | "gmv" | "grm" | "ggrep" | "gtar") => &gnu[1..],
        "mawk" | "nawk" => "awk",
        other => other,
    }
}
