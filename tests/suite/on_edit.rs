//! typecheck-on-edit and lint-on-edit.

use real_hosts::{Agent, Project, edit, read, say, shell, write};
use testkit::tools;

const TSCONFIG: &str = r#"{"compilerOptions": {"strict": true, "lib": ["es5"], "types": []}}"#;

#[test]
fn the_model_sees_a_new_error_in_an_importer_and_no_old_one() {
    for version in ["typescript@5.9.3", "typescript@7.1.2"] {
        let project = Project::new()
            .file("guardrails.toml", "[typecheck-on-edit]\ndeadline-ms = 12000\n")
            .file("tsconfig.json", TSCONFIG)
            .file("src/price.ts", "export const price = 1;\nexport const old: boolean = 1;\n")
            .file("src/cart.ts", "import { price } from './price';\nexport const total = () => price;\n")
            .file(
                "src/page.ts",
                "import { total } from './cart';\nlet old: boolean = 1;\nlet n: number = total();\n",
            )
            .commit();
        let modules = tools::npm(&[version]).root().join("node_modules");
        std::os::unix::fs::symlink(modules, project.path("node_modules")).unwrap();
        let project = project.install(&["typecheck-on-edit"]);
        project.session(Agent::Claude).run([
            read("src/price.ts").quiet(),
            edit("src/price.ts", "export const price = 1;", "// Free now.\nexport const price = 'free';")
                .sees_once("src/page.ts:3:5: TS2322 Type 'string' is not assignable to type 'number'.")
                .never_sees("'boolean'"),
            shell("cd src && sed -i.bak \"s/'free'/0/\" price.ts").quiet(),
            shell("rm price.ts && false").sees("src/cart.ts:1:23: TS2307").never_sees("'boolean'"),
        ]);
        let server =
            project.path("~/.local/state/guardrails/v1/typecheck-on-edit").read_dir().unwrap().next();
        let socket = server.unwrap().unwrap().path().join("socket");
        assert!(socket.exists(), "the server did not outlive the host");
        assert!(
            project
                .command(project.path(".claude/hooks/guardrails"))
                .arg("uninstall")
                .output()
                .unwrap()
                .status
                .success()
        );
        assert!(!socket.exists(), "the server outlived its uninstall");
    }
}

#[test]
fn a_check_that_misses_its_deadline_is_told_at_the_stop() {
    let config = "[typecheck-on-edit]\ndeadline-ms = 2000\n[[typecheck-on-edit.command]]\nfiles = ['*.txt']\n\
        run = 'if [ -e a.txt ]; then sleep 7; grep -Hn wrong a.txt | sed s/:w/:\\ w/; fi'";
    let project = Project::new().file("guardrails.toml", config).commit().install(&["typecheck-on-edit"]);
    project.session(Agent::Claude).run([
        write("a.txt", "wrong here\n").sees("[typecheck-on-edit/not-checked]"),
        say("Done.").sees("a.txt:1:1: wrong here"),
        say("I will mend it."),
    ]);
}

#[test]
fn a_missing_checker_is_told_to_the_user_and_not_the_model() {
    let project =
        Project::new().file("tsconfig.json", TSCONFIG).file("node_modules/typescript/package.json", "{}");
    project.install(&["typecheck-on-edit"]).session(Agent::Claude).run([
        write("a.ts", "export {};\n").tells_user("TypeScript is not installed").never_sees("not installed"),
        write("b.ts", "export {};\n").quiet(),
    ]);
}

#[test]
fn the_model_sees_a_broken_house_rule_on_added_lines_only() {
    let project = Project::new()
        .file("guardrails.toml", "[[lint-on-edit.rule]]\nfiles = ['*.ps1']\nascii-only = true\n")
        .file("Copy.ps1", "# old \u{2014} dash\n$n = 1\n")
        .file("make.sh", "echo '# \u{2026}' >> Copy.ps1\n")
        .commit()
        .install(&["lint-on-edit"]);
    project.session(Agent::Claude).run([
        read("Copy.ps1").quiet(),
        edit("Copy.ps1", "$n = 1", "$n = 2").quiet(),
        edit("Copy.ps1", "$n = 2", "$n =\u{a0}3")
            .sees("Copy.ps1:2: U+00A0 (no-break space)")
            .never_sees("U+2014"),
        shell("sh make.sh").sees_once("Copy.ps1:3: U+2026").never_sees("U+00A0"),
    ]);
}
