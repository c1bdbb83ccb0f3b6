"""What to run, and what came of it."""

from __future__ import annotations

from dataclasses import dataclass, field

from . import Json


@dataclass
class Job:
    host: str
    program: str
    directory: str  # where the host starts
    root: str  # the project, which the host is told to trust
    home: str
    prompts: list[str]
    # Each is {"say": text} or {"tool": name, "input": ...}. A string input is a free-form call.
    # A step with "steps" starts a subagent, which is known by the "prompt" in its input.
    steps: list[Json]
    model: str | None
    mode: str  # Claude Code's permission mode
    trust_hooks: bool
    args: list[str]
    env: dict[str, str]


@dataclass
class Seen:
    """Everything that followed one reply of the model, up to the next."""

    answered: bool = False  # whether the host called the model again
    result: str = ""
    is_error: bool = False
    milliseconds: float = 0.0  # from the reply to the next request
    context: list[str] = field(default_factory=list)
    # Only Claude Code reports these three.
    permission_prompts: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    hook_output: list[str] = field(default_factory=list)
    subagent: list[Seen] = field(default_factory=list)


@dataclass
class Exit:
    code: int | None  # None after a timeout
    output: str
