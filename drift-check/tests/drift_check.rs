//! Runs the binary on real files.

use std::fs::File;
use std::time::{Duration, SystemTime};

use testkit::Sandbox;

const BINARY: &str = env!("CARGO_BIN_EXE_drift-check");
const SOURCE: &str = "Upn,Name\nada@old.example,Ada\nzoë@old.example,Zoë\n";
const MAPPING: &str = "Upn,Target\nzoë@old.example,zoe@new.example\nada@old.example,ada@new.example\n";
const KEYED: &str = "mapping.csv --source source.csv --require Target --key Upn";

fn files(mapping: impl AsRef<[u8]>, source: impl AsRef<[u8]>) -> Sandbox {
    Sandbox::new(BINARY).file("source.csv", source).file("mapping.csv", mapping)
}

#[track_caller]
fn exits(code: i32, sandbox: &Sandbox, arguments: &str) -> String {
    let ran = sandbox.run(&arguments.split_whitespace().collect::<Vec<_>>());
    let text = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
    assert_eq!(ran.status.code(), Some(code), "{text}");
    text
}

#[test]
fn it_describes_itself() {
    Sandbox::check_description(BINARY);
}

#[test]
fn the_order_of_rows_is_no_drift() {
    assert_eq!(
        exits(0, &files(MAPPING, SOURCE), KEYED),
        "In sync: mapping.csv matches source.csv (rows: 2).\n"
    );
}

#[test]
fn every_kind_of_drift_names_its_row() {
    let mapping = "Upn,Target,Note\r\n\r\na,x,\"two\r\nlines\"\r\nb, \r\na,y\r\ngone,z\r\n,w\r\n";
    assert_eq!(
        exits(1, &files(mapping, "Upn\na\nb\nnew\nb\n"), KEYED),
        "[drift-check/row-count] rows: 5 in the mapping, 4 in the source\n\
         [drift-check/empty-cell] mapping.csv:5: \"b\" has no Target\n\
         [drift-check/empty-cell] mapping.csv:8: the row has no Upn\n\
         [drift-check/duplicate-key] mapping.csv:6: \"a\" is also on line 3\n\
         [drift-check/duplicate-key] source.csv:5: \"b\" is also on line 3\n\
         [drift-check/missing-key] source.csv:4: \"new\" is not in the mapping\n\
         [drift-check/extra-key] mapping.csv:7: \"gone\" is not in the source\n\
         Drift: mapping.csv does not match source.csv (findings: 7). Rebuild the mapping.\n"
    );
}

#[test]
fn only_a_source_newer_than_the_tolerance_is_drift() {
    let sandbox = files(MAPPING, SOURCE);
    let touch = |name, seconds| {
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_700_000_000) + Duration::from_secs(seconds);
        File::options().write(true).open(sandbox.path(name)).unwrap().set_modified(time).unwrap();
    };
    touch("mapping.csv", 1000);
    for (source, code) in [(0, 0), (1120, 0), (1121, 1)] {
        touch("source.csv", source);
        assert_eq!(exits(code, &sandbox, KEYED).contains("changed 121 s after the mapping"), code == 1);
    }
    exits(0, &sandbox, &format!("{KEYED} --tolerance 121"));
}

#[test]
fn files_are_read_as_powershell_and_spreadsheets_save_them() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    };
    type Saver<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let savers: [Saver; 11] = [
        &|text| text.replace('ë', "e\u{308}").into(),
        &|text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        &|text| utf16(&text.replace(',', "\t"), u16::to_le_bytes),
        &|text| utf16(text, u16::to_be_bytes),
        &|text| {
            format!("#TYPE Selected.User\n\"{}\"", text.trim().replace(',', "\",\"").replace('\n', "\"\n\""))
                .into()
        },
        &|text| format!("sep=;\n{}", text.replace(',', ";")).into(),
        &|text| format!("Users of the old tenant,\n,\n{text}").into(),
        &|text| format!("Users, as exported\n{}", text.replace(',', ";")).into(),
        &|text| text.replace('\n', "\n,\n\n").into(),
        &|text| text.replace("Upn", " UPN ").replace("Target", "target").into(),
        &|text| text.replace('\n', "\r").into(),
    ];
    for save in savers {
        for arguments in [KEYED, "mapping.csv --source source.csv --require Target"] {
            assert!(exits(0, &files(save(MAPPING), SOURCE), arguments).contains("(rows: 2)"));
            assert!(exits(0, &files(MAPPING, save(SOURCE)), arguments).contains("(rows: 2)"));
        }
    }
}

