"""The suite's nine whole networks, whose weights are generated as they load."""

import json

import numpy as np
import onnx
import pytest
from onnx import numpy_helper

from testing.cases import Case
from testing.conformance.suite import DATA, fed_inputs

SETTINGS = [json.loads(path.read_text()) for path in sorted(DATA.glob("real/*/data.json"))]


def test_all_are_there():
    assert len(SETTINGS) == 9


@pytest.mark.parametrize("settings", SETTINGS, ids=lambda settings: settings["model_name"])
def test_light_model(settings):
    stem = DATA / f"light/light_{settings['model_name']}"
    model = onnx.load(f"{stem}.onnx")
    # These are from before IR version 4, so their weights are inputs too. Only one is real.
    (image,) = fed_inputs(model)
    shape = [dim.dim_value for dim in image.type.tensor_type.shape.dim]
    ramp = (np.arange(np.prod(shape)) / np.prod(shape)).reshape(shape).astype(np.float32)
    expected = numpy_helper.to_array(onnx.load_tensor(f"{stem}_output_0.pb"))
    case = Case({"light": model}, {image.name: ramp})
    case.check(expected, rtol=settings["rtol"], atol=settings["atol"])
