"""A model that plays a script, served on loopback."""

from __future__ import annotations

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from . import Json, wire
from .job import Seen

# Said once the script has run out. It claims nothing, so no guard has cause to answer it.
FAREWELL: Json = {"say": "That is all from me."}


@dataclass
class Agent:
    """One agent's script, and what it has seen after each step played so far."""

    steps: list[Json]
    seen: list[Seen]
    opening: Seen = field(default_factory=Seen)
    replied_at: float = 0.0

    def play(self, request: Json) -> Json:
        if self.seen:
            self.seen[-1].milliseconds = (time.monotonic() - self.replied_at) * 1000
        else:
            self.opening.context.append(wire.system_text(request))
        wire.observe(request, self.seen[-1] if self.seen else self.opening)
        step = self.steps[len(self.seen)] if len(self.seen) < len(self.steps) else FAREWELL
        self.seen.append(Seen())
        self.replied_at = time.monotonic()
        return step


class Model(ThreadingHTTPServer):
    def __init__(self, steps: list[Json]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.main = Agent(steps, [])
        self.subagents: dict[str, Agent] = {}
        self.by_reply_id: dict[str, Seen] = {}
        self.refused: set[str] = set()  # the calls whose permission prompt the user turns down
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_step(self, request: Json) -> tuple[Json, str]:
        if not wire.is_agent_turn(request):
            return {"say": "ok"}, "aside"
        with self.lock:
            first = wire.text_of(wire.conversation(request)[0])
            agent = next((agent for prompt, agent in self.subagents.items() if prompt in first), self.main)
            step = agent.play(request)
            if step.get("steps"):
                self.subagents[step["input"]["prompt"]] = Agent(step["steps"], agent.seen[-1].subagent)
            reply_id = f"call_{len(self.by_reply_id) + 1}"
            self.by_reply_id[reply_id] = agent.seen[-1]
            if step.get("user_refuses"):
                self.refused.add(reply_id)
            return step, reply_id


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "count_tokens" in self.path or ":countTokens" in self.path:
            self.send_error(404)
            return
        content_type, text = wire.reply(self.path, request, *self.server.next_step(request))
        body = text.encode()
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass
