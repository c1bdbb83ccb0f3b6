//! Programs that copy, move, delete or create files.

use crate::{Args, Command, Content, Effect, Piece, Word, lists};

pub const RSYNC_WITH_VALUE: &str =
    "e rsh exclude include exclude-from include-from filter f files-from chmod backup-dir link-dest";

pub fn effects(command: &Command) -> Option<Vec<Effect>> {
    let args = |with_value| Args::parse(command.arguments(), with_value);
    let paths = |words: &[Word]| {
        words.iter().filter(|word| !word.text().is_empty()).map(|word| command.path(word)).collect::<Vec<_>>()
    };
    let each =
        |words: &[Word], effect: &dyn Fn(Word) -> Effect| paths(words).into_iter().map(effect).collect();
    let saved_to = |file: Option<&Word>| {
        let files = Vec::from_iter(file.filter(|file| *file != "-" && *file != "/dev/null").cloned());
        each(&files, &|target| overwrite(target, vec![Piece::Unknown]))
    };
    Some(match super::name_of(command) {
        "rm" => {
            let args = args("");
            let recursive = args.has_flag("r R", "recursive");
            each(&args.operands, &|target| Effect::Remove { target, recursive })
        }
        "rimraf" => each(&args("").operands, &|target| Effect::Remove { target, recursive: true }),
        "rmdir" | "unlink" | "shred" => {
            each(&args("n s").operands, &|target| Effect::Remove { target, recursive: false })
        }
        "mkdir" => each(&args("m mode").operands, &|target| Effect::MakeFolder { target }),
        "touch" => each(&args("d date t r reference").operands, &|target| Effect::Touch { target }),
        "chmod" | "chown" | "chgrp" => {
            // A mode such as `-x` looks like an option.
            let mut operands = command
                .arguments()
                .iter()
                .filter(|word| !lists("-R -v -f -h -c --recursive --", word.text()));
            operands.next();
            each(&operands.cloned().collect::<Vec<_>>(), &|target| Effect::Touch { target })
        }
        "tee" | "sponge" => {
            let args = args("");
            let files: Vec<_> = args.operands.iter().filter(|file| *file != "/dev/null").cloned().collect();
            each(&files, &|target| Effect::Write {
                target,
                append: args.has("a append"),
                content: piped(command),
            })
        }
        "truncate" => {
            let args = args("s size r reference");
            let empties = args.value("s size").is_some_and(|size| size == "0");
            each(&args.operands, &|target| {
                overwrite(target, Vec::from_iter((!empties).then_some(Piece::Unknown)))
            })
        }
        "dd" => {
            let output = command.arguments().iter().find(|word| word.text().starts_with("of="));
            saved_to(output.map(|word| word.after("of=".len())).as_ref())
        }
        "sort" => saved_to(args("o output k t S T").value("o output")),
        "install" if args("").has("d directory") => {
            each(&args("m o g").operands, &|target| Effect::MakeFolder { target })
        }
        "cp" | "install" => transfers(&command.cwd, &args("t target-directory S suffix m mode o g"), copy),
        "mv" => transfers(&command.cwd, &args("t target-directory S suffix"), rename),
        "ln" => links(command, args("t target-directory S suffix")),
        "rsync" | "scp" => synchronise(command),
        "tar" => unpack_or_pack(command),
        "unzip" => {
            let args = args("d x P");
            let folder = command.folder(args.value("d"));
            Vec::from_iter((!args.has("l t p v Z")).then(|| unpack(&folder)))
        }
        _ => return None,
    })
}

fn overwrite(target: Word, content: Content) -> Effect {
    Effect::Write { target, append: false, content }
}

fn piped(command: &Command) -> Content {
    if command.stdin.is_empty() { vec![Piece::Unknown] } else { command.stdin.clone() }
}

fn copy(from: Word, to: Word, exactly_to: bool) -> Effect {
    Effect::Copy { from, to, exactly_to }
}

pub fn rename(from: Word, to: Word, exactly_to: bool) -> Effect {
    Effect::Move { from, to, exactly_to }
}

