"""Models that ask for too much, and those of the tests in C++.

As a program, it writes the latter to a folder.
"""

import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

_HEADER = '<ir_version: 10, opset_import: ["": 21, "own": 1]>'
_OPSETS = [helper.make_opsetid("", 21)]

# Its body has no step at all.
ENDLESS = """g (int64 trips, float x) => (float y) {
    y = Loop(trips, , x) <body = b (int64 i, bool c, float a) => (bool c, float a) {}> }"""

# Something of every part of the engine. A row past the table fails a run halfway.
_BUSY = """g (int64[n] rows) => (y, text) <
    int64[4] planes = {1, 8, -1, 8}, int64[2] flat = {-1, 64}, int64 three = {3}> {
    x = Gather(table, rows)
    image = Reshape(x, planes)
    features = Conv<pads = [1, 1, 1, 1]>(image, filters)
    active = Relu(features)
    vectors = Reshape(active, flat)
    mixed = Loop(three, , vectors) <body = b (int64 i, bool c, a) => (bool c, next) {
        product = MatMul(a, table)
        next = Softmax(product)
    }>
    pieces = SplitToSequence(mixed)
    y = ConcatFromSequence<axis = 0>(pieces)
    distinct = Unique(rows)
    text = Cast<to = 8>(distinct)
}"""


def parse(text: str) -> onnx.ModelProto:
    return onnx.parser.parse_model(_HEADER + text)


def busy() -> onnx.ModelProto:
    model, random = parse(_BUSY), np.random.default_rng(0)
    for name, shape in {"table": (64, 64), "filters": (8, 8, 3, 3)}.items():
        weights = random.standard_normal(shape, np.float32)
        model.graph.initializer.append(numpy_helper.from_array(weights, name))
    return model


def shared_weights(layers: int) -> onnx.ModelProto:
    """Each layer uses the same weights of every format, and folds a scale into some."""
    layer = """a# = MatMul(x#, w) b# = Mul(a#, half) c# = Tanh(b#)
        h# = Cast<to = 10>(c#) i# = MatMul(h#, narrow) j# = Cast<to = 1>(i#)
        q#, s#, z# = DynamicQuantizeLinear(j#) k# = MatMulInteger(q#, bytes, z#)
        l# = Cast<to = 1>(k#) m# = Mul(l#, s#)
        d# = DequantizeLinear<axis = 0, block_size = 32>(bytes, scales) n# = MatMul(m#, d#)
        o# = Reshape(n#, image) p# = Conv<pads = [1, 1, 1, 1]>(o#, filters) r# = Mul(p#, half)
        x@ = Flatten(r#) """
    body = "".join(layer.replace("#", str(i)).replace("@", str(i + 1)) for i in range(layers))
    model = parse(
        f"g (float[1, 512] x0) => (x{layers}) "
        f"<float half = {{0.5}}, int64[4] image = {{1, 128, 2, 2}}> {{ {body} }}"
    )
    weights: dict[str, np.ndarray] = {
        "w": np.ones((512, 512), np.float32),
        "narrow": np.ones((512, 512), np.float16),
        "bytes": np.ones((512, 512), np.int8),
        "scales": np.ones((16, 512), np.float32),
        "filters": np.ones((128, 128, 3, 3), np.float32),
    }
    model.graph.initializer.extend(numpy_helper.from_array(v, k) for k, v in weights.items())
    return model


def _floats(name: str, *shape: int | str) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)


def chain(steps: Iterable[str], length: int) -> onnx.ModelProto:
    """`length` nodes, which take turns at `steps`. All share one constant."""
    steps, nodes = list(steps), []
    for i in range(length):
        op = steps[i % len(steps)]
        more = ["shared"] if op in ("Add", "MatMul", "Mul") else []
        nodes.append(helper.make_node(op, [f"v{i}", *more], [f"v{i + 1}"]))
    shared = numpy_helper.from_array(np.eye(2, dtype=np.float32), "shared")
    ends = [_floats("v0", "n", 2)], [helper.make_empty_tensor_value_info(f"v{length}")]
    return helper.make_model(
        helper.make_graph(nodes, "chain", *ends, [shared]), opset_imports=_OPSETS, ir_version=10
    )


def nested_loops(depth: int) -> onnx.ModelProto:
    """Each makes one trip, and the innermost negates."""
    model = parse("g (float[2] a0) => (y0) <int64 one = {1}> {}")
    graph = model.graph
    for level in range(depth):
        loop = graph.node.add(op_type="Loop", input=["one", "", f"a{level}"], output=[f"y{level}"])
        graph = loop.attribute.add(name="body", type=onnx.AttributeProto.GRAPH).g
        for name in ("i", "c", "a"):
            graph.input.add(name=f"{name}{level + 1}")
        for name in ("c", "y"):
            graph.output.add(name=f"{name}{level + 1}")
    graph.node.add(op_type="Neg", input=[f"a{depth}"], output=[f"y{depth}"])
    return model


def nested_calls(depth: int, calls: int) -> onnx.ModelProto:
    """Each function calls the next once or twice, and the last negates."""
    text = "g (float[2] x) => (y) { y = own.F1(x) }"
    for level in range(1, depth + 1):
        call = f"own.F{level + 1}" if level < depth else "Neg"
        body = f"y = {call}(x)" if calls == 1 else f"t = {call}(x) y = {call}(t)"
        text += f'<domain: "own", opset_import: ["": 21, "own": 1]> F{level} (x) => (y) {{{body}}}'
    return parse(text)


if __name__ == "__main__":
    onnx.save(busy(), Path(sys.argv[1], "busy.onnx"))
    onnx.save(
        busy(), Path(sys.argv[1], "split.onnx"), save_as_external_data=True, location="split.data"
    )
    table = np.ones((64, 64), np.float32)
    np.save(Path(sys.argv[1], "table.npy"), table)
    onnx.save_tensor(numpy_helper.from_array(table), Path(sys.argv[1], "table.pb"))
    onnx.save(parse(ENDLESS), Path(sys.argv[1], "endless.onnx"))
    for count in (2, 8):
        onnx.save(shared_weights(count), Path(sys.argv[1], f"shared_by_{count}.onnx"))
