"""A program that links Snake runs it beside the standard's operators."""

import subprocess

import numpy as np
import onnx
import pytest

X = np.array([-2, -0.5, 0, 0.25, 3])


@pytest.fixture
def run(tmp_path):
    def run(nodes, version):
        model = onnx.parser.parse_model(f"""
            <ir_version: 10, opset_import: ["": 21, "com.example": {version}]>
            g (float[n] x) => (float[n] y) {{ {nodes} }}""")
        onnx.save(model, tmp_path / "model.onnx")
        np.save(tmp_path / "x.npy", X.astype(np.float32))
        command = ["examples/custom_op/engine_cli", "run", tmp_path / "model.onnx"]
        command += [f"--input=x={tmp_path}/x.npy", "--output-dir", tmp_path]
        result = subprocess.run(command, capture_output=True, text=True)
        return result.stderr if result.returncode else np.load(tmp_path / "y.npy")

    return run


def assert_snake(y, alpha, rtol):
    np.testing.assert_allclose(y, X + np.sin(alpha * X) ** 2 / alpha, rtol=rtol)


@pytest.mark.parametrize("version", [1, 2])
def test_float32_runs_in_both_versions(run, version):
    assert_snake(run("y = com.example.Snake(x)", version), alpha=1, rtol=1e-6)
    assert_snake(run("y = com.example.Snake<alpha = 2.0>(x)", version), alpha=2, rtol=1e-6)


@pytest.mark.parametrize(
    ("code", "rtol"), [(onnx.TensorProto.DOUBLE, 1e-7), (onnx.TensorProto.BFLOAT16, 2**-8)]
)
def test_the_added_types_need_the_second_version(run, code, rtol):
    nodes = f"a = Cast<to = {code}>(x)  b = com.example.Snake(a)  y = Cast<to = 1>(b)"
    assert_snake(run(nodes, version=2), alpha=1, rtol=rtol)
    assert "opset 2 allows it" in run(nodes, version=1)


def test_the_kernel_s_error_names_the_operator(run):
    error = run("y = com.example.Snake<alpha = 0.0>(x)", version=1)
    assert "Snake" in error
    assert "alpha must not be zero" in error
