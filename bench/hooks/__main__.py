"""Prints the tables of docs/performance.md. Needs Linux and GNU time.

cargo build --release && python3 -m bench.hooks --bin target/*/release
"""

from __future__ import annotations

import argparse
import json
import os
import random
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from . import commands, in_host, rows
from .shop import Shop
from .timing import Clock, Row

COMMANDS = [
    "git status --short",
    "cd src && grep -rn 'rate(' . | head -20",
    "npm test 2>&1 | tail -n 30",
    "sed -n '1,80p' src/tax.js",
    "git add -A && git commit -m \"$(cat <<'E'\nRound the rate\n\nIt drifted by a cent.\nE\n)\"",
    "cat > /tmp/probe.py <<'E'\nprint(sum(range(10)))\nE\npython3 /tmp/probe.py",
    "for f in src/*.js; do wc -l $f; done",
]
PROMPTS = ["add a discount field to the cart", "why does the second test fail?", "looks good, commit it"]


def table(title: str, header: str, lines: Iterable[str]) -> None:
    print(f"\n## {title}\n\n| {header} |\n|{'---|' * (header.count('|') + 1)}")
    for line in lines:
        print(f"| {line} |", flush=True)


def sample(file: Path | None, key: str, default: list[str], count: int) -> list[str]:
    found = [json.loads(line)[key] for line in file.open()] if file else default
    return random.sample(found, min(count, len(found)))


def chart(measured: list[Row]) -> None:
    print("\n```text")
    for name, ratio in [("cat", 1.0), *((row.name, row.ratio) for row in measured if row.ratio < 2)]:
        print(f"{name:18} {'█' * round(ratio * 50)} {ratio:.2f}")
    print("```")


def distribution(title: str, clock: Clock, measured: list[Row]) -> None:
    def line(row: Row) -> str:
        tail = f"{row.tail_ratio:.1f}" if row.every == 1 else ""
        return f"{row.name} | {row.median:.2f} | {row.ratio:.2f} | {tail} | {clock.megabytes(row):.1f}"

    table(title, "What | Median, ms | × `cat` | 99th percentile, × `cat` | Memory, MB", map(line, measured))


def medians(title: str, measured: list[Row]) -> None:
    lines = (f"{row.name} | {row.median:.2f} | {row.ratio:.2f}" for row in measured)
    table(title, "What | Median, ms | × `cat`", lines)


def growth(clock: Clock, pairs: list[tuple[Row, Row]]) -> None:
    clock.run([row for pair in pairs for row in pair], 9)
    lines = (
        f"{one.name.replace('|', ' | ')} | {one.median:.1f} | {ten.median:.1f} | "
        f"{ten.median / one.median:.1f} | {clock.megabytes(one):.0f} → {clock.megabytes(ten):.0f}"
        for one, ten in pairs
    )
    table("Large inputs", "Input | Program | ms | Ten times the input, ms | Growth | Memory, MB", lines)


def added_in_host(by_kind: dict[str, dict[str, float]]) -> None:
    def line(kind: str, times: dict[str, float]) -> str:
        bare, idle, pack, *peer = times.values()
        added = " | ".join(f"+{time - bare:.1f}" for time in (idle, pack, *peer))
        return f"{kind} | {bare:.1f} | {added} | {(pack - bare) / (idle - bare):.1f}"

    set_ups = " | ".join(next(iter(by_kind.values())))
    lines = (line(kind, times) for kind, times in by_kind.items())
    table("A call in Claude Code", f"Call, ms | {set_ups} | Pack ÷ do-nothing", lines)


def run(args: argparse.Namespace, home: Path) -> None:
    lines = sample(args.commands, "command", COMMANDS, args.rounds)
    prompts = sample(args.prompts, "prompt", PROMPTS, args.rounds)
    node = shutil.which("node") or "node"
    peers = rows.Peers(
        args.safety_net and [node, str(args.safety_net), "hook", "--claude-code"], args.shell_hooks
    )

    def enter(name: str, *guards: str) -> tuple[Shop, Clock]:
        shop = Shop(home, name).install(args.bin, *guards)
        os.chdir(shop.root)
        return shop, Clock(home, shop.env)

    shop, clock = enter("all", "--all", "session-sync")
    measured = clock.run(rows.each_guard(shop, lines, prompts, peers), args.rounds)
    distribution("Each guard alone", clock, measured)
    chart(measured)
    programs = sorted(
        (it.stat().st_size, it.name) for it in (shop.root / ".claude/hooks").iterdir() if it.is_file()
    )
    sizes = [f"{name} | {size:,}" for size, name in programs if (args.bin / name).is_file()]

    shop, clock = enter("pack")
    distribution(
        "The default pack", clock, clock.run(rows.default_pack(shop, lines, prompts), args.rounds // 2)
    )

    shop, clock = enter("large", "--all")
    growth(clock, rows.growing(shop) + commands.growing(shop))
    measured = clock.run(rows.firing(shop), rows.FIRING_ROUNDS)
    shop, clock = enter("behind", "session-sync")
    measured += clock.run(rows.news(shop), 30)
    if args.typescript:
        shop, clock = enter("typed", "typecheck-on-edit")
        measured += clock.run(rows.type_error(shop, args.typescript), 30)
        shop.run(*shop.hook("typecheck-on-edit"), "--retire")
    medians("When a guard fires", measured)

    shop, clock = enter("commands", "--all")
    medians("Commands", clock.run(commands.small(shop, args.bin, Shop(home, "spare")), 15))
    shop, clock = enter("tree", "tdd-guard")
    medians("tdd-guard among 50,000 files", clock.run(rows.large_tree(shop, 15), 15))

    if args.claude:
        added_in_host(in_host.measure(home, args.bin, args.claude, peers.safety_net))
    table("Size", "Program | Bytes", sizes)


def main() -> None:
    def path(text: str) -> Path:
        return Path(text).absolute()

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--bin", required=True, type=path, help="the folder with the release binaries")
    parser.add_argument("--commands", type=path, help='JSON lines with a "command" each; never run')
    parser.add_argument("--prompts", type=path, help='JSON lines with a "prompt" each')
    parser.add_argument("--safety-net", type=path, help="cc-safety-net's dist/bin/cc-safety-net.js")
    parser.add_argument("--shell-hooks", type=path, help="the hooks folder of laundromatic/agent-guardrails")
    parser.add_argument("--claude", type=path, help="the claude executable, to time calls in the host")
    parser.add_argument("--typescript", type=path, help="the folder of npm's typescript package")
    parser.add_argument("--rounds", type=int, default=1000)
    # Not in the system's temporary folder, where guards would take much for scratch.
    with tempfile.TemporaryDirectory(dir=Path.home(), prefix=".guardrails-bench-") as home:
        run(parser.parse_args(), Path(home))


main()
