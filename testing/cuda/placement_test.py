"""Where nodes run, which the default build can tell."""

import json

import numpy as np
import onnx
import pytest

from testing.cases import parse, tenon

DIGITS = "examples/digits/digits.onnx"
MIXED = """g (float16[n, 3, 3] x, float[2, 2] square, string[2] words) => (y, z, both) {
    [positive] positive = Relu(x)
    [first] determinant = Det(positive)
    [negative] y = Neg(determinant)
    [second] z = Det(square)
    [join] both = Concat<axis=0>(words, words)
}"""


@pytest.fixture
def mixed(tmp_path):
    x = np.stack([np.eye(3) * 2, -np.eye(3)]).astype(np.float16)
    case = parse(
        MIXED, opset=21, x=x, square=np.eye(2, dtype=np.float32), words=np.array(["a", "b"], object)
    )
    expected = [np.float16([-8, 0]), np.array(1, np.float32), np.array(list("abab"), object)]
    return case.lay_out(tmp_path / "mixed", "parsed", expected)


def placement(model, *options):
    report = json.loads(tenon("inspect", model, "--json", "--device=cuda", *options).stdout)
    return [(each["place"], each["step"]) for each in report["placement"]]


def test_data_is_copied_only_at_the_ends():
    places = [place for place, _ in placement(DIGITS)]
    assert places[0] == "copy"
    assert set(places[1:]) == {"cuda"}


def test_shape_arithmetic_stays_on_the_host(tmp_path):
    graph = """g (float[n, m] x) => (y) {
        [shape] shape = Shape(x)
        [twice] twice = Add(shape, shape)
        [fill] y = ConstantOfShape(twice)
    }"""
    onnx.save(parse(graph, opset=21).model, tmp_path / "model.onnx")
    assert [place for place, _ in placement(tmp_path / "model.onnx")] == ["cpu", "cpu", "cuda"]


def test_every_node_without_a_kernel_is_listed(mixed):
    error = tenon("inspect", mixed / "model.onnx", "--device=cuda", status=1).stderr
    for part in ('"first"', '"second"', "no cuda kernel for Concat on string", "--cpu-fallback"):
        assert part in error
    assert '"positive"' not in error


def test_fallback_moves_only_those_nodes(mixed):
    steps = placement(mixed / "model.onnx", "--cpu-fallback")
    for name, place in [
        ("positive", "cuda"),
        ("negative", "cuda"),
        ("second", "cpu"),
        ("join", "cpu"),
    ]:
        assert {each for each, step in steps if step.startswith(f'node "{name}"')} == {place}


def test_fallback_gives_the_right_values_and_a_warning(mixed):
    result = tenon("verify", mixed, "--device=cuda", "--cpu-fallback", program="TENON_ON_HOST")
    assert "run on the CPU" in result.stderr
    assert '"first"' in result.stderr


def test_a_profile_tells_paths_and_which_steps_are_replayed():
    command = "profile", DIGITS, "--device=cuda", "--runs=1"
    nodes = json.loads(tenon(*command, "--json", program="TENON_ON_HOST").stdout)["nodes"]
    direct = [each["op"] for each in nodes if not each["replayed"]]
    # The input's copy, and the step that writes the output.
    assert sorted(direct) == ["Softmax", "copy"]
    assert not any("capture_failure" in each for each in nodes)
    assert all(each["on_device"] for each in nodes)
    assert [each["path"] for each in nodes if each["op"] == "tenon.Linear"] == ["tiled GEMM"]
    text = tenon(*command, program="TENON_ON_HOST").stdout
    assert "1  tenon.Linear  [tiled GEMM]" in text
    assert f"{len(nodes) - 2} of {len(nodes) - 1} steps on the GPU are replayed" in text


def test_the_default_build_says_how_to_get_the_backend():
    assert "--config=cuda" in tenon("run", DIGITS, "--random", "--device=cuda", status=1).stderr
