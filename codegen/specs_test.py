"""Every version of every spec in ops/ has the signature that ONNX gives it."""

from pathlib import Path

import pytest

from codegen import compare, loader, standard

SPECS = [loader.load(path) for path in sorted(Path("ops").rglob("*.yaml"))]
STANDARD_SPECS = [spec for spec in SPECS if spec.domain in standard.domains()]


def test_there_are_specs():
    assert STANDARD_SPECS


@pytest.mark.parametrize("spec", STANDARD_SPECS, ids=lambda spec: spec.qualified_name)
def test_agrees_with_onnx(spec):
    assert compare.differences(spec) == []
