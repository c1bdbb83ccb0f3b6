#!/bin/sh
# The plugin's first hook of a session. A plugin's own folder changes with each version and, if it came from
# git, holds no binaries. So they are put into its data folder, and the other hooks start them there.
set -u

root=$CLAUDE_PLUGIN_ROOT
data=$CLAUDE_PLUGIN_DATA
dispatcher=$data/.claude/hooks/guardrails-hook
version=$(sed -n 's/.*"version": "\(.*\)".*/\1/p' "$root/.claude-plugin/plugin.json")

is_current() {
    [ -x "$dispatcher" ] && [ "$("$data/.claude/hooks/guardrails" --version)" = "guardrails $version" ]
}

# A build would hold the session up for minutes. Asked for a version, install.sh never builds.
fill() {
    GUARDRAILS_VERSION=$version sh "$root/install.sh" --plugin "$data"
}

# If an upgrade cannot be had, the older binaries go on.
is_current 2>/dev/null || fault=$(fill 2>&1 </dev/null >/dev/null | tr -s '[:space:]' ' ')
[ -x "$dispatcher" ] && exec "$dispatcher"

echo "The guardrails plugin has no binaries, so no guard is running. ${fault:-}" >&2
echo "To build them, run: \"$root/install.sh\" --plugin \"$data\"" >&2
exit 1
