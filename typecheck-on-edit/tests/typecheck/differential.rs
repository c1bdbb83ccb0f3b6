//! Seeded edits to rxjs. After each, the guard has to tell what two full runs of the compiler differ by.
//!
//! `TYPECHECK_SEED` and `TYPECHECK_EDITS` choose another or a longer run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{env, fs};

use fastrand::Rng;
use regex_lite::Regex;
use testkit::{Answer, tools};

use crate::shop::{PATIENT, Shop, TYPESCRIPT_5, TYPESCRIPT_7};

const TSCONFIG: &str = r#"{"compilerOptions": {"strict": true, "noEmit": true, "skipLibCheck": true, "types": [],
    "target": "es2022", "module": "esnext", "moduleResolution": "bundler"}, "include": ["src"]}"#;

/// Each leaves the syntax sound, since a compiler that meets a syntax error checks no types.
const MUTATIONS: [(&str, &str); 12] = [
    (r": number\b", ": string"),
    (r": (boolean|any|unknown)\b", ": number"),
    (r"(\w)\?: ([^,()]+\))", "$1: $2"),
    (r"\): [A-Z]\w*<[\w, ]+> \{$", ") {"),
    (r"\): (\w+)<T>", "): $1<T[]>"),
    (r"^export (function|class|interface|type|const) (\w+)", "export $1 ${2}Renamed"),
    (r"^  (public |protected )?(\w+)(\(.*\{)$", "  ${2}Renamed$3"),
    (r"\.(next|complete|error)\(", ".$1(1, "),
    (r"^import .*;$", ""),
    (r"^import ", "// Every line moves.\n\nimport "),
    (r"^export function", "export const extra: string = 1;\nexport function"),
    (r"^(  +)return (\w+);$", "${1}return [$2];"),
];

#[test]
fn two_hundred_edits_match_typescript_7() {
    let (with_errors, in_importers) = run(TYPESCRIPT_7, 200);
    assert!(with_errors >= 50 && in_importers >= 15, "the edits are too tame: {with_errors}, {in_importers}");
}

/// A full run of TypeScript 5 takes seconds.
#[test]
fn a_few_edits_match_typescript_5() {
    assert!(run(TYPESCRIPT_5, 4).0 > 0, "the edits are too tame");
}

/// Returns how many edits brought errors, and how many brought them to other files.
fn run(version: &str, edits: u64) -> (usize, usize) {
    let setting = |name| env::var(name).ok().map(|value| value.parse().unwrap());
    let mut rng = Rng::with_seed(setting("TYPECHECK_SEED").unwrap_or(7));
    let shop =
        Shop::new(&[("tsconfig.json", TSCONFIG), ("guardrails.toml", &format!("{PATIENT}max-lines = 1000"))]);
    shop.install("node_modules", version);
    let mut originals = BTreeMap::new();
    read_sources(&tools::npm(&["rxjs@7.8.2"]).root().join("node_modules/rxjs"), "src", &mut originals);
    originals.iter().for_each(|(path, text)| shop.write(path, text));

    let (mut before, mut damaged, mut counts) = (compile(&shop), BTreeSet::<&String>::new(), (0, 0));
    for step in 0..setting("TYPECHECK_EDITS").unwrap_or(edits) {
        // Most files are operators that little depends on, so the core is picked more often.
        let depth = rng.usize(2..4);
        let path = *rng
            .choice(&originals.keys().filter(|path| path.matches('/').count() == depth).collect::<Vec<_>>())
            .unwrap();
        let (path, answer) =
            if damaged.len() > rng.usize(2..14) || damaged.contains(path) && !shop.path(path).exists() {
                let path = if damaged.contains(path) { path } else { *rng.choice(&damaged).unwrap() };
                damaged.remove(path);
                (path, shop.save(path, &originals[path]))
            } else if damaged.insert(path) && rng.u8(..25) == 0 {
                (path, shop.run_bash(&format!("rm {path}")))
            } else {
                (path, shop.save(path, &mutate(&shop.read(path), &mut rng)))
            };
        let (count, told) = hear_out(&shop, answer);

        let after = compile(&shop);
        let mut expected: Vec<_> = after.iter().map(|error| without_position(error)).collect();
        for error in &before {
            take(&mut expected, &without_position(error));
        }
        let context = format!("step {step}, {path}\ntold: {told:#?}\nexpected: {expected:#?}");
        assert_eq!(count, expected.len(), "{context}");
        counts.0 += usize::from(count > 0);
        counts.1 += usize::from(expected.iter().any(|error| !error.starts_with(path.as_str())));
        for error in &told {
            // A long message is cut short, and a reason may follow it.
            let is_same = |full: &&String| full.split(' ').take(2).eq(error.split(' ').take(2));
            let mut at_its_position = after.iter().filter(is_same);
            assert!(
                at_its_position.any(|full| take(&mut expected, &without_position(full))),
                "{error}\n{context}"
            );
        }
        before = after;
    }
    eprintln!("{version}: {} edits brought errors, {} of them in other files", counts.0, counts.1);
    counts
}

