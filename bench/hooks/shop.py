"""A made-up project with guards installed in it, and Claude Code payloads for calls in it."""

from __future__ import annotations

import json
import os
import subprocess
from pathlib import Path

Json = dict[str, object]

ROLES = ("AUTHOR", "COMMITTER")
LINE = "const total = items.reduce((sum, item) => sum + item.price, 0); // it's the cart's\n"
SOURCE = "export function rate() {\n  return 1;\n}\n"
FILES = {
    "guardrails.toml": '[memory-guard]\nmax-lines = 150\n\n[write-guard]\ndeny = ["db/migrations/**"]\n',
    "package.json": '{"scripts": {"test": "node --test"}}\n',
    "MEMORY.md": "- a note\n" * 150,
    "src/tax.js": SOURCE,
    "src/tax.test.js": "test('rate', () => {});\n",
    "src/untested.js": SOURCE,
}


class Shop:
    def __init__(self, home: Path, name: str) -> None:
        self.root = home / name
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "LANG": "C.UTF-8",
            "CLAUDE_PROJECT_DIR": str(self.root),
            **{f"GIT_{role}_NAME": "Bench" for role in ROLES},
            **{f"GIT_{role}_EMAIL": "bench@example.com" for role in ROLES},
        }
        for path, text in FILES.items():
            self.write(path, text)
        self.run("git", "init", "-q", "-b", "main")
        self.commit()

    def commit(self) -> None:
        self.run("git", "add", "-A")
        self.run("git", "commit", "-q", "--allow-empty", "-m", "A change")

    def publish(self) -> Shop:
        remote = str(self.root.with_suffix(".git"))
        self.run("git", "init", "-q", "--bare", "-b", "main", remote)
        self.run("git", "remote", "add", "origin", remote)
        self.push()
        return self

    def push(self) -> None:
        self.commit()
        self.run("git", "push", "-q", "-u", "origin", "main")

    def write(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def run(self, *argv: str, stdin: bytes = b"") -> None:
        subprocess.run(argv, cwd=self.root, env=self.env, input=stdin, check=True, capture_output=True)

    def install(self, binaries: Path, *names: str) -> Shop:
        self.run(str(binaries / "guardrails"), "install", *names)
        return self

    def hook(self, name: str) -> list[str]:
        return [str(self.root / ".claude/hooks" / name)]

    def payload(self, event: str, **fields: object) -> bytes:
        common = {"session_id": self.root.name, "cwd": str(self.root), "permission_mode": "default"}
        return json.dumps({**common, "hook_event_name": event, **fields}).encode()

    def before(self, tool: str, given: Json, **fields: object) -> bytes:
        call = {"tool_name": tool, "tool_input": given, "tool_use_id": "call", **fields}
        return self.payload("PreToolUse", **call)

    def after(self, tool: str, given: Json, response: Json) -> bytes:
        call = {"tool_name": tool, "tool_input": given, "tool_use_id": "call"}
        return self.payload("PostToolUse", **call, tool_response=response)

    def before_bash(self, command: str) -> bytes:
        return self.before("Bash", {"command": command})

    def after_bash(self, command: str, output: str = "src/tax.js:12: const port = 3000;\n" * 60) -> bytes:
        return self.after(
            "Bash", {"command": command}, {"stdout": output, "stderr": "", "interrupted": False}
        )

    def writing(self, path: str, content: str) -> Json:
        return {"file_path": str(self.root / path), "content": content}

    def prompt(self, text: str) -> bytes:
        return self.payload("UserPromptSubmit", prompt=text)

    def stop(self, message: str) -> bytes:
        return self.payload("Stop", last_assistant_message=message, stop_hook_active=False)
