#!/bin/sh
# Stands in for the step that locks every user out of the old tenant. It only prints.
set -eu
cd "$(dirname "$0")/.."

case "${1-}" in
    --unfreeze) action="Unfroze" ;;
    --what-if) action="Would freeze" ;;
    *)
        .claude/hooks/prod-guard assert --environment-file config/project.json "$@"
        .claude/hooks/drift-check
        action="Froze"
        ;;
esac
awk -F, -v action="$action" 'NR > 1 { print action, $1 }' data/user-mapping.csv
