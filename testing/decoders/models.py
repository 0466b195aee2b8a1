"""Tiny random checkpoints of the decoder families, and what the builder makes of them."""

import contextlib
import copy
import importlib
import io
import logging
import tempfile
from pathlib import Path
from typing import Any

import safetensors.torch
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
# The builder refuses YaRN from a context that is much shorter.
_YARN = {
    "max_position_embeddings": 1024,
    "rope_parameters": {"rope_type": "yarn", "rope_theta": 1e5, "factor": 4.0}
    | {"original_max_position_embeddings": 256, "beta_fast": 32.0, "beta_slow": 1.0},
}
_GLOBAL_HEADS = {"global_head_dim": 128, "num_global_key_value_heads": 1}
_GEMMA_4 = (
    _MIXED_WINDOWS
    | _GLOBAL_HEADS
    | {"attention_k_eq_v": True, "final_logit_softcapping": 30.0, "hidden_size_per_layer_input": 0}
)
_EXPERTS = {"num_experts": 6, "moe_intermediate_size": 96}

# The checkpoints of these types also have a vision tower, which the builder leaves out.
_QWEN_TOWER = {"depth": 1, "hidden_size": 32, "intermediate_size": 32, "out_hidden_size": 128}
_VISION_TOWERS: dict[str, dict[str, Any] | None] = {
    "qwen3_5": _QWEN_TOWER,
    "qwen3_5_moe": _QWEN_TOWER,
    "mistral3": {"num_hidden_layers": 1, "hidden_size": 64, "intermediate_size": 32},
    "gemma4": None,
    "gemma4_unified": None,
}

# The model type in transformers, and what the family's real checkpoints set.
DENSE: dict[str, tuple[str, dict[str, Any]]] = {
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
    # The checks' second token after the prompt is the first beyond the short context.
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
    "mistral3": ("mistral3", _YARN | {"model_type": "ministral3", "head_dim": 32}),
    "gemma4": ("gemma4_unified", _GEMMA_4),
}
# The builder writes Phi-3.5-MoE only for CUDA.
MIXTURES_OF_EXPERTS: dict[str, tuple[str, dict[str, Any]]] = {
    "gpt-oss": (
        "gpt_oss",
        _MIXED_WINDOWS
        | {"num_local_experts": 6, "num_experts_per_tok": 4, "swiglu_limit": 1.5}
        | _YARN,
    ),
    "lfm2-moe": (
        "lfm2_moe",
        _EXPERTS
        | {"num_experts_per_tok": 2, "num_dense_layers": 1, "num_hidden_layers": 3}
        | {"layer_types": ["conv", "full_attention", "conv"]},
    ),
    "qwen3.5-moe": (
        "qwen3_5_moe",
        _LINEAR_ATTENTION
        | _EXPERTS
        | {"num_experts_per_tok": 3, "shared_expert_intermediate_size": 64},
    ),
    "gemma4-moe": ("gemma4", _GEMMA_4 | _EXPERTS | {"enable_moe_block": True, "top_k_experts": 2}),
}
FAMILIES = DENSE | MIXTURES_OF_EXPERTS


def _fresh_model(kind: str, settings: dict[str, Any]) -> Any:
    if kind not in _VISION_TOWERS:
        config = transformers.AutoConfig.for_model(kind, **settings)
        return transformers.AutoModelForCausalLM.from_config(config)
    parts = copy.deepcopy({"text_config": settings, "vision_config": _VISION_TOWERS[kind]})
    config = transformers.AutoConfig.for_model(kind, **parts)
    return transformers.AutoModelForImageTextToText.from_config(config)


def _store_experts_in_mxfp4(file: Path) -> None:
    """Adds random experts in the format of gpt-oss's checkpoints, which the int4 build reads."""
    tensors = safetensors.torch.load_file(file)
    for name in [each for each in tensors if each.endswith(("gate_up_proj", "down_proj"))]:
        experts, inputs, outputs = tensors[name].shape
        blocks = (experts, outputs, inputs // 32)
        tensors[f"{name}_blocks"] = torch.randint(256, (*blocks, 16), dtype=torch.uint8)
        # Powers of two, from 2^-6 to 2^-4.
        tensors[f"{name}_scales"] = torch.randint(121, 124, blocks, dtype=torch.uint8)
    safetensors.torch.save_file(tensors, file, {"format": "pt"})


def save_checkpoint(family: str, folder: Path) -> None:
    kind, settings = FAMILIES[family]
    torch.manual_seed(0)
    model = _fresh_model(kind, _SIZES | settings)
    with torch.no_grad():
        for name, parameter in model.named_parameters():
            # Fresh biases are 0 and gains 1, and would be right even if they were ignored.
            parameter += torch.randn_like(parameter) * (0.2 if "norm" in name else 0.07)
            # Gemma 4 leaves the scale of its attention scores to the gains.
            if kind.startswith("gemma4") and "q_norm" in name:
                parameter /= len(parameter) ** 0.5
    # Every precision then holds the same weights.
    model.to(torch.bfloat16).save_pretrained(folder)
    if kind == "gpt_oss":
        _store_experts_in_mxfp4(folder / "model.safetensors")
    words = tokenizers.models.WordLevel({str(i): i for i in range(WORDS)}, unk_token="0")
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizers.Tokenizer(words))
    tokenizer.save_pretrained(folder)


def _restore_older_names(config: Any) -> None:
    """The builder reads some of Gemma's settings where older releases of transformers kept them."""
    if config.model_type == "gemma3_text":
        config.rope_local_base_freq = config.rope_parameters["sliding_attention"]["rope_theta"]
        config.rope_parameters = config.rope_parameters["full_attention"]
    elif config.model_type.startswith("gemma4"):
        for each in config, config.text_config:
            each.allow_global_per_layer_attribute_access = True
        config.update(_GLOBAL_HEADS)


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
        _restore_older_names(options["hf_details"]["hf_config"])
        builder.create_model(*arguments, **options)
