"""The time that hooks add to a tool call in real Claude Code, on the tests' scripted model."""

from __future__ import annotations

import json
import random
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from .shop import Json, Shop

TESTS = Path(__file__).parents[2] / "tests"
WARM_UP, CALLS, ROUNDS = 3, 20, 12


def steps(shop: Shop) -> dict[str, Json]:
    def bash(command: str) -> Json:
        return {"tool": "Bash", "input": {"command": command}}

    return {
        "A shell call that reads": bash("wc -l src/tax.js"),
        "One that runs git": bash("git add -A"),
        "One that runs an unknown program": bash("perl -v"),
        "One that writes a file": bash("echo more >> notes.txt"),
        "The Write tool": {"tool": "Write", "input": shop.writing("docs/plan.md", "# Plan\n")},
    }


def times_of(shop: Shop, claude: Path) -> dict[str, list[float]]:
    """One agent session, in which the kinds of call take turns."""
    kinds = steps(shop)
    shutil.rmtree(shop.root / "docs", ignore_errors=True)
    job: Json = {
        "host": "claude",
        "program": str(claude),
        "directory": str(shop.root),
        "root": str(shop.root),
        "home": shop.env["HOME"],
        "prompts": ["Go."],
        "steps": list(kinds.values()) * (WARM_UP + CALLS),
        "model": None,
        "mode": "acceptEdits",
        "trust_hooks": True,
        "args": [],
        "env": {},
    }
    file = shop.root.with_suffix(".json")
    file.write_text(json.dumps(job))
    ran = subprocess.run(
        [sys.executable, "-B", "-m", "driver", file], cwd=TESTS, check=True, capture_output=True
    )
    times = [seen["milliseconds"] for seen in json.loads(ran.stdout)["steps"]]
    return {kind: times[turn :: len(kinds)][WARM_UP : WARM_UP + CALLS] for turn, kind in enumerate(kinds)}


def measure(
    home: Path, binaries: Path, claude: Path, safety_net: list[str] | None
) -> dict[str, dict[str, float]]:
    """The median time of each kind of call under each set-up."""
    pack = Shop(home, "host-pack").install(binaries, "--no-rules")
    settings = ".claude/settings.local.json"
    wiring = (pack.root / settings).read_text()
    shops = {
        "No hook": Shop(home, "host-none"),
        "A do-nothing hook": Shop(home, "host-idle"),
        "The default pack": pack,
    }
    shops["A do-nothing hook"].write(settings, wiring.replace(pack.hook("guardrails-hook")[0], "/bin/true"))
    if safety_net:
        handler = {"type": "command", "command": safety_net[0], "args": safety_net[1:]}
        shops["cc-safety-net"] = Shop(home, "host-peer")
        hooks = {"PreToolUse": [{"matcher": "Bash|Write", "hooks": [handler]}]}
        shops["cc-safety-net"].write(settings, json.dumps({"hooks": hooks}))

    times: dict[str, dict[str, list[float]]] = {kind: {name: [] for name in shops} for kind in steps(pack)}
    for _ in range(ROUNDS):
        for name in random.sample(list(shops), len(shops)):
            for kind, measured in times_of(shops[name], claude).items():
                times[kind][name] += measured
    return {kind: {name: statistics.median(by[name]) for name in shops} for kind, by in times.items()}
