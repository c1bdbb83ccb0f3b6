//! The one step that changes anything: an atomic push of the commit and its tag.

use anyhow::{Context, Result, anyhow, bail};
use git::{Git, Promotion};

use crate::remote::{Remote, branch_ref, tag_name};

pub struct Release<'a> {
    pub promotion: &'a Promotion,
    pub commit: &'a str,
    pub number: u64,
    pub tested: bool,
}

impl Release<'_> {
    pub fn tag(&self) -> String {
        tag_name(self.promotion, self.number)
    }

    /// Pushes, and believes only what the remote then holds. Returns the tag object's id.
    pub fn push(&self, git: &Git) -> Result<String> {
        let Promotion { target, remote, .. } = self.promotion;
        let tag = self.tag();
        let tag_id = self.write_tag_object(git).context("cannot make the tag")?;
        let refspecs =
            [format!("{}:{}", self.commit, branch_ref(target)), format!("{tag_id}:refs/tags/{tag}")];
        let only_these = ["push", "--atomic", "--no-follow-tags", "--recurse-submodules=no", "--"];
        let pushed = git.run(&[&only_these[..], &[remote, &refspecs[0], &refspecs[1]]].concat());

        // A dropped connection can fail a push that the remote accepted, so look either way.
        let held = Remote::read(git, self.promotion).with_context(|| {
            format!("[promote-gate/unconfirmed] Cannot read {remote} back. If it has the tag {tag}, {target} moved")
        })?;
        match pushed {
            _ if held.has_tag(self.number, &tag_id) && held.target.as_deref() == Some(self.commit) => {
                Ok(tag_id)
            }
            Err(error) if !held.has_tag(self.number, &tag_id) => Err(anyhow!(
                "[promote-gate/rejected] {remote} took neither the branch nor the tag.\n{error:#}"
            )),
            _ => bail!(
                "[promote-gate/unconfirmed] The push was accepted, but {remote} does not show {target} at {} \
                 with the tag {tag}. Find out what else moved it.",
                self.commit
            ),
        }
    }

    /// Brings this clone's tag, and its copy of the target if it has one, in step with the remote.
    pub fn record_locally(&self, git: &Git, tag_id: &str) -> Result<()> {
        git.run(&["update-ref", &format!("refs/tags/{}", self.tag()), tag_id, ""])?;
        let target = branch_ref(&self.promotion.target);
        if git.id_of(&target)?.is_some() {
            // Unlike update-ref, fetch refuses a branch that has diverged or is checked out somewhere.
            let refspec = format!("{}:{target}", self.commit);
            git.run(&[
                "fetch",
                "--no-tags",
                "--no-write-fetch-head",
                "--no-recurse-submodules",
                ".",
                &refspec,
            ])?;
        }
        Ok(())
    }

    /// An object with no ref: if the push fails or we are killed, there is no local tag to take back.
    fn write_tag_object(&self, git: &Git) -> Result<String> {
        let Promotion { source, target, harness, .. } = self.promotion;
        let tests = match harness {
            Some(harness) if self.tested => format!("passed ({harness})"),
            _ => "SKIPPED (--skip-tests)".to_owned(),
        };
        let tagger = git.run(&["var", "GIT_COMMITTER_IDENT"])?;
        let object = format!(
            "object {}\ntype commit\ntag {}\ntagger {tagger}\n\nPromote {source} to {target}\n\nTests: {tests}\n",
            self.commit,
            self.tag()
        );
        git.feed(&["mktag"], &object)
    }
}
