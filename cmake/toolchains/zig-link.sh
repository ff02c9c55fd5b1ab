#!/usr/bin/env bash
# Takes LLVM's Mach-O linker, then Zig's command. Zig's own linker ignores a list of exports, so a
# library that has one is linked again, from the inputs that Zig reports.
set -euo pipefail
lld=$1
shift
[[ $* =~ -exported_symbols_list(,|\ -Xlinker\ )([^ ]+) ]] || exec "$@"
exports=${BASH_REMATCH[2]}

log=$("$@" -v 2>&1) || { echo "$log" >&2 && exit 1; }
read -ra inputs < <(sed -n 's/^zig ld //p' <<<"$log")
# Zig's stub of libSystem has no plain arm64, and has one architecture that LLVM does not know.
zig_lib=$("$1" env | sed -n 's/.*\.lib_dir = "\(.*\)",/\1/p')
mkdir -p system
sed 's/arm64e\.x1/arm64/g' "$zig_lib/libc/darwin/libSystem.tbd" >system/libSystem.tbd
"$lld" -arch arm64 "${inputs[@]}" -L system -exported_symbols_list "$exports"
