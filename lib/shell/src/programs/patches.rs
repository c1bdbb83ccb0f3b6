//! Programs that apply a patch.

use crate::{Args, Command, Editor, Effect, Piece};

pub fn effects(command: &Command) -> Option<Vec<Effect>> {
    let effect = match command.program() {
        "apply_patch" | "applypatch" => {
            let given = command.arguments().first().map(|text| vec![Piece::Text(text.clone())]);
            let content = given.unwrap_or_else(|| command.stdin.clone());
            Some(Effect::Patch { content, folder: command.cwd.clone(), strip: None })
        }
        "patch" => patch(command),
        _ => return None,
    };
    Some(Vec::from_iter(effect))
}

fn patch(command: &Command) -> Option<Effect> {
    let args = Args::parse(command.arguments(), "p strip i input d directory o output F r B z");
    if args.has("dry-run C check") {
        return None;
    }
    let folder = command.folder(args.value("d directory"));
    if let Some(file) = args.value("o output").or(args.operands.first()) {
        let by = Editor::Named("patch".into());
        return Some(Effect::Rewrite { target: folder.join(file), by, can_miss: false });
    }
    let input = args.value("i input").map(|file| vec![Piece::File(folder.join(file))]);
    let strip = args.value("p strip").and_then(|count| count.text().parse().ok());
    Some(Effect::Patch { content: input.unwrap_or_else(|| command.stdin.clone()), folder, strip })
}
