"""Checks the arguments for sampling."""

import math
import numbers
import random
from collections.abc import Callable

import numpy as np
import numpy.typing as npt

from tenon import _core
from tenon._errors import InvalidError

Floats = npt.NDArray[np.float32]
Sampler = Callable[[Floats], int]

_ALL_TOKENS = 2**62


def make_sampler(
    temperature: float | None, top_p: float | None, top_k: int | None, seed: int | None
) -> Sampler:
    """Raises `InvalidError` for an argument that is out of range."""
    if temperature is None:
        temperature = 0.0 if top_p is None and top_k is None else 1.0
    if not (isinstance(temperature, numbers.Real) and 0 <= temperature < math.inf):
        raise InvalidError(f"temperature must be a finite number, 0 or more, not {temperature!r}")
    if top_p is not None and not (isinstance(top_p, numbers.Real) and 0 < top_p <= 1):
        raise InvalidError(f"top_p must be above 0 and at most 1, not {top_p!r}")
    check_count("top_k", top_k, least=1)
    check_count("seed", seed, least=0)
    return _core.TokenSampler(
        float(temperature),
        min(int(top_k or _ALL_TOKENS), _ALL_TOKENS),
        float(top_p or 1),
        random.SystemRandom().getrandbits(64) if seed is None else int(seed) % 2**64,
    ).pick


def check_count(name: str, value: object, least: int) -> None:
    """None passes."""
    if value is not None and not (isinstance(value, numbers.Integral) and int(value) >= least):
        raise InvalidError(f"{name} must be a whole number, {least} or more, not {value!r}")
