import ml_dtypes
import numpy as np
import pytest

from testing.cases import constant, parse

RANDOM = np.random.default_rng(0)
BF16, FP16, FP32 = ml_dtypes.bfloat16, np.float16, np.float32


def trained_in(dtype, *shape):
    return RANDOM.normal(size=shape).astype(dtype).astype(FP32)


def stored_types(case):
    return {each["type"] for each in case.inspect("--optimized")["constants"]}


@pytest.mark.parametrize(
    ("first", "second", "stored"),
    [(BF16, BF16, BF16), (FP16, FP16, FP16), (BF16, FP32, FP32), (FP32, FP32, FP32)],
)
def test_weights_take_16_bits_if_that_loses_nothing(first, second, stored):
    u, v = trained_in(first, 200, 300), trained_in(second, 200, 300)
    graph = "g (float[200, 200] x) => (y, z) { y = MatMul(x, u) z = MatMul(x, v) }"
    case = parse(graph, opset=18, x=np.eye(200, dtype=FP32), u=constant(u), v=constant(v))
    case.check(u, v, rtol=0, atol=0)
    assert stored_types(case) == {np.dtype(stored).name}


@pytest.mark.parametrize("last", [1 + 2.0**-12, 70001.0, 2.0**-140])
def test_one_weight_that_does_not_fit_keeps_float32(last):
    w = np.ones((200, 300), FP32)
    w[-1, -1] = last
    graph = "g (float[200, 200] x) => (y) { y = MatMul(x, w) }"
    case = parse(graph, opset=18, x=np.eye(200, dtype=FP32), w=constant(w))
    case.check(w, rtol=0, atol=0)
    assert stored_types(case) == {"float32"}


@pytest.mark.parametrize("dtype", [BF16, FP16, FP32])
def test_so_do_the_scales_of_blocks(dtype):
    codes, scales = RANDOM.integers(0, 256, (1100, 4, 32), np.uint8), trained_in(dtype, 1100, 4)
    graph = """g (float[128, 128] x) => (y) { y = com.microsoft.MatMulNBits
        <K = 128, N = 1100, bits = 8, block_size = 32>(x, codes, scales) }"""
    weights = {"codes": constant(codes), "scales": constant(scales)}
    case = parse(graph, opset=1, x=np.eye(128, dtype=FP32), **weights)
    case.check(((FP32(codes) - 128) * scales[..., None]).reshape(1100, -1).T, rtol=0, atol=0)
    assert stored_types(case) == {"uint32", np.dtype(dtype).name}


@pytest.mark.parametrize(("tail", "stored"), [("", "bfloat16"), (", table", "float32")])
def test_so_does_a_table_that_only_a_lookup_reads(tail, stored):
    table, ids = trained_in(BF16, 300, 200), np.array([7, -1])
    graph = f"g (int64[2] ids) => (y{tail}) {{ y = Gather(table, ids) }}"
    case = parse(graph, opset=18, ids=ids, table=constant(table))
    case.check(table[ids], *[table] * bool(tail), rtol=0, atol=0)
    assert stored_types(case) == {stored}


def test_so_do_experts():
    fc1, fc2 = trained_in(BF16, 2, 100, 100), np.stack([np.eye(100, dtype=FP32)] * 2)
    graph = """g (float[100, 100] x, float[100, 2] logits) => (y) { y = com.microsoft.MoE
        <activation_type = "identity", normalize_routing_weights = 1>(x, logits, fc1, , fc2) }"""
    logits = np.tile(FP32([0, 1]), (100, 1))
    case = parse(graph, opset=1, x=fc2[0], logits=logits, fc1=constant(fc1), fc2=constant(fc2))
    case.check(fc1[1].T, rtol=0, atol=0)
    assert stored_types(case) == {"bfloat16"}
