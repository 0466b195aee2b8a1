"""A model's ES module and its type declarations."""

import os
import subprocess
from pathlib import Path

import pytest

FOLDER = Path("testing/deploy/wasm")


def test_in_node():
    node = Path(os.environ["NODE"]).absolute()
    subprocess.run([node, "module_test.mjs"], cwd=FOLDER, check=True)


@pytest.mark.parametrize(
    ("model", "field"),
    [
        ("scale", '"x": Tensor<Float32Array> | Float32Array;'),
        ("scale", '"bytes": Tensor<Uint8Array | Uint8ClampedArray>;'),
        ("scale", '"same": Tensor<Uint8Array>;'),
        ("scale", "weights?: Source;"),
        ("kinds", '"maybe"?: Tensor<Float32Array> | null;'),
        ("kinds", '"table": Map<bigint, number>;'),
        ("kinds", '"nibbles": Tensor<Uint8Array> | Uint8Array;'),
        ("kinds", '"half": Tensor<Uint16Array> | Uint16Array;'),
        ("kinds", '"doubled": Tensor<string[]>;'),
        ("kinds", '"flipped": Tensor<Uint8Array>;'),
        ("kinds", '"negated": Tensor<BigInt64Array>;'),
        ("kinds", '"same": Tensor<Float32Array>;'),
        ("kinds", '"longer": Tensor<Float32Array>[];'),
        ("kinds", '"named": Map<string, number>[];'),
    ],
)
def test_declarations(model, field):
    assert f"  {field}\n" in (FOLDER / f"{model}.d.mts").read_text()
