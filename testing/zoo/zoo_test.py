"""Holds Tenon's outputs on the zoo's models to ONNX Runtime's, through each way in."""

import functools
import os
import subprocess

import numpy as np
import onnxruntime
import pytest

import tenon
from testing.zoo.models import MODELS, assert_close, case_name

every_case = pytest.mark.parametrize(
    ("model", "case"),
    [
        pytest.param(model, case, id=f"{model.name}-{case_name(case)}")
        for model in MODELS.values()
        for case in model.cases
    ],
)


# A model's cases share one session, which so has to follow the changes of shape.
@functools.lru_cache(maxsize=2)
def session(engine, model):
    return engine.InferenceSession(str(model.path))


def run(engine, model, case):
    names = [output.name for output in session(engine, model).get_outputs()]
    return dict(zip(names, session(engine, model).run(None, model.feeds(case)), strict=True))


def check(outputs, model, case):
    expected = run(onnxruntime, model, case)
    assert outputs.keys() == expected.keys()
    for name, output in outputs.items():
        assert_close(name, output, expected[name])


@every_case
def test_python(model, case):
    check(run(tenon, model, case), model, case)


@every_case
def test_command_line(model, case, tmp_path):
    command = [os.environ["TENON"], "run", model.path, "--output-dir", tmp_path / "outputs"]
    for name, array in model.feeds(case).items():
        np.save(tmp_path / name, array)
        command += ["--input", f"{name}={tmp_path / name}.npy"]
    subprocess.run(command, check=True)
    check({file.stem: np.load(file) for file in tmp_path.glob("outputs/*.npy")}, model, case)
