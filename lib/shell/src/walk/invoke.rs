//! Running one command, down into whatever it runs in turn: wrappers, shells, inline scripts.

use super::wrappers::{self, Wrapped};
use super::{Frame, Language, Walked, Walker};
use crate::command::text_of;
use crate::inline::{self, Step};
use crate::programs;
use crate::{Args, Command, Content, Effect, Piece, Word, lists};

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
            "eval" => {
                self.nested(|walker| walker.shell_text(&Word::spaced(arguments), Language::Bash, frame))
            }
            "source" | "." => {
                self.nested(|walker| walker.script_file(command, arguments.first(), Language::Bash, frame))
            }
            "bash" | "sh" | "zsh" | "dash" | "ksh" | "su" => {
                self.child(|walker| walker.shell(command, frame))
            }
            "pwsh" | "powershell" => self.child(|walker| walker.powershell(command, frame)),
            "watch" => {
                let text = Word::spaced(Args::leading(arguments, "n interval").1);
                self.child(|walker| walker.shell_text(&text, Language::Bash, frame))
            }
            "xargs" | "parallel" => self.child(|walker| walker.for_each_input(arguments, frame)),
            "find" | "fd" | "fdfind" => self.child(|walker| walker.find(command, frame)),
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
            ("ssh", words) => self.script(&Word::spaced(words).literal(), Language::Bash, frame),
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
                self.shell_text(&Word::spaced(&arguments[at + 1..]), Language::PowerShell, frame)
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
