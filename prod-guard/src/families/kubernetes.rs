//! Kubernetes and Helm. A pod or a deployment comes back from its manifest; stored data does not.

use shell::Args;

use super::rule::{Rule, first_match, rule};
use crate::call::Call;
use crate::danger::Danger;

const HELM: &[Rule] = &[rule(
    "helm uninstall|delete|del|un",
    "the release, its history and the volume claims in its chart",
    "Preview it with --dry-run, or go back with `helm rollback`.",
)];

pub fn judge(call: &Call) -> Option<Danger> {
    let danger = if call.is("kubectl oc") { delete(call) } else { first_match("kubernetes", HELM, call) }?;
    let on_this_machine = call.args.values("--context --kube-context").last().is_some_and(|context| {
        context.starts_with("kind-")
            || context.starts_with("k3d-")
            || ["minikube", "docker-desktop"].contains(&context)
    });
    (!on_this_machine).then_some(danger)
}

fn delete(call: &Call) -> Option<Danger> {
    let rest = call.args.after("delete").filter(|_| !call.args.is_preview())?;
    let operands = Args::parse(rest.0, "n namespace l selector f filename k o context kubeconfig").operands;
    // Either `KIND[,KIND] NAME...` or `KIND/NAME...`.
    let typed = operands.iter().enumerate().filter(|(nth, word)| *nth == 0 || word.text().contains('/'));
    let kinds =
        typed.flat_map(|(_, word)| word.text().split(',')).filter_map(|kind| kind.split(['/', '.']).next());
    let sweeping = rest.has("--all --all-namespaces -A");
    let loses = kinds.map(str::to_lowercase).find_map(|kind| {
        match kind.strip_suffix('s').filter(|_| kind != "ns").unwrap_or(&kind) {
            "ns" | "namespace" | "project" => Some("everything in the namespace, stored volumes included"),
            "pvc" | "pv" | "persistentvolumeclaim" | "persistentvolume" => Some("the data on the volume"),
            "crd" | "customresourcedefinition" => Some("every object of that type in the cluster"),
            "po" | "pod" | "job" | "event" => None,
            _ => sweeping.then_some("every object of that kind at once"),
        }
    })?;
    Some(Danger::new(
        "kubernetes",
        &format!("{} delete", call.name),
        loses,
        "Preview it with --dry-run=server, and delete single objects by name.",
    ))
}
