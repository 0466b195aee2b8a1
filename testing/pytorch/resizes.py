"""`interpolate` in each of its modes, with decimal scales and with sizes."""

import random
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch.nn.functional import interpolate

from testing.pytorch.cases import Case
from testing.pytorch.exporters import NEWEST_DYNAMO_OPSET, Sample, by_dynamo, by_script

# Each with the number of axes that it resizes.
MODES: dict[str, tuple[int, dict[str, Any]]] = {
    "nearest_1d": (1, {"mode": "nearest"}),
    "nearest_2d": (2, {"mode": "nearest"}),
    "nearest_3d": (3, {"mode": "nearest"}),
    "nearest_exact": (2, {"mode": "nearest-exact"}),
    "linear": (1, {"mode": "linear"}),
    "linear_aligned": (1, {"mode": "linear", "align_corners": True}),
    "bilinear": (2, {"mode": "bilinear"}),
    "bilinear_aligned": (2, {"mode": "bilinear", "align_corners": True}),
    "bilinear_antialiased": (2, {"mode": "bilinear", "antialias": True}),
    "bicubic": (2, {"mode": "bicubic"}),
    "bicubic_aligned": (2, {"mode": "bicubic", "align_corners": True}),
    "bicubic_antialiased": (2, {"mode": "bicubic", "antialias": True}),
    "trilinear": (3, {"mode": "trilinear"}),
}
SCALES = (
    [tenths / 10 for tenths in range(1, 31)]
    + [hundredths / 100 for hundredths in range(3, 200, 8)]
    + [1 / 3, 2 / 3, 4 / 3, 10 / 3, 1 / 6, 1 / 7, 0.25, 0.75, 2**0.5, 0.709, 44100 / 48000, 7.0]
)
SCRIPT_OPSETS = (9, 10, 11, 13, 17, 19)
SCRIPT_COUNT = 400
DYNAMO_COUNT = 20


def _sample(name: str, draw: random.Random) -> Sample:
    axes, options = MODES[name]
    longest = draw.choice((12, 100, 100, 1000, 20_000 if axes == 1 else 1000))
    extents = [draw.randint(1, 6) for _ in range(axes - 1)] + [draw.randint(1, longest)]
    if draw.random() < 0.3:
        target: dict[str, Any] = {"size": [draw.randint(1, 2 * each) for each in extents]}
    else:
        target = {
            "scale_factor": [draw.choice([s for s in SCALES if s * n >= 1]) for n in extents],
            "recompute_scale_factor": draw.random() < 0.15,
        }

    def resize(x: torch.Tensor) -> torch.Tensor:
        return interpolate(x, **options, **target)

    return Sample(f"{name} of {extents} by {target}", resize, [torch.rand(1, 1, *extents)])


def _export(name: str) -> list[Case]:
    draw = random.Random(name)
    cases: list[Case] = []
    for _ in range(SCRIPT_COUNT):
        cases += by_script(_sample(name, draw), draw.choice(SCRIPT_OPSETS), draw.random() < 0.5)
    for opset in 18, NEWEST_DYNAMO_OPSET:
        cases += by_dynamo([_sample(name, draw) for _ in range(DYNAMO_COUNT)], opset)
    return cases


def groups() -> dict[str, Callable[[], list[Case]]]:
    return {name: partial(_export, name) for name in MODES}
