"""Tiny random checkpoints of the dense decoder families, and what the builder makes of them."""

import contextlib
import importlib
import io
import logging
import tempfile
from pathlib import Path
from typing import Any

import tokenizers
import torch
import transformers

WORDS = 96
_SIZES = {
    "vocab_size": WORDS,
    "hidden_size": 128,
    "intermediate_size": 160,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "max_position_embeddings": 64,
    "bos_token_id": 1,
    "eos_token_id": 2,
    "pad_token_id": 0,
}
_TIED = {"tie_word_embeddings": True}
# The check's prompt is longer than this window.
_WINDOW = {"sliding_window": 8}
_MIXED_WINDOWS = _WINDOW | {"head_dim": 64, "layer_types": ["sliding_attention", "full_attention"]}
_LONG_ROPE = {"type": "longrope", "short_factor": [1.0] * 24, "long_factor": [3.0] * 24}

_SECTIONS = {"mrope_section": [3, 3, 2], "mrope_interleaved": True}
_LINEAR_ATTENTION = {
    "layer_types": ["linear_attention", "full_attention"],
    "head_dim": 64,
    "linear_key_head_dim": 32,
    "linear_value_head_dim": 32,
    "linear_num_key_heads": 2,
    "linear_num_value_heads": 4,
    "rope_parameters": {"rope_theta": 1e4, "partial_rotary_factor": 0.25} | _SECTIONS,
}

# The model type in transformers, and what the family's real checkpoints set.
FAMILIES: dict[str, tuple[str, dict[str, Any]]] = {
    "llama": ("llama", {}),
    "llama-tied": ("llama", _TIED),
    "mistral": ("mistral", _WINDOW),
    "qwen2": ("qwen2", _TIED),
    "qwen3": ("qwen3", _TIED | {"head_dim": 64}),
    "gemma": ("gemma", {"head_dim": 64}),
    "gemma2": ("gemma2", _MIXED_WINDOWS),
    "gemma3": ("gemma3_text", _MIXED_WINDOWS),
    "phi2": ("phi", {"num_key_value_heads": 4}),
    "phi3": ("phi3", _WINDOW | {"original_max_position_embeddings": 64}),
    # The check's last token is the first beyond the short context.
    "phi4": (
        "phi3",
        _TIED
        | {"original_max_position_embeddings": 12, "partial_rotary_factor": 0.75}
        | {"num_attention_heads": 2, "num_key_value_heads": 1, "rope_scaling": _LONG_ROPE},
    ),
    "granite": ("granite", {"embedding_multiplier": 2.0, "residual_multiplier": 0.5}),
    "olmo": ("olmo", {}),
    "nemotron": ("nemotron", {}),
    "ernie": ("ernie4_5", {"head_dim": 32}),
    "hunyuan": ("hunyuan_v1_dense", {"head_dim": 32}),
    "lfm2": ("lfm2", {"layer_types": ["conv", "full_attention"]}),
    "qwen3.5": ("qwen3_5", _LINEAR_ATTENTION),
}


def _fresh_model(kind: str, settings: dict[str, Any]) -> Any:
    if kind != "qwen3_5":
        config = transformers.AutoConfig.for_model(kind, **settings)
        return transformers.AutoModelForCausalLM.from_config(config)
    # Its checkpoints also have a vision tower, which the builder leaves out.
    tower = {"depth": 1, "hidden_size": 32, "intermediate_size": 32, "out_hidden_size": 128}
    config = transformers.AutoConfig.for_model(kind, text_config=settings, vision_config=tower)
    return transformers.AutoModelForImageTextToText.from_config(config)


def save_checkpoint(family: str, folder: Path) -> None:
    kind, settings = FAMILIES[family]
    torch.manual_seed(0)
    model = _fresh_model(kind, _SIZES | settings)
    with torch.no_grad():
        for name, parameter in model.named_parameters():
            # Fresh biases are 0 and gains 1, and would be right even if they were ignored.
            parameter += torch.randn_like(parameter) * (0.2 if "norm" in name else 0.07)
    # Every precision then holds the same weights.
    model.to(torch.bfloat16).save_pretrained(folder)
    words = tokenizers.models.WordLevel({str(i): i for i in range(WORDS)}, unk_token="0")
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizers.Tokenizer(words))
    tokenizer.save_pretrained(folder)


def _flatten_rope(config: Any) -> None:
    """The builder reads Gemma 3's two rotary bases where transformers 4 kept them."""
    if config.model_type == "gemma3_text":
        config.rope_local_base_freq = config.rope_parameters["sliding_attention"]["rope_theta"]
        config.rope_parameters = config.rope_parameters["full_attention"]


def build(checkpoint: Path, precision: str, provider: str, folder: Path) -> None:
    """Writes model.onnx with the builder's defaults. It needs `testing/decoders/python`."""
    # ONNX Runtime's quantiser logs every node.
    logging.disable(logging.WARNING)
    builder = importlib.import_module("builder")
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
    ):
        # The builder removes its cache folder if that is empty.
        arguments = None, str(checkpoint), str(folder), precision, provider, f"{scratch}/cache"
        options = builder.parse_extra_options(*arguments, ["hf_token=false"])
        _flatten_rope(options["hf_details"]["hf_config"])
        builder.create_model(*arguments, **options)
