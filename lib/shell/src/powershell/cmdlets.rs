//! The cmdlets that write, and those that feed them, each as the bash command that does the same.

use super::{bare, literal, simple};
use crate::syntax::{Part, Parts, Redirect, Statement};

/// Parameters that take no value. Any other takes the next word.
const SWITCHES: &str =
    "recurse force whatif confirm append nonewline noclobber passthru verbose raw directory file r rf fo";

pub fn translation(name: &str) -> Option<fn(&mut Parameters) -> Statement> {
    Some(match name {
        "set-content" | "sc" => |it| it.write(false),
        "add-content" | "ac" => |it| it.write(true),
        "out-file" | "tee-object" | "export-csv" => |it| it.write(it.has("append")),
        "clear-content" | "clc" => |it| it.command(&["truncate", "-s0"], 1),
        "remove-item" | "rm" | "del" | "erase" | "ri" | "rd" | "rmdir" => {
            |it| it.command(if it.has("recurse") || it.has("rf") { &["rm", "-r"] } else { &["rm"] }, 1)
        }
        "copy-item" | "cp" | "copy" | "cpi" => |it| it.command(&["cp", "-r"], 2),
        "move-item" | "mv" | "move" | "mi" => |it| it.command(&["mv"], 2),
        "new-item" | "ni" => |it| match it.take("itemtype type").iter().find_map(bare) {
            Some(kind) if kind.starts_with("dir") => it.command(&["mkdir"], 1),
            _ if it.has("value") => it.write(false),
            _ => it.command(&["touch"], 1),
        },
        "set-location" | "cd" | "chdir" | "sl" => |it| it.command(&["cd"], 1),
        "push-location" => |it| it.command(&["pushd"], 1),
        "pop-location" => |it| it.command(&["popd"], 0),
        "get-content" | "gc" | "cat" | "type" => |it| {
            let takes_part = ["tail", "head", "totalcount", "first", "last"].iter().any(|name| it.has(name));
            it.command(&[if takes_part { "tail" } else { "cat" }], 1)
        },
        "get-childitem" | "gci" | "ls" | "dir" => Parameters::list,
        "join-path" => |it| {
            let names = [it.paths("path"), it.paths("childpath")].into_iter().flatten();
            simple([literal("printf"), literal("%s/%s")].into_iter().chain(names).collect())
        },
        "write-output" | "echo" => {
            |it| simple([literal("echo")].into_iter().chain(it.positional.drain(..).flatten()).collect())
        }
        _ => return None,
    })
}

/// A cmdlet's arguments. Each is a list, as in `a.txt, b.txt`.
pub struct Parameters {
    named: Vec<(String, Vec<Parts>)>,
    positional: Vec<Vec<Parts>>,
    is_piped_into: bool,
}

impl Parameters {
    pub fn of(words: Vec<Parts>, is_piped_into: bool) -> Self {
        let mut parameters = Self { named: Vec::new(), positional: Vec::new(), is_piped_into };
        let mut words = words.into_iter().peekable();
        while words.peek().is_some() {
            let name = words.next_if(|word| bare(word).is_some_and(|text| text.starts_with('-')));
            let name = name
                .as_ref()
                .and_then(bare)
                .map(|name| name[1..].split(':').next().unwrap_or_default().to_string());
            let is_switch = name.as_ref().is_some_and(|name| {
                SWITCHES.split(' ').any(|switch| switch.starts_with(name.as_str()) && name != "p")
            });
            let mut values = Vec::from_iter(words.next_if(|_| !is_switch));
            while !is_switch && words.next_if(|word| bare(word).as_deref() == Some(",")).is_some() {
                values.extend(words.next());
            }
            match name {
                Some(name) => parameters.named.push((name, values)),
                None => parameters.positional.push(values),
            }
        }
        parameters
    }

    /// Names may be cut short.
    fn has(&self, name: &str) -> bool {
        self.named.iter().any(|(given, _)| !given.is_empty() && name.starts_with(given.as_str()))
    }

    fn take(&mut self, names: &str) -> Vec<Parts> {
        let at = self
            .named
            .iter()
            .position(|(given, _)| names.split(' ').any(|name| name.starts_with(given.as_str())));
        at.map(|at| self.named.remove(at).1).unwrap_or_default()
    }

    fn take_or_next(&mut self, names: &str) -> Vec<Parts> {
        let named = self.take(names);
        if named.is_empty() && !self.positional.is_empty() { self.positional.remove(0) } else { named }
    }

    fn paths(&mut self, names: &str) -> Vec<Parts> {
        let mut paths = self.take_or_next(names);
        for part in paths.iter_mut().flatten() {
            if let Part::Bare(text) | Part::Quoted(text) = part {
                // Cmdlets expand wildcards themselves, so quotes do not stop that.
                *part = Part::Bare(text.replace('\\', "/"));
            }
        }
        paths
    }

    fn command(&mut self, program: &[&str], paths: usize) -> Statement {
        if self.has("whatif") {
            return simple(vec![literal("true")]);
        }
        let mut operands: Vec<_> =
            ["path literalpath", "destination"][..paths].iter().flat_map(|names| self.paths(names)).collect();
        let is_fed = operands.len() < paths && self.is_piped_into;
        let feeder: &[&str] = if is_fed { &["xargs", "-I{}"] } else { &[] };
        operands.splice(..0, is_fed.then(|| literal("{}")));
        simple(
            feeder.iter().chain(program).chain(&["--"]).map(|word| literal(word)).chain(operands).collect(),
        )
    }

    /// A search of a whole tree by name is `find`. Which files any other listing gives is unknown.
    fn list(&mut self) -> Statement {
        let (folders, names) = (self.paths("path literalpath"), self.take_or_next("filter include"));
        let has_wildcard = |folder: &Parts| bare(folder).is_some_and(|text| text.contains(['*', '?']));
        if !self.has("recurse") || folders.iter().any(has_wildcard) {
            return simple(vec![literal("ls")]);
        }
        let tests = names.into_iter().flat_map(|name| [literal("-o"), literal("-name"), name]).skip(1);
        let kind = self.has("directory").then(|| [literal("-type"), literal("d")]);
        simple(
            [literal("find")]
                .into_iter()
                .chain(folders)
                .chain(tests)
                .chain(kind.into_iter().flatten())
                .collect(),
        )
    }

    fn write(&mut self, append: bool) -> Statement {
        if self.has("whatif") {
            return simple(vec![literal("true")]);
        }
        let (targets, lines) =
            (self.paths("path literalpath filepath"), self.take_or_next("value inputobject"));
        let format = if self.has("nonewline") { "%s" } else { "%s\n" };
        let words = if lines.is_empty() {
            vec![literal("cat")]
        } else {
            [literal("printf"), literal(format)].into_iter().chain(lines).collect()
        };
        let redirects =
            targets.into_iter().map(|target| Redirect::Output { target, append, is_stdout: true }).collect();
        Statement { redirects, ..simple(words) }
    }
}
