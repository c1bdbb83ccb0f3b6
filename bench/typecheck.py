#!/usr/bin/env python3
"""Time typecheck-on-edit against the compiler's own command line, on rxjs and on effect.

Each edit is made and taken back several times. After each, the hook's two calls and an incremental run of
the same compiler are timed in turn, and must agree on the number of errors. Needs Linux, node and npm.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

COMPILERS = {"5": "typescript@5.9.3", "7": "typescript@7.1.2"}
OPTIONS = {
    "strict": True,
    "noEmit": True,
    "skipLibCheck": True,
    "target": "es2022",
    "module": "esnext",
    "moduleResolution": "bundler",
    "types": [],
}


@dataclass(frozen=True)
class Edit:
    kind: str
    file: str
    old: str
    new: str


BODY, WIDE_BODY = "function body", "function body, widely imported file"
EXPORT, WIDE_EXPORT = "exported type", "exported type, widely imported file"
PROJECTS = {
    "rxjs@7.8.2": [
        Edit(BODY, "internal/operators/map.ts", "let index = 0;", "let index = 0; const n: number = '';"),
        Edit(WIDE_BODY, "internal/Observable.ts", "const subscriber = is", "const subscriber: number = is"),
        Edit(EXPORT, "internal/ajax/AjaxResponse.ts", "readonly status: number", "readonly status: string"),
        Edit(WIDE_EXPORT, "internal/types.ts", "now(): number;", "now(): string;"),
    ],
    "effect@3.22.6": [
        Edit(BODY, "Cron.ts", "const parts = dateTime", "const n: number = ''\n  const parts = dateTime"),
        Edit(
            WIDE_BODY,
            "Option.ts",
            "    return some(a)\n  }\n  return none()",
            "    return a\n  }\n  return none()",
        ),
        Edit(EXPORT, "ScheduleInterval.ts", "readonly startMillis: number", "readonly startMillis: string"),
        Edit(
            WIDE_EXPORT, "Clock.ts", "unsafeCurrentTimeMillis(): number", "unsafeCurrentTimeMillis(): string"
        ),
    ],
}


def timed(action: Callable[[], str]) -> tuple[float, str]:
    started = time.perf_counter()
    printed = action()
    return time.perf_counter() - started, printed


class Bench:
    """A copy of a package's sources with one compiler, and the guard installed as for Claude Code."""

    def __init__(self, folder: Path, package: str, compiler: str, programs: Path) -> None:
        self.root = folder / "project"
        self.root.mkdir()
        (self.root / "package.json").write_text("{}")
        install = ["npm", "install", "--silent", "--no-audit", "--no-fund", package, compiler]
        subprocess.run(install, cwd=self.root, check=True)
        shutil.copytree(self.root / "node_modules" / package.split("@")[0] / "src", self.root / "src")
        (self.root / "tsconfig.json").write_text(json.dumps({"compilerOptions": OPTIONS, "include": ["src"]}))
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), "CLAUDE_PROJECT_DIR": str(self.root)}
        self.env["npm_config_update_notifier"] = "false"
        self.run(["git", "init", "-q"])
        self.run([str(programs / "guardrails"), "install", "typecheck-on-edit"])
        self.hooks = self.root / ".claude/hooks"
        # The compiler at its best: without npx, and for TypeScript 7 without its Node.js launcher.
        native = [str(path) for path in self.root.glob("node_modules/@typescript/*/lib/tsc")]
        tsc = native or ["node", "node_modules/typescript/lib/tsc.js"]
        self.incremental = [*tsc, "--incremental", "--tsBuildInfoFile", str(folder / "tsbuildinfo")]

    def run(self, command: list[str], payload: str = "") -> str:
        ran = subprocess.run(
            command, input=payload, cwd=self.root, env=self.env, text=True, capture_output=True
        )
        if ran.stderr:
            raise SystemExit(f"{command[0]}: {ran.stderr}")
        return ran.stdout

    def call(self, event: str, **fields: Any) -> str:
        common = {"session_id": "bench", "cwd": str(self.root), "permission_mode": "default"}
        return self.run(
            [str(self.hooks / "guardrails-hook")], json.dumps({**common, "hook_event_name": event, **fields})
        )

    def edit(self, file: str, old: str, new: str) -> str:
        """Both hook calls around an edit, and then as many stops as a late result takes."""
        path = self.root / "src" / file
        text = path.read_text()
        if old not in text:
            raise SystemExit(f"{old!r} is not in {file}")
        tool = {
            "tool_name": "Edit",
            "tool_input": {"file_path": str(path), "old_string": old, "new_string": new},
        }
        self.call("PreToolUse", **tool)
        path.write_text(text.replace(old, new, 1))
        told = self.call("PostToolUse", **tool, tool_response={})
        while "still running" in told and self.has_late_results():
            told += self.call("Stop", last_assistant_message="", stop_hook_active=False)
        return told

    def has_late_results(self) -> bool:
        return any(Path(self.env["HOME"]).glob(".local/state/guardrails/*/sessions/*/typecheck-on-edit.late"))

    def processes(self) -> list[Path]:
        """The guard's server, then its checker."""
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if (process / "cmdline").read_text().endswith(f"--serve\0{self.root}\0"):
                    children = " ".join(task.read_text() for task in process.glob("task/*/children"))
                    return [process, *(Path("/proc", child) for child in children.split())]
            except OSError:
                continue
        raise SystemExit("the server is not running")

    def wait_until_idle(self) -> None:
        """The server takes baselines ahead while it has nothing else to do."""
        last, processes = None, self.processes()
        while (ticks := [(process / "stat").read_text().split()[13:15] for process in processes]) != last:
            last = ticks
            time.sleep(0.5)

    def peak_megabytes(self) -> list[float]:
        peaks = (
            re.findall(r"VmHWM:\s+(\d+)", (process / "status").read_text()) for process in self.processes()
        )
        return [int(peak[0]) / 1000 for peak in peaks]

    def retire(self) -> None:
        self.run([str(self.hooks / "typecheck-on-edit"), "--retire"])


