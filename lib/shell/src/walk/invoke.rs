//! Running one command, down into whatever it runs in turn: wrappers, shells, `xargs`, inline scripts.

use super::expand::spaced;
use super::streams::Split;
use super::wrappers::{self, Wrapped};
use super::{Frame, Language, Walked, Walker};
use crate::command::text_of;
use crate::inline::{self, Step};
use crate::programs::{self, find};
use crate::{Args, Command, Content, Effect, Piece, Word, lists};

/// Carries `{}` into `sh -c '... {}'`, so that a pattern standing for many files stays one.
const ITEM: &str = "_each";

impl Walker {
    pub(super) fn invoke(&mut self, words: &[Word], frame: &Frame) -> Walked {
        let Some((first, arguments)) = words.split_first() else { return Ok(vec![Piece::Unknown]) };
        if let Some(body) = self.functions.remove(first.text()) {
            // Out of the table while it runs, so that recursion ends.
            let outer = self.scope.shell.arguments.replace(arguments.into());
            let printed = self.nested(|walker| walker.statement(&body, frame));
            self.scope.shell.arguments = outer;
            self.functions.insert(first.text().into(), body);
            return printed;
        }
        if let Some(wrapped) = wrappers::local(words) {
            return self.nested(|walker| walker.wrapped(&wrapped, frame));
        }
        let command = self.command(words.into(), frame);
        if let Some(printed) = self.builtin(words) {
            self.commands.push(command);
            return Ok(printed);
        }
        if let Some(wrapped) = wrappers::remote(words) {
            self.commands.push(command);
            return self.child(|walker| walker.remotely(&wrapped, frame));
        }
        let (program, frame) = (first.program(), &frame.inside(first.program()));
        match program {
            "eval" => self.nested(|walker| walker.shell_text(&spaced(arguments), Language::Bash, frame)),
            "source" | "." => {
                self.nested(|walker| walker.script_file(command, arguments.first(), Language::Bash, frame))
            }
            "bash" | "sh" | "zsh" | "dash" | "ksh" | "su" => {
                self.child(|walker| walker.shell(command, frame))
            }
            "pwsh" | "powershell" => self.child(|walker| walker.powershell(command, frame)),
            "watch" => {
                let text = spaced(Args::leading(arguments, "n interval").1);
                self.child(|walker| walker.shell_text(&text, Language::Bash, frame))
            }
            "xargs" | "parallel" => self.child(|walker| walker.for_each_input(arguments, frame)),
            "find" => self.child(|walker| walker.find(command, frame)),
            _ => self.program(command, frame),
        }
    }

    fn child(&mut self, walk: impl FnOnce(&mut Self) -> Walked) -> Walked {
        self.count_step()?;
        self.nested(|walker| walker.subshell(walk))
    }

    fn wrapped(&mut self, wrapped: &Wrapped, frame: &Frame) -> Walked {
        let frame = &frame.inside(wrapped.name);
        if lists("command builtin time", wrapped.name) {
            return self.invoke(wrapped.command, frame);
        }
        self.subshell(|walker| {
            walker.export_all(&wrapped.assignments);
            wrapped.folder.iter().for_each(|folder| walker.enter(folder));
            let mut words = wrapped.command.to_vec();
            // Package runners take `prisma@latest`.
            if let Some(package) = words.first_mut().filter(|first| !first.text().contains('/'))
                && let Some(at) = package.text().find('@').filter(|at| *at > 0)
            {
                *package = package.before(at);
            }
            walker.invoke(&words, frame)
        })
    }

    fn export_all(&mut self, assignments: &[Word]) {
        for assignment in assignments {
            let name = assignment.text().split('=').next().unwrap_or_default();
            self.scope.export(name, assignment.after(name.len() + 1));
        }
    }

