"""What is inferred at load holds of each case's real outputs."""

import math
import re
import subprocess

import numpy as np
import pytest

from testing.conformance.suite import CANNOT_PASS, FOLDERS, fed_inputs, load_model, read_value
from testing.conformance.variants import DATA_SET, EDITS, dimension_name, write_variant
from testing.matrix.type_names import value_type

FUNCTIONS = {
    "floor": math.floor,
    "nonzero": lambda extent, otherwise: extent or otherwise,
    "broadcast": lambda *extents: np.broadcast_shapes(*((each,) for each in extents))[0],
}


def inferred(folders):
    """For each folder and output, text such as float32[2,input0_1+1]."""
    models = [folder / "model.onnx" for folder in folders]
    done = subprocess.run(["examples/shapes/shapes", *models], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [line.partition(": ")[2].split() for line in done.stdout.splitlines()]


def values(folder, side, declared):
    paths = (folder / DATA_SET / f"{side}_{position}.pb" for position in range(len(declared)))
    return list(map(read_value, paths, declared))


def extents(formulas, sizes):
    """None for each that holds an unknown."""
    # An unknown, such as ?3, is NaN, which spreads through a formula.
    formulas = re.sub(r"\?\d*", "nan", formulas)
    spreading = {
        name: lambda *xs, f=f: math.nan if any(map(math.isnan, xs)) else f(*xs)
        for name, f in (FUNCTIONS | {"min": min, "max": max}).items()
    }
    numbers = eval(f"[{formulas}]", spreading | sizes | {"nan": math.nan})
    return [None if math.isnan(each) else each for each in numbers]


def disagreements(folder, texts):
    """Also returns how many outputs have a shape that is known in full."""
    model = load_model(folder)
    sizes = {}
    inputs = fed_inputs(model)
    for position, (each, value) in enumerate(
        zip(inputs, values(folder, "input", inputs), strict=True)
    ):
        for axis, dim in enumerate(each.type.tensor_type.shape.dim):
            sizes[dimension_name(position, axis)] = sizes[dim.dim_param] = value.shape[axis]

    wrong, known = [], 0
    outputs = model.graph.output
    for text, declared, value in zip(
        texts, outputs, values(folder, "output", outputs), strict=True
    ):
        kind, bracket, formulas = text.removesuffix("]").partition("[")
        expected = str(value_type(declared.type))
        if kind != expected and f"optional({kind})" != expected:
            wrong.append(f"{folder.name}: {text} is not {expected}")
        if not bracket or value is None:
            continue
        shape = extents(formulas, sizes)
        known += None not in shape
        for tensor in value if isinstance(value, list) else [value]:
            if len(shape) != tensor.ndim or any(
                a not in (None, b) for a, b in zip(shape, tensor.shape, strict=True)
            ):
                wrong.append(f"{folder.name}: {text} is not {tensor.shape}")
    return wrong, known


# Knowing nothing is never wrong, so each variant must also know this many outputs' shapes.
@pytest.mark.parametrize(
    ("edit", "least_known"), [(None, 1870), ("symbolic", 1700), ("weights", 1970)]
)
def test_inferred_types_and_shapes_hold(edit, least_known, tmp_path):
    folders = [each for each in FOLDERS if each.name not in CANNOT_PASS]
    copies = [write_variant(each, EDITS[edit], tmp_path) for each in folders] if edit else folders
    results = list(map(disagreements, folders, inferred(copies)))
    wrong = [line for lines, _ in results for line in lines]
    assert not wrong, "\n".join(wrong)
    assert sum(known for _, known in results) >= least_known
