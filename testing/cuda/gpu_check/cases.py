"""The folders of test cases, by themselves and under compute-sanitizer."""

import os
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from testing.cuda.gpu_check.machine import Machine
from testing.cuda.gpu_check.parts import Findings, Row

_SHARDS = 4
_FAILURES_SHOWN = 25
_NO_KERNEL = "no cuda kernel for"


def _verify(command: Sequence[str], folders: Sequence[Path]) -> Iterator[str]:
    """A line for each. A failure may have spoilt the GPU's context, so a new process goes on."""
    while folders:
        arguments = [*command, "verify", "--device=cuda", *map(str, folders)]
        with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
            for line in process.stdout or ():
                print(line, end="", flush=True)
                if not line.startswith(("PASS ", "FAIL ")):
                    continue
                folders = folders[1:]
                yield line
                if line.startswith("FAIL ") and _NO_KERNEL not in line:
                    process.kill()
                    break
            else:
                if folders:
                    yield f"FAIL {folders[0].name}: the process ended with {process.wait()}"
                    folders = folders[1:]


def _folders(machine: Machine, kind: str, pattern: str) -> list[Path]:
    return sorted((machine.bundle / kind).glob(pattern))


def verify(machine: Machine, kind: str, pattern: str) -> Findings:
    folders = _folders(machine, kind, pattern)
    with ThreadPoolExecutor(_SHARDS) as pool:
        shards = pool.map(
            lambda i: list(_verify(machine.command, folders[i::_SHARDS])), range(_SHARDS)
        )
        lines = [line for shard in shards for line in shard if _NO_KERNEL not in line]
    failed = [line.removeprefix("FAIL ") for line in lines if line.startswith("FAIL ")]
    passed = len(lines) - len(failed)
    yield Row(
        f"{kind} cases with CUDA kernels",
        f"{passed} of {len(lines)} pass",
        passed > 0 == len(failed),
    )
    for line in failed[:_FAILURES_SHOWN]:
        name, _, why = line.partition(": ")
        yield Row(name, why[:300], False)


def sanitize(machine: Machine, tool: str, pattern: str) -> Findings:
    command = [
        shutil.which("compute-sanitizer") or "/usr/local/cuda/bin/compute-sanitizer",
        f"--tool={tool}",
        "--error-exitcode=9",
        "--kernel-name=kns=tenon",
        # The libraries probe for features by calls that fail.
        "--report-api-errors=no",
        *machine.command,
        "verify",
        "--device=cuda",
    ]
    folders = _folders(machine, "kernel", pattern)
    # Without an arena, the sanitizer knows where each tensor ends.
    environment = os.environ | {"TENON_NO_ARENA": "1"}
    findings: list[str] = []

    def is_clean(shard: int) -> bool:
        arguments = [*command, *map(str, folders[shard::_SHARDS])]
        with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, env=environment) as run:
            for line in run.stdout or ():
                print(line, end="", flush=True)
                if line.startswith(("=====", "FAIL ")) and "COMPUTE-SANITIZER" not in line:
                    findings.append(line.strip("= "))
        return run.returncode == 0

    with ThreadPoolExecutor(_SHARDS) as pool:
        clean = list(pool.map(is_clean, range(min(_SHARDS, len(folders)))))
    result = f"{len(folders)} cases; {' '.join(findings[:8])}"[:600]
    yield Row(f"compute-sanitizer {tool}", result, bool(clean) and all(clean))
