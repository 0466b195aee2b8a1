#!/usr/bin/env bash
# Finishes the prefix $1 with packages that conda-forge has only in older versions. They go on the
# path of the toolchain's Python, which has all that they depend on.
set -euo pipefail

"$1/bin/python" -m pip install --quiet --no-deps --only-binary=:all: --target "$1/packages" \
  onnx==1.24.0 onnxruntime==1.32.0
