"""Runs NAME.mjs in Node on .npy files, as NAME_run would, so that one test serves both."""

import argparse
import base64
import json
import re
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_FOLDER = Path(__file__).parent
_NODE = _FOLDER.parents[2] / "tenon_wasm/node"


def _dtype(element: str) -> np.dtype[Any]:
    # ml_dtypes has underscores in its names, and a suffix on some that Tenon's lack.
    narrow = {name.replace("_", ""): getattr(ml_dtypes, name) for name in ml_dtypes.__all__}
    found = (narrow[element + suffix] for suffix in ("", "fn", "fnu") if element + suffix in narrow)
    return np.dtype(next(found, element))


def _array_class(dtype: np.dtype[Any]) -> str:
    bits = 8 * dtype.itemsize
    if dtype.isbuiltin == 1 and dtype.kind in "fc" and bits > 16:
        return f"Float{bits // 2 if dtype.kind == 'c' else bits}Array"
    return f"{'Big' * (bits == 64)}{'Int' if dtype.kind == 'i' else 'Uint'}{bits}Array"


def _split(declared: str) -> tuple[str, str]:
    """A container and what it holds, or else nothing and the element type."""
    found = re.fullmatch(r"(\w+)\((.*)\)", declared)
    return (found[1], found[2]) if found else ("", declared)


def _read(declared: str, files: list[str]) -> Any:
    container, inner = _split(declared)
    if container == "optional":
        return _read(inner, files)
    if container == "sequence":
        each = 2 if inner.startswith("map") else 1
        return [_read(inner, files[i : i + each]) for i in range(0, len(files), each)]
    if container == "map":
        keys, values = inner.split(",")
        return {"keys": _read(keys, files[:1]), "values": _read(values, files[1:])}
    array = np.load(files[0])
    if declared == "string":
        return {"shape": array.shape, "data": array.ravel().tolist()}
    if _dtype(declared).isbuiltin != 1:
        array = array.astype(_dtype(declared))
    data = {
        "array": _array_class(array.dtype),
        "base64": base64.b64encode(array.tobytes()).decode(),
    }
    return {"shape": array.shape, "data": data}


def _saved(stem: str, declared: str, value: Any) -> Iterator[tuple[str, Array]]:
    """Each tensor of an output, with the stem of its file."""
    container, inner = _split(declared)
    if container == "optional":
        yield from [] if value is None else _saved(stem, inner, value)
    elif container == "sequence":
        for index, item in enumerate(value):
            yield from _saved(f"{stem}@{index}", inner, item)
    elif container == "map":
        for part, element in zip(("keys", "values"), inner.split(","), strict=True):
            yield f"{stem}@{part}", np.array(value[part], str if element == "string" else element)
    elif declared == "string":
        yield stem, np.array(value["data"], str).reshape(value["shape"])
    else:
        array = np.frombuffer(base64.b64decode(value["data"]["base64"]), _dtype(declared))
        if array.dtype.isbuiltin != 1:
            array = array.astype({"u": "uint8", "i": "int8"}.get(declared[0], "float32"))
        yield stem, array.reshape(value["shape"])


def _inputs(infos: list[dict[str, Any]], assignments: list[str]) -> dict[str, Any]:
    types = {info["name"]: info["type"] for info in infos}
    files: dict[str, list[str]] = {}
    for assignment in assignments:
        name = max((name for name in types if assignment.startswith(f"{name}=")), key=len)
        file = assignment[len(name) + 1 :]
        files.setdefault(name, []).extend([file] if file else [])
    return {name: _read(types[name], each) for name, each in files.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("module", metavar="NAME.mjs")
    parser.add_argument("--input", action="append", default=[], metavar="NAME=FILE")
    parser.add_argument("--output-dir", type=Path)
    parser.add_argument("--runs", type=int, default=0, help="times so many more")
    options = parser.parse_args()

    command = [_NODE, _FOLDER / "launcher.mjs", options.module, str(options.runs)]
    # Unbuffered, so that reading the first line takes no more.
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as node:
        assert node.stdout is not None
        signature = json.loads(node.stdout.readline() or sys.exit(1))
        inputs = _inputs(signature["inputs"], options.input)
        result = json.loads(node.communicate(json.dumps(inputs).encode())[0] or sys.exit(1))

    if options.output_dir:
        options.output_dir.mkdir(parents=True, exist_ok=True)
        for info in signature["outputs"]:
            escaped = re.sub(r"[/%@\x00-\x1f]", lambda each: f"%{ord(each[0]):02X}", info["name"])
            for stem, array in _saved(escaped, info["type"], result["outputs"][info["name"]]):
                np.save(options.output_dir / f"{stem}.npy", array)
    if options.runs:
        print(f"median {statistics.median(result['times']):g} ms of {options.runs} runs")


if __name__ == "__main__":
    main()
