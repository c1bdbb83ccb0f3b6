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

from . import in_host, rows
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


def enter(shop: Shop, home: Path) -> Clock:
    os.chdir(shop.root)
    return Clock(home, shop.env)


def run(args: argparse.Namespace, home: Path) -> None:
    commands = sample(args.commands, "command", COMMANDS, args.rounds)
    prompts = sample(args.prompts, "prompt", PROMPTS, args.rounds)
    node = shutil.which("node") or "node"
    peers = rows.Peers(
        args.safety_net and [node, str(args.safety_net), "hook", "--claude-code"], args.shell_hooks
    )

    def with_tail(row: Row) -> str:
        tail = f"{row.tail_ratio:.1f}" if row.every == 1 else ""
        return f"{row.name} | {row.median:.2f} | {row.ratio:.2f} | {tail} | {clock.megabytes(row):.1f}"

    header = "Median, ms | × `cat` | 99th percentile, × `cat` | Memory, MB"
    shop = Shop(home, "all").install(args.bin, "--all", "session-sync")
    clock = enter(shop, home)
    measured = clock.run(rows.each_guard(shop, commands, prompts, peers), args.rounds)
    table("Each guard alone", f"Guard | {header}", map(with_tail, measured))
    chart(measured)

    pack = Shop(home, "pack").install(args.bin)
    clock = enter(pack, home)
    measured = clock.run(rows.default_pack(pack, commands, prompts), args.rounds // 2)
    table("The default pack", f"Event | {header}", map(with_tail, measured))

    shop = Shop(home, "large").install(args.bin, "--all")
    clock = enter(shop, home)
    pairs = rows.growing(shop)
    clock.run([row for pair in pairs for row in pair], 9)
    sizes = {id(row): clock.megabytes(row) for pair in pairs for row in pair}
    table(
        "Large inputs",
        "Input | Program | ms | Ten times the input, ms | Growth | Memory, MB",
        (
            f"{one.name.replace('|', ' | ')} | {one.median:.1f} | {ten.median:.1f} | "
            f"{ten.median / one.median:.1f} | {sizes[id(one)]:.0f} → {sizes[id(ten)]:.0f}"
            for one, ten in pairs
        ),
    )

    for title, measured in [
        ("When a guard fires", clock.run(rows.firing(shop), rows.FIRING_ROUNDS)),
        ("Commands", clock.run(rows.commands(shop), 15)),
        ("tdd-guard among 50,000 files", clock.run(rows.large_tree(shop, 15), 15)),
    ]:
        table(
            title,
            "What | Median, ms | × `cat`",
            (f"{it.name} | {it.median:.2f} | {it.ratio:.2f}" for it in measured),
        )

    if args.claude:
        medians = in_host.measure(home, args.bin, args.claude, peers.safety_net)
        added = (f"{name} | {time:.1f} | {time - medians['No hook']:.1f}" for name, time in medians.items())
        table("A shell call in Claude Code", "Hooks | Median, ms | Added, ms", added)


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
    parser.add_argument("--rounds", type=int, default=1000)
    # Not in the system's temporary folder, where guards would take much for scratch.
    with tempfile.TemporaryDirectory(dir=Path.home(), prefix=".guardrails-bench-") as home:
        run(parser.parse_args(), Path(home))


main()
