import numpy as np

from testing.cases import parse


def test_rounds_after_every_node():
    graph = "g (float16[1] x, float16[1] z) => (float16[1] y) { a = Add(x, z) y = Sub(a, x) }"
    parse(graph, opset=18, x=np.float16([2048]), z=np.float16([1])).check(np.float16([0]))


def test_leaves_operators_that_only_move_data():
    graph = "g (float16[2, 3] x) => (float16[3, 2] y) { y = Transpose(x) }"
    assert parse(graph, opset=18, x=np.zeros((2, 3), np.float16)).optimized_ops() == ["Transpose"]
