"""Holds real models in Node and in Chromium to the native engine."""

import numpy as np
import pytest

from testing.deploy.wasm.zoo import MODEL_OF, code_bytes, in_chromium, in_node, natively
from testing.zoo.models import case_name

CASES = [
    (name, case)
    for name, model in MODEL_OF.items()
    for case in model.cases[: 1 if name.endswith("_fixed") else 4]
]


@pytest.mark.parametrize("run", [in_node, in_chromium])
@pytest.mark.parametrize(("name", "case"), CASES, ids=[f"{n}-{case_name(c)}" for n, c in CASES])
def test_outputs(name, case, run):
    feeds = MODEL_OF[name].feeds(case)
    actual, expected = run(name, feeds), natively(name, feeds)
    assert actual.keys() == expected.keys() != set()
    for key, array in expected.items():
        np.testing.assert_allclose(actual[key], array, rtol=0, atol=1e-4, strict=True)


@pytest.mark.parametrize("name", ["mobilenetv2", "mobilenetv2_fixed"])
def test_size(name):
    assert code_bytes(name) <= 200_000
