//! Once promote-gate is configured, nothing else moves its target branch.

use anyhow::Result;
use git::Promotion;
use hook::Finding;
use project::{lists, paths};
use shell::{GitCall, Word};

use crate::families::git::push::{PUSH_OPTIONS, is_dry_run};
use crate::line::Step;
use crate::repository::{folder_on_disk, git_call, git_in};
use crate::words::Words;

const CODE: &str = "prod-guard/promotion-only";
const MOVES_NAMED_BRANCH: &str = "push branch update-ref checkout switch fetch worktree";
const MOVES_CURRENT_BRANCH: &str = "commit merge pull rebase reset cherry-pick revert am";

pub fn judge(step: Step) -> Result<Option<Finding>> {
    let git = git_call(step.command)
        .filter(|git| lists(MOVES_NAMED_BRANCH, git.verb) || lists(MOVES_CURRENT_BRANCH, git.verb));
    if git.is_none() && step.command.program() != "gh" {
        return Ok(None);
    }
    let Some(promotion) = Promotion::of(&step.context.project)? else { return Ok(None) };
    let moves = match &git {
        Some(git) => is_in_project(step, git) && Attempt { step, git, promotion: &promotion }.moves_target(),
        None => edits_ref_on_github(Words(step.command.arguments()), &promotion),
    };
    let Promotion { source, target, .. } = promotion;
    let message = format!(
        "Production pulls `{target}`, and only promote-gate moves it. Commit and push on `{source}`, then run \
         `.claude/hooks/promote-gate` (`--dry-run` shows what is waiting)."
    );
    Ok(moves.then(|| Finding::new(CODE, message)))
}

/// Another repository may have a branch of the same name. A second clone of this one is told by its remote.
fn is_in_project(step: Step, git: &GitCall) -> bool {
    let project = &step.context.project;
    let Some(folder) = folder_on_disk(git).filter(|_| step.command.remote.is_none()) else {
        return git.verb == "push";
    };
    let origin = |folder| git_in(folder).ask(&["config", "remote.origin.url"]).ok().flatten();
    let is_here = paths::work_tree_top(&folder)
        .is_none_or(|top| project.root().starts_with(top) || project.root_of(top) == Some(top));
    is_here || (git.verb == "push" && origin(&folder).is_some_and(|url| Some(url) == origin(project.root())))
}

fn edits_ref_on_github(args: Words, promotion: &Promotion) -> bool {
    let writes = args
        .values("-X --method")
        .last()
        .map_or(args.has("-f -F --field --raw-field"), |method| method != "GET");
    let names_target = |word: &str| {
        let branch =
            word.split_once("/git/refs/").map(|(_, name)| name).or_else(|| word.strip_prefix("base="));
        branch.is_some_and(|branch| promotion.is_target(branch))
    };
    args.after("api").is_some() && writes && args.texts().any(names_target)
}

struct Attempt<'a> {
    step: Step<'a>,
    git: &'a GitCall<'a>,
    promotion: &'a Promotion,
}

