"""Picks the next token from a row of logits."""

import math
import numbers
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

from tenon._errors import Error, InvalidError

Floats = npt.NDArray[np.float32]
Sampler = Callable[[Floats], int]

# A draw sums blocks of so many weights first, since a running sum over all is far slower.
_BLOCK = 256
# Below this, exp gives denormals, which are slow, or 0. No draw can tell the difference.
_LEAST_EXPONENT = -80.0
# Nucleus sampling sorts only the weights above the first of these that leaves enough.
_FLOORS = (2.0**-8, 2.0**-12, 2.0**-16, 0.0)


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
    if temperature == 0 or top_k == 1:
        return likeliest
    # A factor of 0 or of infinity would give NaN.
    factor = min(max(1 / float(temperature), 1e-30), 1e30)
    return _RandomSampler(factor, float(top_p or 1), top_k, np.random.default_rng(seed))


def check_count(name: str, value: object, least: int) -> None:
    """None passes."""
    if value is not None and not (isinstance(value, numbers.Integral) and int(value) >= least):
        raise InvalidError(f"{name} must be a whole number, {least} or more, not {value!r}")


def likeliest(logits: Floats) -> int:
    token = int(logits.argmax())
    # NumPy takes a NaN for the maximum.
    if not math.isfinite(logits[token]):
        raise Error(f"the model gave token {token} a logit of {logits[token]}")
    return token


@dataclass
class _RandomSampler:
    """As in transformers: the temperature, then top-k, then top-p of what is left."""

    factor: float
    top_p: float
    top_k: int | None
    random: np.random.Generator

    def __call__(self, logits: Floats) -> int:
        top = logits[likeliest(logits)]
        if self.top_k is None or self.top_k >= len(logits):
            return self._draw_from_nucleus(self._weights(logits, top))
        tokens = _largest(logits, self.top_k)
        return int(tokens[self._draw_from_nucleus(self._weights(logits[tokens], top))])

    def _weights(self, logits: Floats, top: np.float32) -> Floats:
        """The largest is 1."""
        with np.errstate(over="ignore"):
            weights: Floats = logits - top
            weights *= self.factor
        np.maximum(weights, _LEAST_EXPONENT, out=weights)
        np.exp(weights, out=weights)
        return weights

    def _draw_from_nucleus(self, weights: Floats) -> int:
        if self.top_p == 1:
            return self._draw(weights)
        mass = self.top_p * float(weights.sum())
        for floor in _FLOORS:
            candidates = np.flatnonzero(weights >= floor)
            kept = weights[candidates]
            if kept.sum() >= mass:
                break
        falling = np.sort(kept)[::-1]
        last = min(int(falling.cumsum(dtype=np.float64).searchsorted(mass)), len(kept) - 1)
        return int(candidates[self._draw(kept * (kept >= falling[last]))])

    def _draw(self, weights: Floats) -> int:
        if len(weights) > 4 * _BLOCK:
            sums = np.add.reduceat(weights, np.arange(0, len(weights), _BLOCK))
            start = self._draw(sums) * _BLOCK
            return start + self._draw(weights[start : start + _BLOCK])
        ends = weights.cumsum(dtype=np.float64)
        return int(ends.searchsorted((1 - self.random.random()) * ends[-1]))


def _largest(logits: Floats, count: int) -> npt.NDArray[np.intp]:
    """The positions of the `count` largest, and of any that tie with the last of them."""
    # That many columns each have an element at or above the bound, so few others are.
    columns = max(count, 4 * _BLOCK)
    rows = len(logits) // columns
    tops = logits[: rows * columns].reshape(rows, columns).max(0) if rows else logits
    candidates = np.flatnonzero(logits >= np.partition(tops, -count)[-count])
    kept = logits[candidates]
    return candidates.compress(kept >= np.partition(kept, -count)[-count])
