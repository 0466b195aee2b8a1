"""No other engine has these operators, so each is held to the plain ones that it stands for."""

import numpy as np

from testing.cases import constant, node
from testing.matrix import Matrix
from testing.matrix.expected import ask

matrix = Matrix(__file__)

WINDOW = {"strides": [2, 1], "pads": [1, 0, 1, 1]}
IMAGES = (2, 3, 5, 4)


def halves(cell, *shapes):
    """Values that multiply and add exactly, in whatever type an engine does so."""
    return [(cell.random.integers(-4, 5, each) / 2).astype(cell.dtype("T")) for each in shapes]


def channel_last(cell, inputs, *, images=(0,), **attributes):
    """`inputs` are those of the channel-first operator, and `images` the ones to move."""
    op = cell.op.removeprefix("ChannelLast").removeprefix("Winograd")
    plain = node(op, inputs, opset=22, **attributes)
    outputs, _ = ask(plain, None)
    outputs[0] = outputs[0].astype(cell.dtype("T"))
    moved = [np.moveaxis(each, 1, -1) if i in images else each for i, each in enumerate(inputs)]
    return cell.node(moved, expected=[np.moveaxis(each, 1, -1) for each in outputs], **attributes)


@matrix.recipe("ChannelLastConv", "ChannelLastConvTranspose", "WinogradConv")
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
    """The type in focus decides the format. linear_test.py has the other operands."""
    focus = cell.element(cell.focus)
    if cell.focus in ("Q", "TY") and "int" in focus:
        kinds = {"x": "uint8", "w": "int8", "y": focus}
    elif focus in ("int8", "uint8"):
        kinds = {"x": focus, "w": focus, "y": "float32"}
    elif focus == "uint32" or cell.focus in ("S", "Z"):
        real = "float32" if focus == "uint32" else focus
        kinds = {"x": real, "w": "uint32", "y": real}
    else:
        kinds = dict.fromkeys("xwy", focus)
    x = cell.tensor("uint8", (2, 3, 16), 0, 2).astype(cell.dtype(kinds["x"]))
    w = cell.tensor("uint8", (16, 7), 0, 3)
    y = x.astype(float) @ (w - 1.0)
    if "float" in kinds["w"]:
        inputs, attributes = [x, constant(w - 1.0, x.dtype), np.zeros(7, x.dtype)], {}
    elif kinds["w"] == "uint32":
        ones = constant(np.ones((7, 1)), x.dtype)
        inputs = [x, constant(w.T.copy().view(np.uint32)), *[None] * 8, ones, ones]
        attributes = {"transposed": 1, "bits": 8, "block_size": 16, "depth": 16}
    else:
        w = w.astype(cell.dtype(kinds["w"]))
        inputs, attributes = [x, constant(w), *[None] * 8, np.float32(1), w.dtype.type(1)], {}
    if "int" in kinds["y"]:
        inputs += [np.float32(1), cell.dtype(kinds["y"]).type(0)]
    expected = np.maximum(y, 0).astype(cell.dtype(kinds["y"]))
    yield cell.node(inputs, min=0.0, **attributes, expected=[expected])


@matrix.recipe("TiedEmbedding")
def tied_embedding(cell):
    table, indices = cell.tensor("uint8", (7, 16), 0, 3), np.array([[6, -2, 0]], cell.dtype("Tind"))
    expected = [np.float32(table[indices]) - 1]
    if cell.focus in ("S", "Z") or cell.element("TW") == "uint32":
        ones = [constant(np.ones((7, 1)), cell.dtype(each)) for each in "SZ"]
        blocks = {"transposed": 1, "bits": 8, "block_size": 16, "depth": 16}
        yield cell.node([table.view(np.uint32), *ones, indices], **blocks, expected=expected)
    else:
        w = constant(table.T - 1.0, cell.dtype("TW"))
        yield cell.node([w, None, None, indices], expected=expected)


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
    weights = np.exp(np.tanh(np.einsum("bihs,bhjs->bhij", q, k.repeat(2, 1)) * 2) / 2 + mask)
    soft = np.einsum("bhij,bhjs->bihs", weights / weights.sum(-1, keepdims=True), v.repeat(2, 1))
    yield cell.node(
        inputs, **orders, softcap=0.5, repeats=2, expected=[soft.astype(cell.dtype("T"))]
    )
    allowed = np.tri(3, 5, 1, bool)
    weights = np.exp(np.einsum("bihs,bjs->bhij", q, k[:, 0])) * allowed
    lone = np.einsum("bhij,bjs->bihs", weights / weights.sum(-1, keepdims=True), v[:, 0])
    one_head = [inputs[0], inputs[1][:, :1], inputs[2][:, :1], None, None, allowed]
    yield cell.node(one_head, **orders, expected=[lone.astype(cell.dtype("T"))])
    for kind in 1, 2:
        spare = np.full_like(inputs[kind][:, :, :3], np.nan)
        inputs[kind] = np.concatenate([inputs[kind], spare], 2)
    inputs.append(np.int64([5]))
    yield cell.node(inputs, **orders, scale=0.5, repeats=2, expected=[y.astype(cell.dtype("T"))])


@matrix.recipe("ElementwiseChain")
def elementwise_chain(cell):
    x, scale, shift = halves(cell, (2, 50, 3), (3,), (2, 50, 1))
    yield cell.node(
        [x, scale, shift],
        steps=["Mul", "Sub", "Clip"],
        operands=[0, 1, 2, 3, 4, 4],
        parameters=[0.0, 0.0, 0.0, 0.0, -1.0, 2.0],
        expected=[np.clip(shift - x * scale, -1, 2)],
    )


@matrix.recipe("RotateHalves")
def rotate_halves(cell):
    x, cos, sin = (cell.tensor("T", each) for each in [(2, 3, 1, 6), (2, 1, 5, 6), (5, 6)])
    wide = x.astype(np.float64)
    y = wide * cos + np.concatenate([-wide[..., 3:], wide[..., :3]], -1) * sin
    yield cell.node([x, cos, sin], expected=[y.astype(x.dtype)])


test_matrix = matrix.test()
