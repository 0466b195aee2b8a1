"""One engine in a process of its own.

The process is frozen whenever it is not being timed. The peers' threads go on spinning after a
run, which is their fastest setting, and would take cores from the engine timed next.
"""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
from typing import Any

from testing.benchmarks.engines import Engine
from testing.benchmarks.jobs import Generation, Job, Loaded, RefusedError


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
        self.pid = self._process.pid
        self.version: str = self._receive_and_freeze()

    def load(self, job: Job | Generation) -> Loaded:
        """Raises RefusedError if the engine cannot run the job, or crashes on it."""
        reply: Loaded | RefusedError = self._ask(job)
        if isinstance(reply, RefusedError):
            raise reply
        return reply

    def take_turn(self) -> float:
        """Times the loaded job."""
        return float(self._ask(None))

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()

    def _ask(self, request: Job | Generation | None) -> Any:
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
        raise RefusedError(f"{self._engine} ended with status {self._process.wait()}")


def _send(reply: object) -> None:
    pickle.dump(reply, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _serve(engine: Engine) -> None:
    _send(engine.version)
    turn = None
    while True:
        request = pickle.load(sys.stdin.buffer)
        if request is None:
            assert turn, "nothing is loaded"
            _send(turn())
            continue
        try:
            turn, loaded = request.start(engine)
            _send(loaded)
        except Exception as error:  # Each engine has classes of its own.
            _send(RefusedError(str(error)))


if __name__ == "__main__":
    _serve(Engine(sys.argv[1]))
