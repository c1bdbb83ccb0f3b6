//! What the remote holds, read without moving any local ref.

use std::collections::HashMap;

use anyhow::Result;
use git::{Git, Promotion};

pub struct Remote {
    pub source: Option<String>,
    pub target: Option<String>,
    /// Promotion tags by number, each with the id of its tag object.
    tags: HashMap<u64, String>,
}

impl Remote {
    pub fn read(git: &Git, promotion: &Promotion) -> Result<Remote> {
        let (source, target) = (branch_ref(&promotion.source), branch_ref(&promotion.target));
        let tag_prefix = format!("refs/tags/{}", tag_folder(promotion));
        let tag_pattern = format!("{tag_prefix}*");
        let listing =
            git.run(&["ls-remote", "--refs", "--", &promotion.remote, &source, &target, &tag_pattern])?;
        let refs = || listing.lines().filter_map(|line| line.split_once('\t'));
        let id_of = |wanted: &str| refs().find(|(_, name)| *name == wanted).map(|(id, _)| id.to_owned());
        let tags = refs()
            .filter_map(|(id, name)| Some((name.strip_prefix(&tag_prefix)?.parse().ok()?, id.to_owned())));
        Ok(Remote { source: id_of(&source), target: id_of(&target), tags: tags.collect() })
    }

    /// The number of the latest promotion; 0 before the first.
    pub fn last_promotion(&self) -> u64 {
        self.tags.keys().copied().max().unwrap_or(0)
    }

    pub fn has_tag(&self, number: u64, id: &str) -> bool {
        self.tags.get(&number).is_some_and(|held| held == id)
    }
}

/// Downloads a branch's commits. With no refmap, not even a remote-tracking ref moves.
pub fn fetch_objects(git: &Git, promotion: &Promotion, branch: &str) -> Result<()> {
    let untouched =
        ["--refmap=", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules"];
    git.run(
        &[&["fetch", "--quiet"], &untouched[..], &["--", &promotion.remote, &branch_ref(branch)]].concat(),
    )?;
    Ok(())
}

pub fn branch_ref(branch: &str) -> String {
    format!("refs/heads/{branch}")
}

pub fn tag_name(promotion: &Promotion, number: u64) -> String {
    format!("{}{number}", tag_folder(promotion))
}

fn tag_folder(promotion: &Promotion) -> String {
    format!("promoted/{}/", promotion.target)
}