/// `SOURCE... DESTINATION`, as `cp` and `mv` take them. A destination that ends in `/` must be a folder.
pub fn transfers(cwd: &Word, args: &Args, effect: fn(Word, Word, bool) -> Effect) -> Vec<Effect> {
    let (to, sources) = match (args.value("t target-directory"), args.operands.split_last()) {
        (Some(folder), _) => (cwd.join(folder).with("/"), &args.operands[..]),
        (None, Some((last, sources))) if sources.len() > 1 || last == "." => {
            (cwd.join(last).with("/"), sources)
        }
        (None, Some((last, sources))) => (cwd.join(last), sources),
        (None, None) => return Vec::new(),
    };
    // `cp -r src/. dest` copies what is in the folder.
    let is_content = |from: &Word| from == "." || from.text().ends_with("/.");
    sources
        .iter()
        .map(|from| effect(cwd.join(from), to.clone(), args.has("T no-target-directory") || is_content(from)))
        .collect()
}

fn links(command: &Command, mut args: Args) -> Vec<Effect> {
    if args.operands.len() == 1 && !args.has("t target-directory") {
        args.operands.push(Word::exact("."));
    }
    let mut effects =
        transfers(&command.cwd, &args, |source, at, exactly_at| Effect::Link { source, at, exactly_at });
    for (effect, written) in effects.iter_mut().zip(&args.operands) {
        if let Effect::Link { source, exactly_at, at } = effect {
            *exactly_at |= args.has("n h no-dereference") && !at.text().ends_with('/');
            // A symbolic link's text is read from the link's own folder, so it stays as written.
            if args.has("s symbolic") && !args.has("r relative") {
                *source = written.clone();
            }
        }
    }
    // A hard link is a second name through which the source can be changed unseen.
    if !args.has("s symbolic") {
        let sources = effects.iter().filter_map(|effect| match effect {
            Effect::Link { source, .. } => Some(Effect::Touch { target: source.clone() }),
            _ => None,
        });
        effects.extend(sources.collect::<Vec<_>>());
    }
    effects
}

fn synchronise(command: &Command) -> Vec<Effect> {
    let with_value = if command.program() == "rsync" { RSYNC_WITH_VALUE } else { "c F i J l o P S" };
    let args = Args::parse(command.arguments(), with_value);
    let is_remote = |word: &Word| word.text().split('/').next().is_some_and(|first| first.contains(':'));
    let Some((to, sources)) =
        args.operands.split_last().filter(|(to, _)| !is_remote(to) && !args.has("n dry-run"))
    else {
        return Vec::new();
    };
    let (to, mut effects) = (command.path(to), Vec::new());
    let deletes = command.arguments().iter().any(|word| word.text().starts_with("--del"));
    for from in sources {
        let is_content = command.program() == "rsync" && from.text().ends_with('/');
        if deletes {
            let mirror = if is_content { to.clone() } else { to.join(&Word::exact(from.program())) };
            effects.push(Effect::Remove { target: mirror.some_below("*"), recursive: true });
        }
        effects.push(match from {
            _ if !is_remote(from) => copy(command.path(from), to.clone(), is_content),
            _ if is_content => unpack(&to),
            _ => copy(Word::unknown(from.text()), to.clone(), false),
        });
    }
    effects
}

fn unpack_or_pack(command: &Command) -> Vec<Effect> {
    let mut words = command.arguments().to_vec();
    // In `tar xzf a.tgz` the dash may be left out.
    if let Some(first) = words.first_mut().filter(|first| !first.text().starts_with('-')) {
        *first = Word::concat(&[Word::exact("-"), first.clone()]);
    }
    let args = Args::parse(&words, "f file C directory T X exclude");
    if args.has("x extract") && !args.has("O to-stdout") {
        return vec![unpack(&command.folder(args.value("C directory")))];
    }
    let archive = args.value("f file").filter(|archive| args.has("c create") && *archive != "-");
    Vec::from_iter(archive.map(|archive| overwrite(command.path(archive), vec![Piece::Unknown])))
}

fn unpack(folder: &Word) -> Effect {
    overwrite(Word::concat(&[folder.with("/"), Word::unknown("(unpacked files)")]), vec![Piece::Unknown])
}
