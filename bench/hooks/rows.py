"""The hook calls that are timed: one function for each table."""

from __future__ import annotations

import itertools
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .shop import LINE, SOURCE, Shop
from .timing import Row

BEFORE_SHELL = (
    "memory-guard tdd-guard edit-guard typecheck-on-edit write-guard review-lockout ask-limit prod-guard"
)
AFTER_SHELL = "lint-on-edit done-guard pii-scrub"
FIRING_ROUNDS = 200


@dataclass
class Peers:
    safety_net: list[str] | None
    shell_hooks: Path | None


def each_guard(shop: Shop, commands: list[str], prompts: list[str], peers: Peers) -> list[Row]:
    before, after = [shop.before_bash(it) for it in commands], [shop.after_bash(it) for it in commands]
    rows = [Row(guard, shop.hook(guard), before) for guard in BEFORE_SHELL.split()]
    rows += [Row(guard, shop.hook(guard), after) for guard in AFTER_SHELL.split()]
    rows.append(Row("correction-hook", shop.hook("correction-hook"), [shop.prompt(it) for it in prompts]))
    rows.append(Row("session-sync", shop.hook("session-sync"), [shop.prompt(it) for it in prompts]))
    if peers.safety_net:
        rows.append(Row("cc-safety-net (peer)", peers.safety_net, before, every=10))
    if peers.shell_hooks:
        write = [shop.before("Write", shop.writing("src/tax.js", SOURCE))]
        for name in ("memory-guard", "tdd-guard"):
            script = ["/bin/bash", str(peers.shell_hooks / name / "hook.sh")]
            rows.append(Row(f"{name} in shell (peer)", script, write, every=10))
    return rows


def default_pack(shop: Shop, commands: list[str], prompts: list[str]) -> list[Row]:
    write, read = shop.writing("src/tax.js", SOURCE), {"file_path": str(shop.root / "src/tax.js")}
    events = {
        "Before a shell call": [shop.before_bash(it) for it in commands],
        "Before one that writes a file": [shop.before_bash("echo more >> notes.txt")],
        "After a shell call": [shop.after_bash(it) for it in commands],
        "Before a write": [shop.before("Write", write)],
        "After a write": [shop.after("Write", write, {"type": "update"})],
        "After a read": [shop.after("Read", dict(read), {"type": "text", "file": {"content": LINE * 100}})],
        "A prompt": [shop.prompt(it) for it in prompts],
        "A stop": [shop.stop("Which of the two would you like?")],
        "A session's start": [shop.payload("SessionStart", source="startup")],
    }
    return [Row(name, shop.hook("guardrails-hook"), inputs) for name, inputs in events.items()]


def firing(shop: Shop) -> list[Row]:
    shop.write(
        "guardrails.toml",
        '[[lint-on-edit.rule]]\nfiles = ["*.ps1"]\nascii-only = true\n\n[ask-limit]\nmax = 0\n',
    )
    shop.write("a.ps1", "'a \u2014 b'\n")
    shop.write("drafts/plan.txt", "not in git\n")
    shop.run(*shop.hook("review-lockout"), "lock", "--agent", "builder", "src/tax.js")
    source = shop.writing("src/tax.js", SOURCE)
    calls = {
        "memory-guard": shop.before_bash("echo more >> MEMORY.md"),
        "tdd-guard": shop.before("Write", shop.writing("src/untested.js", SOURCE)),
        "edit-guard": shop.before_bash("sed -i s/1/2/ src/tax.js"),
        "lint-on-edit": shop.after("Write", shop.writing("a.ps1", "'a \u2014 b'\n"), {"type": "create"}),
        "correction-hook": shop.prompt("no, I told you to never edit the lockfile by hand"),
        "write-guard": shop.before_bash("echo x >> ~/.bashrc"),
        "review-lockout": shop.before("Write", source, agent_type="builder", agent_id="1"),
        "ask-limit": shop.before("AskUserQuestion", {"questions": []}),
        "pii-scrub": shop.after_bash("git log", "Author: someone@made-up.net\n" * 20),
        "prod-guard": shop.before_bash("terraform destroy"),
        "prod-guard (asks git)": shop.before_bash("rm -rf drafts"),
    }
    rows = [Row(name, shop.hook(name.split()[0]), [call], prints=True) for name, call in calls.items()]

    # A stop is refused once a turn, so each round has a session of its own.
    def in_session(payload: bytes, number: int) -> bytes:
        return json.dumps(json.loads(payload) | {"session_id": f"stop-{number}"}).encode()

    for number in range(FIRING_ROUNDS + 1):
        shop.run(*shop.hook("done-guard"), stdin=in_session(shop.after("Write", source, {}), number))
    stops = [in_session(shop.stop("Done, the bug is fixed."), number) for number in range(FIRING_ROUNDS + 1)]
    return [*rows, Row("done-guard", shop.hook("done-guard"), stops, prints=True)]


