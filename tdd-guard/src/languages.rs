//! The one table of conventions: what a source file and its test are called in each language.

use std::path::Path;

use project::{lists, paths};

/// How a test refers to the code that it tests.
#[derive(Clone, Copy, PartialEq)]
pub enum Reference {
    /// A quoted path, as in `import`, `require` or dot-sourcing.
    QuotedPath,
    /// `import a.b` and `from a import b`.
    DottedPath,
    /// The name of a type or function, since imports name only a namespace or nothing.
    Symbol,
}

pub struct Language {
    extensions: &'static str,
    /// File names of tests, less the extension. `*` stands for the source's.
    test_names: &'static str,
    /// Where a new test goes, if the project shows no habit: `{dir}` is the source's folder.
    pub usual_test: &'static str,
    pub reference: Reference,
    /// Words that introduce a name which a test could use.
    pub declares: &'static str,
    pub line_comment: &'static str,
    /// A file in which every unindented line opens with one of these only passes on or describes other code.
    pub logic_free: &'static [&'static str],
    /// Any test in the folder covers every file in it.
    pub tests_whole_package: bool,
    /// What marks a test inside a source file.
    pub inline_tests: &'static [&'static str],
    /// What opens the tests at the end of a source file, which may be of other files too.
    pub test_module: Option<&'static str>,
}

const PLAIN: Language = Language {
    extensions: "",
    test_names: "",
    usual_test: "",
    reference: Reference::Symbol,
    declares: "class interface enum record struct object trait",
    line_comment: "//",
    logic_free: &[],
    tests_whole_package: false,
    inline_tests: &[],
    test_module: None,
};

const LANGUAGES: &[Language] = &[
    Language {
        extensions: "ts tsx mts cts js jsx mjs cjs vue svelte",
        test_names: "*.test *.spec *.cy *.e2e *.e2e-spec *-test *-spec *_test *_spec *.test-d *.tests test-* test_*",
        usual_test: "{dir}/{stem}.test.{ext}",
        reference: Reference::QuotedPath,
        declares: "export",
        logic_free: &[
            "import ",
            "export *",
            "export {",
            "export type ",
            "export interface ",
            "export declare ",
            "export enum ",
            "export const enum ",
            "module.exports = require(",
            "type ",
            "interface ",
            "declare ",
            "'use ",
            "\"use ",
        ],
        inline_tests: &["import.meta.vitest"],
        ..PLAIN
    },
    Language {
        extensions: "py",
        test_names: "test_* *_test *_tests tests_*",
        usual_test: "tests/test_{stem}.py",
        reference: Reference::DottedPath,
        declares: "def class",
        line_comment: "#",
        logic_free: &["import ", "from ", "__all__", "__version__", "__author__", "if TYPE_CHECKING"],
        ..PLAIN
    },
    Language {
        extensions: "go",
        test_names: "*_test",
        usual_test: "{dir}/{stem}_test.go",
        reference: Reference::QuotedPath,
        declares: "",
        logic_free: &["package ", "import ", "type ", "const "],
        tests_whole_package: true,
        ..PLAIN
    },
    Language {
        extensions: "rs",
        test_names: "*_test *_tests test_*",
        usual_test: "tests/{stem}.rs",
        declares: "pub pub(crate) pub(super) macro_rules!",
        logic_free: &[
            "mod ",
            "pub mod ",
            "pub(crate) mod ",
            "use ",
            "pub use ",
            "pub(crate) use ",
            "extern crate ",
            "#",
        ],
        inline_tests: &[
            "#[test]",
            "::test]",
            "::test(",
            "#[rstest",
            "#[test_case",
            "#[cfg(test)]\nmod ",
            "#[cfg(test)]\r\nmod ",
        ],
        test_module: Some("#[cfg(test)]\nmod "),
        ..PLAIN
    },
    Language {
        extensions: "java kt",
        test_names: "*Test *Tests *Spec *IT *TestCase",
        usual_test: "{dir}/{stem}Test.{ext}",
        declares: "class interface enum record object fun",
        logic_free: &["package ", "import ", "@", "interface ", "public interface ", "public @interface "],
        ..PLAIN
    },
    Language {
        extensions: "cs",
        test_names: "*Tests *Test *Specs *Facts",
        usual_test: "tests/{stem}Tests.cs",
        ..PLAIN
    },
    Language {
        extensions: "rb",
        test_names: "*_spec *_test test_*",
        usual_test: "spec/{stem}_spec.rb",
        declares: "class module",
        line_comment: "#",
        logic_free: &["require ", "require_relative "],
        ..PLAIN
    },
    Language {
        extensions: "php",
        test_names: "*Test *Spec *Cest",
        usual_test: "tests/{stem}Test.php",
        logic_free: &["<?php", "declare(", "namespace ", "use ", "interface "],
        ..PLAIN
    },
    Language {
        extensions: "ps1 psm1",
        test_names: "*.Tests *.tests *.Test",
        usual_test: "{dir}/{stem}.Tests.ps1",
        declares: "function Function",
        line_comment: "#",
        ..PLAIN
    },
];

