"""One node of each operator that ONNX Runtime runs, at a size that real models give it.

Operators that only report a shape or wrap a value, such as Size and Optional, have no size at
which they take long, and are left out.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from testing.cases.building import Shapes, constant, node, parse
from testing.cases.case import Case

Attributes = dict[str, Any]

_RANDOM = np.random.default_rng(0)
TOKENS = (8, 128, 1024)
IMAGES = (4, 64, 56, 56)


@dataclass(frozen=True)
class Sample:
    name: str
    model: onnx.ModelProto
    feeds: dict[str, Any]


def each_of(ops: str, *inputs: Any) -> Iterator[Sample]:
    return (sample(op, *inputs) for op in ops.split())


def _of(name: str, case: Case) -> Sample:
    return Sample(name, case.model, dict(case.feeds))


def sample(name: str, *inputs: Any, opset: int = 22, **attributes: Any) -> Sample:
    """`name` is an operator's, and may go on after a space."""
    op = name.split()[0]
    return _of(name, node(op, inputs, opset=opset, shapes=[Shapes.FIXED], **attributes))


def floats(*shape: int, low: float = -2, high: float = 2) -> NDArray[np.float32]:
    return _RANDOM.uniform(low, high, shape).astype(np.float32)


def integers(high: int, *shape: int, dtype: Any = np.int64) -> NDArray[Any]:
    return _RANDOM.integers(0, high, shape).astype(dtype)


def weights(*shape: int) -> Any:
    return constant(floats(*shape, low=-0.1, high=0.1))


def scalar(value: float, dtype: Any = np.float32) -> Any:
    return constant(value, dtype)


def _elementwise() -> Iterator[Sample]:
    x, y, unit = floats(*TOKENS), floats(*TOKENS), floats(*TOKENS, low=0.1, high=0.9)
    yield from each_of(
        "Abs Asinh Atan Ceil Celu Cos Cosh Elu Erf Exp Floor Gelu HardSigmoid HardSwish Identity"
        " IsInf IsNaN LeakyRelu Mish Neg Relu Round Selu Shrink Sigmoid Sign Sin Sinh Softplus"
        " Softsign Tan Tanh ThresholdedRelu Dropout Softmax LogSoftmax Hardmax",
        x,
    )
    yield from each_of("Acos Asin Atanh Log Reciprocal Sqrt", unit)
    yield sample("Acosh", unit + 1)
    yield sample("Swish", x, opset=24)
    yield from each_of("Add Sub Mul Div Max Min Mean Sum", x, y)
    yield from each_of("Equal Greater GreaterOrEqual Less LessOrEqual", x, y)
    yield sample("Add of a row", x, weights(1024))
    yield sample("Mul by channel", floats(*IMAGES), floats(4, 64, 1, 1))
    yield sample("Pow", unit, y)
    yield sample("Pow of 3", x, scalar(3))
    yield sample("Mod of floats", x, unit, fmod=1)
    yield sample("PRelu", floats(*IMAGES), weights(64, 1, 1))
    yield sample("Clip", x, scalar(-1), scalar(1))
    yield sample("Where", x > 0, x, y)
    a, b = (integers(1000, *TOKENS, dtype=np.int32) + 1 for _ in range(2))
    for op in ["BitwiseAnd", "BitwiseOr", "BitwiseXor", "Mod", "Div of integers"]:
        yield sample(op, a, b)
    yield sample("BitwiseNot", a)
    yield sample("BitShift", a.astype(np.uint32), b.astype(np.uint32) % 8, direction="LEFT")
    p, q = (floats(64, 128, 1024) > 0 for _ in range(2))
    yield from each_of("And Or Xor", p, q)
    yield sample("Not", p)
    yield sample("Cast to float16", x, to=onnx.TensorProto.FLOAT16)
    yield sample("Cast to int64", x, to=onnx.TensorProto.INT64)
    yield sample("Cast from int32", a, to=onnx.TensorProto.FLOAT)
    yield sample("Cast from uint8", a.astype(np.uint8), to=onnx.TensorProto.FLOAT)
    yield sample("CastLike", x, np.float64(0))


