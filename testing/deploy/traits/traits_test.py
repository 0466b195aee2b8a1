"""What a user's own operator gains from the traits in its spec."""

import json
import subprocess
from pathlib import Path

import numpy as np
import onnx
import pytest

BUILT = Path("testing/deploy/traits").absolute()
ENGINE, MODEL = BUILT / "engine_cli", BUILT / "model.onnx"


def report(*arguments):
    return json.loads(subprocess.check_output([ENGINE, *arguments, MODEL, "--json"]))


def test_transposes_pass_and_the_activation_is_fused():
    ops = [each["op"] for each in report("inspect", "--optimized")["nodes"]]
    conv = "tenon.ChannelLastConv"
    assert ops == ["Transpose", conv, "test.traits.Center", conv, "Transpose"]


def test_a_refused_output_does_not_load(tmp_path):
    model = onnx.load(MODEL)
    model.graph.node[1].output.append("mean")
    model.graph.node[2].input[0] = "mean"
    onnx.save(model, path := tmp_path / "model.onnx")
    result = subprocess.run([ENGINE, "profile", path], capture_output=True, text=True)
    assert result.returncode == 1
    assert "output `mean` is not supported" in result.stderr


def test_the_profile_has_its_work():
    (cost,) = (each for each in report("profile")["operators"] if each["op"].endswith("Center"))
    assert cost["operations"] == 2 * 4 * 4 * 6
    assert cost["gflops"] > 0


@pytest.mark.parametrize(
    "command",
    [[ENGINE, "run", MODEL], [ENGINE, "run", MODEL, "--no-optimize"], [BUILT / "compiled_run"]],
)
def test_results(command, tmp_path):
    w = onnx.numpy_helper.to_array(onnx.load(MODEL).graph.initializer[0])

    def convolve(x):
        return np.einsum("kchw,fck->fhw", [x[:, :-1], x[:, 1:]], w[..., 0])

    x = np.random.default_rng(1).uniform(-1, 1, (1, 4, 5, 6)).astype(np.float32)
    np.save(tmp_path / "x.npy", x)
    subprocess.run([*command, "--input=x=x.npy", "--output-dir=out"], cwd=tmp_path, check=True)
    a = convolve(x[0].astype(float))
    c = convolve(a - a.mean(0))
    np.testing.assert_allclose(np.load(tmp_path / "out/y.npy")[0], c + np.sin(c) / 2, atol=1e-5)
