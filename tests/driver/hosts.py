"""How each host is started for one headless session against the scripted model."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from .job import Job

KEY = "dummy"


@dataclass
class Launch:
    args: list[str]
    env: dict[str, str]
    home_files: dict[str, str] = field(default_factory=dict)


def claude(job: Job, url: str) -> Launch:
    env = {
        "ANTHROPIC_API_KEY": KEY,
        "ANTHROPIC_BASE_URL": url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_TELEMETRY": "1",
        "DISABLE_AUTOUPDATER": "1",
    }
    streams = [
        "--verbose",
        "--include-hook-events",
        "--input-format=stream-json",
        "--output-format=stream-json",
    ]
    return Launch(["-p", *streams, "--permission-mode", job.mode, "--permission-prompt-tool", "stdio"], env)


def codex(job: Job, url: str) -> Launch:
    settings = [
        f'model="{job.model or "gpt-5.5"}"',
        'model_provider="mock"',
        f'model_providers.mock={{name="mock",base_url="{url}/v1",env_key="MOCK_KEY",wire_api="responses"}}',
        "check_for_update_on_startup=false",
        "analytics.enabled=false",
        "features.plugins=false",
    ]
    args = [f"--config={setting}" for setting in settings]
    args += ["--skip-git-repo-check", "--sandbox", "danger-full-access"]
    if not job.trust_hooks:
        return Launch(["exec", *args, job.prompts[0]], {"MOCK_KEY": KEY})
    trust = {".codex/config.toml": f'[projects.{json.dumps(job.root)}]\ntrust_level = "trusted"\n'}
    return Launch(
        ["exec", *args, "--dangerously-bypass-hook-trust", job.prompts[0]], {"MOCK_KEY": KEY}, trust
    )


def gemini(job: Job, url: str) -> Launch:
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "model": {"disableLoopDetection": True},  # After 30 turns it asks the model for a verdict.
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    }
    env = {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": url, "GEMINI_CLI_TRUST_WORKSPACE": "true"}
    args = ["--yolo", "-m", job.model or "gemini-2.5-pro", "-p", job.prompts[0]]
    own = Path(job.home, ".gemini/settings.json")  # It may hold a user's wiring.
    kept = json.loads(own.read_text(encoding="utf-8")) if own.exists() else {}
    return Launch(args, env, {".gemini/settings.json": json.dumps(kept | settings)})


def copilot(job: Job, url: str) -> Launch:
    model = job.model or "claude-sonnet-4.5"
    env = {
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_ALLOW_ALL": "true" if job.trust_hooks else "false",
        "COPILOT_MODEL": model,
        "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
        "COPILOT_PROVIDER_API_KEY": KEY,
        "COPILOT_PROVIDER_WIRE_API": "responses" if model.startswith("gpt-") else "completions",
    }
    return Launch(["--allow-all", "-p", job.prompts[0]], env)


def opencode(job: Job, url: str) -> Launch:
    model = job.model or "mock"
    options = {"baseURL": f"{url}/v1", "apiKey": KEY}
    provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {model: {}}}
    config = {"provider": {"mock": provider}, "model": f"mock/{model}", "share": "disabled"}
    env = {
        f"OPENCODE_DISABLE_{x}": "1"
        for x in ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
    }
    env["npm_config_offline"] = "true"  # Start-up waits for an npm install; let it fail at once.
    return Launch(
        ["run", "--auto", job.prompts[0]], env, {".config/opencode/opencode.json": json.dumps(config)}
    )


def vibe(job: Job, url: str) -> Launch:
    config = f"""\
active_model = "mock"
enable_telemetry = false
enable_update_checks = false
enable_connectors = false
[[providers]]
name = "mock"
api_base = "{url}/v1"
api_key_env_var = "MOCK_API_KEY"
[[models]]
name = "{job.model or "mock"}"
provider = "mock"
alias = "mock"
"""
    args = ["--trust", "--auto-approve", "-p", job.prompts[0]]
    env = {"MOCK_API_KEY": KEY, "MISTRAL_API_KEY": KEY}  # With a key unset it asks the system keyring.
    return Launch(args, env, {".vibe/config.toml": config})


def cline(job: Job, url: str) -> Launch:
    name = "openai-compatible"
    settings = {"provider": name, "apiKey": KEY, "model": job.model or "mock", "baseUrl": f"{url}/v1"}
    entry = {"settings": settings, "updatedAt": "2026-01-01T00:00:00.000Z", "tokenSource": "manual"}
    providers = {"version": 1, "lastUsedProvider": name, "providers": {name: entry}}
    env = {
        "CLINE_NO_AUTO_UPDATE": "1",
        "CLINE_TELEMETRY_DISABLED": "1",
        "CLINE_SESSION_BACKEND_MODE": "local",
    }
    args = ["--act", "--auto-approve", "true", job.prompts[0]]
    return Launch(args, env, {".cline/data/settings/providers.json": json.dumps(providers)})


HOSTS: dict[str, Callable[[Job, str], Launch]] = {
    host.__name__: host for host in (claude, codex, gemini, copilot, opencode, vibe, cline)
}
