"""The time that hooks add to a tool call in real Claude Code, on the tests' scripted model."""

from __future__ import annotations

import json
import statistics
import subprocess
import sys
from pathlib import Path

from .shop import Json, Shop

TESTS = Path(__file__).parents[2] / "tests"
CALLS, ROUNDS = 60, 5


def times_of(shop: Shop, claude: Path, step: Json) -> list[float]:
    job: Json = {
        "host": "claude",
        "program": str(claude),
        "directory": str(shop.root),
        "root": str(shop.root),
        "home": shop.env["HOME"],
        "prompts": ["Go."],
        "steps": [step] * CALLS,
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
    # The first calls warm the host up.
    return [seen["milliseconds"] for seen in json.loads(ran.stdout)["steps"][10:CALLS]]


def measure(home: Path, binaries: Path, claude: Path, safety_net: list[str] | None) -> dict[str, float]:
    """The median time of a shell call under each set-up."""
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
        hooks = {"PreToolUse": [{"matcher": "Bash", "hooks": [handler]}]}
        shops["cc-safety-net"].write(settings, json.dumps({"hooks": hooks}))

    times: dict[str, list[float]] = {name: [] for name in shops}
    for _ in range(ROUNDS):
        for name, shop in shops.items():
            times[name] += times_of(shop, claude, {"tool": "Bash", "input": {"command": "wc -l src/tax.js"}})
    return {name: statistics.median(measured) for name, measured in times.items()}
