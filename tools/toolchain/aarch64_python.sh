#!/usr/bin/env bash
# Finishes the prefix $1 with what Tenon's wheel depends on. Its own Python cannot run here.
set -euo pipefail

"$TENON_TOOLCHAIN/bin/python" -m pip install --quiet --only-binary=:all: --platform=manylinux_2_28_aarch64 \
  --target "$1/lib/python3.11/site-packages" numpy==2.4.6 ml_dtypes==0.5.4
