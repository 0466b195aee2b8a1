"""ONNX's backend test suite, as write_suite.py lays it out."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import onnx
import onnx_suite
from onnx import numpy_helper

from testing.cases.command import tenon

DATA = Path(onnx_suite.PATH)
FOLDERS = sorted(
    path
    for part in ("node", "simple", "pytorch-converted", "pytorch-operator")
    for path in (DATA / part).iterdir()
)

_LINES = Path(__file__).with_name("cannot_pass.txt").read_text().splitlines()
CANNOT_PASS = {line for line in _LINES if line and not line.startswith("#")}
# Unseeded draws of ten bits, which now and then match the expected ones.
PASS_BY_CHANCE = {name for name in CANNOT_PASS if "bernoulli" in name and "seed" not in name}

# The added case expects NumPy's float16 softmax, which rounds each of its steps. It passes where a
# chain of nodes stays in float32. Where every node rounds its exact result, as on a GPU and in
# constant folding, two elements are off by two last bits, just beyond the tolerance.
CANNOT_PASS_ROUNDED = CANNOT_PASS | {"test_attention_4d_causal_fp16_expanded"}


def load_model(folder: Path) -> onnx.ModelProto:
    return onnx.load(folder / "model.onnx")


def operators(graph: onnx.GraphProto) -> Iterator[str]:
    for node in graph.node:
        yield node.op_type
        for attribute in node.attribute:
            yield from operators(attribute.g)


def fed_inputs(model: onnx.ModelProto) -> list[onnx.ValueInfoProto]:
    """In the order of a data set's files."""
    initialized = {each.name for each in model.graph.initializer}
    return [each for each in model.graph.input if each.name not in initialized]


def read_value(path: Path, declared: onnx.ValueInfoProto) -> Any:
    """An array, a list, or None for an empty optional."""
    data = path.read_bytes()
    if declared.type.HasField("sequence_type"):
        return numpy_helper.to_list(onnx.SequenceProto.FromString(data))
    if declared.type.HasField("optional_type"):
        return numpy_helper.to_optional(onnx.OptionalProto.FromString(data))
    return numpy_helper.to_array(onnx.TensorProto.FromString(data))


def verify(folders: Iterable[Path], *options: str) -> dict[Path, str | None]:
    """Why each case fails, or None if it passes. They all run in one process."""
    folders = list(folders)
    report = json.loads(tenon("verify", "--json", *options, *folders, status=None).stdout)
    return dict(zip(folders, (case.get("why") for case in report["cases"]), strict=True))
