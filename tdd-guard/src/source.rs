//! A source file, and whether a given test is its test: by name, or because it imports it.

use std::path::{Path, PathBuf};

use project::{lists, paths};

use crate::languages::{Language, Reference, is_test_folder, stem};

/// A file with one of these names is known by its folder's.
const ENTRY_STEMS: &str = "index __init__ __main__ mod lib main";
/// Folders that say where code is kept rather than what it is.
const LAYOUT_FOLDERS: &str =
    "src lib app source main java kotlin unit integration Unit Integration Feature functional Public Private";
const MODIFIERS: &str =
    "default async abstract function function* class const let var enum fn struct trait static type unsafe";
/// Any test may hold these, whatever it is about.
const COMMON_NAMES: &str =
    "new from get set run main len default parse name build read write init mod use crate Error Result";
const STANDARD_TYPES: &str = "String Vec Box Option Arc Cow HashMap Path PathBuf";

pub struct Source {
    /// Below the root.
    pub path: PathBuf,
    pub language: &'static Language,
    /// The names that it offers to other files.
    symbols: Vec<String>,
    /// By its language's custom it is reached through other code, and so is tested through that.
    pub is_internal: bool,
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && !"_-$".contains(it)).filter(|word| !word.is_empty())
}

impl Source {
    pub fn new(path: &Path, language: &'static Language, text: &str) -> Self {
        let declared = |line: &str| {
            let mut rest = line.split_whitespace().skip_while(|word| !lists(language.declares, word)).skip(1);
            let name = words(rest.find(|word| !lists(MODIFIERS, word))?).next()?;
            // Python's methods are indented, and are not what a test imports.
            let is_offered = language.reference == Reference::Symbol || !line.starts_with([' ', '\t']);
            (is_offered
                && name.len() > 2
                && !lists(COMMON_NAMES, name)
                && !line.contains(" use ")
                && !line.contains("mod "))
            .then(|| name.into())
        };
        // A method's name says little, except where there are no types to go by.
        let is_method =
            |line: &&str| line.starts_with([' ', '\t']) && (line.contains("fn ") || line.contains("fun "));
        let mut symbols: Vec<_> =
            language.code(text).filter(|line| !is_method(line)).filter_map(declared).take(64).collect();
        if language.is_for("rs") {
            if symbols.is_empty() {
                symbols.extend(language.code(text).filter_map(declared).take(64));
            }
            symbols.extend(language.code(text).filter_map(implementer).take(64));
        }
        Self { path: path.into(), language, symbols, is_internal: is_internal(path, language, text) }
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// The path by which others import it: no extension, and no `index`.
    fn module(&self) -> PathBuf {
        let is_entry = lists(ENTRY_STEMS, stem(&self.path)) || self.language.tests_whole_package;
        if is_entry { self.folder().into() } else { self.path.with_extension("") }
    }

    /// For a Rust crate's root, the folder of its integration tests, which all run through it.
    fn crate_tests(&self) -> Option<PathBuf> {
        (self.path.ends_with("src/main.rs") || self.path.ends_with("src/lib.rs"))
            .then(|| self.folder().with_file_name("tests"))
    }

    /// A test that refers to it holds at least one of these.
    pub fn keywords(&self) -> Vec<String> {
        let package = Some(paths::file_name(&self.module()).to_string()).filter(|name| !name.is_empty());
        let own = [stem(&self.path).to_string(), package.unwrap_or_else(|| "_test.".into())];
        own.into_iter()
            .chain(self.crate_tests().map(|_| "tests".into()))
            .chain(self.symbols.iter().cloned())
            .filter(|word| !word.is_empty())
            .collect()
    }

    /// How well `test` fits by name and place alone: the folders that they share, if it fits at all.
    pub fn fit(&self, test: &Path) -> Option<usize> {
        let (own_stem, module) = (stem(&self.path), self.module());
        if self.language.tests_whole_package {
            return (test.parent()? == self.folder()).then_some(usize::MAX);
        }
        if self.crate_tests().is_some_and(|tests| test.starts_with(tests)) {
            return Some(1);
        }
        let mut theirs = topics(test.parent()?);
        let subject = match self.language.subject(stem(test)).unwrap_or(stem(test)) {
            // `tax/tests.rs` and `tax/test.js` are named by their folder.
            "test" | "tests" if !theirs.is_empty() => theirs.pop()?,
            subject => subject,
        };
        // `tax.unit.test.ts` is still the test of `tax`, and Python's `_tax.py` has `test_tax.py`.
        let is_named = |name: &str| {
            subject == name.trim_start_matches('_')
                || subject
                    .strip_prefix(name)
                    .is_some_and(|rest| rest.is_empty() || lists(".unit .integration .browser .node", rest))
        };
        if !is_named(own_stem) && !is_named(paths::file_name(&module)) {
            return None;
        }
        let mut ours = topics(self.folder()).into_iter();
        if theirs.iter().all(|topic| ours.any(|own| own == *topic)) {
            return Some(theirs.len() + 1);
        }
        // A tree of tests may be sorted in its own way, but it serves only the code beside it.
        let above_tests: PathBuf =
            paths::names(test.parent()?).take_while(|name| !is_test_folder(name)).collect();
        (Some(above_tests.as_path()) != test.parent() && self.path.starts_with(&above_tests)).then_some(0)
    }

    /// Whether the text of `test` imports or uses this file.
    pub fn is_used_by(&self, test: &Path, text: &str) -> bool {
        let code = || self.language.code(text);
        match self.language.reference {
            Reference::QuotedPath => {
                statements(code(), "import export const let var").any(|it| self.is_quoted_in(test, &it))
            }
            Reference::DottedPath => {
                statements(code(), "from import").any(|it| self.is_dotted_in(test, &it, text))
            }
            Reference::Symbol => {
                let (module, file) =
                    (format!("{}::", paths::file_name(&self.module())), paths::file_name(&self.path));
                let required = format!("/{}", stem(&self.path));
                code().any(|line| {
                    let names_module = line
                        .match_indices(&module)
                        .any(|(at, _)| !line[..at].ends_with(|it: char| it.is_alphanumeric() || it == '_'));
                    let is_required = line.contains("require")
                        && line.trim_end().trim_end_matches(['\'', '"']).ends_with(&required);
                    names_module
                        || is_required
                        || line.split(['/', '\\', ' ', '"', '\'']).any(|name| name == file)
                        || self.is_offered_to(line)
                })
            }
        }
    }

    fn is_offered_to(&self, code: &str) -> bool {
        words(code).any(|word| self.symbols.iter().any(|symbol| symbol == word))
    }

    fn is_quoted_in(&self, test: &Path, statement: &str) -> bool {
        let imports = ["from", "import", "require"].iter().any(|word| statement.contains(word))
            || self.language.tests_whole_package;
        let module = self.module();
        statement.split(['"', '\'', '`']).skip(1).step_by(2).filter(|_| imports).any(|specifier| {
            let target = Path::new(specifier);
            let target =
                if Language::of(target).is_some() { target.with_extension("") } else { target.into() };
            let target = if target.ends_with("index") { target.with_file_name("") } else { target };
            if specifier.starts_with('.') {
                let target = paths::normalize(&test.with_file_name("").join(target));
                let is_same = without_layout(&target) == without_layout(&module);
                // A barrel further up passes on what is below it.
                return is_same
                    || (without_layout(&module).starts_with(&without_layout(&target))
                        && self.is_offered_to(statement));
            }
            // An alias or a package name: `@/billing/tax`, `shop/billing`, `@shop/core`.
            let (named, own) =
                (paths::names(&target).collect::<Vec<_>>(), paths::names(&module).collect::<Vec<_>>());
            let shared =
                named.iter().rev().zip(own.iter().rev()).take_while(|(named, own)| named == own).count();
            let is_same = shared > 0 && named.len() > 1 && (shared + 2 >= named.len() || shared == own.len());
            let is_package =
                named.len() == 1 || (named.len() == 2 && specifier.starts_with('@') && named[0] != "@");
            let is_barrel = is_package || named.last().is_some_and(|last| own.contains(last));
            is_same || (is_barrel && self.is_offered_to(statement))
        })
    }

    fn is_dotted_in(&self, test: &Path, statement: &str, text: &str) -> bool {
        let module = self.module();
        let own: Vec<_> = paths::names(&module).collect();
        let (from, names) =
            match statement.trim_start().strip_prefix("from ").and_then(|rest| rest.split_once(" import")) {
                Some((from, names)) => (from.trim(), names),
                None => ("", statement.trim_start().strip_prefix("import ").unwrap_or_default()),
            };
        let dots = from.len() - from.trim_start_matches('.').len();
        let package = test.ancestors().nth(dots).filter(|_| dots > 0).into_iter().flat_map(paths::names);
        let base: Vec<_> = package.chain(from.split('.').filter(|name| !name.is_empty())).collect();
        let is_above =
            |path: &[&str]| !path.is_empty() && (1..own.len()).any(|end| own[..end].ends_with(path));
        names.split(',').filter_map(|name| name.split_whitespace().find(|word| *word != "(")).any(|name| {
            let name = name.trim_matches(['(', ')']);
            let whole: Vec<_> = base.iter().copied().chain(name.split('.')).collect();
            let uses_member = || self.symbols.iter().any(|symbol| text.contains(&format!("{name}.{symbol}")));
            own.ends_with(&whole)
                || (!base.is_empty() && own.ends_with(&base))
                || (is_above(&base) && self.is_offered_to(name))
                || (is_above(&whole) && uses_member())
        })
    }
}

/// The `Rate` of `impl Display for Rate`. A test reaches such code through the type, and never names its file.
fn implementer(line: &str) -> Option<String> {
    let name = words(line.strip_prefix("impl")?.split_once(" for ")?.1).next()?;
    let is_own =
        name.starts_with(char::is_uppercase) && !lists(COMMON_NAMES, name) && !lists(STANDARD_TYPES, name);
    (is_own && name.len() > 2).then(|| name.into())
}

fn is_internal(path: &Path, language: &Language, text: &str) -> bool {
    let declares = |line: &&str| line.split_whitespace().any(|word| lists(language.declares, word));
    let declaration = language.code(text).find(declares).unwrap_or_default();
    let is = |modifiers| declaration.split_whitespace().any(|word| lists(modifiers, word));
    let is_hidden = match paths::extension(path) {
        "py" => stem(path).starts_with('_') && !stem(path).ends_with('_'),
        "java" | "cs" => !is("public"),
        "rs" => !is("pub"),
        _ => false,
    };
    is_hidden
        || is("abstract trait internal")
        || paths::names(path).any(|name| lists("internal Internal", name))
}

/// The folders of a path that name a subject. `Shop.Tests` is about `Shop`.
pub fn topics(folder: &Path) -> Vec<&str> {
    let named = paths::names(folder).map(|name| {
        if is_test_folder(name) { name.rsplit_once('.').map_or("", |split| split.0) } else { name }
    });
    named.filter(|name| !name.is_empty() && !lists(LAYOUT_FOLDERS, name)).collect()
}

/// Tests may import what `src` is built into.
fn without_layout(path: &Path) -> Vec<&str> {
    paths::names(path).filter(|name| !lists("src lib dist build source", name)).collect()
}

/// Lines of code, with those of one bracketed import run together. `openers` are the words that start one.
fn statements<'t>(mut lines: impl Iterator<Item = &'t str>, openers: &str) -> impl Iterator<Item = String> {
    std::iter::from_fn(move || {
        let mut statement = lines.next()?.to_string();
        let first = statement.split_whitespace().next().unwrap_or_default();
        let is_open = statement.rfind(['{', '(']) > statement.rfind(['}', ')']);
        if is_open && lists(openers, first) && !statement.contains('=') {
            for line in lines.by_ref().take(500) {
                statement.extend([" ", line]);
                if line.contains(['}', ')']) {
                    break;
                }
            }
        }
        Some(statement)
    })
}
