import ml_dtypes
import numpy as np
import pytest

from testing.cases import parse

LARGE_AND_SMALL = {"x": np.float16([2048]), "z": np.float16([1])}


def test_a_chain_of_sole_readers_rounds_only_at_its_end():
    graph = "g (float16[1] x, float16[1] z) => (float16[1] y) { a = Add(x, z) y = Sub(a, x) }"
    parse(graph, opset=18, **LARGE_AND_SMALL).check(np.float16([1]))


@pytest.mark.parametrize(
    "step", ["b = Cast<to = 10>(a)", "c = Greater(x, z) b = Where(c, a, z)"], ids=["Cast", "Where"]
)
def test_a_node_that_hands_a_value_on_does_not_end_the_chain(step):
    def case(outputs):
        body = f"a = Add(x, z) {step} y = Sub(b, x)"
        graph = f"g (float16[1] x, float16[1] z) => ({outputs}) {{ {body} }}"
        return parse(graph, opset=18, **LARGE_AND_SMALL)

    case("y").check(np.float16([1]))
    case("b, y").check(np.float16([2048]), np.float16([0]), rtol=0)


def test_a_cast_of_the_model_still_rounds():
    graph = """g (float16[1] x, float16[1] z) => (float[1] y) {
        a = Add(x, z) y = Cast<to = 1>(a)
    }"""
    parse(graph, opset=18, **LARGE_AND_SMALL).check(np.float32([2048]))


def test_leaves_operators_that_only_move_data():
    graph = "g (float16[2, 3] x) => (float16[3, 2] y) { y = Transpose(x) }"
    assert parse(graph, opset=18, x=np.zeros((2, 3), np.float16)).optimized_ops() == ["Transpose"]


HALVES = [np.float16, ml_dtypes.bfloat16]


def half_case(dtype, outputs, body, **inputs):
    name = np.dtype(dtype).name
    inputs = {key: np.array(value).astype(dtype) for key, value in inputs.items()}
    declared = ", ".join(f"{name}{list(value.shape)} {key}" for key, value in inputs.items())
    return parse(f"g ({declared}) => ({outputs}) {{ {body} }}", opset=22, **inputs)


@pytest.mark.parametrize("dtype", HALVES)
@pytest.mark.parametrize(
    "test",
    [
        "y = Equal(a, column)",
        "d = Sub(a, column) n = Neg(d) y = GreaterOrEqual(d, n)",
    ],
)
def test_a_maximum_is_one_of_the_elements(dtype, test):
    x = np.random.default_rng(0).permuted(np.tile(np.linspace(-2, 1, 7), (9, 1)), axis=1)
    x += np.linspace(0, 0.5, 9)[:, None]
    body = f"""axis = Constant<value_ints = [1]>() a = Sigmoid(x)
        top = ReduceMax<keepdims = 0>(a, axis) column = Unsqueeze(top, axis) {test}"""
    half_case(dtype, "y", body, x=x).check(x == x.max(1, keepdims=True))


@pytest.mark.parametrize("dtype", HALVES)
def test_an_output_is_what_the_other_readers_see(dtype):
    case = half_case(dtype, "a, y", "a = Add(x, z) y = Sub(a, x)", x=[4096], z=[1])
    case.check(np.array([4096], dtype), np.array([0], dtype), rtol=0)


@pytest.mark.parametrize(
    ("body", "x", "expected"),
    [
        ("a = Mul(x, x) y = IsInf(a)", [300, 200], np.array([True, False])),
        # The two results differ, and round to the same number.
        ("a = Softplus(x) y = ArgMax(a)", [1e-4, 2e-4], np.array([0])),
        # The second square is 9.9989, and rounds to 10.
        ("a = Mul(x, x) y = Floor(a)", [1.7314, 3.1621], np.float16([2, 10])),
        ("a = Mul(x, x) y = Sign(a)", [1e-5, 1], np.float16([0, 1])),
    ],
)
def test_a_reader_that_decides_sees_the_rounded_number(body, x, expected):
    half_case(np.float16, "y", body, x=x).check(expected, rtol=0)


def test_a_floor_division_does_not_round_its_quotient():
    # The quotient is 1998.67, and rounds to 1999.
    case = half_case(np.float16, "y", "a = Div(x, z) y = Floor(a)", x=[5996], z=[3])
    case.check(np.float16([1998]), rtol=0)


@pytest.mark.parametrize(
    ("outputs", "last", "expected"),
    [
        ("y", "y = Add(p, q)", [2]),
        ("p, q", "", [0, 0]),
        ("y, p", "y = Add(p, q)", [0, 0]),
        ("y", "r = Sign(q) y = Add(p, r)", [0]),
    ],
    ids=["meet", "part", "one is returned", "one decides"],
)
def test_several_readers_see_no_rounding_only_if_their_paths_meet(outputs, last, expected):
    body = f"a = Add(x, z) p = Sub(a, x) b = Abs(a) q = Sub(b, x) {last}"
    case = half_case(np.float16, outputs, body, x=[2048], z=[1])
    case.check(*np.float16(expected)[:, None], rtol=0)
