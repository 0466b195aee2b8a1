"""One engine with one model loaded, in a process of its own.

The process is frozen whenever it is not being timed. ONNX Runtime's threads go on spinning
after a run, which is its fastest setting, and would take cores from the engine timed next.
"""

import contextlib
import importlib
import os
import pickle
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from testing.zoo.models import MODELS

# A turn is at least this long and this many runs, after one run that refills the caches.
TURN_SECONDS = 0.4
TURN_RUNS = 3


class Worker:
    """The parent's end. `engine` is a module with ONNX Runtime's API that `python` can import."""

    def __init__(self, python: str, engine: str, model: str, threads: int) -> None:
        self._engine = engine
        self._process = subprocess.Popen(
            [python, "-m", __name__, engine, model, str(threads)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # NumPy's pool spins too.
        )
        self.version: str
        self.outputs: dict[str, NDArray[Any]]
        self.version, self.outputs = self._receive_and_freeze()

    def take_turn(self) -> float:
        """The median time of a run, in seconds."""
        assert self._process.stdin
        self._process.send_signal(signal.SIGCONT)
        os.write(self._process.stdin.fileno(), b"\n")
        return float(self._receive_and_freeze())

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()

    def _receive_and_freeze(self) -> Any:
        assert self._process.stdout
        with contextlib.suppress(EOFError):
            reply = pickle.load(self._process.stdout)
            self._process.send_signal(signal.SIGSTOP)
            return reply
        sys.exit(f"error: {self._engine} ended with status {self._process.wait()}")


def median_seconds(run: Callable[[], object]) -> float:
    run()
    times: list[float] = []
    while len(times) < TURN_RUNS or sum(times) < TURN_SECONDS:
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def send(reply: object) -> None:
    pickle.dump(reply, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def serve(engine_name: str, model_name: str, threads: str) -> None:
    engine = importlib.import_module(engine_name)
    model = MODELS[model_name]
    # The other defaults are the fastest: every graph optimisation, one operator at a time.
    options = engine.SessionOptions()
    options.intra_op_num_threads = int(threads)
    session = engine.InferenceSession(str(model.path), options, providers=["CPUExecutionProvider"])
    feeds = model.feeds(model.cases[0])

    names = [output.name for output in session.get_outputs()]
    send((engine.__version__, dict(zip(names, session.run(None, feeds), strict=True))))
    for _ in sys.stdin:
        send(median_seconds(lambda: session.run(None, feeds)))


if __name__ == "__main__":
    serve(*sys.argv[1:])
