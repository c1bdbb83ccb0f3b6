#!/usr/bin/env python3
"""Time `guardrails backtest` on a folder of transcripts, and check its counts. Needs Linux.

The folder is given to every program as `~/.claude/projects` of a temporary home. Memory is the peak of
the summed resident sets of a program and all that it started.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# Their verdict on a shell command does not depend on the calls before it.
STATELESS = ["edit-guard", "prod-guard"]


def resident_bytes(process: int) -> int:
    try:
        own = int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        lists = [task.read_text() for task in Path(f"/proc/{process}/task").glob("*/children")]
    except OSError:
        return 0
    return own + sum(resident_bytes(int(child)) for child in " ".join(lists).split())


def measure(command: list[str], home: Path) -> tuple[float, float, float]:
    """Seconds, CPU seconds and peak megabytes."""
    before, start, peak = os.times(), time.monotonic(), 0
    process = subprocess.Popen(command, cwd=home, env=environment(home), stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, resident_bytes(process.pid))
        time.sleep(0.05)
    seconds, after = time.monotonic() - start, os.times()
    if process.returncode:
        sys.exit(f"{command} failed")
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return seconds, cpu, peak / 1e6


def environment(home: Path) -> dict[str, str]:
    return {"HOME": str(home), "PATH": os.environ["PATH"]}


def shell_calls(transcript: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """The project and the hook payload of each shell call in a Claude Code transcript."""
    project = None
    for line in transcript.read_text(errors="replace").split("\n"):
        try:
            record = json.loads(line)
            content, cwd = record["message"]["content"], record["cwd"]
        except (ValueError, KeyError, TypeError):
            continue
        project = project or cwd
        if not project.startswith("/"):
            return  # No host on this system would send a Windows path.
        for block in content if isinstance(content, list) else []:
            if block.get("name") == "Bash" and "command" in block["input"]:
                call = {"tool_name": "Bash", "tool_input": block["input"], "tool_use_id": block["id"]}
                yield project, {"hook_event_name": "PreToolUse", "session_id": "bench", "cwd": cwd, **call}


def verify(binaries: Path, history: Path, home: Path) -> bool:
    """Starts each guard once for each shell call, as a host would, and compares the findings."""
    calls: dict[str, tuple[str, dict[str, Any]]] = {}
    transcripts = []
    for transcript in sorted(history.rglob("*.jsonl")):
        found = {
            json.dumps([it["tool_use_id"], it["tool_input"]]): (at, it) for at, it in shell_calls(transcript)
        }
        calls.update(found)
        transcripts += [str(transcript)] if found else []
    agree = True
    for guard in STATELESS:
        singly: Counter[str] = Counter()
        for project, payload in calls.values():
            variables = environment(home) | {"CLAUDE_PROJECT_DIR": project}
            sent = json.dumps(payload).encode()
            reply = subprocess.run(
                [binaries / guard], input=sent, env=variables, capture_output=True, check=True
            )
            singly.update(re.findall(rf"\[({guard}/[a-z-]+)\]", reply.stdout.decode())[:1])
        command = [str(binaries / "guardrails"), "backtest", "--json", "--guard", guard, *transcripts]
        tally = json.loads(subprocess.check_output(command, cwd=home, env=environment(home)))["guards"][guard]
        replayed = Counter({code: finding["count"] for code, finding in tally["findings"].items()})
        print(f"{guard}: {len(calls)} shell calls, one process each: {dict(singly)}")
        print(f"{guard}: {tally['seen']} seen by backtest: {dict(replayed)}")
        # A guard that also watches edits has seen more.
        agree &= singly == replayed and tally["seen"] >= len(calls)
    return agree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("history", type=Path, help="a folder of transcripts")
    parser.add_argument("--bin", type=Path, required=True, help="the folder of the built binaries")
    parser.add_argument(
        "--peer", type=Path, help="backtest.mjs of xevrion/edit-guard, to time in the same run"
    )
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--verify", action="store_true", help="compare counts instead of timing")
    options = parser.parse_args()
    binaries, history = options.bin.resolve(), options.history.resolve()

    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        (home / ".claude").mkdir()
        (home / ".claude/projects").symlink_to(history)
        if options.verify:
            sys.exit(0 if verify(binaries, history, home) else "The counts differ.")
        backtest = [str(binaries / "guardrails"), "backtest"]
        commands = {"all guards": backtest, "edit-guard alone": [*backtest, "--guard", "edit-guard"]}
        if options.peer:
            commands["backtest.mjs"] = ["node", str(options.peer.resolve())]
        print(f"{sum(file.stat().st_size for file in history.rglob('*.jsonl')) / 1e9:.2f} GB")
        runs = [
            {name: measure(command, home) for name, command in commands.items()} for _ in range(options.runs)
        ]
        for name in commands:
            seconds, cpu, megabytes = (
                statistics.median(column) for column in zip(*(run[name] for run in runs), strict=True)
            )
            print(f"{name:18} {seconds:6.2f} s  {cpu:6.2f} s of CPU  {megabytes:5.0f} MB")


if __name__ == "__main__":
    main()
