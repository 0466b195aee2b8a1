"""No other engine has these operators, so each is held to the plain ones that it stands for."""

import numpy as np

from testing.cases import constant, node
from testing.matrix import Matrix
from testing.matrix.cell import ImpossibleError
from testing.matrix.expected import ask

matrix = Matrix(__file__)

WINDOW = {"strides": [2, 1], "pads": [1, 0, 1, 1]}
IMAGES = (2, 3, 5, 4)


def halves(cell, *shapes):
    """Values that multiply and add exactly, in whatever type an engine does so."""
    return [(cell.random.integers(-4, 5, each) / 2).astype(cell.dtype("T")) for each in shapes]


def channel_last(cell, inputs, *, images=(0,), **attributes):
    """`inputs` are those of the channel-first operator, and `images` the ones to move."""
    plain = node(cell.op.removeprefix("ChannelLast"), inputs, opset=22, **attributes)
    outputs, _ = ask(plain, None)
    outputs[0] = outputs[0].astype(cell.dtype("T"))
    moved = [np.moveaxis(each, 1, -1) if i in images else each for i, each in enumerate(inputs)]
    return cell.node(moved, expected=[np.moveaxis(each, 1, -1) for each in outputs], **attributes)


@matrix.recipe("ChannelLastConv", "ChannelLastConvTranspose")
def convolution(cell):
    x, w, bias = (cell.tensor("T", shape, -1, 1) for shape in (IMAGES, (3, 3, 3, 2), (3,)))
    yield channel_last(cell, [x, w, bias], **WINDOW)
    yield channel_last(cell, [x, constant(w)], dilations=[2, 1])


@matrix.recipe("ChannelLastBottleneck")
def bottleneck(cell):
    shapes = ((2, 5, 4, 3), (6, 3, 1, 1), (6, 1, 2, 1), (2, 6, 1, 1))
    x, before, w, after = (cell.tensor("T", shape, -1, 1) for shape in shapes)
    wide = x @ before[..., 0, 0].T
    y = (wide[:, :-1] * w[:, 0, 0, 0] + wide[:, 1:] * w[:, 0, 1, 0]) @ after[..., 0, 0].T
    inputs = [x, constant(w), None, constant(before), None, constant(after)]
    yield cell.node(inputs, group=6, expected=[y])


@matrix.recipe("ChannelLastDeformConv")
def deformable_convolution(cell):
    inputs = halves(cell, IMAGES, (2, 3, 3, 2), (2, 12, 3, 4), (2,), (2, 6, 3, 4))
    yield channel_last(cell, inputs, images=(0, 2, 4), **WINDOW)


@matrix.recipe("ChannelLastAveragePool", "ChannelLastMaxPool")
def pool(cell):
    for outputs in range(1, len(cell.version.outputs) + 1):
        x = cell.tensor("T", IMAGES)
        yield channel_last(cell, [x], outputs=outputs, kernel_shape=[3, 2], **WINDOW)


@matrix.recipe("ChannelLastLpPool")
def norm_of_pairs(cell):
    x = cell.tensor("T", (2, 4, 3))
    y = np.hypot(x[:, ::2], x[:, 1::2], dtype=np.float64).astype(x.dtype)
    yield cell.node([x], kernel_shape=[2], strides=[2], expected=[y])


@matrix.recipe("Linear")
def linear(cell):
    x, w, bias, residual = (cell.tensor("T", each) for each in [(2, 3, 4), (4, 7), (7,), (2, 3, 7)])
    y = np.maximum(x.astype(float) @ w.astype(float) + bias + residual, 0).astype(x.dtype)
    for right in [w, constant(w)]:
        yield cell.node([x, right, bias, residual], activation="clamp", min=0.0, expected=[y])


@matrix.recipe("HalfLinear")
def half_linear(cell):
    for rows, depth, columns in [(1, 9, 150), (250, 4, 67), (3, 0, 5)]:
        x, bias = cell.tensor("T", (rows, depth)), cell.tensor("T", (columns,))
        w = cell.tensor("H", (depth, columns))
        y = np.float32(x @ w.astype(float) + bias)
        yield cell.node([x, constant(w), bias], expected=[y])
        yield cell.node([x, constant(w.T.copy()), bias], transposed=1, expected=[y])


