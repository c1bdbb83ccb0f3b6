//! How much a shell call may do to files, which decides the guards that are worth starting for it.

use hook::Footprint;
use project::lists;
use shell::{Command, Script};

use crate::reach::READERS;

const GIT_READERS: &str =
    "blame describe diff grep log ls-files ls-tree rev-list rev-parse shortlog show status";

pub fn footprint(script: &Script) -> Footprint {
    if !script.understood || script.commands.iter().any(|command| !command.effects.is_empty()) {
        Footprint::Changes
    } else if script.commands.iter().all(only_reads) {
        Footprint::Reads
    } else {
        Footprint::Runs
    }
}

fn only_reads(command: &Command) -> bool {
    match command.git() {
        Some(git) => lists(GIT_READERS, git.verb),
        // By its whole word, since `./test` is no built-in.
        None => command.words.first().is_none_or(|program| lists(READERS, program.text())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_readers_count_as_reads() {
        let start = shell::Start { cwd: "/shop".as_ref(), home: None, temp: None, root: "/shop".as_ref() };
        for (line, expected) in [
            ("cd src && grep -rn rate . 2>/dev/null | head -20", Footprint::Reads),
            ("for f in a b; do sed -n 1,9p $f; done; git -C web diff --stat", Footprint::Reads),
            ("npm test | tail", Footprint::Runs),
            ("./test", Footprint::Runs),
            ("echo $($TOOL)", Footprint::Runs),
            ("git config core.hooksPath none", Footprint::Runs),
            ("cat a > b", Footprint::Changes),
            ("sed -i s/a/b/ a", Footprint::Changes),
            ("find . -name '*.js' -delete", Footprint::Changes),
            ("ls | xargs rm", Footprint::Changes),
            ("echo 'never closed", Footprint::Changes),
        ] {
            assert_eq!(footprint(&shell::bash(line, start).unwrap()), expected, "{line}");
        }
    }
}
