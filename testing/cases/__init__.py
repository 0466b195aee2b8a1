"""Tests of operators and passes, as small models that the `tenon` command runs.

    node("Gather", [x, constant([2, 0])], opset=13, axis=1).check(x[:, [2, 0]])
    node("Gather", [x, np.array([9])], opset=13).refused("out of range")

    case = parse("g (float[n] x) => (float[n] y) { y = Relu(x) }", opset=14, x=x)
    case.check(*onnxruntime_outputs(case))
    assert case.optimized_ops() == ["Relu"]

Declare the test with `case_test` from defs.bzl.
"""

from testing.cases.building import Shapes, constant, node, parse
from testing.cases.case import Case
from testing.cases.command import tenon
from testing.cases.oracles import onnxruntime_outputs, reference_outputs
from testing.cases.rewrites import check_rewrite
from testing.cases.values import mapping, optional, sequence

__all__ = [
    "Case",
    "Shapes",
    "check_rewrite",
    "constant",
    "mapping",
    "node",
    "onnxruntime_outputs",
    "optional",
    "parse",
    "reference_outputs",
    "sequence",
    "tenon",
]