def _reductions() -> Iterator[Sample]:
    x, images = floats(*TOKENS, low=0.9, high=1.1), floats(*IMAGES)
    kinds = "L1 L2 LogSum LogSumExp Max Mean Min Prod Sum SumSquare"
    for kind in kinds.split():
        yield sample(f"Reduce{kind}", x, constant([2]))
        yield sample(f"Reduce{kind} across rows", x, constant([1]))
    for op in ["ArgMax", "ArgMin"]:
        yield sample(op, x, axis=2)
        yield sample(f"{op} across rows", x, axis=1)
    yield sample("Softmax of channels", images, axis=1)
    yield sample("CumSum", x, constant(2))
    yield sample("CumSum across rows", x, constant(1))
    yield sample("CumProd", x, constant(2), opset=26)
    yield sample("TopK", floats(8, 50000), constant([50]), outputs=2)
    yield sample("TopK of many", floats(1, 25000), constant([5000]), outputs=2)
    yield sample("Unique", integers(5000, 50000), outputs=4)
    yield sample("NonZero", floats(512, 512) > 0)
    yield sample("LayerNormalization", floats(*TOKENS), weights(1024), weights(1024))
    yield sample("RMSNormalization", x, weights(1024), opset=23)
    yield sample("LpNormalization", x)
    per_channel = [weights(64), weights(64)]
    yield sample("BatchNormalization", images, *per_channel, weights(64), constant(x[0, 0, :64]))
    yield sample("InstanceNormalization", images, *per_channel)
    yield sample("GroupNormalization", images, *per_channel, num_groups=8)
    yield sample("MeanVarianceNormalization", images)
    yield sample("LRN", images, size=5)
    labels = integers(1000, 512)
    yield sample("NegativeLogLikelihoodLoss", floats(512, 1000), labels)
    yield sample("SoftmaxCrossEntropyLoss", floats(512, 1000), labels)


def _movement() -> Iterator[Sample]:
    x, images = floats(*TOKENS), floats(*IMAGES)
    yield sample("Reshape", x, constant([-1, 64]))
    yield sample("Flatten", x)
    yield sample("Squeeze", x[None], constant([0]))
    yield sample("Unsqueeze", x, constant([0]))
    yield sample("Transpose", x, perm=[0, 2, 1])
    yield sample("Transpose of heads", x.reshape(8, 128, 16, 64), perm=[0, 2, 1, 3])
    yield sample("Concat", x, x, axis=2)
    yield sample("Split", x, axis=2, num_outputs=2, outputs=2)
    yield sample("Slice", x, *map(constant, ([0], [900], [2])))
    yield sample("Slice by two", images, *map(constant, ([0, 0], [56, 56], [2, 3], [2, 2])))
    for mode in ["constant", "reflect"]:
        yield sample(f"Pad {mode}", images, constant([0, 0, 2, 2] * 2), mode=mode)
    yield sample("CenterCropPad", images, constant([48, 64]), axes=[2, 3])
    yield sample("Expand", x[:, :1], constant(TOKENS))
    yield sample("Tile", x[:1], constant([4, 1, 2]))
    yield sample("Trilu", floats(1024, 1024))
    yield sample("DepthToSpace", images, blocksize=2)
    yield sample("DepthToSpace CRD", images, blocksize=2, mode="CRD")
    yield sample("SpaceToDepth", images, blocksize=2)
    yield sample("ReverseSequence", x, integers(128, 8), batch_axis=0, time_axis=1)
    yield sample("Gather", weights(30000, 384), integers(30000, 8, 256))
    yield sample("Gather of columns", x, integers(1024, 256), axis=2)
    yield sample("GatherElements", x, integers(1024, 8, 128, 256), axis=2)
    yield sample("GatherND", x, np.stack([integers(8, 800), integers(128, 800)], 1))
    columns = np.broadcast_to(_RANDOM.permutation(1024)[:64], (8, 128, 64)).copy()
    yield sample("ScatterElements", x, columns, floats(8, 128, 64), axis=2)
    yield sample("Scatter", x, columns, floats(8, 128, 64), axis=2, opset=9)
    rows = _RANDOM.permutation(1024)[:256, None]
    yield sample("ScatterND", x.reshape(1024, -1), rows, floats(256, 1024))
    yield sample("TensorScatter", x.reshape(1, 8, -1, 64), floats(1, 8, 16, 64), opset=24)
    yield sample("Compress", x, floats(128) > 0, axis=1)
    yield sample("OneHot", integers(1000, 1000), constant(1000), constant([0, 1], np.float32))
    yield sample("EyeLike", floats(1024, 1024))
    yield sample("ConstantOfShape", np.array(TOKENS))
    yield sample("Range", np.array(0), np.array(500000), np.array(1))


