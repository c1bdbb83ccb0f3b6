//! Redis and Valkey.

use shell::Args;

use crate::call::Call;
use crate::danger::Danger;

pub fn judge(call: &Call) -> Option<Danger> {
    if !call.is("redis-cli valkey-cli keydb-cli") || call.args.is_preview() {
        return None;
    }
    let script = match Args::leading(call.args.0, "h p s a u n r i t user pass cacert cert key sni").1.first()
    {
        Some(verb) => verb.to_string(),
        None => call.command.stdin_text()?,
    };
    let mut verbs = script.lines().filter_map(|line| line.split_whitespace().next()).map(str::to_uppercase);
    let flush = verbs.find(|verb| verb == "FLUSHALL" || verb == "FLUSHDB")?;
    Some(Danger::new(
        "redis",
        &flush,
        "every key",
        "Find the keys with `--scan --pattern` and UNLINK only those.",
    ))
}
