"""The times of a session's load, runs and steps, as a trace in the form of ONNX Runtime's."""

import json
import os
import threading
import time
import weakref
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tenon._errors import FileError
from tenon._files import create_new

# An operator, a label, whether it ran on the GPU, and a start and a length in milliseconds.
Span = tuple[str, str, bool, float, float]


class Profile:
    def __init__(self, prefix: str) -> None:
        self.start_ns = time.time_ns()
        self._origin_ns = time.perf_counter_ns()
        self._events: list[dict[str, Any]] = []
        self._path = Path(f"{prefix}_{time.strftime('%Y-%m-%d_%H-%M-%S')}.json").absolute()
        if not self._path.parent.is_dir():
            raise FileError(f"there is no folder {self._path.parent} for the profile")

    def loaded(self) -> None:
        """From now on, the file will be written."""
        self.add("session_initialization", 0)
        self._write = weakref.finalize(self, _write, self._path, self._events)

    def microseconds(self) -> int:
        return (time.perf_counter_ns() - self._origin_ns) // 1000

    def add(self, name: str, start: int, spans: Iterable[Span] = ()) -> None:
        """Records work that began at `start`, and ends now."""
        length = self.microseconds() - start
        for op, label, on_gpu, start_ms, ms in spans:
            # A label is like: node "enc/add_3" (Add, opset 13)
            node = label.partition('"')[2].rpartition('"')[0] or op
            provider = "CUDAExecutionProvider" if on_gpu else "CPUExecutionProvider"
            arguments = {"op_name": op, "provider": provider}
            self._add("Node", f"{node}_kernel_time", start + 1000 * start_ms, 1000 * ms, arguments)
        self._add("Session", name, start, length, {})

    def end(self) -> str:
        """Writes the file, as does the loss of the last reference, and returns its path."""
        return self._write() or ""

    def _add(
        self, category: str, name: str, start: float, length: float, arguments: dict[str, str]
    ) -> None:
        where = {"pid": os.getpid(), "tid": threading.get_native_id()}
        when = {"ph": "X", "ts": round(start), "dur": round(length)}
        self._events.append({"cat": category, "name": name, **where, **when, "args": arguments})


def _write(path: Path, events: list[dict[str, Any]]) -> str:
    with create_new(path) as file:
        file.write(json.dumps(events.copy(), indent=0).encode())
        return file.name
