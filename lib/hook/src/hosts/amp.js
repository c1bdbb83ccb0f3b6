export default function guardrails(amp) {
  const root = amp.system?.workspaceRoot;
  const cwd = root ? amp.helpers.filePathFromURI(root) : process.cwd();
  const relay = (hook, otherwise) =>
    amp.on(hook, async (event, context) => {
      const { notice, result } = await ask(hook, cwd, { amp: event });
      if (notice) context?.ui?.notify(notice)?.catch(() => {});
      return result ?? otherwise;
    });

  // Amp requires an answer here. "allow" is this plugin's having no objection.
  relay("tool.call", { action: "allow" });
  relay("tool.result");
  relay("agent.start", {});
  relay("agent.end");
}
