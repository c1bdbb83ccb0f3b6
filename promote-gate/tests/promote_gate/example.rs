//! Follows examples/tenant-migration/README.md.

use std::path::Path;
use std::{env, fs};

use crate::*;

#[test]
fn the_example_is_promoted_until_its_mapping_drifts() {
    let project = Sandbox::new(BINARY);
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/tenant-migration/.");
    assert!(project.command("cp").arg("-R").args([&example, project.root()]).status().unwrap().success());
    fs::create_dir_all(project.path(".claude/hooks")).unwrap();
    for tool in ["drift-check", "prod-guard"] {
        std::os::unix::fs::symlink(testkit::built(tool), project.path(".claude/hooks").join(tool)).unwrap();
    }
    let project = project.published();
    assert!(promotes(&project, &[]).contains("In sync"));

    let joiner = "eli.novak@fabrikam.example,Eli Novak,Sales\n";
    project.commit_in(".", "data/source-users.csv", &(project.read("data/source-users.csv") + joiner));
    project.git(&["push", "-q"]);
    assert!(
        refuses(&project, "harness-failed").contains("\"eli.novak@fabrikam.example\" is not in the mapping")
    );

    assert!(project.command("sh").arg("ops/build-mapping.sh").status().unwrap().success());
    project.git(&["commit", "-q", "-a", "-m", "Map the new user"]);
    project.git(&["push", "-q"]);
    promotes(&project, &[]);
    assert_live(&project, &project.git(&["rev-parse", "HEAD"]), "promoted/stable/2");

    let freeze = |arguments: &[&str]| {
        project.command("sh").arg("ops/freeze-source.sh").args(arguments).output().unwrap()
    };
    assert_eq!(freeze(&[]).status.code(), Some(1));
    assert!(freeze(&["--what-if"]).status.success());
}
