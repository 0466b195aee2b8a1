"""Writes two convolutions around this folder's operators to the path that it is given."""

import sys

import numpy as np
import onnx

GRAPH = """<ir_version: 10, opset_import: ["": 21, "test.traits": 1]>
    g (float[1, 4, 5, 6] x) => (float[1, 4, 3, 6] y) {
        a = Conv(x, w)
        b = test.traits.Center<axis = 1>(a)
        c = Conv(b, w)
        y = test.traits.Ripple<height = 0.5>(c)
    }"""


def main() -> None:
    model = onnx.parser.parse_model(GRAPH)
    w = np.random.default_rng(0).uniform(-1, 1, (4, 4, 2, 1)).astype(np.float32)
    model.graph.initializer.append(onnx.numpy_helper.from_array(w, "w"))
    onnx.save(model, sys.argv[1])


if __name__ == "__main__":
    main()
