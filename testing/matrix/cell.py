"""One version of an operator with one choice of types, and the cases that a recipe makes of it."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from codegen.model import Spec, Version
from codegen.standard import ELEMENT_CODES
from codegen.value_types import ValueType
from testing.cases import Case, Shapes, mapping, node, optional, sequence
from testing.cases.values import Value
from testing.matrix.expected import Oracle
from testing.matrix.type_names import dtype_of

# For an operator that takes any shape: one that leaves a partial vector, a scalar, an empty one.
SHAPES = ((3, 1, 7), (), (2, 0, 3))

_WORDS = np.array(["", "a", "tenon", "Zapfen", "mortaise à tenon", "榫"], dtype=object)


class ImpossibleError(Exception):
    """The standard declares a combination of which no node can be run."""


@dataclass(frozen=True)
class Trial:
    case: Case
    expected: Sequence[Value] | None
    like: "Trial | None"
    oracle: Oracle | None


class Cell:
    """Variable `focus` must have its type. A recipe may give the others any that is allowed."""

    def __init__(self, spec: Spec, version: Version, focus: str | None, wanted: ValueType | None):
        self.op = spec.name
        self.opset = version.since
        self.version = version
        self.focus = focus
        self.types = {name: self._companion(name, wanted) for name in version.types}
        if focus and wanted:
            self.types[focus] = wanted
        self.random = np.random.default_rng(list(f"{self.op}{self.opset}{wanted}".encode()))
        self._spec = spec
        # Cases take turns at what their models say of shapes.
        self._shapes = itertools.cycle(self.random.permutation(list(Shapes)))

    def _companion(self, name: str, wanted: ValueType | None) -> ValueType:
        elements = [wanted.element if wanted else "", "float32", "int64"]
        return min(
            self.version.types[name],
            key=lambda each: (
                [*elements, each.element].index(each.element),
                not each.is_tensor,
                str(each),
            ),
        )

    def element(self, name: str) -> str:
        """The element type of a type variable. An element type can always stand for one."""
        return self.types[name].element if name in self.types else name

    def dtype(self, name: str) -> np.dtype[Any]:
        return dtype_of(self.element(name))

    def code(self, name: str) -> int:
        """The number of the element type, for an attribute such as Cast's `to`."""
        return ELEMENT_CODES[self.element(name)]

    def has(self, name: str) -> bool:
        """Whether this version has an attribute of that name."""
        return any(each.name == name for each in self.version.attributes)

    def tensor(
        self, name: str, shape: Sequence[int], low: float = -4, high: float = 4
    ) -> NDArray[Any]:
        """Random values from `low` to `high`, as far as the type reaches."""
        element, dtype = self.element(name), self.dtype(name)
        if element == "string":
            return np.array(self.random.choice(_WORDS, shape), dtype)
        if element == "bool":
            return np.array(self.random.random(shape) < 0.5)
        if "int" in element:
            limits = ml_dtypes.iinfo(dtype)  # type: ignore[no-untyped-call]
            least, most = max(int(np.ceil(low)), limits.min), min(int(high), limits.max)
            return np.array(self.random.integers(least, most, shape, endpoint=True)).astype(dtype)
        if element == "float8e8m0":
            low = max(low, high / 64)
        real, imaginary = self.random.uniform(low, high, (2, *shape))
        return np.array(real + 1j * imaginary if "complex" in element else real).astype(dtype)

    def value(self, name: str, shape: Sequence[int]) -> Value:
        """Like `tensor`, inside whatever containers the variable's type has."""
        kind = self.types[name]

        def item() -> Value:
            if not kind.map_key:
                return self.tensor(name, shape)
            keys = _WORDS[1:4] if kind.map_key == "string" else [7, 0, 2]
            entries = dict(zip(keys, self.tensor(name, [3]).tolist(), strict=True))
            return mapping(entries, dtype_of(kind.map_key), self.dtype(name))

        value = sequence([item(), item()]) if kind.sequence else item()
        return optional(value) if kind.optional else value

    def node(
        self,
        inputs: Sequence[Value],
        *,
        outputs: int = 1,
        expected: Sequence[Value] | None = None,
        like: Trial | None = None,
        oracle: Oracle | None = None,
        opset: int | None = None,
        **attributes: Any,
    ) -> Trial:
        """A case, as testing.cases.node makes it. An attribute that is None is left out.

        Its outputs come from the first engine that runs it, or else from one of these:
          oracle    the engine to ask, where the other is wrong
          like      an equivalent node to ask about, such as one with a newer `opset`
          expected  outputs worked out from the standard's text, where no engine will do
        """
        case = node(
            self._spec.qualified_name,
            inputs,
            opset=opset or self.opset,
            outputs=outputs,
            shapes=[Shapes(next(self._shapes))],
            **attributes,
        )
        return Trial(case, expected, like, oracle)

    def impossible(self, reason: str) -> NoReturn:
        raise ImpossibleError(reason)
