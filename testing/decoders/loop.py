"""Runs one of the builder's decoders, on any engine with ONNX Runtime's API.

Each run's `present` outputs are the next run's `past` inputs, and nothing is bound in place.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper

Arrays = dict[str, Any]


def dtype_of(value: onnx.ValueInfoProto) -> Any:
    return helper.tensor_dtype_to_np_dtype(value.type.tensor_type.elem_type)


def _shape(value: onnx.ValueInfoProto, named: dict[str, int]) -> list[int]:
    return [each.dim_value or named[each.dim_param] for each in value.type.tensor_type.shape.dim]


class Loop:
    """One sequence. `session` has loaded the model in `folder`, or one with its interface.

    LongRoPE rotates all keys differently once a sequence is longer than its `short_context`.
    If that is given, the run that passes it starts again from the first token.
    """

    def __init__(self, session: Any, folder: Path, short_context: int | None = None) -> None:
        config = json.loads((folder / "genai_config.json").read_text())["model"]["decoder"]
        graph = onnx.load(folder / "model.onnx", load_external_data=False).graph
        self._session, self._short_context = session, short_context
        self._tokens: list[int] = []
        self._inputs = {each.name: each for each in graph.input}
        self._outputs = [each.name for each in graph.output]
        sizes = {"batch_size": 1, "past_sequence_length": 0, "kv_cache_dim": config["head_size"]}
        # A windowed cache does not grow. A prompt that fills it leaves no row unspecified.
        sizes["past_sliding_length"] = config.get("sliding_window", {}).get("window_size")
        self._caches = self._empty_caches = {
            name: np.zeros(_shape(value, sizes), dtype_of(value))
            for name, value in self._inputs.items()
            if name.startswith("past")
        }

    def run(self, tokens: Sequence[int]) -> Arrays:
        """Appends the tokens. Returns the run's inputs and outputs."""
        past, length = len(self._tokens), len(self._tokens) + len(tokens)
        self._tokens.extend(tokens)
        if self._short_context and past <= self._short_context < length:
            past, tokens, self._caches = 0, self._tokens, self._empty_caches
        arrays = self._caches | {
            "input_ids": np.array([tokens], np.int64),
            "attention_mask": np.ones((1, length), np.int64),
        }
        if positions := self._inputs.get("position_ids"):
            shape = _shape(positions, {"batch_size": 1, "sequence_length": len(tokens)})
            arrays["position_ids"] = np.resize(np.arange(past, length), shape)
        arrays |= dict(zip(self._outputs, self._session.run(self._outputs, arrays), strict=True))
        self._caches = {name: arrays["present." + name.partition(".")[2]] for name in self._caches}
        return arrays

    def greedy(self, prompt: Sequence[int], count: int) -> list[int]:
        tokens: list[int] = []
        while len(tokens) < count:
            tokens.append(int(self.run(tokens[-1:] or prompt)["logits"][0, -1].argmax()))
        return tokens
