"""Calls recipes until every declared combination has a case, and runs the cases."""

import json
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import pytest
from onnx import helper

from codegen import loader
from codegen.model import CUDA, Operand, Spec, Version
from codegen.value_types import ValueType
from testing.cases import tenon
from testing.cases.command import MODES, verify_on_emulator
from testing.cases.values import Value, type_of
from testing.matrix.cell import Cell, ImpossibleError, Trial
from testing.matrix.expected import ask
from testing.matrix.type_names import dtype_of, value_type

Recipe = Callable[[Cell], Iterable[Trial]]
# A type variable and one of its types.
Choice = tuple[str, ValueType]

# Relative and absolute, for the least precise type among a case's operands. The narrow floats may
# differ by two roundings, and the others by the order of a sum.
_TOLERANCES = {"bfloat16": 2**-6, "float16": 2**-9, "float32": 2e-5, "complex64": 2e-5}
_DOUBLE_TOLERANCE = 1e-9


def _with_operands(
    operands: Sequence[Operand], items: Iterable[Any]
) -> Iterator[tuple[Operand, Any]]:
    """A variadic operand, which is last, takes all the items that remain."""
    return ((operands[min(i, len(operands) - 1)], item) for i, item in enumerate(items))


def _input_types(version: Version, model: onnx.ModelProto) -> set[Choice]:
    declared = {each.name: each.type for each in model.graph.input}
    for tensor in model.graph.initializer:
        declared[tensor.name] = helper.make_tensor_type_proto(tensor.data_type, None)
    return {
        (operand.type, kind)
        for operand, name in _with_operands(version.inputs, model.graph.node[0].input)
        if name and (kind := value_type(declared[name]))
    }


def _in_declared_types(
    version: Version, inputs: set[Choice], outputs: Sequence[Value]
) -> Iterator[Value]:
    """An engine's outputs, back in the types that the inputs imply."""
    for operand, output in _with_operands(version.outputs, outputs):
        bound = [kind for name, kind in inputs if name == operand.type]
        kinds = bound or list(version.types_of(operand))
        if len(kinds) == 1 and kinds[0].is_tensor and not operand.mixed:
            with np.errstate(all="ignore"):
                output = np.asarray(output).astype(dtype_of(kinds[0].element))
        yield output


def _lay_out(trial: Trial, version: Version, folder: Path) -> set[Choice]:
    """Writes a case's folder, and returns the types that it covers."""
    case = trial.case
    covered = _input_types(version, case.model)
    outputs, was_narrowed = trial.expected, False
    if outputs is None:
        asked = trial.like or trial
        outputs, was_narrowed = ask(asked.case, asked.oracle or trial.oracle)
        outputs = list(_in_declared_types(version, covered, outputs))
    for operand, output in _with_operands(version.outputs, outputs):
        if kind := value_type(type_of(output)):
            covered.add((operand.type, kind))

    elements = {kind.element for _, kind in covered} | ({"float32"} if was_narrowed else set())
    tolerance = max(_TOLERANCES.get(each, _DOUBLE_TOLERANCE) for each in elements)
    case.lay_out(folder, next(iter(case.forms)), outputs)
    (folder / "data.json").write_text(json.dumps({"rtol": tolerance, "atol": tolerance}))
    return covered


def _lay_out_version(spec: Spec, version: Version, recipe: Recipe, root: Path) -> None:
    wanted: list[tuple[str | None, ValueType | None]] = [
        (name, kind) for name, kinds in version.types.items() for kind in kinds
    ]
    covered: set[Choice] = set()
    # A version without type variables still needs a case.
    for focus, kind in sorted(wanted, key=str) or [(None, None)]:
        if (focus, kind) in covered:
            continue
        label = f"{spec.name}-{version.since} {focus}={kind}"
        try:
            trials = list(recipe(Cell(spec, version, focus, kind)))
            for number, trial in enumerate(trials):
                covered |= _lay_out(trial, version, root / f"{label} case {number}")
        except ImpossibleError as reason:
            print(f"{label} is impossible: {reason}")
            continue
        except Exception as error:
            error.add_note(f"in {label}")
            raise
        assert trials and (focus is None or (focus, kind) in covered), f"{label} has no case"


class Matrix:
    def __init__(self, beside: str) -> None:
        """The operators whose specs are in the folder of that file."""
        paths = sorted(Path(beside).parent.glob("*.yaml"))
        self._specs = {spec.name: spec for spec in map(loader.load, paths)}
        self._recipes: dict[str, Recipe] = {}

    def recipe(self, *names: str) -> Callable[[Recipe], Recipe]:
        def register(recipe: Recipe) -> Recipe:
            for name in names:
                assert name in self._specs, f"{name} has no spec here"
                assert name not in self._recipes, f"{name} already has a recipe"
                self._recipes[name] = recipe
            return recipe

        return register

    def test(self) -> Callable[[str], None]:
        """The test, with one parameter for each operator, or only for that in ONLY_SPEC."""
        assert self._specs
        only = os.environ.get("ONLY_SPEC")

        @pytest.mark.parametrize("op", [loader.load(Path(only)).name] if only else self._specs)
        def test_matrix(op: str) -> None:
            assert op in self._recipes, f"{op} has no recipe"
            spec = self._specs[op]
            with tempfile.TemporaryDirectory() as scratch:
                for version in spec.versions:
                    _lay_out_version(spec, version, self._recipes[op], Path(scratch))
                if folders := sorted(Path(scratch).iterdir()):
                    for mode in MODES.values():
                        tenon("verify", *folders, *mode)
                    on_emulator = verify_on_emulator(folders)
                    assert on_emulator != 0 or all(each.backend != CUDA for each in spec.kernels)

        return test_matrix
