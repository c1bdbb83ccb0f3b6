//! Changes to systems outside the project.

use serde_json::{Value, json};

use super::*;

const NOT_READ_BACK: &str = "done-guard/not-read-back";

impl Agent {
    fn uses(&self, server: &str, name: &str, input: Value) -> &Self {
        self.calls(Tool::Mcp { server: server.into(), name: name.into(), input }, Status::Succeeded, "ok")
    }
}

#[test]
fn an_update_needs_a_later_read_from_the_same_server() {
    let agent = || {
        let agent = Agent::new();
        agent.uses("flows", "get_workflow", json!({})).uses(
            "flows",
            "flows_update_partial_workflow",
            json!({}),
        );
        agent
    };
    let claim = "The workflow is disabled.";
    agent().says(claim).denies(NOT_READ_BACK).saying("flows_update_partial_workflow");
    agent().uses("crm", "getContact", json!({})).runs("npm test", PASSING).says(claim).denies(NOT_READ_BACK);
    agent().uses("flows", "get_workflow", json!({})).says(claim).is_silent();
}

#[test]
fn a_tools_input_may_name_the_operation() {
    let agent = Agent::new();
    agent.uses("db", "execute_sql", json!({ "query": "update plans set price = 2" }));
    agent.says_done().denies(NOT_READ_BACK);
    agent.hears("Go on.").uses("db", "execute_sql", json!({ "query": "SELECT price FROM plans" }));
    agent.says_done().is_silent();
}

#[test]
fn shell_clients_are_read_back_too() {
    for (change, read) in [
        (
            "curl -sX PATCH https://flows.example/w/1 -d '{}'",
            "curl -s https://flows.example/w/1 | jq .active",
        ),
        ("curl --request=delete \"$API/w/1\"", "curl -H 'Accept: text/plain' \"$API/w\""),
        ("curl -X POST https://flows.example/w/1/deactivate", "wget -qO- https://flows.example/w/1"),
        ("http PUT localhost:5678/w/1 active:=false", "http localhost:5678/w/1"),
        ("kubectl -n shop apply -f k8s/", "kubectl rollout status deploy/shop"),
        ("helm upgrade shop ./chart", "kubectl get pods"),
        ("gh workflow disable nightly", "gh api repos/acme/shop/actions/workflows"),
        ("aws lambda update-function-configuration --timeout 9", "aws lambda get-function"),
        ("psql -c 'DELETE FROM carts WHERE stale'", "psql <<'SQL'\nselect count(*) from carts;\nSQL"),
    ] {
        let other = "curl https://other.example/w/1";
        Agent::new().runs(read, "").runs(change, "").runs(other, "").says_done().denies(NOT_READ_BACK);
        Agent::new().runs(change, "").runs(read, "").says_done().is_silent();
    }
}

#[test]
fn creating_previewing_and_failing_need_no_read() {
    let agent = Agent::new();
    agent.runs("git commit -am Rate && git push && gh pr create --fill && gh pr edit --title Rate", "");
    agent
        .runs("kubectl apply --dry-run=server -f k8s/; kubectl config set-context dev; helm repo update", "");
    agent.runs("curl -d '{}' https://flows.example/w; echo curl -X DELETE https://flows.example/w/1", "");
    agent.uses("github", "create_pull_request", json!({})).uses("memory", "delete_entities", json!({}));
    agent.fails("kubectl delete pod shop", "not found").says_done().is_silent();
}

#[test]
fn a_read_that_finds_the_thing_gone_counts() {
    let agent = Agent::new();
    agent
        .runs("kubectl delete pod shop", "")
        .fails("kubectl get pod shop", "NotFound")
        .says_done()
        .is_silent();
}

#[test]
fn trying_the_changed_program_is_a_check_and_no_outside_change() {
    Agent::after_an_edit().runs("curl -X PUT http://localhost:3000/rate", "2").says_done().is_silent();
    Agent::after_an_edit().uses("playwright", "browser_snapshot", json!({})).says_done().is_silent();
}

#[test]
fn a_file_changed_through_a_server_is_a_source_change() {
    let agent = Agent::new();
    agent.0.write("src/tax.ts", "2");
    agent.uses("filesystem", "write_file", json!({ "path": agent.0.path("src/tax.ts") }));
    agent.says_done().denies(UNVERIFIED).saying("src/tax.ts");
}

#[test]
fn credentials_in_an_address_are_not_kept() {
    let agent = Agent::new();
    agent.runs("curl -X PUT https://ana:hunter2@flows.example/w?key=hunter2", "");
    agent.says_done().saying("flows.example (PUT)").not_saying("hunter2");
}
