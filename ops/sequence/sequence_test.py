"""Sequences and optionals."""

import numpy as np
import pytest
from onnx import TensorProto, helper
from onnx.parser import parse_graph

from testing.cases import constant, node, optional, parse, sequence

X = np.arange(30, dtype=np.float32).reshape(2, 5, 3)
ITEMS = [X, X[0], np.array(7, np.float32)]
NEW = np.ones(4, np.float32)
EMPTY = sequence([], np.float32)


@pytest.mark.parametrize("position", [0, 2, -1, -3])
def test_positions(position):
    at = np.int32(position)
    node("SequenceAt", [sequence(ITEMS), at], opset=11).check(ITEMS[position])
    rest = list(ITEMS)
    del rest[position]
    node("SequenceErase", [sequence(ITEMS), at], opset=11).check(rest)
    more = [*ITEMS[:position], NEW, *ITEMS[position:]]
    node("SequenceInsert", [sequence(ITEMS), NEW, at], opset=11).check(more)


def test_the_back():
    node("SequenceErase", [sequence(ITEMS)], opset=11).check(ITEMS[:-1])
    node("SequenceInsert", [sequence(ITEMS), NEW, 3], opset=11).check([*ITEMS, NEW])
    node("SequenceInsert", [EMPTY, NEW], opset=11).check([NEW])


@pytest.mark.parametrize(
    ("op", "inputs", "message"),
    [
        ("SequenceAt", [sequence(ITEMS), 3], "position 3 is out of range for a sequence of 3"),
        ("SequenceAt", [sequence(ITEMS), np.iinfo(np.int64).min], "out of range"),
        ("SequenceAt", [EMPTY, 0], "out of range"),
        ("SequenceAt", [sequence(ITEMS), [0, 1]], "must have one element"),
        ("SequenceErase", [sequence(ITEMS), -4], "out of range"),
        ("SequenceErase", [EMPTY], "the sequence is empty"),
        ("SequenceInsert", [sequence(ITEMS), NEW, 4], "out of range"),
        ("SequenceInsert", [sequence(ITEMS), NEW, np.zeros(0, np.int64)], "must have one element"),
        ("SequenceInsert", [sequence(ITEMS), 1], r"cannot insert int64 into sequence\(float32\)"),
        ("SequenceConstruct", [NEW, 1], "must have the type"),
        ("SplitToSequence", [X, 0], "must be positive"),
        ("SplitToSequence", [X, [1, 2]], r"cannot split an extent of 2 into \[1,2\]"),
        ("SplitToSequence", [X, [-1, 3]], "cannot split"),
        ("SplitToSequence", [X, [2**63 - 1, 2**63 - 1, 4]], "cannot split"),
        ("SplitToSequence", [np.zeros((2**40, 0), np.float32)], "cannot hold"),
        ("SplitToSequence", [ITEMS[2]], "out of range for rank 0"),
        ("Optional", [], "needs an input or the attribute"),
        ("OptionalGetElement", [optional(X, present=False)], "the optional is empty"),
    ],
)
def test_refusals(op, inputs, message):
    node(op, inputs, opset=18).refused(message)


def test_a_sequence_is_not_changed_by_those_made_from_it():
    graph = """g (float[n] x) => (both, longer, shorter) {
        doubled = Add(x, x)
        both = SequenceConstruct(x, doubled)
        squared = Mul(doubled, doubled)
        longer = SequenceInsert(both, squared)
        shorter = SequenceErase(both)
    }"""
    parse(graph, opset=17, x=NEW).check([NEW, 2 * NEW], [NEW, 2 * NEW, 4 * NEW], [NEW])


@pytest.mark.parametrize(
    "items", ["items = Identity(pair)", "items = SequenceMap(pair) <body = b (v) => (v) {}>"]
)
def test_items_of_unknown_shape_are_not_taken_to_be_alike(items):
    graph = f"""g (float[2,3] p, float[3,2] q) => (y) {{
        pair = SequenceConstruct(p, q)
        {items}
        first = SequenceAt(items, zero)
        second = SequenceAt(items, one)
        shape = Shape(second)
        y = Reshape(first, shape)
    }}"""
    p = X[0, :2]
    parse(graph, opset=17, p=p, q=p.T, zero=constant(0), one=constant(1)).check(p.reshape(3, 2))


