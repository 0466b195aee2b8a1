import numpy as np
import pytest

from testing.cases import constant, parse

RANDOM = np.random.default_rng(0)
DEPTH, COLUMNS, BLOCK = 72, 19, 16
IN_ORDER = np.arange(DEPTH, dtype=np.int32) // BLOCK
SHUFFLED = RANDOM.permutation(IN_ORDER)


def product(g_idx, bits=4, rows=2, source=constant, width=DEPTH):
    """Returns the case, and what it should give."""
    codes, zeros = (RANDOM.integers(0, 2**bits, (COLUMNS, each)) for each in (80, 8))
    scales = np.float32(RANDOM.normal(size=(COLUMNS, 5)))
    x = np.float32(RANDOM.normal(size=(rows, DEPTH)))

    def packed(values):
        return np.uint8((values.reshape(COLUMNS, -1, 8 // bits) << np.arange(0, 8, bits)).sum(-1))

    graph = f"""g (float[n, {width}] x{"" if source is constant else ", int32[k] g_idx"}) => (y) {{
        y = com.microsoft.MatMulNBits<K = {DEPTH}, N = {COLUMNS}, bits = {bits},
            block_size = {BLOCK}, accuracy_level = 4>(x, codes, scales, zeros, g_idx) }}"""
    weights = {
        "codes": constant(packed(codes)),
        "scales": constant(scales),
        "zeros": constant(packed(zeros)[:, : -(-5 * bits // 8)].copy()),
    }
    blocks = np.resize(g_idx, DEPTH) % 5
    w = (codes[:, :DEPTH] - zeros[:, blocks]) * scales[:, blocks]
    return parse(graph, opset=1, x=x, g_idx=source(g_idx), **weights), np.float32(x @ w.T)


@pytest.mark.parametrize(("bits", "rows"), [(2, 1), (4, 1), (4, 9), (8, 2)])
@pytest.mark.parametrize(
    ("g_idx", "source", "ops"),
    [
        (IN_ORDER, constant, ["tenon.Linear"]),
        (np.pad(SHUFFLED, (0, 8)), constant, ["Gather", "tenon.Linear"]),
        (SHUFFLED, constant, ["Gather", "tenon.Linear"]),
        (SHUFFLED // 2, constant, ["com.microsoft.MatMulNBits"]),
        (SHUFFLED, np.asarray, ["com.microsoft.MatMulNBits"]),
    ],
)
def test_each_row_takes_the_block_that_g_idx_names(g_idx, source, ops, bits, rows):
    case, y = product(g_idx, bits, rows, source)
    case.check(y, rtol=0, atol=1e-6 * np.abs(y).max())
    assert case.optimized_ops() == ops


@pytest.mark.parametrize("source", [constant, np.asarray])
@pytest.mark.parametrize(
    ("g_idx", "message"),
    [
        (SHUFFLED + 1, "g_idx names block 5, but there are 5"),
        (SHUFFLED - 1, "g_idx names block -1"),
        (SHUFFLED[1:], "g_idx must have 72 elements"),
    ],
)
def test_a_bad_g_idx_is_refused(g_idx, message, source):
    product(g_idx, source=source)[0].refused(message)


def test_an_input_of_open_width():
    case, y = product(SHUFFLED, width="width")
    case.check(y, rtol=0, atol=1e-6 * np.abs(y).max())
    assert case.optimized_ops() == ["Reshape", "Gather", "tenon.Linear"]
    case.feeds["x"] = np.ones((2, DEPTH + 1), np.float32)
    case.refused(rf"\[2,{DEPTH + 1}\]")
