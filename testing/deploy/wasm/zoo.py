"""Runs the zoo's compiled models in Node, in Chromium and natively. As a program, it times them."""

import json
import os
import re
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from testing.benchmarks.rounds import in_turns, print_header, print_row
from testing.deploy.wasm.browser import open_page
from testing.zoo.models import MODELS, Feeds

Outputs = dict[str, NDArray[Any]]

ROOT = Path(__file__).parents[3]
BUILT = ROOT / "testing/deploy/wasm"

# By module. A fixed one takes only its model's first case.
MODEL_OF = {
    "minilm": MODELS["minilm"],
    "mobilenetv2": MODELS["mobilenetv2"],
    "mobilenetv2_fixed": MODELS["mobilenetv2"],
}

_IN_PAGE = """(async (name, feeds, runs) => {
  const model = await (await import(`./${name}.mjs`)).load();
  const inputs = {};
  for (const [key, [shape, array]] of Object.entries(feeds)) {
    inputs[key] = { shape, data: new window[array](await (await fetch(key)).arrayBuffer()) };
  }
  const outputs = Object.entries(model.run(inputs));
  const times = Array.from({ length: runs }, () => {
    const start = performance.now();
    model.run(inputs);
    return performance.now() - start;
  });
  return [outputs.map(([key, { shape, data }]) => [key, shape, [...data]]), times];
})"""

_ARRAYS = {"float32": "Float32Array", "int64": "BigInt64Array"}


def _run(command: list[Any], feeds: Feeds, *options: Any) -> str:
    with tempfile.TemporaryDirectory() as folder:
        for key, array in feeds.items():
            np.save(f"{folder}/{key}.npy", array)
        inputs = [f"--input={key}={folder}/{key}.npy" for key in feeds]
        environment = os.environ | {"TENON_ISA": "sse2", "RUNFILES_DIR": str(ROOT.parent)}
        return subprocess.check_output([*command, *inputs, *options], env=environment, text=True)


def _outputs(command: list[Any], feeds: Feeds) -> Outputs:
    with tempfile.TemporaryDirectory() as folder:
        _run(command, feeds, "--output-dir", folder)
        return {file.stem: np.load(file) for file in Path(folder).iterdir()}


def _native(verb: str, name: str) -> list[Any]:
    return [ROOT / "tools/deploy/compiler", verb, MODEL_OF[name].path, "--threads=1"]


def _node(name: str) -> list[Any]:
    return [ROOT / "tools/wasm/launcher", BUILT / f"{name}.mjs"]


def _chromium(name: str, feeds: Feeds, runs: int) -> tuple[Outputs, list[float]]:
    with tempfile.TemporaryDirectory() as folder:
        for suffix in (".mjs", ".wasm", ".weights"):
            Path(folder, name + suffix).symlink_to(BUILT / (name + suffix))
        for key, array in feeds.items():
            array.tofile(f"{folder}/{key}")
        described = {key: (array.shape, _ARRAYS[array.dtype.name]) for key, array in feeds.items()}
        with open_page(Path(folder)) as page:
            outputs, times = page.evaluate(f"{_IN_PAGE}(...{json.dumps([name, described, runs])})")
    return {key: np.array(data, np.float32).reshape(shape) for key, shape, data in outputs}, times


def natively(name: str, feeds: Feeds) -> Outputs:
    return _outputs(_native("run", name), feeds)


def in_node(name: str, feeds: Feeds) -> Outputs:
    return _outputs(_node(name), feeds)


def in_chromium(name: str, feeds: Feeds) -> Outputs:
    return _chromium(name, feeds, 0)[0]


def code_bytes(name: str) -> int:
    return sum((BUILT / (name + suffix)).stat().st_size for suffix in (".mjs", ".wasm"))


def _median(command: list[Any], feeds: Feeds, runs: int) -> float:
    found = re.search(r"median\s+([\d.]+) ms", _run(command, feeds, f"--runs={runs}"))
    assert found is not None
    return float(found[1])


def _times(name: str, rounds: int = 5, runs: int = 60) -> list[float]:
    feeds = MODEL_OF[name].feeds(MODEL_OF[name].cases[0])
    engines = {
        "native": lambda: _median(_native("bench", name), feeds, runs),
        "node": lambda: _median(_node(name), feeds, runs),
        "chromium": lambda: statistics.median(_chromium(name, feeds, runs)[1]),
    }
    return [statistics.median(times) for times in in_turns(engines, rounds).values()]


def main() -> None:
    print_header("model", ".wasm and .mjs, bytes", "native SSE2, ms", "Node, ms", "Chromium, ms")
    for name in MODEL_OF:
        print_row(name, f"{code_bytes(name):,}", *(f"{time:.1f}" for time in _times(name)))


if __name__ == "__main__":
    main()