fn read_sources(package: &Path, folder: &str, sources: &mut BTreeMap<String, String>) {
    for entry in fs::read_dir(package.join(folder)).unwrap().flatten() {
        let path = format!("{folder}/{}", entry.file_name().display());
        if entry.path().is_dir() {
            read_sources(package, &path, sources);
        } else if path.ends_with(".ts") {
            sources.insert(path, fs::read_to_string(entry.path()).unwrap());
        }
    }
}

fn mutate(text: &str, rng: &mut Rng) -> String {
    let mut lines: Vec<_> = text.lines().map(String::from).collect();
    let mut mutations = MUTATIONS;
    rng.shuffle(&mut mutations);
    for (pattern, replacement) in mutations {
        let pattern = Regex::new(pattern).unwrap();
        let is_target = |line: &String| !line.trim_start().starts_with(['*', '/']) && pattern.is_match(line);
        let targets: Vec<_> = (0..lines.len()).filter(|&at| is_target(&lines[at])).collect();
        if let Some(at) = rng.choice(targets) {
            lines[at] = pattern.replace(&lines[at], replacement).into();
            break;
        }
    }
    lines.join("\n") + "\n"
}

/// How many errors the guard told of, late ones included, and those that it listed.
fn hear_out(shop: &Shop, mut answer: Answer) -> (usize, Vec<String>) {
    let (mut count, mut told) = (0, Vec::new());
    loop {
        let is_unfinished = answer.text.contains("still running") || answer.notice.contains("had finished");
        assert!(
            !answer.text.contains("Not checked:") && (is_unfinished || answer.notice.is_empty()),
            "{answer:?}"
        );
        let number = answer.text.split(" introduced ").nth(1).and_then(|rest| rest.split(' ').next());
        count += number.map_or(0, |number| number.parse().unwrap());
        told.extend(answer.text.lines().filter(|line| line.starts_with("src/")).map(String::from));
        if !shop.is_owed_results() {
            return (count, told);
        }
        answer = shop.stop();
    }
}

/// Every error of a full run, as `file:line:column: CODE message`.
fn compile(shop: &Shop) -> Vec<String> {
    let ran =
        shop.command("node").args(["node_modules/typescript/bin/tsc", "--pretty", "false"]).output().unwrap();
    assert!(ran.stderr.is_empty(), "{}", String::from_utf8_lossy(&ran.stderr));
    let reword = |line: &str| {
        let (position, error) = line.split_once("): error ")?;
        Some(format!("{}: {}", position.replace(['(', ','], ":"), error.replacen(':', "", 1)))
    };
    String::from_utf8_lossy(&ran.stdout).lines().filter_map(reword).collect()
}

fn without_position(error: &str) -> String {
    format!("{} {}", error.split(':').next().unwrap(), error.split_once(' ').unwrap().1)
}

fn take(errors: &mut Vec<String>, error: &str) -> bool {
    errors.iter().position(|other| other == error).map(|at| errors.remove(at)).is_some()
}
