"""The commands that are timed."""

from __future__ import annotations

import json
import random
import shutil
from collections.abc import Callable
from pathlib import Path

from .shop import LINE, Shop
from .timing import Row

CONFIG = """
[promote-gate]
harness = "true"

[[lint-on-edit.rule]]
files = ["*.ps1"]
ascii-only = true
"""


def small(shop: Shop, binaries: Path, spare: Shop) -> list[Row]:
    """`spare` is a project to install into."""
    shop.write("guardrails.toml", CONFIG)
    shop.write("guardrails.test.toml", '[[case]]\nname = "a read"\nrun = "ls"\nexpect = "pass"\n')
    shop.publish()
    install, uninstall = (
        [str(binaries / "guardrails"), verb, "--project", str(spare.root)]
        for verb in ("install", "uninstall")
    )

    def row(name: str, line: str, prepare: Callable[[], object] = lambda: None) -> Row:
        program, *arguments = line.split()
        return Row(name, shop.hook(program) + arguments, [b""], prepare=prepare)

    def clear() -> None:
        shutil.rmtree(spare.root / ".claude", ignore_errors=True)

    return [
        Row("guardrails install, the default pack", install, [b""], prepare=clear),
        Row("guardrails uninstall", uninstall, [b""], prepare=lambda: shop.run(*install)),
        row("guardrails list", "guardrails list"),
        row("guardrails doctor, with `--all`", "guardrails doctor"),
        row("guardrails explain", "guardrails explain ls"),
        row("guardrails test, one case", "guardrails test"),
        row("guardrails log", "guardrails log"),
        row("guardrails rules", "guardrails rules list"),
        row("review-lockout list", "review-lockout list"),
        row("promote-gate, to a remote on the same disk", "promote-gate", shop.push),
    ]


def growing(shop: Shop) -> list[tuple[Row, Row]]:
    """Each command on a large input, and on one ten times as large."""
    shop.write("guardrails.toml", CONFIG)

    def rows(times: int) -> list[Row]:
        table, script, history = f"users{times}.csv", f"script{times}.ps1", f"history{times}.jsonl"
        users = [f"{number:07},someone\n" for number in range(100_000 * times)]
        shop.write(table, "id,owner\n" + "".join(users))
        shop.write(f"shuffled-{table}", "id,owner\n" + "".join(random.sample(users, len(users))))
        shop.write(script, LINE * 12_000 * times)
        shop.write(history, "".join(recorded_call(shop, number) for number in range(1000 * times)))
        compare = [f"shuffled-{table}", "--source", table, "--require", "owner", "--key", "id"]
        return [
            Row("100,000 rows|drift-check", [*shop.hook("drift-check"), *compare], [b""]),
            Row("A 1 MB file|lint-on-edit FILE", [*shop.hook("lint-on-edit"), script], [b""]),
            Row("A 10 MB stream|pii-scrub", shop.hook("pii-scrub"), [LINE.encode() * 120_000 * times]),
            Row("1,000 calls|guardrails backtest", [*shop.hook("guardrails"), "backtest", history], [b""]),
        ]

    return list(zip(rows(1), rows(10), strict=True))


def recorded_call(shop: Shop, number: int) -> str:
    """A shell call and its result, as Claude Code records them."""
    command = (
        f"sed -i s/a/b/ src/part{number}.js" if number % 20 == 0 else f"grep -n rate src/part{number}.js"
    )
    parts = {
        "assistant": {"type": "tool_use", "id": str(number), "name": "Bash", "input": {"command": command}},
        "user": {"type": "tool_result", "tool_use_id": str(number), "content": LINE * 10},
    }
    records = (
        {"type": role, "uuid": f"{role}{number}", "cwd": str(shop.root), "message": {"content": [part]}}
        for role, part in parts.items()
    )
    return "".join(json.dumps(record) + "\n" for record in records)
