"""Real models on Arm CPUs that choose each kind of kernel, against each other and x86-64."""

import os
import re
import subprocess

import numpy as np
import onnx
import pytest

from testing.zoo.models import MODELS, TOLERANCE, input_options, largest_error

ARM = [os.environ["LAUNCHER"], "tools/cli/tenon"]
X86 = ["tools/deploy/compiler"]

# qemu's name for a CPU, and the best instruction that it has for bytes.
CPUS = {"cortex-a72": None, "neoverse-n1": "sdot", "max": "mmla"}
# Masks and bits of SDOT by lane, and of SMMLA and USMMLA.
ENCODINGS = {"sdot": (0xFFC0F400, 0x4F80E000), "mmla": (0xFFE0F400, 0x4E80A400)}


def run(command, model, feeds, folder, **variables):
    folder.mkdir()
    options = [*input_options(feeds, folder), f"--output-dir={folder}/outputs"]
    subprocess.run([*command, "run", model, *options], env=os.environ | variables, check=True)
    outputs = [np.load(file) for file in sorted(folder.glob("outputs/*.npy"))]
    assert outputs
    return outputs


def instructions_in(log):
    """Of those in ENCODINGS, in qemu's log of the code that it ran."""
    words = re.findall(r"^0x\w+:  (\w{8}) ", log.read_text(), re.MULTILINE)
    assert words
    code = np.array([int(word, 16) for word in words])
    return {name for name, (mask, bits) in ENCODINGS.items() if (code & mask == bits).any()}


def with_integer_kernels(path, folder):
    """Has MatMulNBits round its input to bytes, as onnxruntime-genai's files do."""
    model = onnx.load(path)
    for node in model.graph.node:
        if node.op_type == "MatMulNBits":
            node.attribute.append(onnx.helper.make_attribute("accuracy_level", 4))
    onnx.save(model, folder / "model.onnx")
    return folder / "model.onnx"


@pytest.mark.parametrize(
    ("name", "case", "is_static"),
    [
        ("mobilenetv2_qoperator", (1,), True),
        ("mobilenetv3_qdq", (1,), True),
        ("resnet18_qdq", (1,), True),
        ("minilm_int8", (1, 7), False),
        ("minilm_q4", (1, 7), False),
    ],
)
def test_each_kind_of_kernel_gives_the_same_bits(name, case, is_static, tmp_path):
    model, feeds = with_integer_kernels(MODELS[name].path, tmp_path), MODELS[name].feeds(case)
    results = []
    for cpu, best in CPUS.items():
        log = tmp_path / f"{cpu}.log"
        variables = {"QEMU_CPU": cpu, "QEMU_LOG": "in_asm", "QEMU_LOG_FILENAME": str(log)}
        results.append(run(ARM, model, feeds, tmp_path / cpu, **variables))
        used = instructions_in(log)
        assert best in used if best else not used
    for outputs in results[1:]:
        for actual, expected in zip(outputs, results[0], strict=True):
            np.testing.assert_array_equal(actual, expected, strict=True)
    on_x86 = run(X86, model, feeds, tmp_path / "x86")
    if is_static:
        assert largest_error(results[0], on_x86) <= TOLERANCE
    else:
        # A last bit can change how an activation rounds, as it does between CPUs of x86-64.
        exact = run(X86, MODELS[MODELS[name].original].path, feeds, tmp_path / "float")
        assert largest_error(results[0], exact) <= 1.25 * largest_error(on_x86, exact)


@pytest.mark.parametrize(
    ("name", "case"),
    [("mobilenetv2", (1,)), ("minilm", (1, 7)), ("minilm_q4", (1, 2)), ("silero_vad", (3, 8000))],
)
def test_float_models(name, case, tmp_path):
    model, feeds = MODELS[name].path, MODELS[name].feeds(case)
    actual = run(ARM, model, feeds, tmp_path / "arm", QEMU_CPU="cortex-a72")
    assert largest_error(actual, run(X86, model, feeds, tmp_path / "x86")) <= TOLERANCE


@pytest.mark.parametrize(("isa", "used"), [("neon", set()), ("dotprod", {"sdot"})])
def test_a_variable_caps_the_instructions(isa, used, tmp_path):
    model, log = MODELS["minilm_int8"], tmp_path / "log"
    variables = {"TENON_ISA": isa, "QEMU_LOG": "in_asm", "QEMU_LOG_FILENAME": str(log)}
    run(ARM, model.path, model.feeds((1, 2)), tmp_path / "arm", **variables)
    assert instructions_in(log) == used


def test_an_instruction_set_of_x86_is_refused():
    command = [*ARM, "run", MODELS["minilm"].path]
    result = subprocess.run(command, env={"TENON_ISA": "avx2"}, capture_output=True, text=True)
    assert result.returncode == 1
    assert "it must be neon, dotprod or i8mm" in result.stderr
