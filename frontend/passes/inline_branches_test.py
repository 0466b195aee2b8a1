"""An If whose condition is known at load gives way to its branch."""

import numpy as np
import pytest

from testing.cases import constant, optional, parse

X = np.array([-1, 4], np.float32)
CHOICE = """y = If(c) <then_branch = t () => (a) { a = Relu(x) },
                       else_branch = e () => (b) { b = Add(x, x) }>"""


def test_constant_condition():
    for condition, op, expected in (True, "Relu", X.clip(0)), (False, "Add", X + X):
        case = parse(f"g (float[n] x) => (y) {{ {CHOICE} }}", opset=16, x=X, c=constant(condition))
        case.check(expected)
        assert case.optimized_ops() == [op]


def test_condition_that_follows_from_a_shape():
    def choice(extent):
        graph = f"g (float[{extent}] x) => (y) {{ n = Shape(x) c = LessOrEqual(n, two) {CHOICE} }}"
        return parse(graph, opset=16, x=X, two=constant(2))

    choice(2).check(X.clip(0))
    assert choice(2).optimized_ops() == ["Relu"]
    assert "If" in choice("n").optimized_ops()


def test_condition_that_comes_out_of_a_branch():
    graph = f"""g (float[n] x) => (y, same) {{
        c, same = If(no) <then_branch = t () => (no, x) {{}}, else_branch = e () => (yes, x) {{}}>
        {CHOICE}
    }}"""
    case = parse(graph, opset=16, x=X, yes=constant(True), no=constant(False))
    case.check(X.clip(0), X)
    assert case.optimized_ops() == ["Relu"]


def test_branch_with_bodies_of_its_own():
    graph = """g (int64 n, float[2] x) => (y) {
        y = If(yes) <else_branch = e () => (x) {}, then_branch = t () => (last) {
            step = Relu(x)
            last = Loop(n, "", x) <body = b (i, go, v) => (go, next) {
                scaled = Mul(v, gain)
                next = Add(scaled, step)
            }>
        }>
    }"""
    case = parse(graph, opset=16, n=np.array(2), x=X, yes=constant(True), gain=constant(X))
    case.check((X * X + X.clip(0)) * X + X.clip(0))
    assert case.optimized_ops() == ["Relu", "Loop"]


def test_branch_of_another_type_stays():
    graph = """g (float[2] x) => (y) {
        y = If(yes) <then_branch = t () => (x) {}, else_branch = e () => (b) { b = Optional(x) }>
    }"""
    case = parse(graph, opset=16, x=X, yes=constant(True))
    case.check(optional(X))
    assert case.optimized_ops() == ["If"]


SPLIT = "t = Transpose(m) u, v = Split<axis = %d, num_outputs = 2>(t) a = Transpose(u)"


@pytest.mark.parametrize(
    "nodes",
    [
        "a = Conv(one, w)",
        "a = Conv(x, w)",
        "a = MaxPool<kernel_shape = [2, 2]>(one)",
        SPLIT % 2,
        SPLIT % 10**9,
        "p = Gemm(m, half) a = Mul(p, half)",
    ],
)
def test_a_branch_whose_shapes_do_not_fit_fails_only_if_it_is_taken(nodes):
    graph = f"""g (bool c, float[2] x, float one, float[2,2] m) => (y) {{
        y = If(c) <then_branch = t () => (a) {{ {nodes} }}, else_branch = e () => (x) {{}}>
    }}"""
    inputs = {"x": X, "one": np.array(X[0]), "m": np.stack([X, X])}
    inputs |= {"w": constant(np.ones((2, 3, 1, 1), np.float32)), "half": constant(0.5, np.float32)}
    parse(graph, opset=21, c=np.array(False), **inputs).check(X)
    parse(graph, opset=21, c=np.array(True), **inputs).refused("node ")
