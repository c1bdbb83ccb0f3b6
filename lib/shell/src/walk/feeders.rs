//! Programs that run a command for each of many items: `xargs`, `parallel`, `find` and `fd`.

use super::streams::Split;
use super::{Frame, Language, Walked, Walker};
use crate::programs::finders;
use crate::{Args, Command, Content, Piece, Word, lists};

/// Carries `{}` into `sh -c '... {}'`, so that a pattern standing for many files stays one.
const ITEM: &str = "_each";

impl Walker {
    pub(super) fn for_each_input(&mut self, arguments: &[Word], frame: &Frame) -> Walked {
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

    pub(super) fn find(&mut self, command: Command, frame: &Frame) -> Walked {
        let search = finders::read(&command);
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
                words.push(match placeholder {
                    "" => word.clone(),
                    _ if !is_script && finders::names_part_of_item(word) => Word::unknown(word.text()),
                    _ => word.replace(placeholder, &stand_in),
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
}
