"""A program that links Snake runs it beside the standard's operators."""

import os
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
        command = [os.environ["RUN_MODEL"], tmp_path / "model.onnx", *map(str, X)]
        return subprocess.run(command, capture_output=True, text=True)

    return run


def assert_snake(result, alpha, rtol):
    assert result.returncode == 0, result.stderr
    printed = np.array(result.stdout.split(), float)
    np.testing.assert_allclose(printed, X + np.sin(alpha * X) ** 2 / alpha, rtol=rtol)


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
    assert "opset 2 allows it" in run(nodes, version=1).stderr


def test_the_kernel_s_error_names_the_operator(run):
    result = run("y = com.example.Snake<alpha = 0.0>(x)", version=1)
    assert result.returncode == 1
    assert "Snake" in result.stderr
    assert "alpha must not be zero" in result.stderr
