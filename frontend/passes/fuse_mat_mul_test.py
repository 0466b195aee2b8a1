import pytest

from testing.cases import check_rewrite

FUSED = "tenon.PermutedMatMul"
HEADS = "Transpose<perm = [0, 2, 1, 3]>"


@pytest.mark.parametrize(
    ("body", "ops"),
    [
        (
            f"a = {HEADS}(q) b = Transpose<perm = [0, 2, 3, 1]>(k) p = MatMul(a, b) y = Div(p, s)",
            FUSED,
        ),
        (f"a = Mul(q, s) t = {HEADS}(k) b = Mul(s, t) p = MatMul(a, b) y = {HEADS}(p)", FUSED),
        ("a = Transpose<perm = [0, 1, 3, 2]>(q) y = MatMul(a, k)", FUSED),
        ("b = Transpose<perm = [1, 0, 2, 3]>(k) y = MatMul(q, b)", FUSED),
        # The contiguous axis may not become one of the batch, nor leave the end of the result.
        ("a = Transpose<perm = [3, 1, 2, 0]>(q) y = MatMul(a, k)", f"Transpose {FUSED}"),
        ("p = MatMul(q, k) y = Transpose<perm = [0, 1, 3, 2]>(p)", f"{FUSED} Transpose"),
        ("p = MatMul(q, k) y = Div(s, p)", f"{FUSED} Div"),
        ("a = Mul(q, tiny) y = MatMul(a, k)", f"Mul {FUSED}"),
        ("p = MatMul(q, k) y = Mul(p, zero)", f"{FUSED} Mul"),
    ],
)
def test_mat_mul(body, ops):
    inputs = "float[3, n, 3, 3] q, float[3, n, 3, 3] k"
    constants = "float s = {0.25}, float zero = {0}, float tiny = {1e-10}"
    check_rewrite(f"g ({inputs}) => (float[] y) <{constants}> {{ {body} }}", ops, tolerance=1e-4)


@pytest.mark.parametrize(
    ("merged", "restored", "ops"),
    [
        ("-1, 4, 5", "2, 3, 5, 4", "tenon.PermutedMatMul"),
        ("-1, 5, 4", "2, 3, 5, 4", "Reshape Transpose Reshape tenon.PermutedMatMul"),
        ("-1, 4, 5", "6, 1, 5, 4", "Reshape tenon.PermutedMatMul"),
    ],
)
def test_keys_that_are_transposed_as_a_stack(merged, restored, ops):
    constants = f"int64[3] merged = {{{merged}}}, int64[4] restored = {{{restored}}}"
    body = """m = Reshape(k, merged) t = Transpose<perm = [0, 2, 1]>(m)
        r = Reshape(t, restored) y = MatMul(q, r)"""
    graph = f"g (float[n, 5] q, float[2, 3, 4, 5] k) => (float[] y) <{constants}> {{ {body} }}"
    check_rewrite(graph, ops)
