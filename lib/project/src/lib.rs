//! What every guard needs to know about the place it runs in: the project's root, its
//! configuration, what kind of file a path names, and where to keep state.
//!
//! Nothing is read until it is asked for, and a project that is not on this disk (as in a
//! backtest) is judged from its paths alone.

pub mod child;
mod class;
pub mod config;
pub mod files;
mod globs;
pub mod paths;
mod root;
mod state;

pub use class::Class;
pub use globs::Globs;
pub use root::Project;
pub use state::{State, Store, digest};

/// Whether a space-separated `list` holds `name`. Tables of names read better this way than as arrays.
pub fn lists(list: &str, name: &str) -> bool {
    let name = name.as_bytes();
    // The first byte settles most comparisons without a call to `memcmp`.
    !name.is_empty()
        && list.as_bytes().split(|byte| *byte == b' ').any(|it| it.first() == name.first() && it == name)
}
