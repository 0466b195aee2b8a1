"""Runs ONNX Runtime for `tenon compare`: python -m tenon._peer MODEL FOLDER THREADS TIMED_RUNS

The files `inputs`, `inner` and `outputs` in FOLDER hold names, each ended by a zero byte. The
values are input0.npy, output0.npy and on. With timed runs, it writes `usage` in place of outputs.
"""

import os
import re
import statistics
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

_GRAPH_FIELD, _OUTPUT_FIELD, _NAME_FIELD = 7, 12, 1


def _field(number: int, contents: bytes) -> bytes:
    """In protobuf's wire format."""
    head, size = [number << 3 | 2], len(contents)
    while size >= 0x80:
        head.append(size & 0x7F | 0x80)
        size >>= 7
    return bytes([*head, size]) + contents


def _names(path: Path) -> list[bytes]:
    return path.read_bytes().split(b"\0")[:-1]


def _memory_bytes(field: str) -> int:
    (kibibytes,) = re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())
    return 1024 * int(kibibytes)


def _load(onnxruntime: Any, model: Path, inner: list[bytes], threads: int) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    source: Path | bytes = model
    if inner:
        # A parser merges the two graphs, and so adds these outputs.
        outputs = b"".join(_field(_OUTPUT_FIELD, _field(_NAME_FIELD, name)) for name in inner)
        source = model.read_bytes() + _field(_GRAPH_FIELD, outputs)
        key = "session.model_external_initializers_file_folder_path"
        options.add_session_config_entry(key, str(model.absolute().parent))
    return onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])


def _serve(model: Path, folder: Path, threads: int, timed_runs: int) -> None:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    # Under tenon.drop_in, it would be Tenon.
    sys.path[:] = [each for each in sys.path if Path(each) != Path(__file__).with_name("_hook")]
    import onnxruntime

    before = _memory_bytes("VmRSS")
    names = _names(folder / "inputs")
    feeds = {name.decode(): np.load(folder / f"input{i}.npy") for i, name in enumerate(names)}
    start = time.perf_counter()
    session = _load(onnxruntime, model, _names(folder / "inner"), threads)
    load_ms = 1000 * (time.perf_counter() - start)
    # It gives the other types as their bits, or not at all.
    in_numpy = r"tensor\((bool|string|double|float|float16|u?int(8|16|32|64))\)"
    wanted = [each.name for each in session.get_outputs() if re.fullmatch(in_numpy, each.type)]
    values = session.run(wanted, feeds) if wanted else []
    if timed_runs:
        del values
        times = []
        for _ in range(timed_runs):
            start = time.perf_counter()
            session.run(wanted, feeds)
            times.append(1000 * (time.perf_counter() - start))
        usage = load_ms, statistics.median(times), _memory_bytes("VmHWM") - before
        (folder / "usage").write_text(" ".join(map(str, usage)))
        return
    for i, array in enumerate(values):
        np.save(folder / f"output{i}.npy", array.astype(str) if array.dtype == object else array)
    (folder / "outputs").write_bytes(b"".join(name.encode() + b"\0" for name in wanted))


if __name__ == "__main__":
    try:
        _serve(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]))
    except Exception as error:  # ONNX Runtime's errors have no common base.
        sys.exit(f"onnxruntime: {error}")
