//! What the text of a shell call gives away, which decides the guards that are worth starting for it.

use hook::Sign;
use shell::{Command, Effect, Piece, Script};

use crate::reach::is_opaque;

/// Text that could not be read in full may hide any sign.
pub fn shows(script: &Script, sign: &Sign) -> bool {
    let has_it = |command: &Command| match sign {
        Sign::Change => !command.effects.is_empty(),
        Sign::Rewrite => command.effects.iter().any(derives_from_a_file),
        Sign::Opaque => is_opaque(command),
        Sign::Program(name) => command.program() == name,
    };
    !script.understood || script.commands.iter().any(has_it)
}

fn derives_from_a_file(effect: &Effect) -> bool {
    match effect {
        Effect::Rewrite { .. } => true,
        Effect::Write { content, .. } => content.iter().any(|piece| matches!(piece, Piece::Filtered { .. })),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_shows_only_its_own_signs() {
        let start = shell::Start { cwd: "/shop".as_ref(), home: None, temp: None, root: "/shop".as_ref() };
        let signs = [Sign::Change, Sign::Rewrite, Sign::Opaque, Sign::Program("git".into())];
        let [change, rewrite, opaque, git] = &signs;
        for (line, expected) in [
            ("cd src && grep -rn rate . 2>/dev/null | head -20", vec![]),
            ("for f in a b; do sed -n 1,9p $f; done", vec![]),
            ("sudo /usr/bin/git -C web commit -m x", vec![git]),
            ("npm test | tail", vec![opaque]),
            ("echo $($TOOL)", vec![opaque]),
            ("echo more >> a", vec![change]),
            ("ls | xargs rm", vec![change]),
            ("sed -i s/a/b/ a", vec![change, rewrite]),
            ("awk '{sub(/a/, 1)} 1' a > b", vec![change, rewrite]),
            ("echo 'never closed", vec![change, rewrite, opaque, git]),
        ] {
            let script = shell::bash(line, start).unwrap();
            let shown: Vec<_> = signs.iter().filter(|sign| shows(&script, sign)).collect();
            assert_eq!(shown, expected, "{line}");
        }
    }
}
