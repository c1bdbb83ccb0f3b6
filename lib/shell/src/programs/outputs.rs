//! Programs that save what they download, build or pack.

use crate::{Args, Certainty, Command, Effect, Piece, Word, lists};

pub fn effects(command: &Command) -> Option<Vec<Effect>> {
    let args = |with_value| Args::parse(command.arguments(), with_value);
    // Nobody writes these by hand, so only their place matters.
    let made = |files: Vec<&Word>| {
        files.into_iter().filter(is_file).map(|file| Effect::Touch { target: command.path(file) }).collect()
    };
    Some(match command.program() {
        "curl" => {
            let args = args("o output output-dir H header d data X u A e referer w F T b c m x proxy");
            let remote = urls(&args).filter(|_| args.has("O remote-name remote-name-all")).map(remote_name);
            downloads(command, args.value("output-dir"), args.values("o output").cloned().chain(remote))
        }
        "wget" => {
            let args = args("O output-document o P directory-prefix U T t header");
            match args.value("O output-document") {
                Some(file) => downloads(command, None, [file.clone()]),
                None if args.has("spider") => Vec::new(),
                None => downloads(command, args.value("P directory-prefix"), urls(&args).map(remote_name)),
            }
        }
        "cc" | "gcc" | "g++" | "clang" | "clang++" | "rustc" | "go" => {
            // Their long options have one dash, so `-o` cannot be looked for inside a cluster.
            let mut words = command.arguments().iter();
            let builds = command.program() != "go" || words.next().is_some_and(|verb| verb == "build");
            made(words.skip_while(|word| *word != "-o").nth(1).filter(|_| builds).into_iter().collect())
        }
        "openssl" => {
            let outputs = command.arguments().windows(2).filter(|pair| lists("-out -keyout", pair[0].text()));
            made(outputs.map(|pair| &pair[1]).collect())
        }
        "zip" => made(args("x i b n P").operands.iter().take(1).collect()),
        "gzip" | "gunzip" | "bzip2" | "bunzip2" | "xz" | "unxz" => {
            let args = args("S suffix T threads");
            made(args.operands.iter().filter(|_| !args.has("c stdout t test l list")).collect())
        }
        "ssh-keygen" => {
            let args = args("f t b C N P F E");
            made(args.values("f").filter(|_| !args.has("l y e i F L B Q Y")).collect())
        }
        _ => return None,
    })
}

fn is_file(word: &&Word) -> bool {
    !matches!(word.text(), "" | "-" | "/dev/null")
}

fn urls(args: &Args) -> impl Iterator<Item = &Word> {
    args.operands.iter().filter(|word| word.known().is_none() || word.text().contains("://"))
}

/// The name under which a download is saved when none is given.
fn remote_name(url: &Word) -> Word {
    let path = url.text().split(['?', '#']).next().unwrap_or_default();
    match path.rsplit_once('/') {
        Some((_, name)) if !name.is_empty() && !name.contains(['$', '`']) => Word::exact(name),
        _ => Word::new("./(download)", Certainty::Unknown { known: 2 }),
    }
}

fn downloads(command: &Command, folder: Option<&Word>, files: impl IntoIterator<Item = Word>) -> Vec<Effect> {
    let folder = command.folder(folder);
    let save =
        |file| Effect::Write { target: folder.join(&file), append: false, content: vec![Piece::Unknown] };
    files.into_iter().filter(|file| is_file(&file)).map(save).collect()
}
