"""Serves a folder on loopback, and drives Debian's headless Chromium through DevTools."""

import base64
import itertools
import json
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import IO, Any

_HOST = "127.0.0.1"

_OPTIONS = [
    "--headless",
    "--window-size=800,660",
    "--remote-debugging-pipe",
    # Its sandbox does not start as root, or inside Bazel's.
    "--no-sandbox",
    # It is to reach nothing but the test's own server.
    "--disable-background-networking",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {_HOST}",
]

_PATIENCE_SECONDS = 120


class Page:
    def __init__(self, commands: IO[bytes], replies: IO[bytes], url: str) -> None:
        self._commands, self._replies = commands, replies
        self._unread = b""
        self._ids = itertools.count(1)
        self._session: dict[str, str] = {}
        target = self._call("Target.createTarget", url=url)
        self._session = self._call("Target.attachToTarget", flatten=True, **target)
        self.wait_until(f"location.href === '{url}' && document.readyState === 'complete'")

    def _receive(self) -> Any:
        chunks = [self._unread]
        while b"\0" not in chunks[-1]:
            chunks.append(self._replies.read(1 << 20))
            assert chunks[-1], "Chromium has ended"
        message, _, self._unread = b"".join(chunks).partition(b"\0")
        return json.loads(message)

    def _call(self, method: str, **params: Any) -> Any:
        number = next(self._ids)
        command = {"id": number, "method": method, "params": params, **self._session}
        self._commands.write(json.dumps(command).encode() + b"\0")
        reply = next(each for each in iter(self._receive, None) if each.get("id") == number)
        assert "error" not in reply, reply
        return reply["result"]

    def evaluate(self, expression: str) -> Any:
        """Its value, or that of its promise."""
        reply = self._call(
            "Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True
        )
        assert "exceptionDetails" not in reply, reply["result"]
        return reply["result"].get("value")

    def wait_until(self, condition: str) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not self.evaluate(condition):
            assert time.monotonic() < deadline, f"it never held that {condition}"
            time.sleep(0.1)

    def drag(self, points: Iterable[Sequence[float]]) -> None:
        """Presses the mouse's button at the first point, and lets go at the last."""
        first, *rest = points
        events = [("Pressed", first), *(("Moved", point) for point in rest)]
        for kind, (x, y) in [*events, ("Released", events[-1][1])]:
            self._call(
                "Input.dispatchMouseEvent",
                type=f"mouse{kind}",
                x=x,
                y=y,
                button="left",
                clickCount=1,
            )

    def screenshot(self, file: Path) -> None:
        file.write_bytes(base64.b64decode(self._call("Page.captureScreenshot")["data"]))


@contextmanager
def _served(folder: Path) -> Iterator[str]:
    handler = partial(SimpleHTTPRequestHandler, directory=str(folder))
    with ThreadingHTTPServer((_HOST, 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://{_HOST}:{server.server_port}/"
        finally:
            server.shutdown()


@contextmanager
def open_page(folder: Path) -> Iterator[Page]:
    """The folder's index.html, or else the server's list of its files."""
    with _served(folder) as url, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        # It takes commands on descriptor 3 and replies on 4, and ends when the first closes.
        script = 'exec chromium "$@" 3<&0 4>&1 </dev/null >&2'
        command = ["sh", "-c", script, "sh", *_OPTIONS, f"--user-data-dir={home}"]
        environment = {"PATH": "/usr/bin:/bin", "HOME": home}
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, env=environment
        ) as chromium:
            assert chromium.stdin is not None
            assert chromium.stdout is not None
            yield Page(chromium.stdin, chromium.stdout, url)