const TEST_FOLDERS: &str = "test tests spec specs __tests__ __test__ e2e cypress t androidTest testFixtures";

pub fn stem(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// `tests`, and also `Shop.Tests`, `integration_tests` and `jvmTest`, but not `latest`.
pub fn is_test_folder(name: &str) -> bool {
    let ends = ["Tests", "Test", ".Specs", "_tests", "-tests", "_test", "-test"];
    lists(TEST_FOLDERS, name) || (name.ends_with(['s', 't']) && ends.iter().any(|end| name.ends_with(end)))
}

impl Language {
    pub fn of(path: &Path) -> Option<&'static Self> {
        let extension = paths::extension(path);
        LANGUAGES.iter().find(|language| language.is_for(extension))
    }

    pub fn is_for(&self, extension: &str) -> bool {
        lists(self.extensions, extension)
    }

    /// The stem of the source that a file called `stem` would be the test of.
    pub fn subject<'s>(&self, stem: &'s str) -> Option<&'s str> {
        self.test_names.split_ascii_whitespace().find_map(|name| match name.strip_prefix('*') {
            Some(end) => stem.strip_suffix(end),
            None => stem.strip_prefix(name.strip_suffix('*')?),
        })
    }

    /// The stems that a test of `stem` may have.
    pub fn test_stems(&self, stem: &str) -> impl Iterator<Item = String> {
        self.test_names.split(' ').map(move |name| name.replace('*', stem))
    }

    /// A test, or something that only tests use. `path` is below the root.
    pub fn is_test(&self, path: &Path) -> bool {
        self.names_a_test(stem(path)) || paths::names(path).rev().skip(1).any(is_test_folder)
    }

    pub fn names_a_test(&self, stem: &str) -> bool {
        self.subject(stem).is_some() || matches!(stem, "test" | "tests")
    }

    /// The lines that are neither blank nor comment.
    pub fn code<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        const BLOCKS: [(&str, &str); 6] = [
            ("/*", "*/"),
            ("\"\"\"", "\"\"\""),
            ("'''", "'''"),
            ("<#", "#>"),
            ("<!--", "-->"),
            ("=begin", "=end"),
        ];
        let mut awaited = None;
        text.trim_start_matches('\u{feff}').lines().filter(move |line| {
            let mut rest = line.trim_start();
            if awaited.is_none() {
                let Some((opener, closer)) = BLOCKS.into_iter().find(|(opener, _)| rest.starts_with(opener))
                else {
                    return !rest.is_empty()
                        && !rest.starts_with(self.line_comment)
                        && rest.trim_end() != "<?php";
                };
                (rest, awaited) = (&rest[opener.len()..], Some(closer));
            }
            let after = awaited.and_then(|closer| rest.split_once(closer)).map(|split| split.1);
            awaited = awaited.filter(|_| after.is_none());
            after.is_some_and(|after| !after.trim().is_empty())
        })
    }

    pub fn has_inline_test(&self, text: &str) -> bool {
        let is_live = |at: usize| {
            !text[..at].rsplit('\n').next().is_some_and(|before| before.contains(self.line_comment))
        };
        self.inline_tests.iter().any(|mark| text.match_indices(mark).take(100).any(|(at, _)| is_live(at)))
    }
}
