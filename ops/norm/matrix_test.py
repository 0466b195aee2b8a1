import numpy as np

from testing.matrix import Matrix

# Exact as a float32 attribute.
EPSILON = 2.0**-10

matrix = Matrix(__file__)


def wide(*arrays):
    return [each.astype(np.float64) for each in arrays]


def standardized(x, axes):
    return (x - x.mean(axes, keepdims=True)) / np.sqrt(x.var(axes, keepdims=True) + EPSILON)


@matrix.recipe("AddLayerNormalization")
def add_layer_normalization(cell):
    for x_shape, skip_shape in [((2, 3, 16), (3, 16)), ((3, 7), (2, 1, 7))]:
        row = x_shape[-1:]
        # Quarters add exactly in every type.
        shapes = (x_shape, skip_shape, row, row, row)
        inputs = [
            (cell.random.integers(-8, 9, each) / 4).astype(cell.dtype("T")) for each in shapes
        ]
        x, skip, scale, bias, x_bias = wide(*inputs)
        total = x + x_bias + skip
        outputs = [standardized(total, -1) * scale + bias, total]
        expected = [each.astype(cell.dtype("T")) for each in outputs]
        yield cell.node(inputs, outputs=2, expected=expected, epsilon=EPSILON)
        y = (x + skip) / np.sqrt(((x + skip) ** 2).mean(-1, keepdims=True) + EPSILON) * scale
        expected = [y.astype(cell.dtype("T"))]
        yield cell.node(inputs[:3], expected=expected, epsilon=EPSILON, subtracts_mean=0)


@matrix.recipe("ChannelLastGroupNorm")
def channel_last_group_norm(cell):
    inputs = [cell.tensor("T", each) for each in [(2, 5, 6), (6,), (6,)]]
    x, scale, bias = wide(*inputs)
    y = standardized(x.reshape(2, 5, 2, 3), (1, 3)).reshape(x.shape) * scale + bias
    expected = [np.maximum(y, 0).astype(cell.dtype("T"))]
    yield cell.node(inputs, expected=expected, num_groups=2, epsilon=EPSILON, min=0.0)


@matrix.recipe("ScaledConcat")
def scaled_concat(cell):
    inputs = [cell.tensor("T", each) for each in [(21,), (21,), (2, 400, 3), (2, 400, 18)]]
    scale, shift, *parts = wide(*inputs)
    y = np.clip(np.concatenate(parts, -1) * scale + shift, 0, 1).astype(cell.dtype("T"))
    yield cell.node(inputs, expected=[y], min=0.0, max=1.0)


@matrix.recipe("BatchNormalization")
def batch_normalization(cell):
    # The engines do not mix types, so this is worked out here.
    types = [each.type for each in cell.version.inputs]
    inputs = [cell.tensor(types[0], (2, 3, 2, 5))]
    inputs += [cell.tensor(each, [3], 0.5, 2) for each in types[1:]]
    x, *vectors = wide(*inputs)
    scale, bias, mean, variance = (each.reshape(3, 1, 1) for each in vectors)
    y = (x - mean) / np.sqrt(variance + EPSILON) * scale + bias
    yield cell.node(
        inputs,
        expected=[y.astype(cell.dtype("T"))],
        epsilon=EPSILON,
        is_test=1 if cell.has("is_test") else None,
        consumed_inputs=[0, 0, 0, 1, 1] if cell.has("consumed_inputs") else None,
    )


@matrix.recipe("GroupNormalization")
def group_normalization(cell):
    count = 6 if cell.opset >= 21 else 2
    inputs = [cell.tensor("T", shape) for shape in [(2, 6, 7), [count], [count]]]
    # The engines work in float32 whatever the type.
    x, *vectors = wide(*inputs)
    scale, bias = (np.repeat(each, 6 // count)[:, None] for each in vectors)
    y = standardized(x.reshape(2, 2, -1), 2).reshape(x.shape) * scale + bias
    yield cell.node(inputs, expected=[y.astype(cell.dtype("T"))], num_groups=2, epsilon=EPSILON)


@matrix.recipe("InstanceNormalization")
def instance_normalization(cell):
    inputs = [cell.tensor("T", shape) for shape in [(2, 3, 3, 7), [3], [3]]]
    yield cell.node(inputs, epsilon=EPSILON, like=cell.node(inputs, epsilon=EPSILON, opset=6))


@matrix.recipe("LayerNormalization")
def layer_normalization(cell):
    inputs = [cell.tensor("T", shape) for shape in [(2, 3, 7), (3, 7), [7]]]
    x, scale, bias = wide(*inputs)
    y = standardized(x, (1, 2)) * scale + bias
    mean, variance = x.mean((1, 2), keepdims=True), x.var((1, 2), keepdims=True)
    stash = cell.dtype("U")
    statistics = [mean.astype(stash), ((variance + EPSILON) ** -0.5).astype(stash)]
    yield cell.node(
        inputs,
        outputs=3,
        expected=[y.astype(cell.dtype("T")), *statistics],
        axis=1,
        epsilon=EPSILON,
        stash_type=cell.code("U"),
    )


@matrix.recipe("LpNormalization")
def lp_normalization(cell):
    yield cell.node([cell.tensor("T", (3, 19))])
    yield cell.node([cell.tensor("T", (2, 3, 7), 1, 4)], axis=1, p=1)


@matrix.recipe("LRN")
def lrn(cell):
    # The reference evaluator is right only for as many items as channels.
    x = cell.tensor("T", (4, 4, 3, 3))
    yield cell.node([x], size=3, alpha=0.75)
    yield cell.node([x], size=2, alpha=0.5, beta=0.625, bias=2.0)


@matrix.recipe("MeanVarianceNormalization")
def mean_variance_normalization(cell):
    for axes in (None, [1, 3]):
        data = cell.tensor("T", (2, 3, 2, 7))
        (x,) = wide(data)
        pooled = {"axis": tuple(axes or (0, 2, 3)), "keepdims": True}
        epsilon = 0.5 if axes and cell.has("epsilon") else None
        y = (x - x.mean(**pooled)) / (x.std(**pooled) + (epsilon or 1e-9))
        yield cell.node([data], expected=[y.astype(data.dtype)], axes=axes, epsilon=epsilon)


@matrix.recipe("RMSNormalization")
def rms_normalization(cell):
    inputs = [cell.tensor("T", (3, 19)), cell.tensor("V", [19])]
    x, scale = wide(*inputs)
    y = x / np.sqrt((x * x).mean(1, keepdims=True) + EPSILON) * scale
    yield cell.node(inputs, expected=[y.astype(cell.dtype("V"))], epsilon=EPSILON)


test_matrix = matrix.test()
