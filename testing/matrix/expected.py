"""Asks other engines what a node gives, in whatever types they have."""

import copy
import enum
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import onnx
from onnx import numpy_helper
from onnx.reference import ReferenceEvaluator

from testing.cases import Case
from testing.cases.oracles import load_onnxruntime
from testing.cases.values import Value, element_code, plain

_Code = onnx.TensorProto
_HALVES = frozenset({_Code.FLOAT16, _Code.BFLOAT16})


class Oracle(enum.Flag):
    ONNXRUNTIME = enum.auto()
    REFERENCE = enum.auto()
    # With either: never through float32, for an operator whose meaning is in its types.
    EXACT_TYPES = enum.auto()


_ENGINES: dict[Oracle, Callable[[onnx.ModelProto], Any]] = {
    Oracle.ONNXRUNTIME: load_onnxruntime,
    Oracle.REFERENCE: ReferenceEvaluator,
}


def _in_float32(case: Case, codes: frozenset[int]) -> tuple[onnx.ModelProto, dict[str, Value]]:
    model = copy.deepcopy(case.model)
    feeds = {name: plain(value) for name, value in case.feeds.items()}
    for each in model.graph.input:
        if each.type.tensor_type.elem_type in codes:
            each.type.tensor_type.elem_type = _Code.FLOAT
            feeds[each.name] = feeds[each.name].astype(np.float32)
    for tensor in model.graph.initializer:
        if tensor.data_type in codes:
            wide = numpy_helper.to_array(tensor).astype(np.float32)
            tensor.CopyFrom(numpy_helper.from_array(wide, tensor.name))
    return model, feeds


def _routes(case: Case, oracle: Oracle) -> Iterator[tuple[Oracle, frozenset[int]]]:
    """Each engine, with the types to turn into float32, from the most trusted."""
    engines = [each for each in _ENGINES if each in oracle] or list(_ENGINES)
    if Oracle.EXACT_TYPES in oracle:
        yield from ((engine, frozenset()) for engine in engines)
        return
    yield from ((engine, _HALVES) for engine in engines)
    first = next(iter(case.feeds.values()), None)
    if isinstance(first, np.ndarray) and first.dtype.kind not in "Oc":
        yield from ((engine, _HALVES | {element_code(first.dtype)}) for engine in engines)


def ask(case: Case, oracle: Oracle | None) -> tuple[list[Value], bool]:
    """The outputs, and whether float64 went through float32 for them."""
    failures = []
    for engine, widened in _routes(case, oracle or Oracle(0)):
        try:
            model, feeds = _in_float32(case, widened)
            with np.errstate(all="ignore"):
                outputs = _ENGINES[engine](model).run(None, feeds)
        except Exception as error:  # Neither engine has a common base for its errors.
            failures.append(f"{engine.name}: {error!r:.300}")
        else:
            return list(outputs), _Code.DOUBLE in widened
    raise AssertionError("no engine runs this case:\n" + "\n".join(failures))
