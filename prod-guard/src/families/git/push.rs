//! Pushes that overwrite or delete what others may have pushed.

use project::lists;
use shell::{Args, GitCall};

use crate::danger::Danger;
use crate::line::Step;

pub const PUSH_OPTIONS: &str = "o push-option repo receive-pack exec";
const CODE: &str = "git-push";
const TRUNKS: &str = "main master trunk develop production";

pub fn is_dry_run(args: &Args) -> bool {
    args.has_flag("n", "dry-run")
}

/// A clone in scratch is no excuse: its remote may be the real one.
pub fn judge(step: Step, git: &GitCall) -> Option<Danger> {
    let args = git.args(PUSH_OPTIONS);
    if is_dry_run(&args) {
        return step.spared("a preview");
    }
    let mut refspecs = args.operands.iter().skip(1).map(|refspec| refspec.text());
    if args.has_flag("", "mirror") {
        let loses = "every branch and commit that only the remote has";
        return Some(Danger::new(CODE, "git push --mirror", loses, "Push the branches by name."));
    }
    // `--force` and `+` both override a lease.
    if args.has("f force") || refspecs.clone().any(|refspec| refspec.starts_with('+')) {
        let loses = "any commits that others have pushed to that branch";
        return Some(Danger::new(CODE, "git push --force", loses, "Use --force-with-lease instead."));
    }
    let trunk = refspecs.find_map(|refspec| {
        let deleted = if args.has_flag("d", "delete") { refspec } else { refspec.strip_prefix(':')? };
        Some(deleted.trim_start_matches("refs/heads/")).filter(|branch| lists(TRUNKS, branch))
    })?;
    Some(Danger::new(
        CODE,
        "git push --delete",
        &format!("the remote's {trunk} branch"),
        "Push it under another name first.",
    ))
}
