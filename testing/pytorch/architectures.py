"""The main architectures of transformers, tiny and random, on batches that are padded both ways."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
import transformers

from testing.pytorch.cases import Case
from testing.pytorch.exporters import NEWEST_DYNAMO_OPSET, Sample, by_dynamo, by_script

COMMON = {
    "vocab_size": 64,
    "hidden_size": 32,
    "num_attention_heads": 4,
    "num_hidden_layers": 1,
    "pad_token_id": 0,
    "use_cache": False,
}
# Weights as small as the usual ones would leave attention almost uniform.
_PLAIN = {"intermediate_size": 48, "max_position_embeddings": 32, "initializer_range": 0.2}
_GROUPED = _PLAIN | {"num_key_value_heads": 2, "head_dim": 8}
_BART = {
    "decoder_layers": 1,
    "decoder_attention_heads": 4,
    "encoder_ffn_dim": 48,
    "decoder_ffn_dim": 48,
    "max_position_embeddings": 32,
    "init_std": 0.2,
}
# What each model type needs besides COMMON.
ARCHITECTURES: dict[str, dict[str, Any]] = {
    "bert": _PLAIN,
    "roberta": _PLAIN,
    "distilbert": _PLAIN | {"hidden_dim": 48},
    "deberta-v2": _PLAIN | {"relative_attention": True, "pos_att_type": ["p2c", "c2p"]},
    "modernbert": _PLAIN | {"num_hidden_layers": 2, "local_attention": 4},
    "mpnet": _PLAIN,
    "gpt2": _PLAIN,
    "gpt_neox": _PLAIN,
    "opt": _PLAIN | {"ffn_dim": 48, "word_embed_proj_dim": 32, "init_std": 0.2},
    "bloom": _PLAIN,
    "llama": _GROUPED | {"num_hidden_layers": 2},
    "mistral": _GROUPED | {"sliding_window": 3},
    "qwen3": _GROUPED,
    "gemma2": _GROUPED | {"num_hidden_layers": 2, "sliding_window": 3},
    "phi3": _GROUPED,
    "t5": {"d_kv": 8, "d_ff": 48, "num_decoder_layers": 1},
    "bart": _BART,
}
# Full, padded on the right, on the left, and on the left down to one token.
MASK = [[1] * 7, [1, 1, 1, 1, 0, 0, 0], [0, 0, 0, 1, 1, 1, 1], [0] * 6 + [1]]


class _HiddenStates(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, network: torch.nn.Module, hides_padding: bool) -> None:
        super().__init__()
        self.network, self.hides_padding = network, hides_padding

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        inputs = {"input_ids": ids, "attention_mask": mask}
        if self.network.config.is_encoder_decoder:
            inputs |= {"decoder_input_ids": ids[:, 2:], "decoder_attention_mask": mask[:, 2:]}
            mask = mask[:, 2:]
        else:
            # As in generation, padding takes up no positions.
            inputs["position_ids"] = (mask.cumsum(1) - 1).clamp(min=0)
        states = self.network(**inputs).last_hidden_state
        return states * mask[..., None] if self.hides_padding else states


def _export(name: str) -> list[Case]:
    mask = torch.tensor(MASK)
    ids = torch.randint(3, COMMON["vocab_size"], mask.shape) * mask
    config = transformers.AutoConfig.for_model(name, **COMMON | ARCHITECTURES[name])
    network = transformers.AutoModel.from_config(config).eval()
    # Where attention is spelled out, a query that sees no key does not give PyTorch's zeros.
    tokens = Sample(name, _HiddenStates(network, hides_padding=True), [ids, mask])
    whole = Sample(name, _HiddenStates(network, hides_padding=False), [ids, mask])
    return [
        *by_script(tokens, 18, is_dynamic=True),
        *by_dynamo([tokens], 18),
        *by_dynamo([whole], 23, is_dynamic=True),
        *by_dynamo([whole], NEWEST_DYNAMO_OPSET),
    ]


def groups() -> dict[str, Callable[[], list[Case]]]:
    # Imports each model's code before the children fork.
    for name in ARCHITECTURES:
        transformers.MODEL_MAPPING[transformers.CONFIG_MAPPING[name]]
    return {name: partial(_export, name) for name in ARCHITECTURES}