def type_error(shop: Shop, typescript: Path) -> list[Row]:
    """Each call follows an edit that brings an error on another name."""
    (shop.root / "node_modules").mkdir()
    (shop.root / "node_modules/typescript").symlink_to(typescript)
    shop.write("tsconfig.json", '{"compilerOptions": {"strict": true, "noEmit": true}}')
    shop.write("src/rate.ts", "export const rate: number = 1;\n")
    guard, write, numbers = shop.hook("typecheck-on-edit"), shop.writing("src/rate.ts", ""), itertools.count()

    def edit() -> None:
        shop.run(*guard, stdin=shop.before("Write", write))
        shop.write("src/rate.ts", f"export const rate: number = missing{next(numbers)};\n")

    after = [shop.after("Write", write, {"type": "update"})]
    return [Row("typecheck-on-edit (runs TypeScript)", guard, after, prints=True, prepare=edit)]


def news(shop: Shop) -> list[Row]:
    """Each session starts one commit behind the remote."""
    shop.publish()

    def fall_behind() -> None:
        shop.push()
        shop.run("git", "reset", "-q", "--hard", "HEAD~")

    start = [shop.payload("SessionStart", source="startup")]
    return [Row("session-sync (pulls)", shop.hook("session-sync"), start, prints=True, prepare=fall_behind)]


def growing(shop: Shop) -> list[tuple[Row, Row]]:
    """Each large input, and one ten times as large."""
    script = "s = s.replace('old', 'new')\n"
    kinds: list[tuple[str, str, Callable[[int], bytes]]] = [
        (
            "5,000 chained commands",
            BEFORE_SHELL,
            lambda n: shop.before_bash("ls -l src && " * 5000 * n + "ls"),
        ),
        (
            "A 200 KB heredoc",
            BEFORE_SHELL,
            lambda n: shop.before_bash(f"cat > a.txt <<'E'\n{LINE * 2400 * n}E"),
        ),
        (
            "A Python script of 1,000 lines",
            "edit-guard",
            lambda n: shop.before_bash(
                f"python3 - <<'E'\ns = open('a').read()\n{script * 1000 * n}open('a', 'w').write(s)\nE"
            ),
        ),
        (
            "A 1 MB write",
            "memory-guard tdd-guard write-guard pii-scrub guardrails-hook",
            lambda n: shop.before("Write", shop.writing("src/tax.js", LINE * 12000 * n)),
        ),
        (
            "1 MB of output",
            f"{AFTER_SHELL} guardrails-hook",
            lambda n: shop.after_bash("npm test", LINE * 12000 * n),
        ),
        (
            "A 100 KB prompt",
            "correction-hook",
            lambda n: shop.prompt("Please look at the cart page next. " * 3000 * n),
        ),
    ]
    return [
        (Row(f"{name}|{guard}", shop.hook(guard), [make(1)]), Row("", shop.hook(guard), [make(10)]))
        for name, guards, make in kinds
        for guard in guards.split()
    ]


def large_tree(shop: Shop, rounds: int) -> list[Row]:
    """tdd-guard among 50,000 files, a fifth of them tests."""
    for number in range(50_000):
        name = f"part{number}.test.js" if number % 5 == 0 else f"part{number}.js"
        shop.write(f"packages/p{number // 500}/src/d{number // 25 % 20}/{name}", LINE * 20)
    imports = "".join(f"import '../src/far{number}';\n" for number in range(rounds + 1))
    shop.write("tests/all.test.js", imports)
    far = [shop.before("Write", shop.writing(f"src/far{number}.js", SOURCE)) for number in range(rounds + 1)]
    untested = shop.before("Write", shop.writing("src/untested.js", SOURCE))
    return [
        Row("Searches, and finds a test that imports the file", shop.hook("tdd-guard"), far, prints=False),
        Row("The same file again", shop.hook("tdd-guard"), far[-1:], prints=False),
        Row("Searches, and refuses", shop.hook("tdd-guard"), [untested], prints=True),
    ]
