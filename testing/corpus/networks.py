"""Tiny random checkpoints of transformers, and inputs for whatever is exported from them."""

from typing import Any

import numpy as np
import onnx
import transformers

from testing.corpus.entries import Feeds
from testing.pytorch.architectures import ARCHITECTURES, COMMON

IMAGE_SIZE = 32
BATCH, TOKENS, SAMPLES, MELS, FRAMES = 2, 7, 800, 8, 20

_BERT = COMMON | ARCHITECTURES["bert"]
_LLAMA = COMMON | ARCHITECTURES["llama"]
_BART = COMMON | ARCHITECTURES["bart"]
_VIT = {key: _BERT[key] for key in ("hidden_size", "num_attention_heads", "num_hidden_layers")} | {
    "intermediate_size": 48,
    "initializer_range": 0.2,
    "image_size": IMAGE_SIZE,
    "patch_size": 8,
}
_STAGES = {"depths": [1, 1], "hidden_sizes": [16, 32], "image_size": IMAGE_SIZE}
_TOKEN_IDS = {"bos_token_id": 1, "eos_token_id": 2, "decoder_start_token_id": 1}

TEXT: dict[str, dict[str, Any]] = {name: COMMON | each for name, each in ARCHITECTURES.items()} | {
    "albert": _BERT | {"embedding_size": 16},
    "electra": _BERT | {"embedding_size": 16},
    "xlm-roberta": _BERT,
    "qwen2": _LLAMA,
    "phi": _LLAMA,
    "marian": _BART | _TOKEN_IDS,
}
IMAGES: dict[str, dict[str, Any]] = {
    "vit": _VIT,
    "deit": _VIT,
    "dinov2": _VIT,
    "clip_vision_model": _VIT,
    "swin": _STAGES | {"embed_dim": 16, "num_heads": [2, 4], "window_size": 4, "patch_size": 2},
    "convnext": _STAGES | {"num_stages": 2, "layer_scale_init_value": 1.0},
    "resnet": _STAGES | {"embedding_size": 16},
    "regnet": _STAGES | {"embedding_size": 16, "groups_width": 8},
    "mobilenet_v1": {"image_size": IMAGE_SIZE, "depth_multiplier": 0.25, "initializer_range": 0.3},
}
AUDIO: dict[str, dict[str, Any]] = {
    "wav2vec2": _BERT
    | {"conv_dim": [16, 16], "conv_kernel": [10, 3], "conv_stride": [5, 4]}
    | {"num_conv_pos_embeddings": 8, "num_conv_pos_embedding_groups": 2},
    "whisper": _BART
    | _TOKEN_IDS
    | {"num_mel_bins": MELS, "max_source_positions": FRAMES // 2, "max_target_positions": 32},
}
CONFIGS = TEXT | IMAGES | AUDIO


def network(name: str) -> Any:
    config = transformers.AutoConfig.for_model(name, **CONFIGS[name])
    return transformers.AutoModel.from_config(config).eval()


def every_input() -> Feeds:
    """By the names that transformers gives them. The second sample is padded."""
    random = np.random.default_rng(0)
    mask = np.arange(TOKENS) < np.array([[TOKENS], [4]])
    ids = random.integers(3, COMMON["vocab_size"], mask.shape) * mask
    shapes = {
        "pixel_values": (3, IMAGE_SIZE, IMAGE_SIZE),
        "input_values": (SAMPLES,),
        "input_features": (MELS, FRAMES),
        "encoder_hidden_states": (TOKENS, COMMON["hidden_size"]),
    }
    return {
        name: random.normal(size=(BATCH, *shape)).astype(np.float32)
        for name, shape in shapes.items()
    } | {
        "input_ids": ids,
        "attention_mask": mask.astype(np.int64),
        "encoder_attention_mask": mask.astype(np.int64),
        "token_type_ids": ids % 2,
        "position_ids": np.tile(np.arange(TOKENS), (BATCH, 1)),
        "decoder_input_ids": ids[:, :3],
    }


def feeds_for(model: onnx.ModelProto) -> Feeds:
    """In the types that it declares, since an optimiser may change them."""
    inputs = every_input()
    return {
        each.name: inputs[each.name].astype(
            onnx.helper.tensor_dtype_to_np_dtype(each.type.tensor_type.elem_type)
        )
        for each in model.graph.input
    }
