//! Docker and Podman volumes. Containers and images can be made again.

use super::rule::{Rule, first_match, rule};
use super::test_data::is_test_name;
use crate::call::Call;
use crate::danger::Danger;

const DATA: &str = "the data in the volumes, databases included";
const KEEP: &str = "Leave out --volumes (-v) to keep them.";

const RULES: &[Rule] = &[
    rule("docker|podman volume rm|remove", DATA, "Copy the data out first."),
    rule(
        "docker|podman volume prune",
        DATA,
        "List them with `docker volume ls -f dangling=true` and remove by name.",
    ),
    rule("docker|podman system prune", DATA, KEEP).with("--volumes"),
    rule("docker|podman compose down", DATA, KEEP).with("--volumes -v"),
    rule("docker-compose|podman-compose down", DATA, KEEP).with("--volumes -v"),
    rule("podman system reset", DATA, "`podman system prune` keeps them."),
];

pub fn judge(call: &Call) -> Option<Danger> {
    let danger = first_match("docker-volume", RULES, call)?;
    let args = call.args;
    let names: Vec<_> = match args.after("volume rm|remove") {
        Some(volumes) => volumes.texts().filter(|word| !word.starts_with('-')).collect(),
        // A compose file for tests shares the folder's project, but brings only its own volumes down.
        None => args.values("-p --project-name -f --file").collect(),
    };
    (names.is_empty() || !names.into_iter().all(is_test_name)).then_some(danger)
}