#[test]
fn a_legacy_code_page_matters_only_in_a_key() {
    exits(0, &files(b"Upn,Target\nzoe,Zo\xeb\n", "Upn\nzoe\n"), KEYED);
    assert!(exits(2, &files(b"Upn,Target\nzo\xeb,x\n", SOURCE), KEYED).contains("line 2 is not UTF-8"));
}

#[test]
fn input_that_cannot_be_read_exits_2_and_says_why() {
    for (mapping, cause) in [
        ("", "mapping.csv: the file is empty"),
        ("Upn;Mail\na;b\n", "no column named Target; found \"Upn\", \"Mail\""),
        ("Upn,Target,target\na,b,c\n", "more than one column is named Target"),
        ("Upn,Target\na,\"b\nc,d\n", "line 2 opens a quote that never closes"),
        ("Upn,Target\nLee, Ada,b\n", "line 2 has 3 cells but the header has 2"),
        ("PK\x03\x04\0\0", "not CSV text"),
    ] {
        let said = exits(2, &files(mapping, SOURCE), KEYED);
        assert!(said.contains(cause), "{said}");
    }
    let sandbox = files(MAPPING, SOURCE);
    assert!(exits(2, &sandbox, "mapping.csv --source absent.csv").contains("cannot read absent.csv"));
    assert!(exits(2, &sandbox, &format!("{KEYED} --tolerance soon")).contains("whole seconds"));
    assert!(exits(2, &sandbox, "").contains("no mapping"));
}

#[test]
fn the_configured_check_runs_from_any_folder() {
    let config = "[drift-check]\nmapping = 'mapping.csv'\nsource = 'source.csv'\nrequire = ['Target']\n\
                  key = 'Upn'\nsource-key = 'Login'\n";
    let sandbox = files(MAPPING, SOURCE.replace("Upn", "Login")).config(config).cd("ops");
    exits(0, &sandbox, "");
    sandbox.write("mapping.csv", MAPPING.replace("ada@new.example", ""));
    assert!(exits(1, &sandbox, "").contains("has no Target"));
}

#[test]
fn random_files_drift_by_exactly_their_set_difference() {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..10 {
        let mut keys = || (0..200).filter(|_| random.u8(..4) > 0).collect::<Vec<u32>>();
        let (mapped, exported) = (keys(), keys());
        let csv = |keys: &[u32]| {
            keys.iter().fold("Upn,Target\n".to_owned(), |text, key| text + &format!("u{key},t\n"))
        };
        let sandbox = files(csv(&mapped), csv(&exported));
        let (all, short) = (exits(1, &sandbox, &format!("{KEYED} --all")), exits(1, &sandbox, KEYED));
        for (kind, has, lacks) in [("missing-key", &exported, &mapped), ("extra-key", &mapped, &exported)] {
            let expected: Vec<_> =
                has.iter().filter(|key| !lacks.contains(key)).map(|key| format!("u{key}")).collect();
            let named =
                all.lines().filter(|line| line.contains(kind)).map(|line| line.split('"').nth(1).unwrap());
            assert_eq!(named.collect::<Vec<_>>(), expected);
            assert!(short.contains(&format!("{kind}] and {} more", expected.len() - 20)));
        }
    }
}
