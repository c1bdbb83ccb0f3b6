//! Holds the table in `docs/hosts.md` to the code and to the scenarios.

use hook::hosts::{self, Host};
use real_hosts::Agent;

use super::{description, hooks, scenarios};

fn agent(host: &dyn Host) -> Option<Agent> {
    Agent::ALL.into_iter().find(|agent| agent.name() == host.facts().name)
}

fn row(title: &str, cell: impl Fn(&dyn Host) -> &'static str) -> String {
    format!("| {title} | {} |\n", hosts::ALL.iter().map(|host| cell(*host)).collect::<Vec<_>>().join(" | "))
}

#[test]
fn the_guard_by_host_table_is_true() {
    let mut table = row("`--host`", |host| host.facts().name);
    table += &format!("{}|\n", "|---".repeat(hosts::ALL.len() + 1));
    table += &row("Version run", |host| agent(host).map_or("none", Agent::version));
    for guard in hooks() {
        let description = description(guard);
        table += &row(guard, |host| match agent(host).and_then(|agent| scenarios::scenario(guard, agent)) {
            _ if host.facts().lacks(&description).is_some() => "no",
            Some(_) => "run",
            None => "docs",
        });
    }
    assert!(include_str!("../../../docs/hosts.md").contains(&table), "docs/hosts.md should hold:\n\n{table}");
}
