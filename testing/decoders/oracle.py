"""ONNX Runtime as the judge of the builder's decoders."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import helper, numpy_helper

# Every token goes through every expert, and those that it did not choose have no weight.
_GEGLU_EXPERTS = """<domain: "tests", opset_import: ["": 21]>
GegluExperts <k> (x, logits, gate, up, down) => (y) {
    g = Einsum <equation = "bsh,eih->bsei"> (x, gate)
    u = Einsum <equation = "bsh,eih->bsei"> (x, up)
    activated = Gelu <approximate = "tanh"> (g)
    inner = Mul(activated, u)
    results = Einsum <equation = "bsei,ehi->bseh"> (inner, down)
    count = Constant <value_ints: ints = @k> ()
    top, chosen = TopK(logits, count)
    shares = Softmax(top)
    zeros = Sub(logits, logits)
    flat = ScatterElements <axis = 1> (zeros, chosen, shares)
    shape = Shape <end = 3> (results)
    weights = Reshape(flat, shape)
    y = Einsum <equation = "bse,bseh->bsh"> (weights, results)
}"""


def _expert_weights(
    node: onnx.NodeProto, layer: int, stored: dict[str, onnx.TensorProto]
) -> NDArray[np.float32]:
    count = 2 if node.op_type == "MoE" else 3
    names = node.input[2 + layer * count :][:count]
    weights, *scales, bias = (numpy_helper.to_array(stored[name]) for name in names)
    assert not bias.any()
    if not scales:
        return weights
    codes = np.stack([weights & 15, weights >> 4], -1).reshape(*scales[0].shape, -1)
    blocks: NDArray[np.float32] = (codes.astype(np.float32) - 8) * scales[0][..., None]
    return blocks.reshape(*weights.shape[:2], -1)


def _spell_out_geglu_experts(model: onnx.ModelProto) -> None:
    """The builder writes these for Gemma 4, but ONNX Runtime has them only on a GPU."""
    stored = {each.name: each for each in model.graph.initializer}
    nodes = [node for node in model.graph.node if any(a.s == b"geglu" for a in node.attribute)]
    for node in nodes:
        first, down = (_expert_weights(node, layer, stored) for layer in range(2))
        names = [f"{node.name}/{each}" for each in ("gate", "up", "down")]
        arrays = first[:, ::2], first[:, 1::2], down
        model.graph.initializer.extend(map(numpy_helper.from_array, arrays, names))
        inputs, k = [*node.input[:2], *names], [helper.get_node_attr_value(node, "k")]
        node.CopyFrom(helper.make_node("GegluExperts", inputs, node.output, domain="tests", k=k))
    if nodes:
        model.functions.append(onnx.parser.parse_function(_GEGLU_EXPERTS))
        model.opset_import.append(helper.make_opsetid("tests", 1))


def session(folder: Path) -> Any:
    model = onnx.load(folder / "model.onnx")
    _spell_out_geglu_experts(model)
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def exact_copy(folder: Path) -> Path:
    """A copy of a build beside it, without the accuracy_level that rounds activations to int8."""
    copy = folder.with_name(f"{folder.name}-exact")
    shutil.copytree(folder, copy, dirs_exist_ok=True)
    model = onnx.load(copy / "model.onnx", load_external_data=False)
    for attribute in (each for node in model.graph.node for each in node.attribute):
        if attribute.name == "accuracy_level":
            attribute.i = 0
    onnx.save(model, copy / "model.onnx")
    return copy