@pytest.mark.parametrize(
    ("split", "keepdims", "expected"),
    [
        (None, 1, np.split(X, 5, 1)),
        (None, 0, list(X.swapaxes(0, 1))),
        (2, 1, np.split(X, [2, 4], 1)),
        (1, 0, np.split(X, 5, 1)),
        (2**63 - 1, 1, [X]),
        (np.array([0, 4, 0, 1], np.int32), 0, np.split(X, [0, 4, 4], 1)),
    ],
)
def test_split(split, keepdims, expected):
    node("SplitToSequence", [X, split], opset=11, axis=-2, keepdims=keepdims).check(expected)


def test_split_of_empty_tensors():
    node("SplitToSequence", [X[:0]], opset=11).check(EMPTY)
    node("SplitToSequence", [X[:0], 3], opset=11, axis=1).check([X[:0, :3], X[:0, 3:]])


@pytest.mark.parametrize("axis", [0, 1, -1])
def test_concat(axis):
    parts = np.split(X, [1, 1], axis)
    node("ConcatFromSequence", [sequence(parts)], opset=11, axis=axis).check(X)


@pytest.mark.parametrize("axis", [0, 2, 3, -1, -4])
def test_stack(axis):
    case = node("ConcatFromSequence", [sequence([X, -X])], opset=11, axis=axis, new_axis=1)
    case.check(np.stack([X, -X], axis))


@pytest.mark.parametrize(
    ("parts", "axis", "new_axis", "message"),
    [
        (EMPTY, 0, 0, "the sequence is empty"),
        (sequence([X, X[0]]), 2, 0, "cannot join"),
        (sequence([X, X[:, :2]]), 0, 0, "cannot join"),
        (sequence([X, X[:1]]), 0, 1, "cannot stack"),
        (sequence([X]), 3, 0, "axis 3 is out of range"),
        (sequence([X]), -5, 1, "axis -5 is out of range"),
    ],
)
def test_refused_concat(parts, axis, new_axis, message):
    node("ConcatFromSequence", [parts], opset=11, axis=axis, new_axis=new_axis).refused(message)


def test_map():
    body = parse_graph(
        "b (p, q, r) => (sum, shape) { t = Mul(p, q) sum = Add(t, r) shape = Shape(p) }"
    )

    def mapped(first, second):
        return node("SequenceMap", [first, second, ITEMS[2]], opset=17, outputs=2, body=body)

    sums, shapes = [p * p + 7 for p in ITEMS], [np.array(p.shape, np.int64) for p in ITEMS]
    mapped(sequence(ITEMS), sequence(ITEMS)).check(sums, shapes)
    mapped(EMPTY, EMPTY).check(EMPTY, sequence([], np.int64))
    mapped(sequence(ITEMS), EMPTY).refused("cannot pair a sequence of 3 with a sequence of 0")


def test_empty_containers():
    node("SequenceEmpty", [], opset=11).check(EMPTY)
    node("SequenceLength", [EMPTY], opset=11).check(np.array(0))
    held = helper.make_tensor_type_proto(TensorProto.FLOAT, None)
    node("Optional", [], opset=15, type=held).check(optional(X, present=False))
    node("OptionalHasElement", [optional(EMPTY)], opset=15).check(np.array(True))


def test_plain_values_pass_for_optionals_from_opset_18():
    for op, expected in ("OptionalHasElement", np.array(True)), ("OptionalGetElement", X):
        node(op, [X], opset=18).check(expected)
        node(op, [X], opset=17).refused("opset 18 allows it")


@pytest.mark.parametrize(
    "value",
    [sequence(ITEMS), EMPTY, optional(X), optional(sequence(ITEMS)), optional(X, present=False)],
)
def test_identity(value):
    node("Identity", [value], opset=16).check(value)