@matrix.recipe("PermutedMatMul")
def permuted_mat_mul(cell):
    a, b = cell.tensor("T", (3, 2, 4)), cell.tensor("T", (5, 2, 4))
    y = (np.einsum("ibk,jbk->ibj", a.astype(float), b.astype(float)) / 2).astype(a.dtype)
    orders = {"perm_a": [1, 0, 2], "perm_b": [1, 2, 0], "perm_y": [1, 0, 2]}
    yield cell.node([a, b], **orders, alpha=0.5, expected=[y])


@matrix.recipe("PermutedAttention")
def permuted_attention(cell):
    shapes = [(2, 3, 4, 6), (2, 2, 5, 6), (2, 2, 5, 7), (3, 5)]
    inputs = [cell.tensor("T", each, -1, 1) for each in shapes]
    q, k, v, mask = (each.astype(float) for each in inputs)
    weights = np.exp(np.einsum("bihs,bhjs->bhij", q, k.repeat(2, 1)) / 2 + mask)
    y = np.einsum("bhij,bhjs->bihs", weights / weights.sum(-1, keepdims=True), v.repeat(2, 1))
    swapped, plain = [0, 2, 1, 3], [0, 1, 2, 3]
    orders = {"perm_q": swapped, "perm_k": plain, "perm_v": plain, "perm_y": swapped}
    yield cell.node(inputs, **orders, scale=0.5, repeats=2, expected=[y.astype(cell.dtype("T"))])


test_matrix = matrix.test()


def dense(cell, depth, *widths):
    if cell.element("T") != "float32":
        raise ImpossibleError("only a GPU has such a kernel, which testing/cuda tests")
    return [cell.tensor("T", (depth, width), -1, 1) for width in widths]


@matrix.recipe("ForkedLinear")
def forked_linear(cell):
    for rows in (1, 250):
        x, weights, bias = (
            cell.tensor("T", (rows, 9)),
            dense(cell, 9, 70, 3, 130),
            cell.tensor("T", (3,)),
        )
        expected = [x @ weights[0], x @ weights[1] + bias, x @ weights[2]]
        yield cell.node([x, *map(constant, weights), None, bias], outputs=3, expected=expected)


@matrix.recipe("GatedLinear")
def gated_linear(cell):
    for rows in (1, 250):
        x, (gate, other) = cell.tensor("T", (rows, 5), -1, 1), dense(cell, 5, 700, 700)
        y = np.maximum(x @ gate, 0) * (x @ other)
        inputs = [x, constant(gate), constant(other)]
        yield cell.node(inputs, activation="clamp", min=0.0, expected=[y])


@matrix.recipe("JoinedLinear")
def joined_linear(cell):
    for depths in ((16, 32, 16), (1, 300)):
        pieces = [cell.tensor("T", (2, 130, depth), -0.5, 0.5) for depth in depths]
        (w,), bias = dense(cell, sum(depths), 19), cell.tensor("T", (19,))
        y = np.concatenate(pieces, -1) @ w + bias
        yield cell.node([constant(w), bias, *pieces], expected=[y])


@matrix.recipe("ScaledLinear")
def scaled_linear(cell):
    x, scales = (cell.tensor("T", each, -0.5, 0.5) for each in [(3, 5, 20, 400), (3, 1, 1, 400)])
    (w,), residual = dense(cell, 400, 7), cell.tensor("T", (3, 5, 20, 7))
    yield cell.node([x, constant(w), scales, None, residual], expected=[x * scales @ w + residual])


@matrix.recipe("RotateHalves")
def rotate_halves(cell):
    x, cos, sin = (cell.tensor("T", each) for each in [(2, 3, 1, 6), (2, 1, 5, 6), (5, 6)])
    wide = x.astype(np.float64)
    y = wide * cos + np.concatenate([-wide[..., 3:], wide[..., :3]], -1) * sin
    yield cell.node([x, cos, sin], expected=[y.astype(x.dtype)])
