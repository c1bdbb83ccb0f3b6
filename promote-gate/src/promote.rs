//! One run of the gate, step by step, as the person sees it.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use git::{Git, Promotion};
use project::Project;

use crate::checks;
use crate::publish::Release;
use crate::remote::tag_name;

#[derive(Default)]
pub struct Options {
    pub dry_run: bool,
    pub skip_tests: bool,
}

pub fn promote(project: &Project, promotion: &Promotion, options: &Options) -> Result<()> {
    let Promotion { source, target, remote, .. } = promotion;
    ensure!(source != target, "`source` and `target` are both {source}; correct guardrails.toml");
    let git = Git::at(project.root());

    say("[1/5] Inside a git repository");
    checks::inside_repository(&git)?;
    say(&format!("[2/5] On {source}, with a clean tree"));
    let commit = checks::on_clean_source(&git, promotion)?;
    say(&format!("[3/5] {source} is pushed to {remote}"));
    checks::source_is_pushed(&git, promotion, &commit)?;
    if options.skip_tests {
        say("[4/5] The harness passes: SKIPPED");
        eprintln!("WARNING: --skip-tests. UNTESTED code goes to {target}, and the tag records it.");
    } else {
        say("[4/5] The harness passes");
        checks::harness_passes(&git, promotion, project.root(), &commit)?;
    }
    say(&format!("[5/5] {target} can fast-forward"));
    let held = checks::target_can_fast_forward(&git, promotion, &commit)?;

    let waiting = git.commits(held.target.as_deref(), &commit)?;
    if waiting.is_empty() {
        say(&format!("\nNothing to promote: {remote}/{target} is already at {commit}."));
        return Ok(());
    }
    say(&format!("\nCommits waiting:\n{}\n", checks::listed(&waiting)));
    let previous = held.last_promotion();
    let release = Release { promotion, commit: &commit, number: previous + 1, tested: !options.skip_tests };
    if options.dry_run {
        say(&format!("Dry run: nothing was changed. The tag would be {}.", release.tag()));
        return Ok(());
    }

    let tag_id = release.push(&git)?;
    say(&format!("Promoted: {remote}/{target} is at {commit}, tagged {}.", release.tag()));
    say(&match (previous, &held.target) {
        (0, None) => "Previous tag: none; this is the first promotion.".into(),
        (0, Some(was)) => format!("Previous tag: none; {target} was at {was}."),
        _ => format!("Previous tag: {}", tag_name(promotion, previous)),
    });
    if let Err(error) = release.record_locally(&git, &tag_id) {
        eprintln!(
            "The promotion stands, but this clone's own tag or {target} was left as it was:\n{error:#}"
        );
    }
    Ok(())
}

/// A closed pipe must not stop a promotion halfway, nor change its exit status.
fn say(line: &str) {
    let _ = writeln!(io::stdout(), "{line}");
}
