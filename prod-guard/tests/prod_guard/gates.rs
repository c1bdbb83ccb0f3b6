use crate::*;

const CONFIG: &str = r#"
[[prod-guard.gate]]
command = "Freeze-Source.ps1"
environment-file = "config/project.json"
undo = ["-Unfreeze"]

[[prod-guard.gate]]
command = "ops/purge.py"
environment-file = "config/project.json"

[[prod-guard.gate]]
command = "make cutover"
environment-file = "config/project.json"
"#;

const GATED: &str = r"
    ./ops/Freeze-Source.ps1 -Force
    pwsh -NoProfile -ExecutionPolicy Bypass -File 'ops\freeze-source.ps1'
    pwsh -Command '& ./ops/Freeze-Source.ps1 -Confirm:$false'
    pwsh ops/Freeze-Source.ps1 -WhatIf:\$false
    cd ops && timeout 60 python3 -u purge.py
    uv run ops/purge.py
    make -j 4 cutover
";

fn project(environment: impl AsRef<[u8]>) -> Sandbox {
    Sandbox::new(BINARY).config(CONFIG).file("config/project.json", environment)
}

#[test]
fn a_gated_script_asks_on_prod_and_nowhere_else() {
    asks(&project(r#"{"environment": "prod"}"#), "gated", GATED);
    for safe in ["dev", "test", "Staging", "sandbox", "local"] {
        is_silent(&project(format!(r#"{{"Environment": "{safe}"}}"#)), GATED);
    }
}

#[test]
fn previews_undoing_and_mentions_pass_on_prod() {
    is_silent(
        &project(r#"{"environment": "prod"}"#),
        "pwsh ops/Freeze-Source.ps1 -whatif
         pwsh -Command './ops/Freeze-Source.ps1 -unfreeze'
         pwsh -Command 'Get-Content ops/Freeze-Source.ps1'
         pwsh ops/Test-Script.ps1 ops/Freeze-Source.ps1
         python3 ops/purge.py --dry-run
         python3 -m py_compile ops/purge.py
         git add ops/purge.py
         make test",
    );
}

#[test]
fn any_doubt_means_prod_and_the_message_says_which() {
    for (content, why) in [
        ("{}", "has no `environment` field"),
        (r#"{"environment": "uat"}"#, r#"unknown environment "uat""#),
        (r#"{"environment": null}"#, "unknown environment"),
        (r#"{"environment": "dev", "Environment": "prod"}"#, "says prod"),
        (r#"{"environment": "dev""#, "is unreadable"),
        ("", "is unreadable"),
    ] {
        project(content).before_bash("make cutover").asks("prod-guard/gated").saying(why);
    }
    Sandbox::new(BINARY).config(CONFIG).before_bash("make cutover").saying("config/project.json is missing");
    let dev = project(r#"{"environment": "dev"}"#);
    dev.before_bash("cp live.json config/project.json && make cutover").saying("this line changes");
    dev.before_bash("ssh web make cutover").saying("runs on web");
}

#[test]
fn assert_stops_a_script_on_prod_and_is_loud_when_forced() {
    let utf16: Vec<u8> =
        "\u{feff}{\"environment\": \"dev\"}\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let project = Sandbox::new(BINARY)
        .file("prod.json", r#"{"environment": "prod"}"#)
        .file("saved-by-powershell.json", utf16)
        .file("dev.env", "export ENVIRONMENT='dev' # mine\n")
        .file("nested.yml", "preview:\n  environment: dev\n");
    for (arguments, code, says) in [
        ("prod.json", 1, "Refused on prod"),
        ("absent.json", 1, "absent.json is missing"),
        ("nested.yml", 1, "no `environment` field"),
        ("prod.json --force", 0, "FORCED ON PRODUCTION"),
        ("prod.json --what-if", 0, "A real run would be refused"),
        ("prod.json --froce", 1, "--froce"),
        ("saved-by-powershell.json", 0, ""),
        ("dev.env --force", 0, ""),
    ] {
        let ran = project.run(
            &["assert", "--environment-file"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>(),
        );
        let said = String::from_utf8_lossy(&ran.stderr);
        assert!(
            ran.status.code() == Some(code) && said.contains(says) && said.is_empty() == says.is_empty(),
            "{arguments}: {said}"
        );
    }
}

#[test]
fn doctor_hears_of_a_gate_that_matches_nothing() {
    let project = Sandbox::new(BINARY).config(CONFIG).file("ops/purge.py", "");
    let said = String::from_utf8(project.run(&["--examine"]).stdout).unwrap();
    assert!(
        said.contains("Freeze-Source.ps1")
            && said.contains("project.json is missing")
            && !said.contains("purge.py"),
        "{said}"
    );
}
