//! Turns a finished tool call into entries for the ledger.

use anyhow::Result;
use hook::{Call, Context, Status, Tool};
use project::{lists, paths};
use serde_json::Value;

use crate::ledger::{Check, Entry, Kind, Outcome};
use crate::names::name_parts;
use crate::outcome::late_result;
use crate::summary::Summary;
use crate::{outside, shell_calls, sources, store};

const LOG_EXTENSIONS: &str = "output log out txt";
const BROWSERS: &str = "browser playwright puppeteer chrome devtools screenshot";
const WRITES_A_FILE: &str = "write edit replace insert create move";

pub fn record(context: &Context, call: &Call, outcome: &hook::Outcome) -> Result<()> {
    let succeeded = outcome.status != Status::Failed;
    let entries = match &call.tool {
        Tool::Shell { command, .. } => return shell_calls::record(context, call, command, outcome),
        Tool::Read { path: Some(path) } if lists(LOG_EXTENSIONS, paths::extension(path)) => {
            Vec::from_iter(late_result(&Summary::of(&outcome.text(), "")))
        }
        Tool::Read { .. } => Vec::new(),
        Tool::Mcp { server, name, input } => {
            let entry = of_mcp(context, server, name, input);
            Vec::from_iter(entry.filter(|entry| succeeded || matches!(entry, Entry::ReadOutside(_))))
        }
        _ if succeeded => {
            let changes = changes::of(context.event, &context.project)?;
            sources::changed_by(&context.project, &changes).into_iter().map(|(_, entry)| entry).collect()
        }
        _ => Vec::new(),
    };
    if entries.is_empty() {
        return Ok(());
    }
    store::with_ledger(context, |ledger| entries.into_iter().for_each(|entry| ledger.record(entry)))
}

fn of_mcp(context: &Context, server: &str, name: &str, input: &Value) -> Option<Entry> {
    if name_parts(server).chain(name_parts(name)).any(|part| lists(BROWSERS, &part)) {
        let check = Check { kind: Kind::Run, name: server.into(), outcome: Outcome::Passed, call: None };
        return Some(Entry::Checked(check));
    }
    // A path is local if the file is there: a forge's server takes paths in its own repositories.
    let path = ["path", "file_path", "relative_path"].into_iter().find_map(|key| input[key].as_str());
    let path =
        path.filter(|_| input["repo"].is_null()).map(|path| paths::resolve(&context.event.cwd.join(path)));
    match path.filter(|path| path.is_file()) {
        Some(path) if name_parts(name).any(|part| lists(WRITES_A_FILE, &part)) => {
            sources::name_of(&context.project, &path).map(Entry::Changed)
        }
        _ => outside::by_mcp(server, name, input),
    }
}
