//! edit-guard, called as a host calls it. The spellings that it reads are tested in `lib/shell`.

use testkit::Sandbox;

const BINARY: &str = env!("CARGO_BIN_EXE_edit-guard");
const UNCHECKED: &str = "edit-guard/unchecked";
const DID_NOT_LAND: &str = "edit-guard/did-not-land";

fn shop() -> Sandbox {
    Sandbox::new(BINARY).file("src/app.js", "port = 3000\n").file("src/db.js", "pool = 5\n")
}

#[test]
fn it_holds_to_its_description() {
    Sandbox::check_description(BINARY);
}

#[test]
fn an_edit_that_can_miss_gets_advice_naming_the_file_and_the_tool() {
    for (command, named) in [
        ("cd src && sed -i '' s/a/b/ app.js", "src/app.js"),
        ("cd /tmp && perl -pi -e s/a/b/ ~/work/shop/src/build/a.js", "src/build/a.js"),
        ("sed -i 's#/tmp/a#b#' ../sibling/README.md", "~/work/sibling/README.md"),
        ("awk '{print $1}' in.txt > out.txt", "out.txt"),
        ("sed s/a/b/ src/app.js > /tmp/t && mv /tmp/t src/app.js", "src/app.js"),
        ("git grep -l old | xargs sed -i s/old/new/", "**/*"),
        ("fd -e js -x sed -i s/a/b/", "**/*.js"),
        ("echo \"$(sed s/a/b/ src/app.js)\" > src/app.js", "src/app.js"),
        ("pwsh -c \"(Get-Content src/db.js) -replace 'a', 'b' | Set-Content src/db.js\"", "src/db.js"),
        ("sed -i s/a/b/ \"$FILE\"", "$FILE"),
        (
            "cat > /tmp/f.py <<'E'\np = 'src/db.js'\nopen(p, 'w').write(open(p).read().replace('a', 'b'))\nE\npython3 /tmp/f.py",
            "src/db.js",
        ),
    ] {
        shop().before_bash(command).advises(UNCHECKED).saying(named).saying("Edit tool");
    }
}

#[test]
fn reads_generation_checked_edits_and_disposable_targets_are_silent() {
    let project = shop();
    for command in [
        "sed -n 1,5p src/app.js | awk '$3 > 5'",
        "git log | awk '{print $1}' > ids.txt",
        "sed s/a/b/ template.txt > new.txt",
        "jq '.a = 1' package.json > t && mv t package.json",
        "sed -i s/a/b/ dist/a.js node_modules/x/a.js yarn.lock /tmp/a.js",
        "cd $(mktemp -d) && sed -i s/a/b/ \"$F\"",
        "cat > fix.sh <<'E'\nsed -i s/a/b/ src/app.js\nE",
        "ssh host sed -i s/a/b/ app.js",
        "python3 - <<'E'\ns = open('src/app.js').read()\nassert 'a' in s\nopen('src/app.js', 'w').write(s.replace('a', 'b'))\nE",
    ] {
        project.before_bash(command).is_silent();
    }
}

#[test]
fn after_the_call_an_unchanged_file_is_named() {
    let two_edits = "sed -i.old s/3000/1/ src/app.js && sed -i.old s/3000/1/ src/db.js";
    shop().run_bash(two_edits).advises(DID_NOT_LAND).saying("src/db.js").not_saying("app.js");
    for command in [
        "sed -i.old s/none/1/ src/*.js",
        "for f in src/app.js src/db.js; do sed -i.old s/none/1/ $f; done",
        "grep -rl = src | xargs perl -pi -e s/none/1/",
    ] {
        shop().run_bash(command).advises(DID_NOT_LAND).saying("src/app.js and src/db.js");
    }
}

#[test]
fn after_the_call_a_landed_failed_or_undone_edit_is_silent() {
    for command in [
        "sed -i.old s/3000/1/ src/app.js",
        "sed -i.old s/3000/1/ src/*.js",
        "for f in src/app.js src/db.js; do sed -i.old s/3000/1/ $f; done",
        "sed -i.old s/none/1/ src/app.js && false",
        "cp src/app.js keep && sed -i.old s/3000/1/ src/app.js && cp keep src/app.js",
        "perl -pi -e s/3000/1/ src/app.js; cat src/app.js; perl -pi -e s/1/3000/ src/app.js",
        "sed -i.old s/3000/1/ src/app.js && git checkout -q .",
        "sed -i.old s/3000/1/ src/app.js && git --git-dir .git reset -q --hard",
    ] {
        shop().committed().run_bash(command).is_silent();
    }
}

#[test]
fn verify_mode_speaks_only_afterwards_and_skipped_files_never() {
    let project = shop().config("[edit-guard]\nmode = \"verify\"\nskip = [\"src/db.js\"]\n");
    project.before_bash("sed -i.old s/none/1/ src/app.js").is_silent();
    project.run_bash("sed -i.old s/none/1/ src/app.js").advises(DID_NOT_LAND);
    project.run_bash("sed -i.old s/none/1/ src/db.js").is_silent();
}

#[test]
fn a_broken_config_is_told_to_the_user_once_and_stops_nothing() {
    let project = shop().config("[edit-guard]\nmode = \"loud\"\n");
    project.before_bash("sed -i s/a/b/ src/app.js").notifies("guardrails.toml:2");
    project.before_bash("sed -i s/a/b/ src/app.js").is_silent();
}
