//! Calls that change or read a system outside the project.
//!
//! Only updates, switches and deletions need reading back. What a call creates, it returns.

use project::lists;
use serde_json::Value;
use shell::{Args, Command, Word};

use crate::ledger::{Entry, OutsideChange};
use crate::names::name_parts;

pub const CHANGES: &str = "update patch put set edit modify replace upsert delete del remove rm destroy drop truncate \
    purge disable enable activate deactivate toggle pause resume suspend stop restart terminate archive unarchive \
    revoke rotate rename apply scale upgrade rollback undo uninstall unset cancel transition deploy cordon drain \
    annotate alter unpublish";
const READS: &str = "get list ls read search query fetch find describe show view status inspect lookup retrieve \
    logs log wait history output plan check count info select top diff is cat scan head watch";
const CREATES: &str = "create add new post send comment insert merge push submit";
/// Programs that talk to one system each, and say what they do in their first few operands.
const CLIENTS: &str = "kubectl oc helm terraform tofu pulumi aws gcloud az doctl fly flyctl heroku vercel netlify \
    wrangler supabase firebase stripe systemctl redis-cli gh glab";
const DATABASE_CLIENTS: &str = "psql mysql mariadb";
const CLIENT_OPTIONS: &str =
    "n namespace context kube-context kubeconfig profile region project app R repo h p u";
/// MCP servers that hold the agent's own notes or tools, not the user's state.
const PRIVATE_SERVERS: &str = "memory thinking todo ide filesystem serena";

pub fn system_of(program: &str) -> &str {
    match program {
        "kubectl" | "oc" | "helm" => "the Kubernetes cluster",
        "gh" => "GitHub",
        "glab" => "GitLab",
        "flyctl" => "fly",
        _ => program,
    }
}

/// A call of a system's command-line client.
pub fn by_client(command: &Command) -> Option<Entry> {
    let program = command.program();
    if lists(DATABASE_CLIENTS, program) {
        let input = command.stdin_text();
        return by_sql("the database", command.arguments().iter().map(Word::text).chain(input.as_deref()));
    }
    let args = lists(CLIENTS, program).then(|| Args::parse(command.arguments(), CLIENT_OPTIONS))?;
    if args.has("dry-run dryrun help") {
        return None;
    }
    let operands: Vec<_> = args.operands.iter().map(Word::text).take(4).collect();
    let entry = by_verb(system_of(program), operands.iter().flat_map(|word| name_parts(word)))?;
    // Describing a pull request is part of creating it. The rest are the client's own settings.
    let is_exempt = matches!(
        (program, operands[0]),
        (_, "pr" | "mr" | "auth" | "configure")
            | ("kubectl" | "gcloud" | "gh", "config")
            | ("helm", "repo" | "dependency")
    );
    (matches!(entry, Entry::ReadOutside(_)) || !is_exempt).then_some(entry)
}

pub fn by_mcp(server: &str, tool: &str, input: &Value) -> Option<Entry> {
    if name_parts(server).any(|part| lists(PRIVATE_SERVERS, &part)) {
        return None;
    }
    let system = format!("the {server} server");
    let field = |keys: [&str; 3]| keys.into_iter().find_map(|key| input[key].as_str());
    let by_statement = || by_sql(&system, field(["sql", "query", "statement"]).into_iter());
    let runs_sql = name_parts(tool).any(|part| lists("sql query execute", &part));
    // One tool may serve several operations, named in its input.
    let verbs =
        name_parts(tool).chain(name_parts(field(["action", "operation", "method"]).unwrap_or_default()));
    match runs_sql.then(by_statement).flatten().or_else(|| by_verb(&system, verbs))? {
        Entry::ChangedOutside(_) if tool.contains("pull_request") => None,
        Entry::ChangedOutside(_) => Some(changed(&system, tool)),
        read => Some(read),
    }
}

/// The first verb decides: `get_deploy_status` reads, `create_label` creates.
fn by_verb(system: &str, mut words: impl Iterator<Item = String>) -> Option<Entry> {
    let verb = words.find(|word| lists(CHANGES, word) || lists(READS, word) || lists(CREATES, word))?;
    match &verb {
        _ if lists(CHANGES, &verb) => Some(changed(system, &verb)),
        _ => lists(READS, &verb).then(|| Entry::ReadOutside(system.into())),
    }
}

/// The last statement decides, so that `UPDATE ...; SELECT ...` has read its change back.
fn by_sql<'a>(system: &str, texts: impl Iterator<Item = &'a str>) -> Option<Entry> {
    let verbs =
        texts.flat_map(|text| text.split(';')).filter_map(|statement| statement.split_whitespace().next());
    verbs
        .filter_map(|verb| match verb.to_ascii_uppercase().as_str() {
            verb @ ("UPDATE" | "DELETE" | "ALTER" | "DROP" | "TRUNCATE") => Some(changed(system, verb)),
            "SELECT" | "SHOW" | "DESCRIBE" | "WITH" | "\\D" | "\\DT" | "\\D+" => {
                Some(Entry::ReadOutside(system.into()))
            }
            _ => None,
        })
        .last()
}

pub fn changed(system: &str, action: &str) -> Entry {
    Entry::ChangedOutside(OutsideChange { system: system.into(), action: action.into() })
}
