"""Runs the `tenon` command. Unlike the Python package, it can be built with the sanitizers."""

import json
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

# The options of the two ways that every model is run.
MODES = {"optimized": [], "unoptimized": ["--no-optimize"]}
# The paths of programs are relative to this, and a test may leave it.
_START = Path.cwd()


def tenon(
    *arguments: object, status: int | None = 0, program: str = "TENON"
) -> subprocess.CompletedProcess[str]:
    """Fails unless the command ends with `status`. None allows success and failure alike.

    `program` is the variable that names the command.
    """
    command = [str(_START / os.environ[program]), *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    # A sanitizer's report also ends with status 1.
    if result.returncode not in ((0, 1) if status is None else (status,)) or (
        "Sanitizer" in result.stderr
    ):
        lines = [line for line in result.stdout.splitlines() if not line.startswith("PASS ")]
        lines += [result.stderr, f"status {result.returncode} from {' '.join(command):.500}"]
        raise AssertionError("\n".join(lines))
    return result


def lacks_cuda_kernel(error: str) -> bool:
    return "no cuda kernel for" in error


def verify_on_host_launcher(folders: Sequence[Path], *options: object) -> int | None:
    """Fails unless each case that has CUDA kernels passes. Returns how many do, in every mode.

    Returns None if the test was not given the launcher.
    """
    if "TENON_ON_HOST" not in os.environ:
        return None
    counts = []
    for mode in MODES.values():
        arguments = ("verify", "--json", "--device=cuda", *options, *mode, *folders)
        result = tenon(*arguments, status=None, program="TENON_ON_HOST")
        cases = json.loads(result.stdout)["cases"]
        cases = [each for each in cases if not lacks_cuda_kernel(each.get("why", ""))]
        failures = [f"{each['name']}: {each['why']}" for each in cases if "why" in each]
        assert not failures, "\n".join(
            ["through the host launcher:", *failures[:20], result.stderr]
        )
        counts.append(len(cases))
    return min(counts)
