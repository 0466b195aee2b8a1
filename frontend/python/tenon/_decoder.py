"""Generates text with a language model, as token ids."""

import collections
import contextlib
import itertools
import operator
import os
import reprlib
import warnings
from collections.abc import Generator, Iterable, Sequence
from pathlib import Path

from tenon import _options
from tenon._errors import InvalidError
from tenon._model_folder import ModelFolder
from tenon._options import SessionOptions
from tenon._providers import Provider, choose_providers
from tenon._sampling import Sampler, check_count, make_sampler
from tenon._sequence import Network, TokenSequence
from tenon._session import issue_warnings


class Decoder:
    """A loaded language model. Any number of generators may run at once, in any threads.

    Attributes:
        context_length: The most tokens of a prompt and its continuation together, or None if no
            configuration file states that.
        stop_ids: The end-of-sequence ids that those files state.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        sess_options: SessionOptions | None = None,
        providers: Sequence[Provider] | None = None,
    ) -> None:
        """Loads a folder from onnxruntime-genai's builder or from optimum, or an .onnx file."""
        if not isinstance(path, str | os.PathLike):
            raise InvalidError(f"a decoder is a folder or a file, not {type(path).__name__}")
        folder = ModelFolder.read(Path(path))
        options = sess_options or SessionOptions()
        core_options = _options.to_core(options, choose_providers(providers, None))
        self._network = Network(folder.file, core_options)
        issue_warnings(self._network.model.session, options, stacklevel=2)
        self.context_length = folder.context_length
        self.stop_ids = folder.stop_ids
        # The sequence that ended last. A deque hands it to only one thread.
        self._idle: collections.deque[TokenSequence] = collections.deque(maxlen=1)

    def generate(
        self,
        prompt_ids: Iterable[int],
        max_tokens: int | None = None,
        *,
        temperature: float | None = None,
        top_p: float | None = None,
        top_k: int | None = None,
        seed: int | None = None,
        stop_ids: Iterable[int] | None = None,
        sampler: Sampler | None = None,
    ) -> Generator[int, None, None]:
        """Continues a prompt. Each token is computed only when it is asked for.

        What the prompt's start shares with the sequence that ended last is not computed again.
        If the context fills up, the tokens end with a warning.

        Args:
            prompt_ids: At least one token, and fewer than `context_length`.
            max_tokens: The most tokens to yield.
            temperature: Divides the logits. With 0, each token is the likeliest. That is the
                default, but with `top_p` or `top_k` it is 1.
            top_p: Draws from the fewest likeliest tokens that have this probability together.
            top_k: Draws from so many likeliest tokens. It applies before `top_p`.
            seed: Makes the tokens repeat, whatever was generated before. So only the caches of the
                very same prompt are reused.
            stop_ids: Tokens that end the sequence and are not yielded, in place of the model's.
            sampler: Picks each token from its logits, in place of the four arguments for that.
        """
        prompt = self._checked_prompt(prompt_ids)
        check_count("max_tokens", max_tokens, least=0)
        stops = set(_integers("stop_ids", self.stop_ids if stop_ids is None else stop_ids))
        if sampler is None:
            sampler = make_sampler(temperature, top_p, top_k, seed)
        elif not callable(sampler):
            raise InvalidError(f"sampler must be a function, not {type(sampler).__name__}")
        elif any(each is not None for each in (temperature, top_p, top_k, seed)):
            raise InvalidError("a sampler takes the place of temperature, top_p, top_k and seed")
        return self._generate(
            prompt, max_tokens, sampler, stops, self.context_length, repeatable=seed is not None
        )

    def reset(self) -> None:
        """Frees the caches of the sequence that ended last, so that no prompt reuses them."""
        self._idle.clear()

    def _checked_prompt(self, prompt_ids: Iterable[int]) -> list[int]:
        prompt = _integers("prompt_ids", prompt_ids)
        if not prompt:
            raise InvalidError("the prompt is empty; give at least one token, such as the BOS id")
        check_count("context_length", self.context_length, least=1)
        if self.context_length is not None and len(prompt) >= self.context_length:
            raise InvalidError(
                f"the prompt has {len(prompt)} tokens, which leaves no room in the model's context"
                f" of {self.context_length}"
            )
        for token in min(prompt), max(prompt):
            _check_token("the prompt", token, self._network.vocabulary)
        return prompt

    def _generate(
        self,
        prompt: list[int],
        max_tokens: int | None,
        sampler: Sampler,
        stops: set[int],
        context_length: int | None,
        repeatable: bool,
    ) -> Generator[int, None, None]:
        if max_tokens == 0:
            return
        try:
            sequence = self._idle.pop()
        except IndexError:
            sequence = TokenSequence(self._network)
        sequence.context_length = context_length
        logits = sequence.start(prompt, repeatable)
        # Only a sequence whose last run was complete is kept.
        with contextlib.suppress(GeneratorExit):
            for count in itertools.count(1):
                token = _index(sampler(logits))
                _check_token("the sampler's result", token, len(logits))
                if token in stops:
                    break
                yield token
                if count == max_tokens:
                    break
                if len(prompt) + count == context_length:
                    warnings.warn(f"the context of {context_length} tokens is full", stacklevel=2)
                    break
                logits = sequence.append(token)
        self._idle.append(sequence)


def _index(token: int) -> int:
    try:
        return operator.index(token)
    except TypeError:
        raise InvalidError(f"the sampler must give a token id, not {reprlib.repr(token)}") from None


def _integers(name: str, values: Iterable[int]) -> list[int]:
    try:
        if not isinstance(values, str | bytes):
            return list(map(operator.index, values))
    except TypeError:
        pass
    raise InvalidError(f"{name} must be a flat list of token ids, not {reprlib.repr(values)}")


def _check_token(source: str, token: int, vocabulary: int | None) -> None:
    if not 0 <= token < (vocabulary or 2**31):
        size = f" of {vocabulary}" if vocabulary else ""
        raise InvalidError(f"{source} has the id {token}, which is not in the vocabulary{size}")
