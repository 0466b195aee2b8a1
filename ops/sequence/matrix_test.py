"""These operators only move tensors, so Python's lists and NumPy give the expected outputs."""

import numpy as np
from onnx.parser import parse_graph

from testing.cases import optional, sequence
from testing.matrix import SHAPES, Matrix

matrix = Matrix(__file__)


def variable(cell):
    """The type variable that gives the items their element type."""
    return cell.focus if cell.focus not in (None, "I") else "S"


def items(cell, shapes=SHAPES):
    return [cell.tensor(variable(cell), shape) for shape in shapes]


def position(cell, value):
    return np.array(value, cell.dtype("I"))


@matrix.recipe("SequenceAt")
def at(cell):
    held = items(cell)
    yield cell.node([sequence(held), position(cell, -3)], expected=[held[0]])


@matrix.recipe("SequenceConstruct")
def construct(cell):
    held = items(cell)
    yield cell.node(held, expected=[held])


@matrix.recipe("SequenceEmpty")
def empty(cell):
    yield cell.node([], dtype=cell.code("S"), expected=[sequence([], cell.dtype("S"))])


@matrix.recipe("SequenceErase")
def erase(cell):
    held = items(cell)
    yield cell.node([sequence(held), position(cell, 1)], expected=[held[::2]])


@matrix.recipe("SequenceInsert")
def insert(cell):
    held = items(cell)
    yield cell.node([sequence(held[::2]), held[1], position(cell, 1)], expected=[held])


@matrix.recipe("SequenceLength")
def length(cell):
    yield cell.node([sequence(items(cell))], expected=[np.array(len(SHAPES))])


@matrix.recipe("SequenceMap")
def apply(cell):
    first, second, (whole,) = items(cell), items(cell), items(cell, [(4,)])
    yield cell.node(
        [sequence(first), sequence(second), whole],
        outputs=3,
        expected=[[whole] * len(first), second, first],
        body=parse_graph("b (p, q, r) => (r, q, p) {}"),
    )


@matrix.recipe("SplitToSequence")
def split(cell):
    (whole,) = items(cell, [(2, 5, 3)])
    yield cell.node([whole, position(cell, [2, 3])], axis=1, expected=[np.split(whole, [2], 1)])


@matrix.recipe("ConcatFromSequence")
def concat(cell):
    parts = items(cell, [(2, 1, 3), (2, 4, 3)])
    yield cell.node([sequence(parts)], axis=1, expected=[np.concatenate(parts, 1)])


def held_value(cell):
    """What the optional of the type in focus holds, or would."""
    held = items(cell)
    return sequence(held) if cell.types[cell.focus].sequence else held[0]


@matrix.recipe("Optional")
def wrap(cell):
    held = held_value(cell)
    yield cell.node([held], expected=[optional(held)])


@matrix.recipe("OptionalGetElement", "OptionalHasElement")
def unwrap(cell):
    held = held_value(cell)
    is_plain = cell.focus == "O" and not cell.types["O"].optional
    expected = held if cell.op == "OptionalGetElement" else np.array(True)
    yield cell.node([held if is_plain else optional(held)], expected=[expected])


test_matrix = matrix.test()
