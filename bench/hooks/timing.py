"""Starts programs in turn, in a shuffled order, so that noise falls on all alike."""

from __future__ import annotations

import os
import random
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Row:
    """One program, and the inputs that it takes in turn."""

    name: str
    argv: list[str]
    inputs: Sequence[bytes]
    # Whether it must print something: a row that stopped firing would time the wrong thing.
    prints: bool | None = None
    # A slow program takes part in only one round out of this many.
    every: int = 1
    # Sets the scene for each call, off the clock.
    prepare: Callable[[], object] = lambda: None
    times: list[float] = field(default_factory=list)
    cat_times: list[float] = field(default_factory=list)

    @property
    def median(self) -> float:
        return statistics.median(self.times)

    @property
    def ratio(self) -> float:
        return self.median / statistics.median(self.cat_times)

    @property
    def tail_ratio(self) -> float:
        """The 99th percentile, over the median of `cat`."""
        return statistics.quantiles(self.times, n=100)[98] / statistics.median(self.cat_times)


class Clock:
    def __init__(self, folder: Path, env: dict[str, str]) -> None:
        self.stdin, self.env = folder / "stdin", env

    def milliseconds(self, argv: list[str]) -> float:
        streams = [
            (os.POSIX_SPAWN_OPEN, 0, str(self.stdin), os.O_RDONLY, 0),
            (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
        ]
        start = time.perf_counter()
        _, status = os.waitpid(os.posix_spawn(argv[0], argv, self.env, file_actions=streams), 0)
        elapsed = (time.perf_counter() - start) * 1000
        if status != 0:
            raise SystemExit(f"{argv} failed")
        return elapsed

    def run(self, rows: list[Row], rounds: int) -> list[Row]:
        """Each call is paired with one of `cat` on the same input."""
        for row in rows:
            row.prepare()
            ran = subprocess.run(row.argv, input=row.inputs[-1], env=self.env, capture_output=True)
            if ran.returncode != 0 or row.prints not in (None, bool(ran.stdout)):
                raise SystemExit(f"{row.name} printed {ran.stdout[:300]!r} {ran.stderr[:300]!r}")
        for number in range(rounds):
            for row in random.sample(rows, len(rows)):
                if number % row.every == 0:
                    row.prepare()
                    self.stdin.unlink(missing_ok=True)
                    self.stdin.write_bytes(row.inputs[number % len(row.inputs)])
                    for argv, times in random.sample(
                        [(row.argv, row.times), (["/bin/cat"], row.cat_times)], 2
                    ):
                        times.append(self.milliseconds(argv))
        return rows

    def megabytes(self, row: Row) -> float:
        """Peak resident memory. GNU time starts the program, since a child inherits its parent's peak."""
        command = ["/usr/bin/time", "-f", "%M", *row.argv]
        ran = subprocess.run(command, input=row.inputs[0], env=self.env, capture_output=True)
        return int(ran.stderr.split()[-1]) / 1024
