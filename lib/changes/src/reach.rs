//! Whether a call may change files that it does not name, for guards that look at the disk afterwards.

use hook::{Event, Tool};
use project::lists;
use shell::Command;

use crate::{Changes, FileChange, Kind};

/// Programs that write no source, or only what the shell library reads from their arguments.
const TRANSPARENT: &str = ": . [ [[ awk base64 basename bat cat cd chmod cmp column comm cp cut date df diff \
    dirname du echo egrep env exit export false fd fgrep file find free grep head hexdump hostname id jq kill \
    less ln ls lsof md5sum mkdir mktemp mv nl nproc od paste pgrep pkill popd printenv printf ps pushd pwd \
    read readlink realpath rg rm rmdir sed seq set sha256sum sleep sort source ss stat strings tac tail tee \
    test touch tr tree true type uname uniq unset wait wc which whoami xxd \
    jest mypy pyright pytest tsc ty vitest";
const GIT_EDITS: &str = "am apply mv rm";
/// What these put in the work tree was written earlier, or by somebody else.
const GIT_MOVES: &str =
    "bisect checkout cherry-pick clone merge pull rebase reset restore revert stash switch";
const WRITING_WORDS: &str = "apply create delete edit format insert move patch rename replace write";

impl Changes {
    /// True of a script, a build, `> "$OUT"`, and an MCP tool whose name speaks of writing.
    pub fn may_write_more(&self, event: &Event) -> bool {
        if let Some(Tool::Mcp { name, .. }) = event.moment.call().map(|call| &call.tool) {
            let name = name.to_lowercase();
            return WRITING_WORDS.split(' ').any(|word| name.contains(word));
        }
        let is_unresolved = self.unresolved.iter().any(|change| change.kind != Kind::Touch);
        (is_unresolved || self.local_commands().any(is_opaque)) && !self.moves_through_history()
    }

    /// Whether git replaces files with another version of them, as on a switch of branch.
    pub fn moves_through_history(&self) -> bool {
        self.local_commands().filter_map(Command::git).filter(|git| lists(GIT_MOVES, git.verb)).any(|git| {
            let args = git.args("");
            let only_branches = args.has("b c") && args.operands.len() <= 1;
            !only_branches && !git.is("stash", "list show")
        })
    }

    /// What the agent itself writes or deletes, as against what git brings back.
    pub fn authored(&self) -> impl Iterator<Item = &FileChange> {
        let (moves, commands) =
            (self.moves_through_history(), self.script.as_ref().map(|script| &script.commands));
        let is_own = move |at: &usize| commands.is_some_and(|commands| commands[*at].program() != "git");
        self.files.iter().filter(move |change| {
            change.kind != Kind::Touch && (!moves || change.commands.iter().any(is_own))
        })
    }
}

pub(crate) fn is_opaque(command: &Command) -> bool {
    match command.git() {
        Some(git) => lists(GIT_EDITS, git.verb),
        None => !command.words.is_empty() && !lists(TRANSPARENT, command.program()),
    }
}
