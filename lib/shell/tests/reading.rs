//! Rows of shell text and what must be read from it.
#![allow(clippy::unwrap_used)]

use std::path::Path;

use agent_guardrails_shell::{self as shell, Certainty, Command, Effect, Limit, Script, Start, Word};

fn start() -> Start<'static> {
    Start { cwd: Path::new("/shop"), home: Some(Path::new("/home/me")), temp: None, root: Path::new("/shop") }
}

fn bash(text: &str) -> Script {
    shell::bash(text, start()).unwrap()
}

/// `?` marks an unknown word and `~` some of a pattern's files.
fn show(word: &Word) -> String {
    let mark = match word.certainty() {
        Certainty::Unknown { .. } => "?",
        Certainty::Among => "~",
        _ => "",
    };
    format!("{mark}{}", word.text().strip_prefix("/shop/").unwrap_or(word.text()))
}

fn commands(script: &Script, keep: impl Fn(&Command) -> bool) -> String {
    let line = |command: &Command| command.words.iter().map(show).collect::<Vec<_>>().join(",");
    script
        .commands
        .iter()
        .filter(|it| !it.words.is_empty() && keep(it))
        .map(line)
        .collect::<Vec<_>>()
        .join("; ")
}

fn effects(script: &Script) -> String {
    let line = |effect: &Effect| match effect {
        Effect::Write { target, append, .. } => {
            format!("{} {}", if *append { "append" } else { "write" }, show(target))
        }
        Effect::Rewrite { target, can_miss, .. } => {
            format!("{} {}", if *can_miss { "risk" } else { "rewrite" }, show(target))
        }
        Effect::Format { target } => format!("format {}", show(target)),
        Effect::Copy { from, to, .. } => format!("copy {} {}", show(from), show(to)),
        Effect::Move { from, to, .. } => format!("move {} {}", show(from), show(to)),
        Effect::Link { at, .. } => format!("link {}", show(at)),
        Effect::Remove { target, recursive } => {
            format!("{} {}", if *recursive { "wipe" } else { "remove" }, show(target))
        }
        Effect::MakeFolder { target } => format!("mkdir {}", show(target)),
        Effect::Touch { target } => format!("touch {}", show(target)),
        Effect::Patch { .. } => "patch".into(),
    };
    let local = script.commands.iter().filter(|command| command.remote.is_none());
    local.flat_map(|command| &command.effects).map(line).collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn check(rows: &[(&str, &str)], read: impl Fn(&str) -> String) {
    let wrong = rows
        .iter()
        .map(|(text, expected)| (text, expected, read(text)))
        .filter(|(_, expected, got)| *expected != got);
    let wrong: Vec<_> = wrong
        .map(|(text, expected, got)| format!("{text}\n  expected {expected:?}\n       got {got:?}"))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn words_and_commands_are_found_as_bash_finds_them() {
    let rows = [
        (r#"a 'b c' "d $HOME" e\ f $'g\th' "" # no"#, "a,b c,d /home/me,e f,g\th,"),
        ("rm -rf $A/$B-x", "rm,-rf,?$A/$B-x"),
        ("echo ==; rm x", "echo,==; rm,x"),
        ("ls\n\\\n rm x", "ls; rm,x"),
        ("a\r\nb c\r\n", "a; b,c"),
        ("echo `a` `b`", "a; b; echo,?`a`,?`b`"),
        ("echo \"$(a \"b\")\" '$(c)'", "a,b; echo,?$(a \"b\"),$(c)"),
        ("x='a b'; c $x \"$x\"", "c,a,b,a b"),
        ("x=(a 'b c'); d \"${x[@]}\" ${x[1]}", "d,a,b c,b,c"),
        ("f=src/a.js; x ${f%.js}.ts ${f##*/} ${f/a/b} ${g:-d}", "x,src/a.ts,a.js,src/b.js,?${g:-d}"),
        ("x a{,.bak} {1..3} '{a,b}' {}", "x,a,a.bak,1,2,3,{a,b},{}"),
        ("for f in a b; do x $f; done", "x,a; x,b"),
        ("if a; then b; elif c; then d; else e; fi", "a; c; b; d; e"),
        ("case $x in a|b) c;; *) d;; esac; [[ -f $(e) && a > b ]]; ((n++))", "c; d; e"),
        ("f() { rm \"$1\"; f; }; g() { no; }; f a", "rm,a; f"),
        ("sudo -u me env A=1 timeout 5 nice -n 1 /bin/rm x", "/bin/rm,x"),
        (
            "npx -y prisma@latest migrate; pnpm -C web exec tsc; command -v rm",
            "prisma,migrate; tsc; command,-v,rm",
        ),
        ("bash -lc 'a; eval \"b c\"'; echo d | sh", "a; b,c; echo,d; sh; d"),
        ("echo a b | xargs rm -r", "echo,a,b; rm,-r,a,b"),
        ("D=x; bash -c 'rm $D'; export D; bash -c 'rm $D'", "rm,?$D; rm,x"),
        ("if a; then d=x; fi; rm $d", "a; rm,?$d"),
        ("trap 'rm x' EXIT; a", "trap,rm x,EXIT; a; rm,x"),
        (
            "python3 -c 'import os; os.system(\"git clean -fd\")'",
            "python3,-c,import os; os.system(\"git clean -fd\"); git,clean,-fd",
        ),
    ];
    check(&rows, |text| commands(&bash(text), |_| true));
    assert!(rows.iter().all(|(text, _)| bash(text).understood));
}

#[test]
fn a_heredoc_is_data_unless_something_runs_it() {
    let rows = [
        ("cat <<'E' 2>&1 | tail\nrm a\nE\nb", "cat; tail; b"),
        ("cat <<E; b\nrm a\nE", "cat; b"),
        ("<<E cat\nrm a\nE", "cat"),
        ("a <<E <<F\nrm a\nE\nrm b\nF\nc", "a; c"),
        ("a <<E\n  E\nrm a\nE", "a"),
        ("a <<-E\n\trm a\n\tE\nb", "a; b"),
        ("a <<''\nrm a\n\nb", "a; b"),
        ("a <<E\n$(b) \\$(c)\nE", "b; a"),
        ("a <<'E'\n$(b) `c`\nE", "a"),
        ("a \"$(cat <<'E'\nit's ) here\nE\n)\"; b", "cat; a,it's ) here; b"),
        ("a $((1 << 2)); b", "a,?$((1 << 2)); b"),
        ("bash <<'E'\nrm a\nE", "bash; rm,a"),
        ("cat > s.sh <<'E'\n#!/bin/sh\nrm $1\nE\n./s.sh a", "cat; sh,./s.sh,a; rm,a"),
    ];
    check(&rows, |text| commands(&bash(text), |_| true));
}

#[test]
fn effects_land_in_the_directory_that_the_shell_is_in() {
    let rows = [
        ("cd d && echo x > f; (cd ..; a >> g); b 2> h", "write d/f; append g; write d/h"),
        ("a > /dev/null 2>&1; b >&2; c <<< x", ""),
        ("pushd d; popd; cd e; cd -; > f", "write f"),
        ("cd \"$X\" && touch f; touch ~/g", "touch ?$X/f; touch /home/me/g"),
        ("t=$(mktemp -d); cd $t; rm -rf x", "wipe /tmp/tmp.2/x"),
        (
            "a | tee -a f g; dd of=h; curl -o i u; truncate -s0 j",
            "append f; append g; write h; write i; write j",
        ),
        (
            "cp -t d a; mv a b; ln -s x y; rm -- -f; rm a --recur",
            "copy a d/; move a b; link y; remove -f; wipe a",
        ),
        ("git -C d rm -r x; git checkout main; git checkout HEAD a.js", "wipe d/x; rewrite a.js"),
        ("find src -name '*.o' -delete; find . -mtime +1 -exec rm {} +", "wipe src/**/*.o; remove ~**/*"),
        ("rsync -a --delete a/ b; rsync -n a c; scp a host:b", "wipe ~b/**/*; copy a/ b"),
        (
            "git --git-dir .git -c a=b --config-env c=D rm a; git --work-tree ../w restore b",
            "remove a; rewrite /w/b",
        ),
        ("git clone host:me/tools.git; git clone url here; git clone --help", "mkdir tools; mkdir here"),
        (
            "python3 -m venv --prompt p a; uv venv -p 3.13 b; cargo new c; cargo test d",
            "mkdir a; mkdir b; mkdir c",
        ),
        (
            "npm create vite@latest a -- -t vue; npx create-next-app@latest b --ts; npm i c d",
            "mkdir a; mkdir b",
        ),
        ("fd -t d '^cache$' web -x rm -r; fd '\\.tmp$' | xargs rm", "wipe ~web/**/cache; remove ~**/*.tmp"),
        (
            "git archive -o a HEAD; git format-patch -1 -o b; openssl req -keyout c",
            "touch a; mkdir b; touch c",
        ),
        ("rsync -avo a b; scp -i key -P 22 host:c d", "copy a b; copy ?host:c d"),
        ("git show HEAD:a > a; git show HEAD:a > b", "rewrite a; write b"),
        ("fd -e js -x mv {} {.}.ts", "move ~**/*.js ?{.}.ts"),
        ("npx prettier --write src; black --check .", "format src"),
        ("ssh host 'rm -rf x' > log; docker exec c rm y", "write log"),
        ("ls *.js | while read f; do mv \"$f\" \"${f%.js}.ts\"; done", "move *.js ~*.ts"),
    ];
    check(&rows, |text| effects(&bash(text)));
}

#[test]
fn edits_in_place_are_known_in_every_spelling() {
    let rows = [
        ("sed -i s/a/b/ 2>/dev/null f g", "risk f; risk g"),
        (
            "sed -i '' -e s/a/b/ -e s/c/d/ f; gsed -Ei s/a/b/ g; sed s/a/b/ h --in-pl",
            "risk f; risk g; risk h",
        ),
        ("sed -i .bak s/a/b/ f", "copy f f.bak; risk f"),
        ("sed -n -e /-i/p f; sed -es/i/I/ f; perl -Ilib t.pl f", ""),
        ("sed -i '/a/!q1' f; sed -i 's/a/q1/' g", "rewrite f; risk g"),
        ("perl -0777pi -e s/a/b/ f; perl -i -pe 's/a/b/ or die' g", "risk f; rewrite g"),
        ("awk -i inplace -v a=1 '{print}' f", "risk f"),
        ("sed s/a/b/ f > t && mv t f", "write t; risk f; remove t"),
        ("cat f | grep -v a | sort > t; cat t > f", "write t; risk f"),
        ("cp f t; awk 1 t > f", "copy f t; risk f"),
        ("jq .a=1 f > t && mv t f; head -n 5 g | sponge g", "write t; rewrite f; remove t; rewrite g"),
        ("echo \"$(sed s/a/b/ f)\" > f; echo \"$(sed s/a/b/ f)\" > g", "risk f; write g"),
        ("t=$(awk 1 f); printf '%s\\n' \"$t\" > f; cat <<< \"$(jq . g)\" > g", "risk f; rewrite g"),
        ("t=$(< f); echo \"${t//a/b}\" > f; t=$(cat g); echo \"$t\" | sed s/a/b/ > g", "risk f; risk g"),
        (
            "fd -e py -x sed -i s/a/b/; fd -X sd a b {} \\; -g '*.md' docs",
            "risk ~**/*.py; risk ~docs/**/*.md",
        ),
        ("git ls-files '*.go' | xargs sed -i s/a/b/", "risk ~**/*.go"),
        ("grep -rl a src --include='*.js' | xargs sed -i s/a/b/", "risk ~src/**/*.js"),
        ("find src -name '*.js' -exec sh -c 'sed -i s/a/b/ \"{}\"' \\;", "risk src/**/*.js"),
        (
            "for f in *.md; do sed s/a/b/ $f > $f.t && mv $f.t $f; done",
            "write ~*.md.t; risk *.md; remove ~*.md.t",
        ),
    ];
    check(&rows, |text| effects(&bash(text)));
}

#[test]
fn a_python_rewrite_is_risky_unless_it_fails_on_a_miss() {
    let rows = [
        ("s = s.replace('a', 'b')", "risk f"),
        ("s = re.sub(r'a+', 'b', s, flags=re.M)", "risk f"),
        ("s = re.compile('a').sub('b', s)", "risk f"),
        ("if 'a' in s: s = s.replace('a', 'b')\nelse: print('not found')", "risk f"),
        ("s = ''.join(l for l in s.splitlines(True) if 'a' not in l)", "risk f"),
        ("s = s[:s.find('a')]", "risk f"),
        ("l = s.split('\\n'); l.insert(3, 'x'); s = '\\n'.join(l)", "risk f"),
        ("assert 'one' in s\ns = s.replace('one', '1').replace('two', '2')", "risk f"),
        ("if 'a' not in s: sys.exit(0)\ns = s.replace('a', 'b')", "risk f"),
        ("assert s.count('a') == 1\ns = s.replace('a', 'b')", "rewrite f"),
        ("if 'a' not in s: raise SystemExit('gone')\ns = s.replace('a', 'b')", "rewrite f"),
        ("i = s.index('a'); s = s[:i] + 'b' + s[i:]", "rewrite f"),
        ("s, n = re.subn('a', 'b', s)\nassert n", "rewrite f"),
        ("t = s.replace('a', 'b')\nassert t != s\ns = t", "rewrite f"),
        ("s = s.replace('old', 'new')\nassert 'new' in s", "rewrite f"),
        ("s = s.replace(re.search('a+', s).group(0), '')", "rewrite f"),
        ("for a, b in [('x', 'y'), ('p', 'q')]:\n assert a in s\n s = s.replace(a, b)", "rewrite f"),
        ("def swap(t, a, b):\n assert a in t\n return t.replace(a, b)\ns = swap(s, 'x', 'y')", "rewrite f"),
        (
            "l = s.splitlines()\nfor i, x in enumerate(l):\n if 'a' in x:\n  l[i] = 'b'\n  break\nelse: raise E\ns = ''.join(l)",
            "rewrite f",
        ),
        ("s += 'more'", "rewrite f"),
        ("d = json.loads(s); d['a'] = d['a'].replace('x', 'y'); s = json.dumps(d)", "write f"),
    ];
    check(&rows, |edit| {
        effects(&bash(&format!("python3 - <<'E'\ns = open('f').read()\n{edit}\nopen('f', 'w').write(s)\nE")))
    });
}

#[test]
fn inline_scripts_are_followed_to_their_files() {
    let rows = [
        ("python -c \"p = Path('a') / 'b'; p.write_text(p.read_text().replace('x', 'y'))\"", "risk a/b"),
        (
            "python - f <<E\nwith open(sys.argv[1], 'r+') as h:\n s = h.read(); h.seek(0); h.write(s.replace('a', 'b'))\nE",
            "risk f",
        ),
        (
            "python - <<E\nfor l in fileinput.input('f', inplace=True): print(l.replace('a', 'b'))\nE",
            "risk f",
        ),
        (
            "python - <<E\nfor p in Path('src').rglob('*.py'): p.write_text(p.read_text().replace('a', 'b'))\nE",
            "risk ~src/**/*.py",
        ),
        (
            "python - <<E\nfor p in files(): open(p, 'w').write(open(p).read().replace('a', 'b'))\nE",
            "risk ?p",
        ),
        ("python -c \"open('g', 'w').write(open('f').read().replace('a', 'b'))\"", "write g"),
        (
            "python -c \"shutil.rmtree('a'); os.remove('b'); x.remove('c'); os.rename('d', 'e')\"",
            "wipe a; remove b; move d e",
        ),
        ("python -c \"print('open(\\\"f\\\", \\\"w\\\")')  # os.remove('a')\"", ""),
        ("node -e \"fs.writeFileSync('f', fs.readFileSync('f', 'utf8').split('a').join('b'))\"", "risk f"),
        (
            "node -e \"let s = fs.readFileSync('f'); if (!/a/.test(s)) process.exit(1); fs.writeFileSync('f', s.replace(/a/g, 'b'))\"",
            "rewrite f",
        ),
        (
            "node -e \"['f', 'g'].forEach(p => fs.writeFileSync(p, fs.readFileSync(p).replace('a', 'b')))\"",
            "risk f; risk g",
        ),
        (
            "node -e \"const d = JSON.parse(fs.readFileSync('f')); fs.writeFileSync('f', JSON.stringify(d))\"",
            "write f",
        ),
        ("deno eval \"Deno.writeTextFileSync('f', Deno.readTextFileSync('f').replace('a', 'b'))\"", "risk f"),
        ("node -e \"fs.rmSync(require('node:path').join(process.env.HOME, 'a'))\"", "remove /home/me/a"),
        ("node -e \"fs.rmSync('a', { recursive: true }); fs.appendFileSync('b', 'x')\"", "wipe a; append b"),
    ];
    check(&rows, |text| effects(&bash(text)));
}

#[test]
fn a_failure_counts_only_where_it_reaches_the_status_of_the_line() {
    let rows = [
        ("a && b", "a; b"),
        ("a; b", "b"),
        ("a | b", "b"),
        ("a || true", ""),
        ("a || exit 1; b", "a; b"),
        ("set -eo pipefail; a | b; c", "a; b; c"),
        ("a & b $(c)", "b,?$(c)"),
        ("! a", ""),
    ];
    check(&rows, |text| commands(&bash(text), |command| command.decides_status));
}

#[test]
fn a_cd_that_may_fail_unnoticed_is_remembered() {
    let fallback = |text| bash(text).commands.pop().unwrap().cwd_if_cd_fails.map(|cwd| cwd.to_string());
    assert_eq!(fallback("cd x; rm -r *").as_deref(), Some("/shop"));
    assert_eq!([fallback("cd x && rm -r *"), fallback("cd x || exit; rm -r *")], [None, None]);
}

#[test]
fn powershell_writers_are_understood_and_the_rest_is_not_guessed() {
    let read = |text: &str| {
        let script = shell::powershell(text, start()).unwrap();
        effects(&script) + if script.understood { "" } else { " (and more)" }
    };
    let rows = [
        ("Set-Content -Path src\\a.ts -Value 'x'; 'y' | Add-Content b", "write src/a.ts; append b"),
        ("git log | Out-File -Encoding utf8 -Append log; npm test > out 2>$null", "append log; write out"),
        ("$d = 'old'; cd src; Remove-Item -Recurse -Force \"$d\", b", "wipe src/old; wipe src/b"),
        ("Remove-Item a -WhatIf; Get-Content a | Select-String '>' # > b", ""),
        ("@'\nrm a\n'@ | Set-Content \"a`$b\"", "write a$b"),
        ("Get-ChildItem | Remove-Item -r", "wipe ?$input"),
        ("gci src -Recurse -Include *.a, *.b | Remove-Item", "remove src/**/*.a; remove src/**/*.b"),
        ("Remove-Item (Join-Path $HOME old) -Recurse", "wipe /home/me/old"),
        ("(Get-Content a) -replace '\\(', 'y' | Set-Content a", "risk a"),
        ("(gc a -Raw).Replace('x', 'y') | Out-File a; (gc a) -replace 'x' > b", "risk a; write b"),
        ("$c = Get-Content a; $c = $c -replace 'x', 'y'; Set-Content a $c", "risk a"),
        ("Set-Content a -Value ((gc a) -replace ')', 'y')", "risk a"),
        ("(gc a) | ForEach-Object { $_ -replace 'x{2}', 'y' } | Set-Content a", "risk a"),
        ("$c = gc a; if ($c -notmatch 'x') { throw }; $c.Replace('x', 'y') | sc a", "rewrite a (and more)"),
        ("$gone = (Remove-Item a); $file.Delete()", "remove a (and more)"),
        ("[IO.File]::WriteAllText('a', 'b')", " (and more)"),
        ("if ($x) { Remove-Item a }", "remove a (and more)"),
    ];
    check(&rows, read);
    assert_eq!(effects(&bash("pwsh -NoProfile -Command 'Remove-Item -Recurse a'")), "wipe a");
}

#[test]
fn text_that_makes_no_sense_is_reported_and_the_rest_still_read() {
    for text in ["a ) ; rm x", "fi; rm x", "rm x; echo 'open", "eval \"$X\"; rm x"] {
        let script = bash(text);
        assert_eq!((script.understood, effects(&script).as_str()), (false, "remove x"), "{text}");
    }
}

#[test]
fn limits_are_named_and_blow_ups_become_unknown() {
    let read = |text: String| {
        std::thread::Builder::new().stack_size(8 << 20).spawn(move || shell::bash(&text, start()).err())
    };
    for (text, limit) in [
        ("a".repeat(5 << 20), Some(Limit::Size)),
        ("a;".repeat(200_001), Some(Limit::Commands)),
        (format!("f() {{ a '{}'; }};", "b".repeat(1 << 20)) + &"f;".repeat(200), Some(Limit::Expansion)),
        ("$(".repeat(10_000), Some(Limit::Nesting)),
        ("sudo ".repeat(10_000), Some(Limit::Nesting)),
        (format!("pwsh -c '{}'", "(gc ".repeat(10_000) + &")".repeat(10_000)), None),
        ("( ".repeat(199) + "a" + &" )".repeat(199), None),
        ("x=a;".to_string() + &"x=$x$x;".repeat(100), None),
        ("for a in {1..200}; do ".repeat(8) + "x" + &"; done".repeat(8), None),
        ("a ".to_string() + &"{b,c}".repeat(100), None),
    ] {
        assert_eq!(read(text).unwrap().join().unwrap(), limit);
    }
}
