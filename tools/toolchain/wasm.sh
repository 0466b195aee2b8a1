#!/usr/bin/env bash
# Finishes the prefix $1 with two libraries that Emscripten ships only as sources.
set -euo pipefail

PATH="$1/bin:$PATH" "$1/bin/embuilder" build libemmalloc libc++abi-noexcept
