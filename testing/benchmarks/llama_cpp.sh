#!/usr/bin/env bash
# Finishes the prefix $1. The source archive of llama-cpp-python holds llama.cpp, its converter
# and its bindings. $1/packages gets the bindings, and what they and the converter import beyond
# the zoo's packages.
set -euo pipefail

cd "$1"
bin/python -m pip download --quiet --no-deps --no-binary=llama-cpp-python llama-cpp-python==0.3.38
mkdir source
tar --extract --strip-components=1 --directory=source --file llama_cpp_python-*.tar.gz
rm llama_cpp_python-*.tar.gz
bin/python -m pip install --quiet --target packages diskcache jinja2 sentencepiece typing-extensions
mv source/llama_cpp packages
