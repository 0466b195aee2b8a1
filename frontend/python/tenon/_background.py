"""Work that takes turns on a thread, which lives only while there is some."""

from __future__ import annotations

import collections
import os
import sys
import threading
from collections.abc import Callable


class Background:
    """Unlike an executor, it takes work after the main thread has ended, and after a fork."""

    def __init__(self) -> None:
        self._by_process: dict[
            int, tuple[threading.Lock, collections.deque[Callable[[], None]]]
        ] = {}

    def submit(self, work: Callable[[], None]) -> None:
        fresh = threading.Lock(), collections.deque[Callable[[], None]]()
        lock, pending = self._by_process.setdefault(os.getpid(), fresh)
        with lock:
            if not pending:
                threading.Thread(target=_drain, args=(lock, pending), daemon=False).start()
            pending.append(work)


def _drain(lock: threading.Lock, pending: collections.deque[Callable[[], None]]) -> None:
    """The work in progress stays in `pending`, so that no second thread starts."""
    while True:
        with lock:
            work = pending[0]
        try:
            work()
        except BaseException:  # No caller is there to catch it.
            sys.excepthook(*sys.exc_info())
        with lock:
            pending.popleft()
            if not pending:
                return
