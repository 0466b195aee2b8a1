"""Copies of a case that must give the same outputs, though Tenon knows less, or more, at load.

The suite states every shape and feeds every input. Real models do neither.
"""

from collections.abc import Callable
from pathlib import Path

import onnx

from testing.conformance.suite import fed_inputs, load_model

DATA_SET = "test_data_set_0"

Edit = Callable[[onnx.ModelProto, Path], None]


def dimension_name(position: int, axis: int) -> str:
    return f"input{position}_{axis}"


def symbolic(model: onnx.ModelProto, _: Path) -> None:
    for position, each in enumerate(fed_inputs(model)):
        for axis, dim in enumerate(each.type.tensor_type.shape.dim):
            dim.dim_param = dimension_name(position, axis)


def unranked(model: onnx.ModelProto, _: Path) -> None:
    for each in fed_inputs(model):
        if each.type.HasField("tensor_type"):
            each.type.tensor_type.ClearField("shape")


def _freeze(model: onnx.ModelProto, folder: Path, first: int) -> None:
    for position, each in list(enumerate(fed_inputs(model)))[first:]:
        if each.type.HasField("tensor_type"):
            tensor = onnx.load_tensor(folder / DATA_SET / f"input_{position}.pb")
            tensor.name = each.name
            model.graph.initializer.append(tensor)
            model.graph.input.remove(each)
    # Before this version, every initializer had to be an input.
    model.ir_version = max(model.ir_version, 4)


def weights(model: onnx.ModelProto, folder: Path) -> None:
    """As in most real nodes: the first input is symbolic and the others are constant."""
    _freeze(model, folder, first=1)
    symbolic(model, folder)


def constant(model: onnx.ModelProto, folder: Path) -> None:
    _freeze(model, folder, first=0)


EDITS: dict[str, Edit] = {each.__name__: each for each in (symbolic, unranked, weights, constant)}


def write_variant(folder: Path, edit: Edit, root: Path) -> Path:
    model = load_model(folder)
    positions = {each.name: position for position, each in enumerate(fed_inputs(model))}
    edit(model, folder)

    copy = root / folder.parent.name / folder.name
    (copy / DATA_SET).mkdir(parents=True)
    onnx.save(model, copy / "model.onnx")
    for position, each in enumerate(fed_inputs(model)):
        original = folder / DATA_SET / f"input_{positions[each.name]}.pb"
        (copy / DATA_SET / f"input_{position}.pb").symlink_to(original)
    for path in [*folder.glob("data.json"), *folder.glob(f"{DATA_SET}/output_*.pb")]:
        (copy / path.relative_to(folder)).symlink_to(path)
    return copy
