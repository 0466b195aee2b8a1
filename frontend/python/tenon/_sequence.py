"""Runs a decoder over one sequence of tokens, a few at a time."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tenon import _core
from tenon._caches import Cache, Caches
from tenon._element_types import DTYPES
from tenon._errors import InvalidError
from tenon._sampling import Floats

# A run's activations grow with its tokens, and more than these make its GEMMs no faster.
_CHUNK = 512


class Network:
    """A loaded decoder, which any number of sequences may share."""

    def __init__(self, file: Path, options: _core.Options) -> None:
        self.model = _core.DecoderModel.load(os.fsencode(file), options)
        self.on_gpu = options.device == "cuda"
        self.vocabulary = self.model.layout.vocabulary
        self.switch_lengths = self.model.layout.switch_lengths
        inputs = {info.name: info for info in self.model.session.inputs()}
        self.caches = [
            Cache(
                index,
                DTYPES[inputs[each.input].element],
                tuple(each.shape),
                each.axis,
                each.in_place,
                each.window,
            )
            for index, each in enumerate(self.model.layout.caches)
        ]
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


@dataclass(frozen=True)
class _Prompt:
    tokens: list[int]
    logits: Floats
    # Whether it was run from empty caches.
    is_repeatable: bool


class TokenSequence:
    """`tokens` are those that its caches hold. After an exception it is of no use."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self.context_length: int | None = None
        self._runner = _core.DecoderRunner(network.model)
        self._clear()

    def _clear(self) -> None:
        self.tokens: list[int] = []
        self._prompt: _Prompt | None = None
        self._caches = Caches(self._runner, self._network.caches, self._network.on_gpu)

    def start(self, prompt: list[int], repeatable: bool) -> Floats:
        """The logits after `prompt`. If `repeatable`, no earlier prompt can have changed them.

        How tokens are split into runs changes the rounding, which quantised activations amplify.
        """
        last, held = self._prompt, len(self.tokens)
        is_replay = (
            last is not None
            and last.tokens == prompt
            and (last.is_repeatable or not repeatable)
            and not self._network.switches_between(len(prompt), held)
            and (held == len(prompt) or self._caches.rewind(held, len(prompt)))
        )
        if last is None or not is_replay:
            self._keep_start_of([] if repeatable else prompt)
            is_fresh = not self.tokens
            last = _Prompt(prompt, self._run_all(prompt[len(self.tokens) :]), is_fresh)
        self._prompt = last
        del self.tokens[len(prompt) :]
        # A sampler may write to them.
        return last.logits.copy()

    def append(self, token: int) -> Floats:
        """The logits after one more token."""
        held = len(self.tokens)
        if held in self._network.switch_lengths:
            tokens = [*self.tokens, token]
            self._clear()
            return self._run_all(tokens)
        if held == self._caches.room:
            self._reserve(held + 1)
        return self._run([token])

    def _keep_start_of(self, prompt: Sequence[int]) -> None:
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

    def _reserve(self, length: int) -> None:
        if length > self._caches.room:
            self._caches.grow(min(2 * length, self.context_length or 2 * length), len(self.tokens))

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
        try:
            logits = self._runner.run(tokens, len(self.tokens), None)
        except InvalidError as error:
            if self.context_length is not None:
                raise
            raise InvalidError(
                f"the model failed on a sequence of {len(self.tokens) + len(tokens)} tokens. That"
                f" may be past its context, which no configuration file states: {error}"
            ) from None
        self.tokens += tokens
        return np.frombuffer(memoryview(logits), np.float32)


def _common_length(a: Sequence[int], b: Sequence[int]) -> int:
    differing = (i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y)
    return next(differing, min(len(a), len(b)))
