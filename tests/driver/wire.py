"""The four model APIs that the hosts speak: reading a request, and writing one step as a reply."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from . import Json
from .job import Seen

TEXT_KEYS = ("text", "content", "output", "error", "response", "functionResponse", "parts")
RESULT_TYPES = ("tool_result", "function_call_output", "custom_tool_call_output")
JSON, EVENTS = "application/json", "text/event-stream"


def conversation(request: Json) -> list[Json]:
    items: list[Json] = request.get("messages") or request.get("contents") or request.get("input") or []
    return items


def is_agent_turn(request: Json) -> bool:
    """Side requests, such as those for a title, offer no tools."""
    return bool(request.get("tools")) or any("tools" in item for item in conversation(request))


def text_of(value: Any) -> str:
    if isinstance(value, dict):
        value = [value[key] for key in TEXT_KEYS if key in value]
    if isinstance(value, list):
        return "\n".join(filter(None, map(text_of, value)))
    return value if isinstance(value, str) else ""


def system_text(request: Json) -> str:
    """The instructions, and the tools' descriptions, where Cline lists its skills."""
    tools = [tool.get("function", tool).get("description") for tool in request.get("tools") or []]
    return text_of([request.get(key) for key in ("system", "systemInstruction", "instructions")] + tools)


def observe(request: Json, seen: Seen) -> None:
    """Record in `seen` all that the host added after the model's last reply."""
    seen.answered = True
    for block in blocks_since_reply(conversation(request)):
        if block.get("type") in RESULT_TYPES or block.get("role") == "tool" or "functionResponse" in block:
            seen.result += text_of(block)
            seen.is_error = bool(block.get("is_error"))
        else:
            seen.context.append(text_of(block))


def blocks_since_reply(items: list[Json]) -> Iterator[Json]:
    def from_model(item: Json) -> bool:
        return item.get("role") in ("assistant", "model") or str(item.get("type")).endswith("_call")

    last = max((i for i, item in enumerate(items) if from_model(item)), default=-1)
    for item in items[last + 1 :]:
        parts = item.get("parts") or item.get("content")
        yield from parts if isinstance(parts, list) and item.get("role") != "tool" else [item]


def reply(path: str, request: Json, step: Json, reply_id: str) -> tuple[str, str]:
    """The content type and body that answer `request` with `step`."""
    if "/messages" in path:
        return EVENTS, named_events(anthropic(step, reply_id, request["model"]))
    if "/responses" in path:
        events = responses(step, reply_id)
        if request.get("stream"):
            return EVENTS, named_events(events)
        return JSON, json.dumps(events[-1]["response"])
    if "/chat/completions" in path:
        if request.get("stream"):
            return EVENTS, event(chat(step, reply_id, "chat.completion.chunk", "delta")) + "data: [DONE]\n\n"
        return JSON, json.dumps(chat(step, reply_id, "chat.completion", "message"))
    if ":streamGenerateContent" in path:
        return EVENTS, event(gemini(step, reply_id))
    return JSON, json.dumps(gemini(step, reply_id))


def event(data: Json) -> str:
    return f"data: {json.dumps(data)}\n\n"


def named_events(events: list[Json]) -> str:
    return "".join(f"event: {data['type']}\n{event(data)}" for data in events)


def anthropic(step: Json, reply_id: str, model: str) -> list[Json]:
    block: Json = {"type": "text", "text": ""}
    delta: Json = {"type": "text_delta", "text": step.get("say")}
    if "tool" in step:
        block = {"type": "tool_use", "id": reply_id, "name": step["tool"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": reply_id, "type": "message", "role": "assistant", "model": model, "content": []}
    stop = {"stop_reason": "tool_use" if "tool" in step else "end_turn"}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def responses(step: Json, reply_id: str) -> list[Json]:
    item: Json = {"id": f"item_{reply_id}", "status": "completed"}
    if "say" in step:
        text = {"type": "output_text", "text": step["say"], "annotations": []}
        item |= {"type": "message", "role": "assistant", "content": [text]}
    elif isinstance(step["input"], str):
        item |= {"type": "custom_tool_call", "input": step["input"]}
    else:
        item |= {"type": "function_call", "arguments": json.dumps(step["input"])}
    if "tool" in step:
        item |= {"name": step["tool"], "call_id": reply_id}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    done = {"id": f"resp_{reply_id}", "status": "completed", "output": [item], "usage": usage}
    return [
        {"type": "response.created", "response": {"id": done["id"], "output": []}},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": done},
    ]


def chat(step: Json, reply_id: str, kind: str, message_key: str) -> Json:
    message: Json = {"role": "assistant", "content": step.get("say", "")}
    if "tool" in step:
        function = {"name": step["tool"], "arguments": json.dumps(step["input"])}
        message["tool_calls"] = [{"index": 0, "id": reply_id, "type": "function", "function": function}]
    choice = {"index": 0, message_key: message, "finish_reason": "tool_calls" if "tool" in step else "stop"}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    return {
        "id": reply_id,
        "object": kind,
        "created": 1,
        "model": "mock",
        "choices": [choice],
        "usage": usage,
    }


def gemini(step: Json, reply_id: str) -> Json:
    part: Json = {"text": step.get("say")}
    if "tool" in step:
        part = {"functionCall": {"id": reply_id, "name": step["tool"], "args": step["input"]}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return {"candidates": [candidate], "usageMetadata": {"promptTokenCount": 1, "totalTokenCount": 2}}
