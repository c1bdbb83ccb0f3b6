export const Guardrails = async ({ client, directory }) => {
  const consult = async (hook, payload) => {
    const reply = await ask(hook, directory, payload);
    const body = { message: reply.notice, variant: "warning" };
    if (reply.notice) client.tui.showToast({ body }).catch(() => {});
    return reply;
  };
  const refused = new Set();
  const stops = [];
  let started = false;
  let giveUp;

  // There is no stop to refuse, so an idle session is prompted again. Resolves to what the agent then said.
  const judgeStop = async (sessionID) => {
    const [path, repeated] = [{ id: sessionID }, refused.delete(sessionID)];
    const [{ info, parts }] = (await client.session.messages({ path, query: { limit: 1 } })).data;
    if (info.role !== "assistant" || info.error || (await client.session.get({ path })).data.parentID) return;
    const { refusal } = await consult("session.idle", { properties: { sessionID }, parts, repeated });
    if (!refusal) return;
    refused.add(sessionID);
    const model = { providerID: info.providerID, modelID: info.modelID };
    const body = { agent: info.agent, model, parts: [{ type: "text", text: refusal }] };
    const { data } = await client.session.prompt({ path, body });
    const answer = data.parts.findLast((part) => part.type === "text");
    return `${refusal}\n${answer?.text ?? ""}`;
  };

  return {
    "chat.message": async (input, output) => {
      const { sessionID, id: messageID } = output.message;
      const first = !started;
      started = true;
      const start = first ? await consult("session.created", { properties: { sessionID } }) : {};
      const prompt = await consult("chat.message", { input, output });
      const text = [start.context, prompt.context].filter(Boolean).join("\n");
      const id = `${output.parts.at(-1)?.id ?? "prt_"}g`;
      if (text) output.parts.push({ type: "text", text, synthetic: true, id, sessionID, messageID });
    },
    "tool.execute.before": async (input, output) => {
      const { refusal } = await consult("tool.execute.before", { input, output });
      if (refusal) throw new Error(refusal);
    },
    "tool.execute.after": async (input, output) => {
      const { result } = await consult("tool.execute.after", { input, output });
      if (result) Object.assign(output, result);
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.idle" && commands[type]) stops.push(judgeStop(properties.sessionID).catch(() => {}));
      if (type === "permission.asked" || type === "question.asked") giveUp?.();
    },
    // `opencode run` leaves at the first idle. Hold it back, unless the agent needs an answer that nobody can
    // give.
    dispose: async () => {
      if (!process.argv.includes("run")) return;
      const needsUser = new Promise((resolve) => (giveUp = resolve));
      for (const stop of stops) {
        const said = await Promise.race([stop, needsUser]);
        if (said) process.stderr.write(`${said}\n`);
      }
    },
  };
};
