"""Runs the `tenon` command. Unlike the Python package, it can be built with the sanitizers."""

import os
import subprocess

# The options of the two ways that every model is run.
MODES = {"optimized": [], "unoptimized": ["--no-optimize"]}


def tenon(*arguments: object, status: int | None = 0) -> subprocess.CompletedProcess[str]:
    """Fails unless the command ends with `status`. None allows success and failure alike."""
    command = [os.environ["TENON"], *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    # A sanitizer's report also ends with status 1.
    if result.returncode not in ((0, 1) if status is None else (status,)) or (
        "Sanitizer" in result.stderr
    ):
        lines = [line for line in result.stdout.splitlines() if not line.startswith("PASS ")]
        lines += [result.stderr, f"status {result.returncode} from {' '.join(command):.500}"]
        raise AssertionError("\n".join(lines))
    return result
