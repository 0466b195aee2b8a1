import numpy as np

from testing.cases import parse

LARGE_AND_SMALL = {"x": np.float16([2048]), "z": np.float16([1])}


def test_a_chain_rounds_only_at_its_end():
    graph = "g (float16[1] x, float16[1] z) => (float16[1] y) { a = Add(x, z) y = Sub(a, x) }"
    parse(graph, opset=18, **LARGE_AND_SMALL).check(np.float16([1]))


def test_a_cast_of_the_model_still_rounds():
    graph = """g (float16[1] x, float16[1] z) => (float[1] y) {
        a = Add(x, z) y = Cast<to = 1>(a)
    }"""
    parse(graph, opset=18, **LARGE_AND_SMALL).check(np.float32([2048]))


def test_leaves_operators_that_only_move_data():
    graph = "g (float16[2, 3] x) => (float16[3, 2] y) { y = Transpose(x) }"
    assert parse(graph, opset=18, x=np.zeros((2, 3), np.float16)).optimized_ops() == ["Transpose"]
