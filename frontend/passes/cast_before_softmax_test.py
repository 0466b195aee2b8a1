import numpy as np
import pytest

from testing.cases import parse

X = np.float16([[0.1, 2.3, -1.7], [9, 0, 0.5]])
SOFTMAX = np.exp(np.float64(X)) / np.exp(np.float64(X)).sum(-1, keepdims=True)


@pytest.mark.parametrize("opset", [11, 13])
@pytest.mark.parametrize(
    ("op", "expected"), [("Softmax", SOFTMAX), ("LogSoftmax", np.log(SOFTMAX))], ids=["", "log"]
)
@pytest.mark.parametrize(("kind", "code", "dtype"), [("float", 1, "f4"), ("double", 11, "f8")])
def test_has_the_precision_of_the_type_asked_for(opset, op, expected, kind, code, dtype):
    graph = f"g (float16[2, 3] x) => ({kind}[2, 3] y) {{ a = {op}(x) y = Cast<to = {code}>(a) }}"
    parse(graph, opset=opset, x=X).check(expected.astype(dtype), atol=1e-6)


@pytest.mark.parametrize("other", ["a", "b"], ids=["an output", "a node"])
def test_rounds_if_there_is_another_reader(other):
    graph = f"""g (float16[2, 3] x) => (float[2, 3] y, float16[2, 3] {other}) {{
        a = Softmax(x) y = Cast<to = 1>(a) b = Abs(a)
    }}"""
    parse(graph, opset=13, x=X).check(np.float32(np.float16(SOFTMAX)), np.float16(SOFTMAX))