def _images() -> Iterator[Sample]:
    x = floats(*IMAGES)
    window: Attributes = {"kernel_shape": [3, 3], "strides": [2, 2], "pads": [1] * 4}
    yield sample("Conv", x[:1], weights(64, 64, 3, 3), pads=[1] * 4)
    yield sample("Conv 1x1", x[:1], weights(256, 64, 1, 1))
    yield sample("Conv depthwise", x, weights(64, 1, 3, 3), group=64, pads=[1] * 4)
    yield sample("Conv 1-D", floats(1, 128, 2000), weights(128, 128, 7), pads=[3, 3])
    yield sample("Conv to one channel", floats(1, 32, 20000), weights(1, 32, 7))
    yield sample("ConvTranspose", x[:1], weights(64, 32, 4, 4), strides=[2, 2], pads=[1] * 4)
    offsets = floats(1, 18, 56, 56)
    yield sample("DeformConv", x[:1], weights(64, 64, 3, 3), offsets, pads=[1] * 4)
    for op in ["MaxPool", "AveragePool", "LpPool"]:
        yield sample(op, x, **window)
    yield sample("MaxPool with indices", x, outputs=2, **window)
    for op in ["GlobalAveragePool", "GlobalMaxPool"]:
        yield sample(op, np.tile(x, (2, 1, 1, 1)))
    yield sample("GlobalLpPool", x, opset=21)
    places = np.arange(x.size).reshape(IMAGES)[..., ::2, ::2].copy()
    unpool: Attributes = {"kernel_shape": [2, 2], "strides": [2, 2]}
    yield sample("MaxUnpool", floats(*places.shape), places, **unpool)
    twice = constant([1, 1, 2, 2], np.float32)
    for mode in ["nearest", "linear", "cubic"]:
        yield sample(f"Resize {mode}", x[:1], None, twice, mode=mode)
    yield sample("Upsample", x[:1], twice, opset=9)
    smaller = constant([1, 3, 224, 224])
    yield sample(
        "Resize antialias", floats(1, 3, 480, 640), None, None, smaller, mode="linear", antialias=1
    )
    yield sample("GridSample", x, floats(4, 56, 56, 2, low=-1, high=1))
    yield sample("AffineGrid", floats(4, 2, 3), np.array([4, 3, 224, 224]))
    yield sample("Col2Im", floats(1, 576, 784), *map(constant, ([28, 28], [3, 3])), pads=[1] * 4)
    corners = floats(100, 2, low=0, high=30)
    boxes = np.hstack([corners, corners + floats(100, 2, low=5, high=25)])
    pooled = {"output_height": 7, "output_width": 7, "sampling_ratio": 2}
    yield sample("RoiAlign", x, boxes, integers(4, 100), **pooled)
    regions = np.hstack([np.zeros((100, 1), np.float32), boxes])
    yield sample("MaxRoiPool", x, regions, pooled_shape=[7, 7], opset=21)
    corners = floats(1, 5000, 2, low=0, high=600)
    boxes = np.concatenate([corners, corners + floats(1, 5000, 2, low=20, high=100)], 2)
    limits = [constant([100]), scalar(0.5), scalar(0.7)]
    yield sample("NonMaxSuppression", boxes, floats(1, 20, 5000, low=0, high=1), *limits)


def _products() -> Iterator[Sample]:
    x, heads = floats(128, 768), floats(1, 12, 256, 64)
    yield sample("MatMul", x, weights(768, 768))
    yield sample("MatMul of one row", x[:1], weights(768, 3072))
    yield sample("MatMul of two inputs", floats(12, 128, 64), floats(12, 64, 128))
    yield sample("MatMul in float64", x.astype(float), floats(768, 256).astype(float))
    yield sample("Gemm", x, weights(768, 768), weights(768), transB=1)
    yield sample("Einsum", heads, heads, equation="bhqd,bhkd->bhqk")
    yield sample("Det", floats(256, 16, 16))
    yield sample("Attention", heads, heads, heads, is_causal=1, opset=23)
    angles = [weights(256, 32), weights(256, 32), np.arange(256)[None]]
    yield sample("RotaryEmbedding", np.tile(heads, (1, 3, 1, 1)), *angles, opset=23)
    for op, gates in {"RNN": 1, "GRU": 3, "LSTM": 4}.items():
        matrices = [weights(1, gates * 256, 128), weights(1, gates * 256, 256)]
        for batch in (1, 16):
            yield sample(
                f"{op} at batch {batch}", floats(64, batch, 128), *matrices, hidden_size=256
            )
    yield sample("DFT", floats(64, 512, 1), onesided=1)
    window = constant(np.hanning(400), np.float32)
    yield sample("STFT", floats(1, 16000, 1), constant(160), window)
    for op in ["HannWindow", "HammingWindow", "BlackmanWindow"]:
        yield sample(op, np.array(32768))
    edges = [np.float32(0), np.float32(8000)]
    yield sample("MelWeightMatrix", *map(np.array, (128, 8192, 16000)), *edges)


