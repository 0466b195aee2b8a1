"""Cases that are large enough to take each CUDA kernel past one tile, block or part."""

import json
from pathlib import Path

import numpy as np

from testing.cuda.kernel_cases import (
    attention,
    copies,
    elementwise,
    lines,
    operators,
    products,
    quantized,
    rows,
)
from testing.cuda.kernel_cases.make import RANDOM, with_outputs

MODULES = {
    "attention": attention,
    "copies": copies,
    "elementwise": elementwise,
    "lines": lines,
    "operators": operators,
    "products": products,
    "quantized": quantized,
    "rows": rows,
}

# Relative and absolute. Sums have up to thousands of terms of about 1.
_TOLERANCES = {"float16": 2**-8, "bfloat16": 2**-5, "float32": 1e-4, "float64": 1e-9}


def lay_out(root: Path, module: str) -> list[Path]:
    """Writes those of one module as folders for `tenon verify`."""
    # The cases of a module are the same whichever others are made.
    RANDOM.bit_generator.state = np.random.PCG64(0).state
    folders = []
    for number, (case, outputs) in enumerate(map(with_outputs, MODULES[module].cases())):
        name = f"{module}_{number:03}_{case.model.graph.node[0].op_type}_{outputs[0].dtype}"
        folders.append(case.lay_out(root / name, next(iter(case.forms)), outputs))
        tolerance = _TOLERANCES.get(outputs[0].dtype.name, 0)
        (root / name / "data.json").write_text(json.dumps({"rtol": tolerance, "atol": tolerance}))
    return folders
