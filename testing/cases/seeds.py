"""Keeps the models that tests make in the folder $SEEDS, if that is set, for the fuzzers."""

import copy
import hashlib
import os
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

from testing.cases.values import Value

_MOST_BYTES = 16 << 10


def keep_seed(model: onnx.ModelProto, feeds: Mapping[str, Value]) -> None:
    """As one file, with its inputs as their defaults, in a folder for its last operator."""
    if "SEEDS" not in os.environ or not model.graph.node:
        return
    model = copy.deepcopy(model)
    model.ir_version = max(model.ir_version, 4)
    tensors = {each.name for each in model.graph.input if each.type.HasField("tensor_type")}
    for name, value in feeds.items():
        if name in tensors and isinstance(value, np.ndarray):
            model.graph.initializer.append(numpy_helper.from_array(value, name))
    if len(data := model.SerializeToString()) > _MOST_BYTES:
        return
    last = model.graph.node[-1]
    kind = "graphs ending in" if len(model.graph.node) > 1 else last.domain
    folder = Path(os.environ["SEEDS"], f"{kind} {last.op_type}")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / hashlib.sha256(data).hexdigest()[:16]).write_bytes(data)