def _quantized() -> Iterator[Sample]:
    x, a = floats(*TOKENS), integers(256, 128, 768, dtype=np.uint8)
    images = integers(256, 1, 64, 56, 56, dtype=np.uint8)
    b, filters = (
        constant(integers(128, *shape) - 64, np.int8) for shape in [(768, 768), (64, 64, 3, 3)]
    )
    unsigned, signed = [scalar(0.02), scalar(120, np.uint8)], [scalar(0.001), scalar(0, np.int8)]
    yield sample("QuantizeLinear", x, *unsigned)
    yield sample("DequantizeLinear", integers(256, *TOKENS, dtype=np.uint8), *unsigned)
    yield sample("DynamicQuantizeLinear", x, outputs=3)
    yield sample("MatMulInteger", a, b, unsigned[1])
    yield sample("QLinearMatMul", a, *unsigned, b, *signed, *unsigned)
    yield sample("ConvInteger", images, filters, unsigned[1], pads=[1] * 4)
    yield sample("QLinearConv", images, *unsigned, filters, *signed, *unsigned, pads=[1] * 4)


def _random() -> Iterator[Sample]:
    x = floats(256, 256, low=0, high=1)
    for op in ["RandomNormal", "RandomUniform"]:
        yield sample(op, shape=[256, 256], opset=21)
        yield sample(f"{op}Like", x, opset=21)
    yield sample("Bernoulli", x, opset=21)
    yield sample("Multinomial", floats(8, 50000), opset=21)


def _forest(trees: int, depth: int, prefix: str) -> Attributes:
    """The attributes of full trees over 32 features, whose leaves are named by `prefix`."""
    branches, nodes = 2**depth - 1, 2 ** (depth + 1) - 1
    tree, index = np.divmod(np.arange(trees * nodes), nodes)
    leaf = index >= branches
    columns = {
        "nodes_treeids": tree,
        "nodes_nodeids": index,
        "nodes_featureids": integers(32, len(tree)),
        "nodes_values": floats(len(tree)),
        "nodes_modes": np.where(leaf, "LEAF", "BRANCH_LEQ"),
        "nodes_truenodeids": np.where(leaf, 0, 2 * index + 1),
        "nodes_falsenodeids": np.where(leaf, 0, 2 * index + 2),
        f"{prefix}_treeids": tree[leaf],
        f"{prefix}_nodeids": index[leaf],
        f"{prefix}_ids": tree[leaf] % (3 if prefix == "class" else 1),
        f"{prefix}_weights": floats(leaf.sum()),
    }
    return {name: each.tolist() for name, each in columns.items()}


