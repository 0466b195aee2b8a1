import numpy as np
import onnx

from testing.matrix import Matrix, Oracle

matrix = Matrix(__file__)


def tensors(cell, name, *shapes):
    return [cell.tensor(name, shape, -1, 1) for shape in shapes]


@matrix.recipe("Attention")
def attention(cell):
    for queries in [1, 7]:
        q, k, past_key = tensors(cell, "T1", (2, 4, queries, 5), (2, 2, 3, 5), (2, 2, 6, 5))
        v, past_value = tensors(cell, "T2", (2, 2, 3, 7), (2, 2, 6, 7))
        mask = cell.tensor("U", (queries, 9))
        inputs = [q, k, v, mask, past_key, past_value]
        yield cell.node(inputs, outputs=4, qk_matmul_output_mode=3, oracle=Oracle.REFERENCE)


@matrix.recipe("CausalConvWithState")
def causal_conv(cell):
    inputs = tensors(cell, "T", (2, 3, 9), (3, 1, 4), (3,), (2, 3, 3))
    yield cell.node(inputs, outputs=2, activation="swish")
    yield cell.node(inputs[:2], outputs=2)


@matrix.recipe("FlexAttention")
def flex_attention(cell):
    inputs = tensors(cell, "T1", (2, 4, 3, 5), (2, 2, 6, 5), (2, 2, 6, 7))
    element = "double" if cell.dtype("T1") == np.float64 else "float"
    kind = f"{element}[b,h,l,s]"
    square = onnx.parser.parse_graph(f"square ({kind} x) => ({kind} y) {{ y = Mul(x, x) }}")
    # The reference evaluator rounds the root of the scale to float32.
    yield cell.node(inputs, scale=0.25)
    yield cell.node(inputs, scale=0.25, score_mod=square, prob_mod=square)


@matrix.recipe("LinearAttention")
def linear_attention(cell):
    inputs = tensors(cell, "T", (2, 3, 12), (2, 3, 6), (2, 3, 10), (2, 3, 6), (2, 3, 2))
    inputs.insert(3, cell.tensor("S", (2, 2, 3, 5)))
    yield cell.node(inputs, outputs=2, q_num_heads=4, kv_num_heads=2)


@matrix.recipe("RotaryEmbedding")
def rotary_embedding(cell):
    inputs = tensors(cell, "T", (2, 3, 4, 6), (5, 3), (5, 3))
    yield cell.node([*inputs, cell.tensor("M", (2, 4), 0, 4)])
    yield cell.node(
        tensors(cell, "T", (2, 4, 12), (2, 4, 3), (2, 4, 3)), num_heads=2, interleaved=1
    )


test_matrix = matrix.test()
