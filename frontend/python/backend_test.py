"""tenon.backend, under ONNX's own runner."""

import numpy as np
import onnx.backend.test
import pytest
from onnx import helper

import tenon.backend
from testing.conformance.suite import CANNOT_PASS, PASS_BY_CHANCE

RUNNER = onnx.backend.test.BackendTest(tenon.backend, __name__)
RUNNER.exclude("_cuda$")
for name in PASS_BY_CHANCE:
    RUNNER.exclude(f"^{name}_cpu$")
# The runner's own comparison raises on the last one's expected output.
for name in [*CANNOT_PASS - PASS_BY_CHANCE, "test_loop16_seq_none"]:
    RUNNER.xfail(f"^{name}_cpu$")
globals().update(RUNNER.test_cases)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("ONNX_HOME", str(tmp_path))


def test_a_node_runs_in_the_opset_given():
    x = np.zeros((1, 2, 2), np.float32)
    node = helper.make_node("Softmax", ["x"], ["y"])
    assert tenon.backend.run_node(node, [x]).y.max() == 0.5
    assert tenon.backend.run_node(node, [x], opset_version=11)[0].max() == 0.25


def test_a_node_may_leave_out_an_input():
    node = helper.make_node("Clip", ["x", "", "max"], ["y"])
    assert tenon.backend.run_node(node, [np.float32([-5, 5]), np.float32(1)])["y"].tolist() == [
        -5,
        1,
    ]
