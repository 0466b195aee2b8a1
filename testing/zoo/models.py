"""The real models that Tenon is checked and timed on, and where they are kept.

`testing/zoo/fetch` gives each a folder in $TENON_CACHE/zoo, with the model and one .npz file
of inputs for each case. Reading them back takes only NumPy.
"""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Feeds = dict[str, NDArray[Any]]

# How far an output may be from ONNX Runtime's, as a share of its largest value.
TOLERANCE = 1e-4


@dataclass(frozen=True)
class TextEncoder:
    """An ONNX file on the Hugging Face Hub, as it is there. A case is (batch, tokens)."""

    repository: str
    file: str


@dataclass(frozen=True)
class TimmClassifier:
    """A trained timm model, exported with a dynamic batch. A case is (batch,)."""

    repository: str


@dataclass(frozen=True)
class Model:
    name: str
    source: TextEncoder | TimmClassifier
    # The sizes of the inputs. Benchmarks time the first.
    cases: tuple[tuple[int, ...], ...]

    @property
    def folder(self) -> Path:
        return Path(os.environ["TENON_CACHE"], "zoo", self.name)

    @property
    def path(self) -> Path:
        return self.folder / "model.onnx"

    def feeds(self, case: tuple[int, ...]) -> Feeds:
        with np.load(self.folder / f"{case_name(case)}.npz") as arrays:
            return dict(arrays)


MODELS = {
    model.name: model
    for model in [
        Model(
            "minilm",
            TextEncoder("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"),
            cases=((1, 128), (1, 2), (1, 7), (3, 33), (8, 64), (2, 512)),
        ),
        Model("mobilenetv2", TimmClassifier("timm/mobilenetv2_100.ra_in1k"), cases=((1,), (3,))),
        Model("resnet50", TimmClassifier("timm/resnet50.a1_in1k"), cases=((1,), (3,))),
    ]
}


def case_name(case: tuple[int, ...]) -> str:
    return "x".join(map(str, case))


def assert_close(name: str, actual: NDArray[Any], expected: NDArray[Any]) -> None:
    """Holds an output to the type, the shape and, within TOLERANCE, the values expected."""
    bound = TOLERANCE * float(np.abs(expected).max())
    np.testing.assert_allclose(
        actual, expected, rtol=0, atol=bound, equal_nan=False, err_msg=name, strict=True
    )
