//! Tells the agent when an edit through the shell can miss without failing, and when one did.
//!
//! `sed -i` and its like exit 0 whether or not their pattern matched. This guard only ever advises.

mod landing;

use std::path::Path;

use anyhow::Result;
use changes::{Changes, Kind};
use hook::{
    Call, Canary, Context, Description, Finding, Guard, Moment, OnFailure, Problem, Sign, Status, Tool,
    ToolKind, Trigger, Verdict, list_of,
};
use project::{Class, Globs, Project, paths};
use serde::Deserialize;
use shell::{Command, Editor, Effect, Piece};

const UNCHECKED: &str = "edit-guard/unchecked";
const DID_NOT_LAND: &str = "edit-guard/did-not-land";

pub struct EditGuard;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    mode: Mode,
    skip: Globs,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mode {
    #[default]
    Advise,
    Verify,
}

impl Guard for EditGuard {
    const NAME: &str = "edit-guard";
    type Config = Config;

    fn description() -> Description {
        let edit = || Tool::bash("sed -i 's/8080/4000/' app.conf");
        let read = [Moment::before(Tool::bash("sed -n '1,20p' app.conf"))];
        Description {
            findings: vec![
                Finding::new(
                    UNCHECKED,
                    "The command edits a file in a way that exits 0 when its pattern misses.",
                ),
                Finding::new(
                    DID_NOT_LAND,
                    "The command succeeded, but a file that it set out to edit is unchanged.",
                ),
            ],
            sample_config: "[edit-guard]\n\
                mode = \"advise\"  # \"verify\": speak only when an edit changed nothing\n\
                skip = []        # globs of files to say nothing about, such as \"fixtures/**\"\n"
                .into(),
            canaries: vec![
                Canary::fires(DID_NOT_LAND, [Moment::before(edit()), Moment::after(edit(), "")])
                    .file("app.conf", "port 3000\n"),
                Canary::silent(read),
            ],
            ..Description::new(
                Self::NAME,
                "Says when a shell edit can miss without failing, and when one did.",
                OnFailure::Notify,
                vec![Trigger::Before(ToolKind::Shell), Trigger::After(ToolKind::Shell)],
            )
            .following_up_only()
            .watching_for([Sign::Rewrite])
        }
    }

    fn judge(context: &Context) -> Result<Verdict> {
        match &context.event.moment {
            Moment::Before(call) if call.is_shell() => before(context, call),
            Moment::After(call, outcome) if call.is_shell() => after(context, call, outcome.status),
            _ => Ok(Verdict::Pass),
        }
    }

    fn examine(project: &Project, config: &Config) -> Vec<Problem> {
        Problem::unmatched(project, "skip", &config.skip)
    }
}

fn before(context: &Context, call: &Call) -> Result<Verdict> {
    let project = &context.project;
    let Some(script) = changes::script_of(context.event, project)? else { return Ok(Verdict::Pass) };
    let effects = || script.commands.iter().flat_map(|command| &command.effects);
    if !effects().any(|effect| is_rewrite(effect) || is_awk_output(effect)) {
        context.exempt(if effects().next().is_some() { "not an edit in place" } else { "a read" });
        return Ok(Verdict::Pass);
    }
    let config = EditGuard::config(project)?;
    let mut changes = changes::of_script(script, project);
    let commands = changes.script.take().map(|script| script.commands).unwrap_or_default();
    let matters = |path: &Path| match project.class(path) {
        Class::Ordinary if config.skip.matches(project, path) => Err("skipped by config"),
        Class::Ordinary => Ok(()),
        other => Err(other.name()),
    };
    let is_kept = |path: &Path| matters(path).map_err(|reason| context.exempt(reason)).is_ok();
    changes.files.retain(|change| change.kind == Kind::Write && is_kept(&change.path));
    changes.unresolved.retain(|change| {
        let cwd = || Some(paths::resolve(Path::new(commands[change.command?].cwd.known()?)));
        change.kind == Kind::Write
            && change.within.clone().or_else(cwd).is_none_or(|folder| is_kept(&folder.join("_")))
    });

    if !context.event.replay {
        let edits = landing::expected(&changes, &commands, project, &|path| matters(path).is_ok());
        if !edits.is_empty()
            && let Err(error) = context.call_store(call).and_then(|store| store.write(&edits))
        {
            context.notify_once(&format!("Edits are not checked after they run: {error:#}"));
        }
    }
    let (editors, targets): (Vec<_>, Vec<_>) = unchecked(&changes, &commands, project).unzip();
    let Some(editor) = editors.first().filter(|_| config.mode == Mode::Advise) else {
        if editors.is_empty() && changes.files.iter().any(|change| change.is_rewritten) {
            context.exempt("already guarded");
        }
        return Ok(Verdict::Pass);
    };
    let editor = match editor {
        Editor::Named(name) => &format!("`{name}`"),
        Editor::Python => "This Python script",
        Editor::Node => "This Node script",
        Editor::Git => "git",
    };
    let message = format!(
        "{editor} exits 0 even when its pattern matches nothing, so the edit to {} may not land. \
         Use the {} tool, which fails on a miss, or read the changed lines back.",
        list_of(targets),
        context.event.host.facts().edit_tool,
    );
    Ok(Verdict::Advise(Finding::new(UNCHECKED, message)))
}

/// Each edit that can miss: what makes it, and of which file.
fn unchecked(
    changes: &Changes,
    commands: &[Command],
    project: &Project,
) -> impl Iterator<Item = (Editor, String)> {
    let named = changes.files.iter().filter_map(|change| {
        let mut effects = change.commands.iter().flat_map(|at| &commands[*at].effects);
        let by_awk = project.relative(&change.path).is_some() && effects.any(is_awk_output);
        let editor = change.unchecked_edit.clone().or_else(|| by_awk.then(|| Editor::Named("awk".into())))?;
        Some((editor, project.show(&change.path)))
    });
    let unnamed = changes.unresolved.iter().filter_map(|change| {
        Some((change.unchecked_edit.clone()?, project.show(Path::new(&*change.target.literal()))))
    });
    named.chain(unnamed)
}

fn after(context: &Context, call: &Call, status: Status) -> Result<Verdict> {
    let noted = context.call_store(call).and_then(|store| store.take::<Vec<landing::Edit>>());
    let (Ok(Some(edits)), Status::Succeeded | Status::Unknown) = (noted, status) else {
        return Ok(Verdict::Pass);
    };
    let missed: Vec<_> = edits.iter().filter(|edit| !edit.landed()).flat_map(landing::Edit::paths).collect();
    if missed.is_empty() {
        return Ok(Verdict::Pass);
    }
    let message = format!(
        "The edit did not land: {} {} byte-identical after the command. \
         Read what is there now, then use the {} tool.",
        list_of(missed.iter().map(|path| context.project.show(path))),
        if missed.len() == 1 { "is" } else { "are" },
        context.event.host.facts().edit_tool,
    );
    Ok(Verdict::Advise(Finding::new(DID_NOT_LAND, message)))
}

fn is_rewrite(effect: &Effect) -> bool {
    matches!(effect, Effect::Rewrite { .. }) && !effect.is_restore()
}

/// `awk ... in > out`. Fed by a pipe or by nothing, awk is generating a file instead.
fn is_awk_output(effect: &Effect) -> bool {
    let Effect::Write { append: false, content, .. } = effect else { return false };
    let [Piece::Filtered { by: Editor::Named(by), inputs, can_miss }] = &content[..] else { return false };
    by == "awk" && *can_miss && !inputs.is_empty()
}
