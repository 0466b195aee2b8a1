"""Exports one step of a decoder, in the form that testing/zoo/generation.py runs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import DynamicCache, EncoderDecoderCache

from testing.zoo.models import Feeds
from testing.zoo.recipes.export import Tensors, arrays, export

# The first tokens, and what an encoder gave, if there is one.
Start = tuple[torch.Tensor, torch.Tensor | None]


def _step(network: Any, ids: torch.Tensor, mask: torch.Tensor, *rest: torch.Tensor) -> list[Any]:
    """`rest` is what an encoder gave, if there is one, and then the past."""
    past = rest[int(network.config.is_encoder_decoder) :]
    cache = DynamicCache()
    for layer in range(len(past) // 2):
        cache.update(past[2 * layer], past[2 * layer + 1], layer)
    if network.config.is_encoder_decoder:
        result = network(
            decoder_input_ids=ids,
            decoder_attention_mask=mask,
            encoder_outputs=rest[:1],
            past_key_values=EncoderDecoderCache(cache, DynamicCache()),
        )
    else:
        result = network(input_ids=ids, attention_mask=mask, past_key_values=cache)
    return [result.logits, *(each for layer in cache.layers for each in (layer.keys, layer.values))]


def _inputs(start: Start, like: Sequence[torch.Tensor], past: int) -> Tensors:
    ids, encoded = start
    batch, tokens = ids.shape
    inputs = {"input_ids": ids, "attention_mask": torch.ones(batch, past + tokens).long()}
    if encoded is not None:
        inputs["encoded"] = encoded.detach()
    for index, each in enumerate(like):
        inputs[f"past.{index}"] = torch.zeros(batch, each.shape[1], past, each.shape[3])
    return inputs


def export_decoder(network: Any, path: Path, starts: Sequence[Start]) -> list[Feeds]:
    """The last start has a batch of two or more."""
    _, *like = _step(network, *_inputs(starts[-1], [], 0).values())
    ids, encoded = starts[-1]
    sample = _inputs((ids.repeat(1, 2), encoded), like, 3)
    lengths = {"input_ids": "tokens", "attention_mask": "total", "encoded": "source"}
    axes = {
        name: {0: "batch", 1: lengths[name]} if name in lengths else {0: "batch", 2: "past"}
        for name in sample
    }
    outputs = ["logits", *(f"present.{index}" for index in range(len(like)))]
    export(network, lambda *inputs: _step(network, *inputs), path, sample, axes, outputs)
    return [arrays(_inputs(start, like, 0)) for start in starts]
