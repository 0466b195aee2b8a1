"""Runs a decoder over one sequence of tokens, a few at a time."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from tenon import _core, _values
from tenon._caches import Cache, Caches
from tenon._element_types import DTYPES, NUMBERS
from tenon._errors import InvalidError
from tenon._sampling import Floats

# A run's activations grow with its tokens, and more than these make its GEMMs no faster.
_CHUNK = 512
# Multimodal rotary embeddings take a position in time, height and width. For text all are one.
_POSITION_AXES = 3


class Network:
    """A loaded decoder, which any number of sequences may share."""

    def __init__(self, file: Path, options: _core.Options) -> None:
        model = _core.DecoderModel.load(os.fsencode(file), options)
        self.session = model.session
        self.on_gpu = options.device == "cuda"
        self.vocabulary = model.layout.vocabulary
        self.switch_lengths = model.layout.switch_lengths
        inputs = {info.name: info for info in self.session.inputs()}
        self.dtypes = {name: np.dtype(DTYPES[info.element]) for name, info in inputs.items()}
        self.caches = [
            Cache(
                each.input,
                self.dtypes[each.input],
                tuple(each.shape),
                each.axis,
                each.in_place,
                each.window,
            )
            for each in model.layout.caches
        ]
        # By input, the extents before that of the tokens.
        self.positions = {
            name: _leading_extents(inputs[name].shape or default)
            for name, default in (("position_ids", [1, None]), ("cache_position", [None]))
            if name in inputs
        }
        # optimum traces a merged decoder's branch with a past for one new token.
        self.is_merged = "use_cache_branch" in inputs
        self._takes_one_token = inputs["input_ids"].shape[1] == 1

    def next_stop(self, start: int, end: int) -> int:
        """Where the run that starts at token `start` ends, on the way to `end`."""
        if self._takes_one_token or (self.is_merged and start > 0):
            return start + 1
        if self.is_merged:
            return end
        # Each run must see that the sequence is longer than the lengths that it will pass.
        passed = [length + 1 for length in self.switch_lengths if length < end]
        return min(max([start + _CHUNK, *passed]), end)

    def switches_between(self, short: int, long: int) -> bool:
        return any(short <= length < long for length in self.switch_lengths)


class TokenSequence:
    """`tokens` are those that its caches hold. After an exception it is of no use."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self.context_length: int | None = None
        self._mask = np.ones((1, 0), network.dtypes["attention_mask"])
        self._clear()

    def restart(self, prompt: Sequence[int]) -> Floats:
        """The logits after `prompt`, of which what the caches hold is not computed again."""
        network, held = self._network, len(self.tokens)
        # The last token is always run, for its logits.
        kept = _common_length(self.tokens, prompt[:-1])
        is_reusable = (
            kept > 0
            and not network.switches_between(*sorted((held, len(prompt))))
            and not (network.is_merged and kept + 1 < len(prompt))
            and (kept == held or self._caches.rewind(held, kept))
        )
        if is_reusable:
            del self.tokens[kept:]
        elif held:
            self._clear()
        return self._run_all(prompt[len(self.tokens) :])

    def append(self, token: int) -> Floats:
        """The logits after one more token."""
        held = len(self.tokens)
        if held in self._network.switch_lengths:
            return self.restart([*self.tokens, token])
        self._reserve(held + 1)
        return self._run([token])

    def _clear(self) -> None:
        self.tokens: list[int] = []
        self._caches = Caches(self._network.caches, self._network.on_gpu)

    def _reserve(self, length: int) -> None:
        self._caches.reserve(length, len(self.tokens), self.context_length)
        if length > self._mask.size:
            self._mask = np.ones((1, 2 * length), self._mask.dtype)

    def _run_all(self, tokens: Sequence[int]) -> Floats:
        first = len(self.tokens)
        end = first + len(tokens)
        self._reserve(end)
        while True:
            start = len(self.tokens)
            stop = self._network.next_stop(start, end)
            logits = self._run(tokens[start - first : stop - first])
            if stop == end:
                return logits

    def _run(self, tokens: Sequence[int]) -> Floats:
        feeds = self._caches.values.copy()
        for name, array in self._step_inputs(tokens).items():
            feeds[name] = _core.Value.of_array(NUMBERS[array.dtype], array)
        try:
            outputs = self._network.session.run(feeds, (), None, self._caches.targets, None)
        except InvalidError as error:
            if self.context_length is not None:
                raise
            raise InvalidError(
                f"the model failed on a sequence of {len(self.tokens) + len(tokens)} tokens. That"
                f" may be past its context, which no configuration file states: {error}"
            ) from None
        logits, *presents = outputs
        self._caches.take_presents(presents)
        self.tokens += tokens
        rows = _values.from_core(logits)
        last: Floats = rows.reshape(-1, rows.shape[-1])[-1].astype(np.float32, copy=False)
        return last

    def _step_inputs(self, tokens: Sequence[int]) -> dict[str, npt.NDArray[Any]]:
        dtypes, start = self._network.dtypes, len(self.tokens)
        end = start + len(tokens)
        arrays = {
            "input_ids": np.array([tokens], dtypes["input_ids"]),
            "attention_mask": self._mask[:, :end],
        }
        for name, leading in self._network.positions.items():
            arrays[name] = np.empty((*leading, len(tokens)), dtypes[name])
            arrays[name][:] = np.arange(start, end)
        # The engine takes a vector of one for a scalar too.
        if self._network.is_merged:
            arrays["use_cache_branch"] = np.array([start > 0], dtypes["use_cache_branch"])
        if "num_logits_to_keep" in dtypes:
            arrays["num_logits_to_keep"] = np.ones(1, dtypes["num_logits_to_keep"])
        return arrays


def _leading_extents(shape: Sequence[int | str | None]) -> tuple[int, ...]:
    """An open one is the batch if it is the last of them."""
    return tuple(
        extent if isinstance(extent, int) else 1 if axis == len(shape) - 2 else _POSITION_AXES
        for axis, extent in enumerate(shape[:-1])
    )


def _common_length(a: Sequence[int], b: Sequence[int]) -> int:
    differing = (i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y)
    return next(differing, min(len(a), len(b)))
