// Written by `guardrails install`. It passes events to guardrails-hook, which makes every decision.
import { execFile } from "node:child_process";

const commands = COMMANDS_BY_EVENT;

// Resolves to the dispatcher's reply, and never rejects: a handler that throws would stop the agent.
function ask(hook, cwd, payload) {
  if (!commands[hook]) return Promise.resolve({});
  const [program, ...args] = commands[hook];
  const options = { cwd, timeout: TIMEOUT_SECONDS * 1000, maxBuffer: Infinity, windowsHide: true };
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, options, (error, reply) => (error ? reject(error) : resolve(reply)));
    child.stdin?.on("error", () => {}).end(JSON.stringify({ hook, cwd, ...payload }));
  })
    .then((reply) => JSON.parse(reply || "{}"))
    .catch((error) => ({ notice: `[guardrails/missing] No guard ran: ${error.message}. Run install.sh again.` }));
}
