import ml_dtypes
import numpy as np
import pytest

from testing.cases import constant, parse

RANDOM = np.random.default_rng(0)
TIED = "tenon.TiedEmbedding"
WORDS, DEPTH = 1035, 256
IDS = np.array([[0, WORDS - 1, -2], [513, 15, 16]])
ZEROS = np.zeros((1, DEPTH), np.float32)


def is_tied(case):
    return TIED in case.optimized_ops()


def in_floats(table, head, ids=IDS, layer="MatMul(x, head)"):
    kind = "float" if table.dtype == np.float32 else "float16"
    graph = f"""g (int64[2, 3] ids, {kind}[1, {DEPTH}] x) => (rows, y) {{
        rows = Gather(table, ids) y = {layer} }}"""
    x = np.eye(1, DEPTH, dtype=table.dtype)
    return parse(graph, opset=18, ids=ids, x=x, table=constant(table), head=constant(head))


@pytest.mark.parametrize(
    ("trained", "stored"),
    [(np.float32, np.float32), (ml_dtypes.bfloat16, np.float32), (np.float16, np.float16)],
)
@pytest.mark.parametrize("layer", ["MatMul(x, head)", "Gemm<transB = 1>(x, table)"])
def test_a_table_of_floats(trained, stored, layer):
    table = RANDOM.normal(size=(WORDS, DEPTH)).astype(trained).astype(stored)
    case = in_floats(table, table.T.copy(), layer=layer)
    case.check(table[IDS], table.T[:1], rtol=0, atol=0)
    assert is_tied(case)


def test_a_layer_that_differs_in_one_weight_is_not_read():
    table = np.ones((WORDS, DEPTH), np.float32)
    head = table.T.copy()
    head[-1, -1] = 2
    case = in_floats(table, head)
    case.check(table[IDS], head[:1], rtol=0, atol=0)
    assert not is_tied(case)


def test_an_index_outside_a_table_of_floats_is_refused():
    table = np.ones((WORDS, DEPTH), np.float32)
    in_floats(table, table.T.copy(), IDS + 1).refused(f"index {WORDS} is out of range")


@pytest.mark.parametrize("differs", [None, "codes", "scales", "zeros"])
@pytest.mark.parametrize("has_zeros", [False, True])
def test_a_block_quantised_table(has_zeros, differs):
    def unpacked(packed):
        return np.float32(np.stack([packed & 15, packed >> 4], -1).reshape(WORDS, -1))

    table = {
        "codes": RANDOM.integers(0, 256, (WORDS, DEPTH // 2), np.uint8),
        "scales": np.float32(RANDOM.normal(size=(WORDS, DEPTH // 32)).astype(ml_dtypes.bfloat16)),
        "zeros": RANDOM.integers(0, 256, (WORDS, DEPTH // 64), np.uint8),
    }
    head = {f"head_{name}": each.copy() for name, each in table.items()}
    if differs:
        head[f"head_{differs}"][-1, -1] = table[differs][-1, -1] == 0
    tail, head_tail = ", zeros" * has_zeros, ", head_zeros" * (has_zeros or differs == "zeros")
    graph = f"""g (int64[2, 3] ids, float[1, {DEPTH}] x) => (rows, y) {{
        rows = com.microsoft.GatherBlockQuantized<block_size = 32>(codes, ids, scales{tail})
        y = com.microsoft.MatMulNBits<K = {DEPTH}, N = {WORDS}, block_size = 32>(
            x, head_codes, head_scales{head_tail}) }}"""
    zeros = unpacked(table["zeros"]).repeat(32, 1) if has_zeros else 8
    rows = ((unpacked(table["codes"]) - zeros) * table["scales"].repeat(32, 1))[IDS]
    ids = IDS.copy()
    ids[1, 1], rows[1, 1] = WORDS, 0
    weights = {name: constant(each) for name, each in (table | head).items()}
    case = parse(graph, opset=1, ids=ids, x=ZEROS, **weights)
    case.check(rows, np.zeros((1, WORDS), np.float32), rtol=0, atol=0)
    assert is_tied(case) == (differs is None)


@pytest.mark.parametrize("start", [0, 1])
def test_a_table_whose_last_block_is_cut_off(start):
    codes, depth = RANDOM.integers(0, 256, (WORDS, DEPTH), np.uint8), DEPTH - 24
    graph = f"""g (int64[2, 3] ids, float[1, {depth}] x) => (rows, y)
        <int64[1] starts = {{{start}}}, int64[1] ends = {{{start + depth}}},
         int64[1] axes = {{2}}> {{
        padded = com.microsoft.GatherBlockQuantized<bits = 8>(codes, ids, scales)
        rows = Slice(padded, starts, ends, axes)
        y = com.microsoft.MatMulNBits<K = {depth}, N = {WORDS}, bits = 8, block_size = 128>(
            x, codes, scales) }}"""
    weights = {"codes": constant(codes), "scales": constant(np.ones((WORDS, 2), np.float32))}
    case = parse(graph, opset=1, ids=IDS, x=ZEROS[:, :depth], **weights)
    rows = np.float32(codes[IDS, start : start + depth]) - 128
    case.check(rows, np.zeros((1, WORDS), np.float32), rtol=0, atol=0)
    assert is_tied(case) == (start == 0)