impl Attempt<'_> {
    fn moves_target(&self) -> bool {
        let args = self.git.args(match self.git.verb {
            "push" => PUSH_OPTIONS,
            "branch" => "u set-upstream-to contains merged points-at",
            _ => "m F b B c C s X message",
        });
        let is_target = |word: &Word| self.promotion.is_target(word.text());
        let names = &args.operands[..];
        match self.git.verb {
            "push" => !is_dry_run(&args) && self.pushes_target(&args),
            "branch" if args.has("m M move") => names.iter().any(is_target),
            "branch" if args.has("c C copy") => names.last().is_some_and(is_target),
            "branch" => {
                args.has("f force") && names.first().is_some_and(is_target) && !self.only_follows(&names[1..])
            }
            "update-ref" => names.first().is_some_and(is_target),
            "checkout" | "switch" | "worktree" => {
                let start = names.last().map(std::slice::from_ref).unwrap_or_default();
                args.values("B C").any(is_target) && !self.only_follows(start)
            }
            "fetch" => names.iter().filter_map(|refspec| refspec.text().split_once(':')).any(|(from, to)| {
                self.promotion.is_target(to) && !self.promotion.is_target(from.trim_start_matches('+'))
            }),
            _ if args.has("abort quit dry-run") => false,
            // Catching up with the remote's own target is how production gets its code.
            "pull" => names.iter().skip(1).any(|branch| !is_target(branch)) && self.is_on_target(),
            "merge" | "rebase" if names.is_empty() || self.only_follows(names) => false,
            "rebase" if names.len() == 2 => is_target(&names[1]),
            "reset" => self.resets_branch(names) && self.is_on_target(),
            _ => self.is_on_target(),
        }
    }

    fn pushes_target(&self, args: &shell::Args) -> bool {
        if args.has("all branches") || args.has_flag("", "mirror") {
            return true;
        }
        let refspecs = args.operands.get(1..).unwrap_or_default();
        if refspecs.is_empty() {
            return !args.has("tags") && (self.is_on_target() || self.pushes_to_target_by_default());
        }
        refspecs.iter().any(|refspec| {
            match refspec.text().trim_start_matches('+').rsplit(':').next().unwrap_or_default() {
                // A bare `:` pushes every branch that both sides have.
                "" => true,
                _ if refspec.known().is_none() && !refspec.is_pattern() && !refspec.text().contains(':') => {
                    self.is_on_target()
                }
                "HEAD" | "@" => self.is_on_target(),
                to => {
                    self.promotion.is_target(to)
                        || fast_glob::glob_match(to, format!("refs/heads/{}", self.promotion.target))
                }
            }
        })
    }

    fn pushes_to_target_by_default(&self) -> bool {
        let branch = self.switched_to().unwrap_or_default();
        let destination = self.ask(&["rev-parse", "--symbolic-full-name", &format!("{branch}@{{push}}")]);
        destination.is_some_and(|name| {
            name == format!("refs/remotes/{}/{}", self.promotion.remote, self.promotion.target)
        })
    }

    /// `git reset FILE` and `git reset HEAD` leave the branch where it is.
    fn resets_branch(&self, names: &[Word]) -> bool {
        let has_paths = names.len() > 1 || self.git.after_dashes().is_some();
        let is_file =
            |name: &Word| folder_on_disk(self.git).is_some_and(|folder| folder.join(name.text()).exists());
        !has_paths && !self.only_follows(names) && names.iter().any(|name| name != "HEAD" && !is_file(name))
    }

    /// Whether the only commit named is the remote's copy of the target.
    fn only_follows(&self, names: &[Word]) -> bool {
        let upstream = format!("{}/{}", self.promotion.remote, self.promotion.target);
        matches!(names, [only] if only == upstream.as_str() || lists("@{u} @{upstream}", only.text()))
    }

    fn is_on_target(&self) -> bool {
        let branch = self.switched_to().or_else(|| self.ask(&["symbolic-ref", "--quiet", "HEAD"]));
        branch.is_some_and(|branch| self.promotion.is_target(&branch))
    }

    /// The branch that this line has last switched to.
    fn switched_to(&self) -> Option<String> {
        let earlier = self.step.earlier.iter().rev().filter_map(git_call);
        let mut switches =
            earlier.filter(|git| lists("checkout switch", git.verb) && git.folder == self.git.folder);
        switches.find_map(|git| {
            let args = git.args("b B c C");
            let restores_files = git.after_dashes().is_some() || args.operands.len() > 1;
            let branch = args.value("b B c C").or(args.operands.first().filter(|_| !restores_files))?;
            Some(if args.has("d detach") { "HEAD".into() } else { branch.text().into() })
        })
    }

    /// Git fails on a detached HEAD or without an upstream, and both mean "not the target".
    fn ask(&self, arguments: &[&str]) -> Option<String> {
        git_in(&folder_on_disk(self.git)?).run(arguments).ok()
    }
}
