"""Lays out ONNX's backend suite as folders: write_suite.py FOLDER OLDER_DATA

The `onnx` package generates its node cases and holds some model suites. Those from PyTorch come
from OLDER_DATA, the data folder of a release that still had them.
"""

import json
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import numpy_helper
from onnx.backend.test.case.node import collect_testcases


def _proto(value: Any, declared: onnx.ValueInfoProto) -> Any:
    if isinstance(value, onnx.TensorProto):
        return value
    if declared.type.HasField("sequence_type"):
        return numpy_helper.from_list(value, declared.name)
    if declared.type.HasField("optional_type"):
        return numpy_helper.from_optional(value, declared.name)
    return numpy_helper.from_array(np.asarray(value), declared.name)


def _write_values(
    folder: Path, side: str, values: Sequence[Any], declared: Sequence[onnx.ValueInfoProto]
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for position, each in enumerate(zip(values, declared, strict=False)):
        (folder / f"{side}_{position}.pb").write_bytes(_proto(*each).SerializeToString())


def write_node_cases(root: Path) -> None:
    # Each generator seeds NumPy first. Many overflow or divide by zero on purpose.
    with warnings.catch_warnings(action="ignore"):
        cases = collect_testcases(None)  # type: ignore[arg-type]
    for case in cases:
        assert case.model and case.data_sets
        folder = root / case.name
        for number, (inputs, outputs) in enumerate(case.data_sets):
            data = folder / f"test_data_set_{number}"
            _write_values(data, "input", inputs, case.model.graph.input)
            _write_values(data, "output", outputs, case.model.graph.output)
        onnx.save(case.model, folder / "model.onnx")
        (folder / "data.json").write_text(json.dumps({"rtol": case.rtol, "atol": case.atol}))


def main() -> None:
    root, older = map(Path, sys.argv[1:])
    write_node_cases(root / "node")
    for part in ("light", "real", "simple"):
        (root / part).symlink_to(Path(onnx.__file__).parent / "backend/test/data" / part)
    for part in ("pytorch-converted", "pytorch-operator"):
        (root / part).symlink_to(older / part)


if __name__ == "__main__":
    main()
