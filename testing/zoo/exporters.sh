#!/usr/bin/env bash
# Finishes the prefix $1 with what conda-forge has only in older versions, or not at all.
set -euo pipefail

"$1/bin/python" -m pip install --quiet expecttest==0.3.0 onnx==1.24.0 onnxruntime==1.32.0 \
  onnxscript==0.7.2 skl2onnx==1.20.0 transformers==5.27.1
"$1/bin/python" -m pip install --quiet --no-deps silero-vad==6.3
