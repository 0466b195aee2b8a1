"""The passes that put quantised models on integer kernels.

Scales are powers of two, so that floats are exact and no result lies a rounding from a tie.
"""

import numpy as np
import pytest

from testing.cases import check_rewrite, constant, parse, reference_outputs

LINEAR = "tenon.Linear"
CONV = "tenon.ChannelLastScaledConv"
LOOKUP = "tenon.ByteLookup"
AFFINE = "tenon.QuantizedAffine"
MEAN = "tenon.DequantizedMean"
RANDOM = np.random.default_rng(0)
CONSTANTS = {
    "fine": constant(2**-5, np.float32),
    "coarse": constant(2**-2, np.float32),
    "steps": constant([2**-7, 2**-6, 2**-8, 2**-7], np.float32),
    "zero": constant(120, np.uint8),
    "other_zero": constant(7, np.uint8),
    "signed_zero": constant(-3, np.int8),
    "zeros": constant([0, 5, -128, 127], np.int8),
    "matrix": constant(RANDOM.integers(-128, 128, (4, 4)), np.int8),
    "filters": constant(RANDOM.integers(-128, 128, (4, 4, 3, 3)), np.int8),
    "bias": constant([1, -0.5, 0.25, 3], np.float32),
    "first": constant([1], np.int64),
    "last": constant([-1], np.int64),
}
REQUANTIZE = "y = QuantizeLinear(r, coarse, other_zero)"


def check(body, ops, shape=(4, 4)):
    x = RANDOM.integers(0, 256, shape, np.uint8)
    body = f"d = DequantizeLinear(x, fine, zero) {body}"
    graph = f"g (uint8[{', '.join(map(str, shape))}] x) => (y) {{ {body} }}"
    case = parse(graph, opset=19, x=x, **CONSTANTS)
    assert " ".join(case.optimized_ops()) == ops
    case.check(*reference_outputs(case))


@pytest.mark.parametrize(
    ("parameters", "tail", "ops"),
    [
        ("(matrix, fine)", "y = MatMul(d, w)", LINEAR),
        ("(matrix, steps, zeros)", "p = MatMul(d, w) y = Add(p, bias)", LINEAR),
        ("(matrix, fine, signed_zero)", f"p = Gemm(d, w, bias) r = Relu(p) {REQUANTIZE}", LINEAR),
        ("<axis = 0>(matrix, steps, zeros)", "y = Gemm<transB = 1>(d, w)", LINEAR),
        # Scales along the depth cannot be taken out of the sum.
        ("<axis = 0>(matrix, steps)", "y = MatMul(d, w)", "DequantizeLinear tenon.Linear"),
        ("(matrix, fine)", "y = Gemm<alpha = 2.0>(d, w)", "DequantizeLinear Gemm"),
        (
            "(matrix, fine)",
            "r = MatMul(d, w) y = QuantizeLinear(r, steps)",
            f"{LINEAR} QuantizeLinear",
        ),
    ],
)
def test_products(parameters, tail, ops):
    check(f"w = DequantizeLinear{parameters} {tail}", ops)


@pytest.mark.parametrize(
    ("axis", "ops"),
    [
        (0, f"Transpose {CONV} Transpose"),
        (1, "DequantizeLinear Transpose tenon.ChannelLastConv QuantizeLinear Transpose"),
    ],
)
def test_convolutions(axis, ops):
    weights = f"w = DequantizeLinear<axis = {axis}>(filters, steps, zeros)"
    check(f"{weights} r = Conv<pads = [1, 1, 0, 2]>(d, w, bias) {REQUANTIZE}", ops, (2, 4, 5, 6))


OTHER = "n = BitwiseNot(x) e = DequantizeLinear(n, coarse, other_zero)"
POOL = """t = Transpose<perm = [0, 2, 1]>(x) e = DequantizeLinear(t, fine, zero)
    r = MaxPool<kernel_shape = [2]>(e)"""
POOLED = "tenon.ChannelLastMaxPool"


@pytest.mark.parametrize(
    ("body", "ops"),
    [
        (f"{OTHER} r = Add(d, e) {REQUANTIZE}", "BitwiseNot tenon.QuantizedAdd"),
        (
            f"{OTHER} s = Add(d, e) r = Relu(s) y = QuantizeLinear(r, coarse, zero)",
            "BitwiseNot tenon.QuantizedAdd",
        ),
        (
            f"{OTHER} r = Add(d, e) y = QuantizeLinear(r, coarse, signed_zero)",
            "DequantizeLinear BitwiseNot DequantizeLinear Add QuantizeLinear",
        ),
        ("q = QuantizeLinear(d, fine, zero) y = BitwiseNot(q)", "BitwiseNot"),
        ("y = QuantizeLinear(d, fine, other_zero)", LOOKUP),
        (f"{POOL} y = QuantizeLinear(r, fine, zero)", f"{POOLED} Transpose"),
        (f"{POOL} {REQUANTIZE}", f"DequantizeLinear {POOLED} QuantizeLinear Transpose"),
    ],
)
def test_bytes_stay_bytes(body, ops):
    check(body, ops, (2, 5, 37))


