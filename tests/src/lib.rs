//! Runs a real agent host in a throwaway project, against a model that plays a script, and checks what that
//! model was shown. `README.md` has an example.

mod agent;
mod project;
mod session;
mod step;

pub use agent::Agent;
pub use project::Project;
pub use session::{Run, Seen, Session};
pub use step::{Step, edit, patch, read, say, shell, subagent, tool, write};
