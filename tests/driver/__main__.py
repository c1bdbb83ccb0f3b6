"""`python -m driver JOB.json` runs one session and prints the report as JSON."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from dataclasses import asdict
from pathlib import Path

from . import claude, network
from .hosts import HOSTS, Launch
from .job import Exit, Job
from .model import Model

TIMEOUT_SECONDS = 240


def environment(job: Job, launch: Launch) -> dict[str, str]:
    """Built from nothing, so that no key or setting of the person running the tests reaches the host."""
    tools = [os.path.dirname(found) for found in map(shutil.which, ("node", "git")) if found]
    basics = {
        "HOME": job.home,
        "PATH": os.pathsep.join([*tools, os.defpath]),
        "SHELL": shutil.which("bash") or "sh",
        "LANG": "C.UTF-8",
        "NO_COLOR": "1",
        "DO_NOT_TRACK": "1",
    }
    return basics | launch.env | job.env


def run_host(job: Job, model: Model) -> Exit:
    launch = HOSTS[job.host](job, model.url)
    for name, text in launch.home_files.items():
        path = Path(job.home, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")

    interactive = job.host == "claude"
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        host = subprocess.Popen(
            [job.program, *launch.args, *job.args],
            cwd=job.directory,
            env=environment(job, launch),
            stdin=subprocess.PIPE if interactive else subprocess.DEVNULL,
            stdout=subprocess.PIPE if interactive else log,
            stderr=log,
            encoding="utf-8",
            start_new_session=True,
        )

        def end_process_group() -> None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(host.pid, signal.SIGKILL)

        watchdog = threading.Timer(TIMEOUT_SECONDS, end_process_group)
        watchdog.start()
        try:
            if host.stdin and host.stdout:
                claude.converse(host.stdin, host.stdout, job.prompts, model)
            code = host.wait()
        finally:
            watchdog.cancel()
            end_process_group()
        log.seek(0)
        return Exit(None if code == -signal.SIGKILL else code, log.read())


def main() -> None:
    network.isolate()
    job = Job(**json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")))
    model = Model(job.steps)
    ended = run_host(job, model)
    steps = [asdict(seen) for seen in model.main.seen]
    json.dump({"exit": asdict(ended), "opening": asdict(model.main.opening), "steps": steps}, sys.stdout)


if __name__ == "__main__":
    main()
