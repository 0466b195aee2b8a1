"""Holds the compiled models to ONNX Runtime, on the zoo's inputs."""

import os
import subprocess

import numpy as np
import onnxruntime
import pytest

from testing.zoo.models import MODELS, assert_close, case_name

# The others would take an emulator many minutes.
CASES = [(name, case) for name in ("minilm", "mobilenetv2") for case in MODELS[name].cases[:4]]


@pytest.mark.parametrize(("name", "case"), CASES, ids=[f"{n}-{case_name(c)}" for n, c in CASES])
def test_outputs(name, case, tmp_path):
    model = MODELS[name]
    command = [os.environ["LAUNCHER"], f"testing/deploy/zoo/{name}_run", "--output-dir", tmp_path]
    for key, array in model.feeds(case).items():
        np.save(tmp_path / key, array)
        command.append(f"--input={key}={tmp_path / key}.npy")
    subprocess.run(command, check=True)

    session = onnxruntime.InferenceSession(model.path)
    outputs = session.run(None, model.feeds(case))
    for output, expected in zip(session.get_outputs(), outputs, strict=True):
        assert_close(output.name, np.load(tmp_path / f"{output.name}.npy"), expected)
