import ml_dtypes
import numpy as np
import pytest

from testing.cases import constant, parse

FUSED = "block-quantised"
CODES = [ml_dtypes.int2, ml_dtypes.uint2, ml_dtypes.int4, ml_dtypes.uint4, np.int8, np.uint8]


def operators(case, *options):
    nodes = case.inspect("--optimized", *options)["nodes"]
    return [FUSED if "bits=" in each["attributes"] else each["op"] for each in nodes]


def check(dtype=ml_dtypes.int4, zeros=True, size=16, axis=0, perm=None, real=np.float32, tail=""):
    """Returns the optimised operators. Every sum is exact, in float16 too for 4-bit codes."""
    random, limits = np.random.default_rng(0), ml_dtypes.iinfo(dtype)
    shape = [19, 40] if perm in ([1, 0], []) else [40, 19]
    codes = random.integers(limits.min, limits.max + 1, shape)
    blocks = np.arange(shape[axis]) // size
    shape[axis] = blocks[-1] + 1
    scales = 2.0 ** random.integers(-2, 0, shape)
    offsets = random.integers(limits.min, limits.max + 1, shape) * zeros
    w = (codes - offsets.take(blocks, axis)) * scales.take(blocks, axis)
    x = random.integers(-1, 2, (2, 3, 40)).astype(real)
    turn = f"Transpose<perm = {perm}>" if perm else "Transpose"
    graph = f"""g ({"float" if real is np.float32 else "float16"}[2, 3, 40] x) => (y{tail}) {{
        w = DequantizeLinear<axis = {axis}, block_size = {size}>(codes, scales{", zeros" * zeros})
        {"" if perm is None else f"t = {turn}(w)"}
        y = MatMul(x, {"w" if perm is None else "t"})
    }}"""
    constants = {
        "codes": constant(codes, dtype),
        "scales": constant(scales, real),
        "zeros": constant(offsets, dtype),
    }
    case = parse(graph, opset=25, x=x, **constants)
    y = x @ (w if perm is None else w.transpose(perm or None))
    case.check(*(each.astype(real) for each in ([y, w] if tail else [y])), rtol=0, atol=0)
    return operators(case)


@pytest.mark.parametrize("dtype", CODES)
@pytest.mark.parametrize("zeros", [False, True])
@pytest.mark.parametrize(("axis", "perm"), [(0, None), (-1, [1, 0])])
def test_blocked_weights_stay_packed(dtype, zeros, axis, perm):
    assert check(dtype, zeros, axis=axis, perm=perm) == [FUSED]


def test_a_transpose_without_an_order_swaps_the_axes():
    assert check(size=32, axis=1, perm=[]) == [FUSED]


def test_float16():
    assert FUSED in check(real=np.float16)


@pytest.mark.parametrize(
    "options",
    [
        {"axis": 1},
        {"axis": 0, "perm": [1, 0]},
        {"axis": 1, "perm": [0, 1]},
        {"size": 8},
        {"size": 64},
        {"dtype": np.int16, "zeros": False, "size": 32},
        {"tail": ", w"},
    ],
    ids=str,
)
def test_what_mat_mul_nbits_cannot_say_is_left(options):
    assert FUSED not in check(**options)


@pytest.mark.parametrize(("sizes", "fitting"), [([64] * 5, 5), ([16, 32, 48, 64, 96], 2)])
def test_only_different_copies_of_a_matrix_count_against_the_limit(sizes, fitting):
    layers = " ".join(
        f"w{i} = DequantizeLinear<axis = 0, block_size = {size}>(codes, scales{size}) "
        f"x{i + 1} = MatMul(x{i}, w{i})"
        for i, size in enumerate(sizes)
    )
    case = parse(
        f"g (float[1, 208] x0) => (x5) {{ {layers} }}",
        opset=21,
        x0=np.ones((1, 208), np.float32),
        codes=constant(np.ones((208, 208)), np.int8),
        **{f"scales{n}": constant(np.ones((-(-208 // n), 208)), np.float32) for n in sizes},
    )
    assert operators(case) == [FUSED] * 5
    assert operators(case, "--limit=constant_bytes=30000").count(FUSED) == fitting
