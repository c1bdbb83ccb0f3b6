#!/bin/sh
# Makes the release archives for one target, each with its checksum:
#
#   guardrails-TARGET.tar.gz        the whole pack, which install.sh downloads; also a Claude Code plugin
#   GUARD-TARGET.tar.gz             one guard, for cargo-binstall
#   agent-guardrails-TARGET.tar.gz  the command and the dispatcher, for cargo-binstall
#
# Beside them goes install.sh, with the repository's address filled in so that it works on its own.
#
# Usage: scripts/package.sh [--target TARGET] [--binaries DIR] [--out DIR]
#
# It builds for this machine into dist/, unless --binaries names programs that are built already.
set -eu

fail() {
    printf 'package.sh: %s\n' "$*" >&2
    exit 1
}

checkout=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
target='' binaries='' out=$checkout/dist
while [ $# -gt 0 ]; do
    case $1 in
        --target) target=${2:?--target needs a value} ;;
        --binaries) binaries=$(CDPATH='' cd -- "${2:?--binaries needs a folder}" && pwd) ;;
        --out) out=${2:?--out needs a folder} ;;
        *) fail "unknown argument $1; usage: package.sh [--target TARGET] [--binaries DIR] [--out DIR]" ;;
    esac
    shift 2
done
mkdir -p "$out"
out=$(CDPATH='' cd -- "$out" && pwd)
cd "$checkout"

[ -n "$target" ] || target=$(rustc --print host-tuple)
case $target in *-windows-*) suffix=.exe ;; *) suffix='' ;; esac
if [ -z "$binaries" ]; then
    cargo build --release --locked --workspace --bins --target "$target"
    binaries=${CARGO_TARGET_DIR:-target}/$target/release
fi

repository=$(sed -n 's/^repository = "\(.*\)".*/\1/p' Cargo.toml)
sed "s|^repository=\$|repository=$repository|" install.sh >"$out/install.sh"
chmod +x "$out/install.sh"

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# add ARCHIVE FILE...
add() {
    folder=$stage/$1-$target
    shift
    mkdir -p "$folder"
    cp -RL "$@" "$folder"
}

for main in */src/main.rs; do
    guard=${main%%/*}
    add "$guard" "$binaries/$guard$suffix" LICENSE
    add guardrails "$binaries/$guard$suffix"
done
for archive in agent-guardrails guardrails; do
    add "$archive" "$binaries/guardrails$suffix" "$binaries/guardrails-hook$suffix" LICENSE
done
add guardrails "$out/install.sh" ./*.md docs rules skills .claude-plugin

cd "$stage"
for name in *; do
    # macOS would add its `._` files, and GNU tar takes a drive letter in a file name for a host.
    COPYFILE_DISABLE=1 tar -czf - "$name" >"$out/$name.tar.gz"
    if command -v sha256sum >/dev/null; then
        (cd "$out" && sha256sum "$name.tar.gz")
    else
        (cd "$out" && shasum -a 256 "$name.tar.gz")
    fi >"$out/$name.tar.gz.sha256"
    echo "$out/$name.tar.gz"
done
