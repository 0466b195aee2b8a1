"""The programs and reports that the macros make."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import onnx
import pytest

from tools.deploy.link_map import read_kernel_list, read_link_map

BUILT = Path("testing/deploy/macros").absolute()
TENON = Path("tools/cli/tenon").absolute()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("x.npy", np.ones((1, 64), np.float32))


def run(*command, status=0):
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == status, result.stderr
    return result.stderr if status else result.stdout


def save(graph):
    header = '<ir_version: 10, opset_import: ["": 21]>'
    onnx.save(onnx.parser.parse_model(header + graph), "model.onnx")
    return "model.onnx"


def labels(error):
    return re.findall(r'^  "(.*)",$', error, re.MULTILINE)


def test_six_bit_floats_are_compiled_in():
    np.save("x.npy", np.float32([1, 1, 1, 9]))
    run(BUILT / "six_bits_run", "--input=x=x.npy", "--output-dir=out")
    assert np.load("out/y.npy").tolist() == [0.625, -0.5, 3.5, 7.5]


def test_weights_are_found_beside_the_program():
    Path("elsewhere").mkdir()
    shutil.copy(BUILT / "twice_run", "elsewhere")
    command = ["elsewhere/twice_run", "--input", "x=x.npy"]
    assert "elsewhere/twice.weights" in run(*command, status=1)
    shutil.copy(BUILT / "twice.weights", "elsewhere")
    assert run(*command).startswith("y: float32[1,64]  min 2  max 2")


@pytest.mark.parametrize(
    ("source", "length", "why"),
    [
        ("triple.weights", None, "from another build"),
        ("twice.weights", 100, "damaged"),
        ("twice.weights", 0, "not a file of Tenon's weights"),
        ("triple.onnx", None, "not a file of Tenon's weights"),
    ],
)
def test_other_weights_are_refused(source, length, why):
    Path("other").write_bytes((BUILT / source).read_bytes()[:length])
    assert why in run(BUILT / "twice_run", "--weights=other", "--input=x=x.npy", status=1)


@pytest.mark.parametrize(
    ("arguments", "status", "why"),
    [
        ([], 1, 'input "x" is missing; it expects float32[n,64]'),
        (["--input", "z=x.npy"], 1, 'no input "z"'),
        (["--input", "x=x.pb"], 1, "give a .npy file"),
        (["--input", "x=words.npy"], 1, "words.npy: it holds strings, not float32"),
        (["--input", "x=x.npy", "x=x.npy"], 1, "given twice"),
        (["--input"], 2, "NAME=FILE"),
        (["--top", "many"], 2, "whole number"),
        (["--colour", "red"], 2, "no such option"),
    ],
)
def test_a_program_says_what_is_wrong(arguments, status, why):
    np.save("words.npy", ["one"])
    assert why in run(BUILT / "twice_run", *arguments, status=status)


def test_a_program_prints_what_the_command_does():
    options = ["--input", "x=x.npy", "--top", "2", "--threads", "1", "--output-dir", "out"]
    assert run(BUILT / "twice_run", *options) == run(TENON, "run", BUILT / "twice.onnx", *options)
    assert "x: float32[n,64]" in run(BUILT / "twice_run", "--help")


def test_compiling_gives_the_same_files_each_time():
    for out in ("first", "second"):
        run(TENON, "compile", BUILT / "triple.onnx", "--out", out)
    first, second = (
        {f.name: f.read_bytes() for f in Path(o).iterdir()} for o in ("first", "second")
    )
    assert first == second
    assert first.keys() == {
        "triple" + end for end in (".h", ".gen.cc", "_run.gen.cc", ".weights", ".kernels")
    }


def test_the_link_map_shows_kernels_that_a_model_does_not_need():
    needed = {kernel.symbol for kernel in read_kernel_list(BUILT / "namesake.kernels")}
    assert needed == {"kReluCpuFloat32", "domain_test_namesake::kReluCpuFloat32"}
    assert set(read_link_map(BUILT / "padded.map").kernels) == needed | {"kNegCpuInt32"}


def test_the_size_report_adds_up():
    report = (BUILT / "namesake_size.txt").read_text()
    code, weights, *headings = (
        int(size.replace(",", "")) for size in re.findall(r"^ *([\d,]+)  \S", report, re.MULTILINE)
    )
    assert sum(headings) == code == (BUILT / "namesake_run").stat().st_size - weights
    assert re.search(r"^ *[1-9][\d,]+    test.namesake.Relu \(float32\)$", report, re.MULTILINE)


def test_a_runtime_runs_what_was_listed():
    np.save("x.npy", np.float32([-1, 2]))
    printed = run(BUILT / "listed_cli", "run", BUILT / "namesake.onnx", "--input", "x=x.npy")
    assert printed.endswith("10 12\n")


def test_a_runtime_names_the_labels_that_it_lacks():
    model = save("g (float[2] x) => (float[2] y) { a = Sin(x)  b = Relu(a)  y = Softmax(b) }")
    error = run(BUILT / "listed_cli", "run", model, "--random", status=1)
    assert labels(error) == ["@tenon//ops/math:sin", "@tenon//ops/math:softmax"]


def test_a_runtime_for_models_has_only_their_types():
    run(BUILT / "for_models_cli", "run", BUILT / "twice.onnx", "--random")
    run(BUILT / "for_models_cli", "run", BUILT / "awkward.onnx", "--random")
    model = save("g (float[2] x) => (float[2] y) { y = Neg(x) }")
    error = run(BUILT / "for_models_cli", "run", model, "--random", status=1)
    assert labels(error) == ["@tenon//ops/math:neg"]


def test_a_runtime_for_a_newer_model_still_asks_for_the_option():
    command = [BUILT / "for_models_cli", "run", BUILT / "newer.onnx", "--random"]
    assert "--allow-newer-opsets" in run(*command, status=1)
    run(*command, "--allow-newer-opsets")
