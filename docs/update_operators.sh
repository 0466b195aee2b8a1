#!/usr/bin/env bash
# For `tools/bazel run`: copies the generated table over the one that is checked in.
install -m 644 docs/current_operators.md "$BUILD_WORKSPACE_DIRECTORY/docs/operators.md"