@pytest.mark.parametrize(
    ("body", "ops"),
    [
        ("r = LeakyRelu<alpha = 0.25>(d)", LOOKUP),
        ("a = Mul(d, d) b = Less(d, coarse) r = Where(b, a, fine)", LOOKUP),
        # As a Swish is quantised, with bytes in the middle.
        (
            """a = Abs(d) q = QuantizeLinear(a, fine, signed_zero)
            e = DequantizeLinear(q, fine, signed_zero) r = Mul(d, e)""",
            LOOKUP,
        ),
        (
            f"{OTHER} r = Mul(d, e)",
            "DequantizeLinear BitwiseNot DequantizeLinear Mul QuantizeLinear",
        ),
        ("r = Mul(bias, d)", AFFINE),
        ("r = Add(bias, d)", AFFINE),
        ("m = Mul(d, bias) a = Add(m, bias) r = Relu(a)", AFFINE),
        ("g = ReduceMean(d, first) r = Mul(g, d)", f"{MEAN} {AFFINE}"),
        ("r = ReduceMean<keepdims = 0>(d, first)", f"{MEAN} QuantizeLinear"),
        ("g = ReduceMean(d, last) r = Mul(g, d)", "DequantizeLinear ReduceMean Mul QuantizeLinear"),
        ("r = Flatten(d)", f"Flatten {LOOKUP}"),
        ("r = Gather<axis = 1>(d, last)", f"Gather {LOOKUP}"),
        ("a, b = Split<axis = 1, num_outputs = 2>(d) r = Add(a, b)", "Split tenon.QuantizedAdd"),
        (f"{OTHER} r = Concat<axis = 1>(d, e)", f"BitwiseNot {LOOKUP} Concat"),
    ],
)
def test_steps_between_bytes(body, ops):
    check(f"{body} {REQUANTIZE}", ops, (3, 32, 4))


def test_a_computed_bound_is_not_tabulated():
    body = f"low = Neg(d) r = Clip(d, low) {REQUANTIZE}"
    check(body, "DequantizeLinear Neg Clip QuantizeLinear", (1,))


@pytest.mark.parametrize(
    ("body", "ops"),
    [
        ("r = Transpose(d) y = QuantizeLinear(r, fine, zero)", "Transpose"),
        ("y = Slice(d, first, last)", "Slice DequantizeLinear"),
        (
            """s = Cast<to = 3>(x) e = DequantizeLinear(s, fine, signed_zero)
            r = Neg(e) y = QuantizeLinear(r, fine, signed_zero)""",
            f"Cast {LOOKUP}",
        ),
        (
            """f = Cast<to = 1>(x) q = QuantizeLinear(f, coarse, signed_zero)
            y = Transpose<perm = [0, 2, 1]>(q)""",
            "Cast tenon.QuantizeColours",
        ),
    ],
)
def test_bytes_are_moved(body, ops):
    check(body, ops, (4, 3, 70))


@pytest.mark.parametrize(
    ("reader", "sign"), [("Identity(e)", "uint8"), ("Cast<to = 1>(q)", "int8")]
)
def test_inner_bytes_become_unsigned(reader, sign):
    body = f"""q = QuantizeLinear(x, fine, signed_zero) e = DequantizeLinear(q, coarse, signed_zero)
        z = {reader} y = Add(e, z)"""
    x = np.linspace(-5, 5, 99, dtype=np.float32)
    case = parse(f"g (float[99] x) => (y) {{ {body} }}", opset=19, x=x, **CONSTANTS)
    assert case.inspect("--optimized")["nodes"][0]["outputs"][0]["type"] == sign
    case.check(*reference_outputs(case))


@pytest.mark.parametrize(
    ("tail", "ops"),
    [
        ("m = Mul(c, both) a = Add(m, bias) y = Relu(a)", LINEAR),
        ("m = Mul(c, both) y = Add(m, x)", LINEAR),
        ("y = Mul(c, x)", "MatMulInteger Cast Mul"),
    ],
)
def test_dynamic_quantisation(tail, ops):
    constants = "int8[2, 2] w = {-60, 7, 33, 61}, int8 w_zero = {3}, float[2] steps = {0.01, 0.02}"
    body = f"""q, step, zero = DynamicQuantizeLinear(x) both = Mul(step, steps)
        i = MatMulInteger(q, w, zero, w_zero) c = Cast<to = 1>(i) {tail}"""
    graph = f"g (float[n, 5, 2] x) => (float[] y) <{constants}> {{ {body} }}"
    check_rewrite(graph, f"DynamicQuantizeLinear {ops}", bias=[2])
