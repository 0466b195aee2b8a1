"""Builds a random graph from formulas, and now and then spoils one so that a fusion must refuse."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import onnx
from numpy.typing import ArrayLike, DTypeLike, NDArray
from onnx import helper, numpy_helper

from testing.cases import Case
from testing.cases.values import element_code

OPSET, IR_VERSION = 22, 10
# The doc strings of a node that never rounds, and of a float32 graph whose inputs are all alike.
EXACT, ORDINARY = "exact", "ordinary"

Shape = tuple[int, ...]
T = TypeVar("T")


@dataclass(frozen=True)
class Term:
    """A value in a graph. A float as an operand becomes a constant that may be slightly wrong."""

    graph: "Builder"
    name: str

    def __add__(self, other: "Operand") -> "Term":
        return self.graph.op("Add", *self.graph.shuffled(self, other))

    def __mul__(self, other: "Operand") -> "Term":
        return self.graph.op("Mul", *self.graph.shuffled(self, other))

    def __sub__(self, other: "Operand") -> "Term":
        return self.graph.op("Sub", self, other)

    def __truediv__(self, other: "Operand") -> "Term":
        return self.graph.op("Div", self, other)

    def __matmul__(self, other: "Term") -> "Term":
        return self.graph.op("MatMul", self, other)

    def op(self, op: str, *others: "Operand | None", **attributes: Any) -> "Term":
        return self.graph.op(op, self, *others, **attributes)

    def transpose(self, *perm: int) -> "Term":
        return self.op("Transpose", perm=perm)

    def reshape(self, *extents: int) -> "Term":
        return self.op("Reshape", list(extents))

    def cast(self, dtype: DTypeLike) -> "Term":
        return self.op("Cast", to=element_code(dtype))


Operand = Term | float | list[int]


class Builder:
    """Every name starts with the seed, so graphs can be joined into one model."""

    def __init__(self, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self._prefix = f"g{seed}_"
        self._graph = onnx.GraphProto(name=f"g{seed}")
        self._feeds: dict[str, NDArray[Any]] = {}
        self._names = 0
        # How likely each step is to be spoilt.
        self._mischief = self.pick(0, 0, 0.03, 0.1)
        # What new inputs and constants have in the place of float32, and whether new nodes round.
        self.dtype: DTypeLike = np.float32
        self.is_exact = False
        self.has_infinities = False
        self._open_batch = self.chance(0.5)

    def pick(self, *choices: T) -> T:
        return choices[self.random.integers(len(choices))]

    def chance(self, probability: float) -> bool:
        return bool(self.random.random() < probability)

    def spoils(self) -> bool:
        return self.chance(self._mischief)

    def shuffled(self, *items: T) -> list[T]:
        return [items[i] for i in self.random.permutation(len(items))]

    def input(self, array: NDArray[Any]) -> Term:
        array = array.astype(self.dtype) if array.dtype == np.float32 else array
        term = self._term()
        shape: list[int | str] = list(array.shape)
        if self._open_batch:
            shape[0] = f"{term.name}_batch"
        code = element_code(array.dtype)
        self._graph.input.append(helper.make_tensor_value_info(term.name, code, shape))
        self._feeds[term.name] = array
        return term

    def constant(self, values: ArrayLike, dtype: DTypeLike | None = None) -> Term:
        term, array = self._term(), np.array(values).astype(dtype or self.dtype)
        self._graph.initializer.append(numpy_helper.from_array(array, term.name))
        return term

    def uniform(self, shape: Sequence[int], low: float = -1, high: float = 1) -> NDArray[Any]:
        return np.array(self.random.uniform(low, high, shape), np.float32)

    def weights(self, *shape: int, depth: int = 3) -> Term:
        """Of a size that keeps a sum of `depth` products as large as its other factors."""
        values = self.uniform(shape) * np.float32((3 / depth) ** 0.5)
        return self.input(values) if self.spoils() else self.constant(values)

    def op(self, op: str, *operands: Operand | None, **attributes: Any) -> Term:
        (result,) = self.op_with_outputs(op, 1, *operands, **attributes)
        if self.spoils():
            self.output(result)
        return result

    def op_with_outputs(
        self, op: str, count: int, *operands: Operand | None, **attributes: Any
    ) -> list[Term]:
        inputs = [self._name_of(each) for each in operands]
        results = [self._term() for _ in range(count)]
        names = [each.name for each in results]
        doc = EXACT if self.is_exact else None
        self._graph.node.append(helper.make_node(op, inputs, names, doc_string=doc, **attributes))
        return results

    def declared(self, term: Term, dtype: DTypeLike) -> Term:
        """For the result of an operator whose type ONNX cannot infer."""
        info = helper.make_tensor_value_info(term.name, element_code(dtype), None)
        self._graph.value_info.append(info)
        return term

    def output(self, term: Term) -> None:
        if all(each.name != term.name for each in self._graph.output):
            self._graph.output.append(helper.make_empty_tensor_value_info(term.name))

    def case(self, is_ordinary: bool) -> Case:
        self._graph.doc_string = ORDINARY if is_ordinary else ""
        return Case({"random": make_model(self._graph)}, dict(self._feeds))

    def _term(self) -> Term:
        self._names += 1
        return Term(self, f"{self._prefix}{self._names}")

    def _name_of(self, operand: Operand | None) -> str:
        if operand is None:
            return ""
        if isinstance(operand, Term):
            return operand.name
        if isinstance(operand, list):
            return self.constant(operand, np.int64).name
        return self.constant(operand * 1.05 if self.spoils() else operand).name


def make_model(graph: onnx.GraphProto) -> onnx.ModelProto:
    opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)
