"""Plays the user over Claude Code's stream-json protocol: sends prompts and answers permission requests."""

from __future__ import annotations

import json
from typing import IO

from . import Json
from .job import Seen
from .model import Model


def converse(stdin: IO[str], stdout: IO[str], prompts: list[str], model: Model) -> None:
    waiting = list(prompts)
    current = model.main.opening

    def send(message: Json) -> None:
        print(json.dumps(message), file=stdin, flush=True)

    def next_prompt() -> None:
        if waiting:
            send({"type": "user", "message": {"role": "user", "content": waiting.pop(0)}})
        else:
            stdin.close()

    next_prompt()
    for event in map(json.loads, stdout):
        if event["type"] == "assistant":
            current = model.by_reply_id.get(event["message"]["id"], current)
        elif event["type"] == "control_request" and not stdin.closed:
            request = event["request"]
            model.by_reply_id[request["tool_use_id"]].permission_prompts.append(
                request.get("decision_reason", "")
            )
            answer = decide(request, request["tool_use_id"] in model.refused)
            response = {"subtype": "success", "request_id": event["request_id"], "response": answer}
            send({"type": "control_response", "response": response})
        elif event["type"] == "system":
            record(event, current)
        elif event["type"] == "result":
            next_prompt()


def decide(request: Json, refuse: bool) -> Json:
    """Allows the call unless told to refuse it. A question gets its first option."""
    if refuse:
        return {"behavior": "deny", "message": "The user refused."}
    tool_input = dict(request["input"])
    if request["tool_name"] == "AskUserQuestion":
        tool_input["answers"] = {q["question"]: q["options"][0]["label"] for q in tool_input["questions"]}
    return {"behavior": "allow", "updatedInput": tool_input}


def record(event: Json, seen: Seen) -> None:
    if event["subtype"] == "hook_response":
        output = event["stdout"] + event["stderr"]
        if output or event["outcome"] != "success":
            seen.hook_output.append(output or event["outcome"])
        if event["outcome"] != "success":
            seen.notices.append(output)  # The terminal shows this as a failed hook.
    elif event["subtype"] == "informational":
        seen.notices.append(event["content"])
