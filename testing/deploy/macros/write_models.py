"""Writes the models of this folder's tests into the folder that it is given."""

import sys
from pathlib import Path

import ml_dtypes
import numpy as np
import onnx
from onnx import helper, numpy_helper

HEADER = '<ir_version: 10, opset_import: ["": 21, "test.namesake": 9]>'

AWKWARD_NAMES = ["input.1", "input_1", "class", "0", 'a"b\\\n*/??/', "größe", "名前"]


def awkward() -> onnx.ModelProto:
    """Output k is minus input k."""

    def infos(suffix: str) -> list[onnx.ValueInfoProto]:
        return [
            helper.make_tensor_value_info(name + suffix, onnx.TensorProto.INT32, ['n"\\'])
            for name in AWKWARD_NAMES
        ]

    nodes = [helper.make_node("Neg", [name], [f"{name}:out"], name) for name in AWKWARD_NAMES]
    graph = helper.make_graph(nodes, "awkward", infos(""), infos(":out"))
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)])


def labels() -> onnx.ModelProto:
    """Its weights hold a list of numbers, a list of strings and a tensor of strings."""
    model = onnx.parser.parse_model(
        """<ir_version: 10, opset_import: ["": 21, "ai.onnx.ml": 3]>
        g (int64[5] x) => (string[5] y, string[5] z) {
            y = ai.onnx.ml.LabelEncoder(x)
            z = Gather(words, x)
        }"""
    )
    words = [f"word {number}" * (number % 3 + 1) for number in range(300)]
    model.graph.initializer.append(numpy_helper.from_array(np.array(words, object), "words"))
    encoder = model.graph.node[0]
    encoder.attribute.append(helper.make_attribute("keys_int64s", list(range(300))))
    encoder.attribute.append(helper.make_attribute("values_strings", words[::-1]))
    return model


def product(factor: float) -> onnx.ModelProto:
    model = onnx.parser.parse_model(
        HEADER + "g (float[n, 64] x) => (float[n, 64] y) { y = MatMul(x, w) }"
    )
    weights = factor * np.eye(64, dtype=np.float32)
    model.graph.initializer.append(numpy_helper.from_array(weights, "w"))
    return model


def namesake() -> onnx.ModelProto:
    return onnx.parser.parse_model(
        HEADER
        + """g (float[n] x) => (float[n] y) {
            positive = Relu(x)
            y = test.namesake.Relu<offset = 10.0>(positive)
        }"""
    )


def newer() -> onnx.ModelProto:
    model = product(4)
    model.opset_import[0].version = 99
    return model


def planned() -> onnx.ModelProto:
    """Views, a weight that two layers share, overwritten inputs, an empty output and a lookup."""
    model = onnx.parser.parse_model(
        HEADER
        + """g (float[n, 4, 16] x, int64[2] picks, float[0] none, float[3] unused)
            => (float[n, 4, 16] y, float[n, 2] z, float[0] empty)
            <int64[2] flat = {-1, 64}, int64[3] folded = {-1, 4, 16}> {
            rows = Reshape(x, flat)
            once = MatMul(rows, w)
            negated = Neg(once)
            twice = MatMul(negated, w)
            difference = Sub(twice, once)
            y = Reshape(difference, folded)
            z = Gather<axis = 1>(once, picks)
            empty = Neg(none)
        }"""
    )
    model.graph.initializer.extend(product(2).graph.initializer)
    return model


def six_bits() -> onnx.ModelProto:
    """A weight and an output of 6-bit floats."""
    model = onnx.parser.parse_model(
        """<ir_version: 14, opset_import: ["": 28]>
        g (float[4] x) => (y) <float[4] scale = {2, 2, 2, 2}> {
            y = QuantizeLinear<axis = 0>(x, scale, zero_point)
        }"""
    )
    zero_point = np.array([0.125, -1, 3, 7], ml_dtypes.float6_e2m3fn)
    model.graph.initializer.append(numpy_helper.from_array(zero_point, "zero_point"))
    return model


def main() -> None:
    folder = Path(sys.argv[1])
    onnx.save(awkward(), folder / "awkward.onnx")
    onnx.save(labels(), folder / "labels.onnx")
    onnx.save(namesake(), folder / "namesake.onnx")
    onnx.save(newer(), folder / "newer.onnx")
    onnx.save(planned(), folder / "planned.onnx")
    onnx.save(six_bits(), folder / "six_bits.onnx")
    onnx.save(product(3), folder / "triple.onnx")
    onnx.save(product(2), folder / "twice.onnx", save_as_external_data=True, location="twice.data")


if __name__ == "__main__":
    main()
