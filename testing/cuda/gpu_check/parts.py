"""Runs the parts of a check, each in a process of its own, since a fault on a GPU is sticky."""

import enum
import multiprocessing
import os
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import NamedTuple


class Row(NamedTuple):
    check: str
    result: str
    is_good: bool


class Wait(enum.Enum):
    # A part yields this before it times anything. It goes on when no other part is running.
    FOR_QUIET = enum.auto()


Findings = Iterator[Row | Wait]
Part = Callable[[], Findings]


def _serve(name: str, part: Part, logs: Path, parent: Connection) -> None:
    os.setpgid(0, 0)
    with (logs / f"{name}.txt").open("w") as log:
        for descriptor in (1, 2):
            os.dup2(log.fileno(), descriptor)
    os.environ.update(
        CUBLASLT_LOG_LEVEL="1",
        CUBLASLT_LOG_FILE=str(logs / f"{name}.cublaslt.%i.txt"),
        CUDNN_LOGLEVEL_DBG="1",
        CUDNN_LOGDEST_DBG="stderr",
    )
    try:
        for finding in part():
            parent.send(finding)
            if finding is Wait.FOR_QUIET:
                parent.recv()
    except Exception as error:
        traceback.print_exc()
        parent.send(Row(name, f"{type(error).__name__}: {error}"[:500], False))


def run(parts: Mapping[str, Part], logs: Path, seconds: float) -> Iterator[Row]:
    """Gives rows as they come. A part that runs for `seconds` on end is stopped."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["onnx", "torch"])
    processes = {}
    for name, part in parts.items():
        own, childs = context.Pipe()
        processes[own] = context.Process(target=_serve, name=name, args=(name, part, logs, childs))
        processes[own].start()
        childs.close()
    running, waiting = list(processes), list[Connection]()
    deadline = time.monotonic() + seconds
    while running or waiting:
        if not running:
            running.append(waiting.pop(0))
            running[0].send(None)
            deadline = time.monotonic() + seconds
        ready = wait(running, max(deadline - time.monotonic(), 0))
        for pipe in [each for each in running if each in ready or not ready]:
            process = processes[pipe]
            if not ready:
                os.killpg(process.pid or 0, 9)
            try:
                finding = pipe.recv()
            except EOFError:
                running.remove(pipe)
                process.join()
                if process.exitcode != 0:
                    why = f"ended with {process.exitcode}" if ready else "ran out of time"
                    yield Row(process.name, why, False)
                continue
            if finding is Wait.FOR_QUIET:
                running.remove(pipe)
                waiting.append(pipe)
            else:
                yield finding
