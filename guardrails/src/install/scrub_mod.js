// Written by `guardrails install pii-scrub`. Passes through the guard what no settings hook can replace.

const guard = $ => `${$.plugin.root}/../../hooks/pii-scrub`;

async function masked($, text) {
  // A teammate may not have the guard. The session's first hook tells them.
  const ran = await $.process.run([guard($), '--filter'], { stdin: text }).catch(() => null);
  if (ran === null) return text;
  if (ran.exitCode === 0) return ran.stdout;
  return `[pii-scrub/failed] This is withheld because it cannot be scanned: ${ran.stderr}`;
}

export function register(on) {
  // So that the guard does not warn of an error that is masked here.
  on('session.start', async ($, event, next) => {
    await $.env.set('GUARDRAILS_ERRORS_MASKED', '1');
    return next(event);
  });

  on('tool.call', async ($, event, next) => {
    const outcome = await next(event);
    if (!outcome.isError || !outcome.text) return outcome;
    const text = await masked($, outcome.text);
    // The model gets a denial's reason as the call's error. No other answer can hold one.
    return text === outcome.text ? outcome : { deny: text };
  });

  on('prompt.attachment', { type: 'edited_text_file' }, async ($, event, next) => {
    const note = await next(event);
    return note.text ? { ...note, text: await masked($, note.text) } : note;
  });
}
