"""One engine in a process of its own.

The process is frozen whenever it is not being timed. The peers' threads go on spinning after a
run, which is their fastest setting, and would take cores from the engine timed next.
"""

import contextlib
import os
import pickle
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

from testing.benchmarks.engines import Engine
from testing.benchmarks.jobs import Job, Loaded, RefusedError, start

# A turn is at least this many runs.
TURN_RUNS = 2


class Worker:
    """The parent's end. `python` can import the engine."""

    def __init__(self, python: str, engine: str) -> None:
        self._engine = engine
        self._process = subprocess.Popen(
            [python, "-m", __name__, engine],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # NumPy's pool spins too.
        )
        self.version: str = self._receive_and_freeze()

    def load(self, job: Job) -> Loaded:
        """Raises RefusedError if the engine cannot run the job."""
        reply: Loaded | RefusedError = self._ask(job)
        if isinstance(reply, RefusedError):
            raise reply
        return reply

    def take_turn(self, seconds: float) -> float:
        """The median time of the loaded job, over about so long."""
        return float(self._ask(seconds))

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()

    def _ask(self, request: Job | float) -> Any:
        assert self._process.stdin
        self._process.send_signal(signal.SIGCONT)
        pickle.dump(request, self._process.stdin)
        self._process.stdin.flush()
        return self._receive_and_freeze()

    def _receive_and_freeze(self) -> Any:
        assert self._process.stdout
        with contextlib.suppress(EOFError):
            reply = pickle.load(self._process.stdout)
            self._process.send_signal(signal.SIGSTOP)
            return reply
        sys.exit(f"error: {self._engine} ended with status {self._process.wait()}")


def _median_seconds(work: Callable[[], object], seconds: float) -> float:
    work()  # It refills the caches.
    times: list[float] = []
    end = time.perf_counter() + seconds
    while (begin := time.perf_counter()) < end or len(times) < TURN_RUNS:
        work()
        times.append(time.perf_counter() - begin)
    return statistics.median(times)


def _send(reply: object) -> None:
    pickle.dump(reply, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _serve(engine: Engine) -> None:
    _send(engine.version)
    work = None
    while True:
        request = pickle.load(sys.stdin.buffer)
        if not isinstance(request, Job):
            assert work, "nothing is loaded"
            _send(_median_seconds(work, request))
            continue
        try:
            work, loaded = start(engine, request)
            _send(loaded)
        except Exception as error:  # Each engine has classes of its own.
            _send(RefusedError(str(error)))


if __name__ == "__main__":
    _serve(Engine(sys.argv[1]))
