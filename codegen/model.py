"""An operator with each of its versions resolved. This speaks of operators, never of C++."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from codegen.source import Location
from codegen.value_types import TypeSet, ValueType

# The backend of a kernel that needs nothing but copies, and so runs on every device.
PORTABLE = "portable"
CUDA = "cuda"


class Use(StrEnum):
    """How an operator uses an input, where that matters to the executor."""

    DECIDES_SHAPE = "decides_shape"
    ON_HOST = "on_host"
    SHAPE_ONLY = "shape_only"
    REUSABLE = "reusable"
    CACHE = "cache"


class AttributeType(StrEnum):
    INT = "int"
    BOOL = "bool"
    AXIS = "axis"
    ELEMENT_TYPE = "element_type"
    FLOAT = "float"
    STRING = "string"
    ENUM = "enum"
    INTS = "ints"
    FLOATS = "floats"
    STRINGS = "strings"
    TENSOR = "tensor"
    SPARSE_TENSOR = "sparse_tensor"
    GRAPH = "graph"
    TYPE = "type"
    ACTIVATION = "activation"

    @property
    def is_list(self) -> bool:
        return self in (AttributeType.INTS, AttributeType.FLOATS, AttributeType.STRINGS)


Scalar = bool | int | float | str
Default = Scalar | tuple[Scalar, ...]


@dataclass(frozen=True)
class Operand:
    """An input or an output."""

    name: str
    location: Location
    type: str  # A type variable, or else an element type.
    optional: bool
    variadic: bool
    at_least: int  # How many a variadic operand needs.
    mixed: bool  # Whether a variadic operand's values may differ in type.
    rank: tuple[int, int | None] | None = None  # The least and the most.
    use: Use | None = None
    type_from: str | None = None  # The attribute that gives an output's element type.
    stays_narrow: bool = False  # Whether kernels read its floats of under 32 bits as they are.
    refused: bool = False  # Whether a node that asks for this output does not load.
    doc: str = ""


@dataclass(frozen=True)
class Attribute:
    name: str
    location: Location
    type: AttributeType
    required: bool
    default: Default | None
    values: tuple[str, ...] = ()  # Of an enum.
    min: int | None = None
    max: int | None = None
    of: str | None = None  # The input that an axis is of.
    past_end: bool = False  # Whether an axis may equal the rank.
    nullable: bool = False  # Whether an absent list differs from an empty one.
    group: str | None = None
    doc: str = ""

    @property
    def may_be_absent(self) -> bool:
        if self.type.is_list and not self.nullable:
            return False
        return not self.required and self.default is None


@dataclass(frozen=True)
class Migration:
    """How a node of the version before becomes a node of this one."""

    upgrade: str | None  # A C++ function that runs first.
    renamed_attributes: Mapping[str, str]
    # For each input: its position before, the attribute that it was, or None if it is new.
    input_sources: tuple[int | str | None, ...]


@dataclass(frozen=True)
class Version:
    since: int
    location: Location
    inputs: tuple[Operand, ...]
    outputs: tuple[Operand, ...]
    attributes: tuple[Attribute, ...]
    types: Mapping[str, TypeSet]
    deprecated: bool
    changes: tuple[str, ...] = ()  # The lines of its History entry.
    migration: Migration | None = None

    def types_of(self, operand: Operand) -> TypeSet:
        return self.types.get(operand.type) or frozenset({ValueType(operand.type)})

    def holds_tensor(self, operand: Operand) -> bool:
        return all(each.is_tensor for each in self.types_of(operand))

    def type_source(self, output: Operand) -> Operand | Attribute | ValueType | None:
        """What gives an output its type. None leaves it to the relation."""
        if output.type_from:
            return next(each for each in self.attributes if each.name == output.type_from)
        if len(types := self.types_of(output)) == 1:
            return next(iter(types))
        if output.mixed:
            return None
        sharing = (each for each in self.inputs if each.type == output.type)
        return next((each for each in sharing if each.at_least > 0 and not each.mixed), None)


@dataclass(frozen=True)
class Relation:
    function: str  # A stock relation, or a C++ function.
    arguments: tuple[str, ...]  # The inputs that a stock relation takes.


@dataclass(frozen=True)
class Kernels:
    """An operator's kernels for one backend."""

    backend: str
    by: str | None  # The type variable that selects one. None if one serves all types.
    types: tuple[str, ...]
    # Whether they see floats of under 32 bits. If not, lowering casts to float32 and back.
    narrow_floats: bool


@dataclass(frozen=True)
class Work:
    """How much arithmetic a node is. With neither field, at most the square of its operands."""

    formula: ast.expr | None = None
    function: str | None = None


@dataclass(frozen=True)
class Permutation:
    """How a node follows a permutation of its first input's axes. With no field, it need not."""

    reduces: bool = False
    axis: str | None = None  # The attribute that names one of them.
    function: str | None = None


@dataclass(frozen=True)
class Activation:
    """How a GEMM or a convolution applies the operator to its results."""

    cpu: str  # A C++ function.
    cuda: str | None  # One of the functions that the GPU's epilogues have.


@dataclass(frozen=True)
class Traits:
    """What passes and tools may ask of an operator."""

    elementwise: bool
    commutative: bool
    discontinuous: bool
    work: Work | None
    permutation: Permutation | None
    activation: Activation | None


@dataclass(frozen=True)
class Spec:
    name: str
    domain: str
    summary: str
    location: Location
    versions: tuple[Version, ...]
    relation: Relation
    any_rank: bool  # Whether the relation is called when an input's rank is unknown.
    elements: str | None  # A C++ function that follows symbolic integers through the operator.
    expand: str | None  # A C++ function that writes the operator in terms of others.
    view: bool
    kernels: tuple[Kernels, ...]
    traits: Traits
    sizes_outputs: bool
    random: bool

    @property
    def newest(self) -> Version:
        return self.versions[-1]

    @property
    def qualified_name(self) -> str:
        return f"{self.domain}.{self.name}" if self.domain else self.name