    fn remotely(&mut self, wrapped: &Wrapped, frame: &Frame) -> Walked {
        let frame = &Frame {
            remote: wrapped.place.map(Word::to_string),
            stdin: self.opened(&frame.stdin),
            ..frame.inside(wrapped.name)
        };
        let written = std::mem::take(&mut self.written);
        self.scope.go_remote();
        self.export_all(&wrapped.assignments);
        let walked = match (wrapped.name, wrapped.command) {
            ("ssh", []) => self.invoke(&[Word::exact("sh")], frame),
            ("ssh", words) => self.script(&spaced(words).literal(), Language::Bash, frame),
            (_, words) => self.invoke(words, frame),
        };
        self.written = written;
        walked.map(|_| vec![Piece::Unknown])
    }

    fn shell_text(&mut self, text: &Word, language: Language, frame: &Frame) -> Walked {
        self.understood &= *text != Word::unknown(text.text());
        self.script(&text.literal(), language, frame)
    }

    fn shell(&mut self, command: Command, frame: &Frame) -> Walked {
        let arguments = command.arguments().to_vec();
        let (options, operands) = match command.program() {
            "su" => (Args::parse(&arguments, "c command s"), &[][..]),
            _ => Args::leading(&arguments, "o O rcfile init-file"),
        };
        let own = &arguments[..arguments.len() - operands.len()];
        let text = options.value("c command").or(operands.first().filter(|_| options.has("c")));
        let skipped = if options.has("c") { 2 } else { usize::from(!options.has("s")) };
        self.scope.start_shell(operands.get(skipped..).unwrap_or_default());
        self.set_options(own.split(|word| word == "--").next().unwrap_or_default());
        match text {
            _ if options.has("n") => self.external(command),
            Some(text) => self.shell_text(text, Language::Bash, frame),
            None => self.script_file(
                command,
                operands.first().filter(|_| !options.has("s")),
                Language::Bash,
                frame,
            ),
        }
    }

    fn powershell(&mut self, command: Command, frame: &Frame) -> Walked {
        let arguments = command.arguments().to_vec();
        let is_option =
            |word: &Word, name: &str| word.text().len() > 1 && name.starts_with(&word.text().to_lowercase());
        self.scope.start_shell(&[]);
        match arguments.iter().position(|word| is_option(word, "-command") || is_option(word, "-file")) {
            Some(at) if is_option(&arguments[at], "-command") => {
                self.commands.push(command);
                self.shell_text(&spaced(&arguments[at + 1..]), Language::PowerShell, frame)
            }
            _ => {
                let file = arguments.iter().find(|word| word.text().to_lowercase().ends_with(".ps1"));
                self.script_file(command, file, Language::PowerShell, frame)
            }
        }
    }

    /// The text of a script that this line wrote to `file`, or pipes in. Any other is out of sight.
    fn source_of(&self, command: &Command, file: Option<&Word>) -> Option<String> {
        match file.filter(|file| !lists("- /dev/stdin", file.text())) {
            Some(file) => text_of(&self.held_in(&command.path(file))),
            None => command.stdin_text(),
        }
    }

    fn script_file(
        &mut self,
        command: Command,
        file: Option<&Word>,
        language: Language,
        frame: &Frame,
    ) -> Walked {
        let Some(text) = self.source_of(&command, file) else { return self.external(command) };
        self.commands.push(command);
        let stdin = if file.is_some() { frame.stdin.clone() } else { Content::new() };
        // Like a function, a script that runs itself is followed once.
        let path = file.map(|file| self.scope.shell.cwd.join(file).text().to_string());
        let held = path.and_then(|path| self.written.remove_entry(&path));
        let printed = self.script(&text, language, &Frame { stdin, ..frame.clone() });
        self.written.extend(held);
        printed
    }

    fn for_each_input(&mut self, arguments: &[Word], frame: &Frame) -> Walked {
        let (options, rest) =
            Args::leading(arguments, "I J n max-args P max-procs L s d delimiter E a arg-file j jobs");
        let mut sections = rest.split(|word| word == ":::");
        let (template, listed) =
            (sections.next().unwrap_or_default(), sections.flatten().cloned().collect::<Vec<_>>());
        let placeholder = options.value("I J replace").map_or("{}", Word::text);
        let has_placeholder = template.iter().any(|word| word.text().contains(placeholder));
        let split =
            if has_placeholder || options.has("0 null d delimiter") { Split::Lines } else { Split::Blanks };
        let stdin = if options.has("a arg-file") { &[Piece::Unknown][..] } else { &frame.stdin };
        let items = if listed.is_empty() { self.items_in(stdin, split) } else { listed };
        let frame = &Frame { stdin: Content::new(), ..frame.clone() };
        match template {
            [] => Ok(vec![Piece::Unknown]),
            _ if has_placeholder => self.with_each(template, placeholder, &items, frame),
            _ if options.has("n max-args L") => {
                self.with_each(&[template, &[Word::exact("{}")]].concat(), "{}", &items, frame)
            }
            _ => self.invoke(&[template, &items].concat(), frame),
        }
    }

