"""Runs the `tenon` command. Unlike the Python package, it can be built with the sanitizers."""

import itertools
import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

# The options of the two ways that every model is run.
MODES = {"optimized": [], "unoptimized": ["--no-optimize"]}
# The variables of the two ways that the CUDA emulator runs a model. The second shows races between
# blocks or lanes that the first hides, and puts a guard page after each tensor.
_EMULATOR_WAYS: list[dict[str, str]] = [{}, {"TENON_EMULATOR_REVERSED": "1", "TENON_NO_ARENA": "1"}]
# The paths of programs are relative to this, and a test may leave it.
_START = Path.cwd()


def tenon(
    *arguments: object,
    status: int | None = 0,
    program: str = "TENON",
    variables: Mapping[str, str] | None = None,
) -> subprocess.CompletedProcess[str]:
    """Fails unless the command ends with `status`. None allows success and failure alike.

    `program` is the variable that names the command, and `variables` are more for it.
    """
    command = [str(_START / os.environ[program]), *map(str, arguments)]
    environment = {**os.environ, **(variables or {})}
    result = subprocess.run(
        command, capture_output=True, text=True, errors="replace", env=environment
    )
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


def verify_on_emulator(
    folders: Sequence[Path], *options: object, thorough: bool = False
) -> int | None:
    """Fails unless each case that has CUDA kernels passes. Returns how many do, in every mode.

    Each mode runs in one of the emulator's ways, or if `thorough` in both. Returns None if the test
    was not given the emulator.
    """
    if "TENON_ON_HOST" not in os.environ:
        return None
    counts = []
    modes = MODES.values()
    for mode, way in (
        itertools.product(modes, _EMULATOR_WAYS)
        if thorough
        else zip(modes, _EMULATOR_WAYS, strict=True)
    ):
        arguments = ("verify", "--json", "--device=cuda", *options, *mode, *folders)
        result = tenon(*arguments, status=None, program="TENON_ON_HOST", variables=way)
        cases = json.loads(result.stdout)["cases"]
        cases = [each for each in cases if not lacks_cuda_kernel(each.get("why", ""))]
        failures = [f"{each['name']}: {each['why']}" for each in cases if "why" in each]
        assert not failures, "\n".join(
            [f"on the CUDA emulator, with {mode} and {way}:", *failures[:20], result.stderr]
        )
        counts.append(len(cases))
    return min(counts)