def _classical() -> Iterator[Sample]:
    def learned(name: str, *inputs: Any, opset: int = 3, **attributes: Any) -> Sample:
        return sample(f"ai.onnx.ml.{name}", *inputs, opset=opset, **attributes)

    def numbers(count: int) -> list[float]:
        return [float(each) for each in floats(count)]

    rows, many, codes = floats(1000, 32), floats(20000, 32), integers(50, 20000)
    three: Attributes = {"classlabels_ints": [0, 1, 2], "outputs": 2}
    yield learned("TreeEnsembleRegressor", rows, n_targets=1, **_forest(100, 6, "target"))
    forest: Attributes = {"classlabels_int64s": [0, 1, 2], "outputs": 2, **_forest(99, 8, "class")}
    yield learned("TreeEnsembleClassifier", rows, **forest)
    yield learned("LinearRegressor", many, coefficients=numbers(32), intercepts=[1.0])
    linear: Attributes = {"coefficients": numbers(96), "intercepts": numbers(3)}
    yield learned("LinearClassifier", many, post_transform="SOFTMAX", **linear, **three)
    kernel = {"kernel_type": "RBF", "kernel_params": [0.03, 0.0, 3.0]}
    vectors: Attributes = {"support_vectors": numbers(300 * 32), **kernel}
    yield learned(
        "SVMRegressor", rows, n_supports=300, coefficients=numbers(300), rho=[0.5], **vectors
    )
    pairs: Attributes = {"vectors_per_class": [100] * 3, "coefficients": numbers(600)}
    yield learned("SVMClassifier", rows, rho=numbers(3), **vectors, **pairs, **three)
    yield learned("Scaler", many, offset=numbers(32), scale=numbers(32))
    yield learned("Normalizer", many, norm="L2")
    yield learned("Binarizer", many)
    yield learned("Imputer", many, imputed_value_floats=numbers(32), replaced_value_float=np.nan)
    yield learned("ArrayFeatureExtractor", many, constant([3, 1, 4, 15, 9, 26]))
    yield learned("FeatureVectorizer", many, many, inputdimensions=[32, 32])
    keys, words = list(range(50)), [f"word{each}" for each in range(50)]
    yield learned("OneHotEncoder", codes, cats_int64s=keys)
    yield learned("LabelEncoder", codes, keys_int64s=keys, values_int64s=keys[::-1])
    yield learned("CategoryMapper", codes, cats_int64s=keys, cats_strings=words)
    yield learned("ZipMap", floats(1000, 10), classlabels_int64s=keys[:10])


def _text() -> Iterator[Sample]:
    words = np.array([f"Some word {each}" for each in integers(500, 2000)], object)
    yield sample("StringConcat", words, words)
    yield sample("StringSplit", words, outputs=2)
    yield sample("StringNormalizer", words, case_change_action="LOWER", locale="C")
    yield sample("RegexFullMatch", words, pattern=r"\w+ word \d*7")
    grams: Attributes = {"min_gram_length": 1, "max_gram_length": 1, "max_skip_count": 0}
    pool: Attributes = {"ngram_counts": [0], "ngram_indexes": range(500), "pool_int64s": range(500)}
    yield sample("TfIdfVectorizer", integers(600, 100, 200), mode="TF", **grams, **pool)


def _control() -> Iterator[Sample]:
    def graph(name: str, text: str, **inputs: Any) -> Sample:
        return _of(name, parse(text, opset=21, **inputs))

    x = floats(256, 1024)
    sides = "then_branch = t () => (a) { a = Exp(x) }, else_branch = e () => (b) { b = Neg(x) }"
    yield graph(
        "If", f"g (bool c, float[m,n] x) => (y) {{ y = If<{sides}>(c) }}", c=np.array(True), x=x
    )
    step = "b (int64 i, bool c, float[n] s) => (c, t) { t = Add(s, x) }"
    loop = f'g (int64 count, float[n] x) => (y) {{ y = Loop<body = {step}>(count, "", x) }}'
    yield graph("Loop", loop, count=np.array(256), x=x[0])
    step = "b (float[n] s, float[n] r) => (t, u) { t = Add(s, r) u = Relu(t) }"
    nodes = f"y, z = Scan<num_scan_inputs = 1, body = {step}>(s0, x)"
    scan = f"g (float[n] s0, float[m,n] x) => (y, z) {{ {nodes} }}"
    yield graph("Scan", scan, s0=x[0], x=x)
    for name, middle in {
        "SplitToSequence, ConcatFromSequence": "t = Identity(s)",
        "SequenceMap": "t = SequenceMap<body = b (float[1,n] r) => (u) { u = Relu(r) }>(s)",
        "SequenceErase, SequenceInsert": "u = SequenceErase(s) t = SequenceInsert(u, x)",
    }.items():
        nodes = f"s = SplitToSequence(x) {middle} y = ConcatFromSequence<axis = 0>(t)"
        yield graph(name, f"g (float[m,n] x) => (y) {{ {nodes} }}", x=x)


def samples() -> Iterator[Sample]:
    for family in (
        *(_elementwise, _reductions, _movement, _images, _products),
        *(_quantized, _random, _classical, _text, _control),
    ):
        yield from family()


def call_alone() -> Sample:
    """So little work that only the call counts."""
    return sample("Relu of one element", floats(1))
