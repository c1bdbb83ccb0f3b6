export const Guardrails = async ({ client, directory }) => {
  const consult = async (hook, payload) => {
    const reply = await ask(hook, directory, payload);
    if (reply.notice) client.tui.showToast({ body: { message: reply.notice, variant: "warning" } }).catch(() => {});
    return reply;
  };
  let started = false;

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
  };
};
