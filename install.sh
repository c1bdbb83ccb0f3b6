#!/bin/sh
# Gets the guardrails binaries and hands over to `guardrails install`.
#
#   install.sh [GUARD...] [--all] [--project DIR] [--host NAME]... [--shared | --user]
#
# The binaries are those beside this script in a release archive, else built from the checkout around it,
# else downloaded from the latest release.
set -eu

# scripts/package.sh fills this in for a release. Other copies read it from the workspace's Cargo.toml.
repository=

fail() {
    printf 'install.sh: %s\n' "$*" >&2
    exit 1
}

has() {
    command -v "$1" >/dev/null 2>&1
}

usage() {
    cat <<'END'
Usage: install.sh [GUARD...] [--all] [--project DIR] [--host NAME]... [--shared | --user]

Installs guards into DIR/.claude/hooks, wires the agent host to them, and checks that they fire.

  GUARD...       Default: memory-guard, tdd-guard, edit-guard, typecheck-on-edit, correction-hook,
                 done-guard, write-guard and prod-guard
  --all          Every guard but session-sync, which pushes and so must be named
  --project DIR  Default: the project around the working directory
  --host NAME    claude (the default), codex, gemini, copilot, vibe, cline, opencode, cursor,
                 windsurf, amp or warp
  --shared       Write wiring that a team commits
  --user         Install for every project

Other options are passed on to `guardrails install`.

  GUARDRAILS_VERSION      Download this release
  GUARDRAILS_RELEASE_URL  Download from this folder of archives
  GUARDRAILS_PROFILE      The cargo profile for a build (default: release)
END
}

# Sets $program. Cargo runs in the checkout, whose settings link the binaries statically.
build() {
    has cargo || fail "building from a checkout needs Rust (https://rustup.rs) and a C compiler"
    messages=$(cd "$1" && cargo build --profile "${GUARDRAILS_PROFILE:-release}" --locked --workspace --bins \
        --message-format=json-render-diagnostics) || fail "the build failed, so nothing was installed"
    program=$(printf '%s\n' "$messages" | sed -n 's/.*"executable":"\([^"]*[/\\]guardrails\(\.exe\)\{0,1\}\)".*/\1/p')
    [ -x "$program" ] || fail "cargo did not say where it put guardrails"
}

target() {
    case $(uname -m) in
        x86_64 | amd64) processor=x86_64 ;;
        aarch64 | arm64) processor=aarch64 ;;
        *) fail "there is no release for $(uname -m); run install.sh in a checkout to build" ;;
    esac
    case $(uname -s) in
        Linux) echo "$processor-unknown-linux-gnu" ;;
        Darwin) echo "$processor-apple-darwin" ;;
        MINGW* | MSYS* | CYGWIN*) echo x86_64-pc-windows-msvc ;;
        *) fail "there is no release for $(uname -s); run install.sh in a checkout to build" ;;
    esac
}

fetch() {
    if has curl; then
        curl --fail --silent --show-error --location --connect-timeout 20 --output "$2" "$1"
    elif has wget; then
        wget -q -T 20 -O "$2" "$1"
    else
        fail "downloading needs curl or wget"
    fi || fail "cannot download $1; to build instead, run install.sh in a checkout"
}

checksum() {
    if has sha256sum; then
        sha256sum
    elif has shasum; then
        shasum -a 256
    else
        fail "checking the download needs sha256sum or shasum"
    fi
}

# The address of the folder of archives. $1 is the workspace's manifest, which need not exist.
release_url() {
    [ -n "$repository" ] || [ ! -f "$1" ] || repository=$(sed -n 's/^repository = "\(.*\)".*/\1/p' "$1")
    [ -n "$repository" ] ||
        fail "this copy does not know where the releases are; use a release's install.sh, or run it in a checkout"
    if [ -n "${GUARDRAILS_VERSION:-}" ]; then
        echo "$repository/releases/download/v$GUARDRAILS_VERSION"
    else
        echo "$repository/releases/latest/download"
    fi
}

# Sets $program. It is unpacked below the user's cache because /tmp is often closed to programs.
download() {
    name=guardrails-$(target)
    url=${GUARDRAILS_RELEASE_URL:-$(release_url "$1")}/$name.tar.gz
    cache=${XDG_CACHE_HOME:-$HOME/.cache}
    mkdir -p "$cache"
    scratch=$(mktemp -d "$cache/guardrails-download.XXXXXX")
    trap 'rm -rf "$scratch"' EXIT
    trap 'exit 1' HUP INT TERM

    echo "Downloading $url" >&2
    fetch "$url.sha256" "$scratch/expected"
    fetch "$url" "$scratch/archive"
    actual=$(checksum <"$scratch/archive")
    expected=$(cat "$scratch/expected")
    [ "${actual%% *}" = "${expected%% *}" ] || fail "the download does not match its checksum, so nothing was installed"
    (cd "$scratch" && tar -xzf archive) || fail "cannot unpack $url"
    program=$scratch/$name/guardrails
}

# All the work is in functions, so that a script cut short on its way into `sh` does nothing.
main() {
    for argument in "$@"; do
        case $argument in -h | --help) usage && return ;; esac
    done
    # Piped into `sh`, the script has no folder, and the working directory must not be taken for it.
    case $0 in
        *install.sh) here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd) ;;
        *) here=/dev/null ;;
    esac
    # In a checkout, the guardrails skill links to this script.
    checkout=
    for folder in "$here/../.." "$here"; do
        [ ! -f "$folder/guardrails/src/bin/guardrails-hook.rs" ] || checkout=$folder
    done

    if [ -f "$here/guardrails" ] || [ -f "$here/guardrails.exe" ]; then
        program=$here/guardrails
    elif [ -z "$checkout" ]; then
        download "$here/workspace.toml" # The skill brings a copy of the manifest.
    elif [ -n "${GUARDRAILS_VERSION:-}" ]; then
        download "$checkout/Cargo.toml"
    else
        build "$checkout"
    fi
    "$program" install "$@"
}

main "$@"