    fn find(&mut self, command: Command, frame: &Frame) -> Walked {
        let search = find::read(command.arguments());
        let removals = search.removals(&command);
        self.record(command, removals);
        for template in &search.commands {
            self.with_each(template, "{}", &search.found, frame)?;
        }
        Ok(if search.commands.is_empty() {
            search.found.into_iter().map(Piece::Names).collect()
        } else {
            vec![Piece::Unknown]
        })
    }

    fn with_each(&mut self, template: &[Word], placeholder: &str, items: &[Word], frame: &Frame) -> Walked {
        let frame = &Frame { in_loop: true, ..frame.clone() };
        self.unroll(items, |walker, item| {
            walker.count_step()?;
            let mut words: Vec<Word> = Vec::new();
            for word in template {
                let is_script = words.last().is_some_and(|option| lists("-c -lc -ec", option.text()));
                let stand_in = if is_script { Word::exact(&format!("${{{ITEM}}}")) } else { item.clone() };
                words.push(if placeholder.is_empty() {
                    word.clone()
                } else {
                    word.replace(placeholder, &stand_in)
                });
            }
            walker.scope.export(ITEM, item.clone());
            match &words[..] {
                // GNU parallel takes a whole line of shell.
                [line] if line.text().contains(' ') => walker.script(&line.literal(), Language::Bash, frame),
                _ => walker.invoke(&words, frame),
            }
        })
    }

    fn program(&mut self, command: Command, frame: &Frame) -> Walked {
        let by_path = command.words.first().filter(|first| first.text().contains('/')).cloned();
        if let Some(text) = by_path.as_ref().and_then(|path| self.source_of(&command, Some(path))) {
            let shebang = text.lines().next().and_then(|line| line.strip_prefix("#!")).unwrap_or("sh");
            let interpreter =
                shebang.split_ascii_whitespace().map(Word::exact).find(|word| word.program() != "env");
            let words = interpreter
                .map(|word| Word::exact(word.program()))
                .into_iter()
                .chain(command.words)
                .collect::<Vec<_>>();
            return self.nested(|walker| walker.invoke(&words, frame));
        }
        let Some(launch) = inline::launch(&command) else { return self.external(command) };
        let source = launch
            .code
            .as_ref()
            .map(Word::to_string)
            .or_else(|| self.source_of(&command, launch.file.as_ref()));
        let Some(source) = source.filter(|source| self.afford(source.len())) else {
            return self.external(command);
        };

        let reading = inline::read(&launch, &source, &command, self.scope.word("HOME"));
        self.understood &= reading.understood;
        self.record(command, Vec::new());
        let frame = &Frame { stdin: Content::new(), ..frame.unchecked() };
        for step in reading.steps {
            match step {
                Step::Effect { effect, in_loop } => {
                    self.record(
                        Command { in_loop: in_loop || frame.in_loop, ..self.command(Vec::new(), frame) },
                        vec![effect],
                    );
                }
                Step::Run { words, cwd } => drop(self.child(|walker| {
                    walker.scope.shell.cwd = cwd;
                    walker.invoke(&words, frame)
                })?),
            }
        }
        Ok(reading.printed)
    }

    fn external(&mut self, command: Command) -> Walked {
        let printed = programs::printed_by(&command, &self.root, self.steps, &self.scope.word("TMPDIR"));
        let mut effects = programs::effects_of(&command);
        for effect in &mut effects {
            if let Effect::Patch { content, .. } = effect {
                *content = self.opened(content);
            }
        }
        self.record(command, effects);
        Ok(printed)
    }
}
