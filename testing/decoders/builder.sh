#!/usr/bin/env bash
# Finishes the prefix $1. The builder goes on the path of the zoo's Python, which has all that it
# depends on.
set -euo pipefail

"$1/bin/python" -m pip install --quiet --no-deps --only-binary=:all: --target "$1/packages" \
  onnxruntime-genai==0.18.0
