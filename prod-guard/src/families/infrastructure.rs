//! Terraform, Pulumi and their kin.

use super::rule::{Rule, first_match, rule};
use crate::call::Call;
use crate::danger::Danger;

const RESOURCES: &str = "the managed resources and the data in them";
const STAGE: &str = "Check which stage or stack it is, and back its data up first.";
const PLAN: &str = "Review `terraform plan -destroy` first.";

const RULES: &[Rule] = &[
    rule("terraform|tofu|terragrunt destroy", RESOURCES, PLAN),
    rule("terraform|tofu|terragrunt apply", RESOURCES, PLAN).with("-destroy --destroy"),
    rule("terragrunt run-all|run destroy", RESOURCES, PLAN),
    rule(
        "terraform|tofu workspace delete",
        "the state that tracks the workspace's live resources",
        "Without -force it deletes only an empty workspace.",
    )
    .with("-force --force"),
    rule("pulumi destroy|down|dn", RESOURCES, "Review `pulumi destroy --preview-only` first."),
    rule(
        "pulumi stack rm",
        "the state that tracks the stack's live resources",
        "Without --force it removes only an empty stack.",
    )
    .with("--force -f"),
    rule("serverless|sls|sst remove", RESOURCES, STAGE),
    rule("sam delete", RESOURCES, STAGE),
    rule("cdk|cdktf destroy", RESOURCES, "Review the stacks with `cdk list` first."),
];

pub fn judge(call: &Call) -> Option<Danger> {
    first_match("infrastructure", RULES, call)
}
