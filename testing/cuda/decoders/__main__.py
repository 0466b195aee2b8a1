"""Holds the builder's dense decoders to ONNX Runtime, on the emulator and on the CPU.

No node may fall back to the CPU, so a decoder that passes is also placed whole.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from testing.decoders import models

# By precision and provider: the relative and absolute tolerance. Outputs are of about 1.
_BUILDS = {
    ("fp32", "cpu"): 1e-4,
    ("int4", "cpu"): 1e-4,
    ("fp16", "cuda"): 2**-6,
    ("int4", "cuda"): 2**-6,
    ("bf16", "cuda"): 2**-3,
}
# The tokens of each run: a prompt, and then one at a time.
_STEPS = (11, 1, 1)

Arrays = dict[str, Any]


def _dtype(value: onnx.ValueInfoProto) -> Any:
    return helper.tensor_dtype_to_np_dtype(value.type.tensor_type.elem_type)


def _oracle(model: onnx.ModelProto) -> Any:
    for attribute in (each for node in model.graph.node for each in node.attribute):
        # At level 4, ONNX Runtime would round the activations to int8.
        if attribute.name == "accuracy_level":
            attribute.i = 0
    return onnxruntime.InferenceSession(model.SerializeToString())


def _shape(value: onnx.ValueInfoProto, named: dict[str, int]) -> list[int]:
    return [each.dim_value or named[each.dim_param] for each in value.type.tensor_type.shape.dim]


def _generate(folder: Path) -> Iterator[Arrays]:
    """The inputs and outputs of each step."""
    config = json.loads((folder / "genai_config.json").read_text())["model"]["decoder"]
    model = onnx.load(folder / "model.onnx")
    session, outputs = _oracle(model), [each.name for each in model.graph.output]
    inputs = {each.name: each for each in model.graph.input}
    sizes = {"batch_size": 1, "past_sequence_length": 0, "kv_cache_dim": config["head_size"]}
    # A windowed cache does not grow. The prompt fills it, so none of its rows is unspecified.
    sizes["past_sliding_length"] = config.get("sliding_window", {}).get("window_size")
    caches = {
        name: np.zeros(_shape(value, sizes), _dtype(value))
        for name, value in inputs.items()
        if name.startswith("past")
    }
    random, past = np.random.default_rng(0), 0
    for length in _STEPS:
        arrays = caches | {
            "input_ids": random.integers(0, models.WORDS, (1, length)),
            "attention_mask": np.ones((1, past + length), np.int64),
        }
        if "position_ids" in inputs:
            shape = _shape(inputs["position_ids"], sizes | {"sequence_length": length})
            arrays["position_ids"] = np.resize(np.arange(past, past + length), shape)
        arrays |= dict(zip(outputs, session.run(outputs, arrays), strict=True))
        yield arrays
        caches = {name: arrays["present." + name.partition(".")[2]] for name in caches}
        past += length


def _write_case(folder: Path, steps: list[Arrays], tolerance: float) -> None:
    graph = onnx.load(folder / "model.onnx", load_external_data=False).graph
    (folder / "data.json").write_text(json.dumps({"rtol": tolerance, "atol": tolerance}))
    for number, arrays in enumerate(steps):
        (data := folder / f"test_data_set_{number}").mkdir()
        for kind, values in (("input", graph.input), ("output", graph.output)):
            for index, value in enumerate(values):
                array = arrays[value.name].astype(_dtype(value))
                onnx.save_tensor(numpy_helper.from_array(array), data / f"{kind}_{index}.pb")


def _cases(family: str, root: Path) -> Iterator[Path]:
    models.save_checkpoint(family, root / family)
    for (precision, provider), tolerance in _BUILDS.items():
        folder = root / f"{family}-{precision}-{provider}"
        models.build(root / family, precision, provider, folder)
        # On the CPU, ONNX Runtime lacks bfloat16 and some of what the builder writes for CUDA.
        judge = root / f"{family}-{'int4' if precision == 'int4' else 'fp32'}-cpu"
        _write_case(folder, list(_generate(judge)), tolerance)
        yield folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--tenon", required=True, help="the command, built for the emulator")
    add("--only", nargs="+", choices=models.FAMILIES, default=models.FAMILIES)
    add("--keep", type=Path, help="a new folder for the cases, which `tenon verify` runs anywhere")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = arguments.keep or Path(scratch)
        folders = [str(each) for family in arguments.only for each in _cases(family, root)]
        statuses = [
            subprocess.run([arguments.tenon, "verify", f"--device={device}", *folders]).returncode
            for device in ("cuda", "cpu")
        ]
    sys.exit(1 if any(statuses) else 0)


if __name__ == "__main__":
    main()