def compare(bench: Bench, edit: Edit, rounds: int, old_errors: int) -> tuple[float, float, int]:
    """The hook's median time, the incremental compiler's best, and the errors that the edit brings."""
    ours, theirs, brought = [], [], 0
    for _ in range(rounds):
        for old, new in ((edit.old, edit.new), (edit.new, edit.old)):
            seconds, told = timed(lambda: bench.edit(edit.file, old, new))  # noqa: B023
            ours.append(seconds)
            bench.wait_until_idle()
            seconds, printed = timed(lambda: bench.run(bench.incremental))
            theirs.append(seconds)
            expected = printed.count("): error TS") - old_errors
            if sum(map(int, re.findall(r"introduced (\d+)", told))) != expected:
                raise SystemExit(f"{edit}: the compiler has {expected} new errors, but the hook said {told}")
            brought = max(brought, expected)
    return statistics.median(ours), min(theirs), brought


def measure(bench: Bench, edits: list[Edit], rounds: int) -> None:
    full, printed = min(timed(lambda: bench.run(["npx", "tsc", "--noEmit"])) for _ in range(2))
    first = edits[0]
    cold, _ = timed(lambda: bench.edit(first.file, first.old, first.new))
    bench.edit(first.file, first.new, first.old)
    bench.wait_until_idle()
    bench.run(bench.incremental)
    print(f"`npx tsc --noEmit` {full:.2f} s; cold first edit {cold:.2f} s\n")
    print(
        "| Edit | New errors | Hook | Incremental | vs incremental | vs npx tsc |\n|---|--:|--:|--:|--:|--:|"
    )
    for edit in edits:
        ours, theirs, brought = compare(bench, edit, rounds, printed.count("): error TS"))
        times = f"{ours * 1000:.0f} ms | {theirs * 1000:.0f} ms | {theirs / ours:.1f}x | {full / ours:.1f}x"
        print(f"| {edit.kind} | {brought} | {times} |", flush=True)
    server, *checkers = bench.peak_megabytes()
    print(f"\nPeak memory: server {server:.1f} MB, checker {sum(checkers):.0f} MB\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="folder with a release build of the workspace")
    parser.add_argument("--project", choices=["rxjs", "effect"], help="default: both")
    parser.add_argument("--typescript", choices=COMPILERS, help="default: both")
    parser.add_argument("--rounds", type=int, default=3, help="times that each edit is made and taken back")
    arguments = parser.parse_args()
    for package, edits in PROJECTS.items():
        for major, compiler in COMPILERS.items():
            if arguments.typescript in (None, major) and package.startswith(arguments.project or ""):
                print(f"## {package}, {compiler}\n", flush=True)
                with tempfile.TemporaryDirectory() as folder:
                    bench = Bench(Path(folder).resolve(), package, compiler, arguments.programs.resolve())
                    try:
                        measure(bench, edits, arguments.rounds)
                    finally:
                        bench.retire()


if __name__ == "__main__":
    main()
