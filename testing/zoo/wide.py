"""The wide set: architectures of every kind, with random weights, so that none is downloaded.

Each has a full size, for benchmarks, and a tiny one with the same kinds of layers, for checks.
`testing/zoo/fetch --set wide` and `--set tiny` export them beside the zoo.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from testing.zoo.models import Model

# By the name of the argument, without the batch. Inputs that end in "_ids" are tokens.
Inputs = Mapping[str, tuple[int, ...]]


# At full size the others are exported with PyTorch's defaults. These need the older exporter.
_TRACED = ("fasterrcnn", "maskrcnn", "fcos", "encodec", "longformer")


@dataclass(frozen=True)
class Size:
    inputs: Inputs
    # For the library's constructor or configuration.
    options: Mapping[str, Any] = field(default_factory=dict)
    # Drops each block that only repeats the last, for a constructor that takes no depth.
    shortened: bool = False


@dataclass(frozen=True)
class Architecture:
    name: str
    kind: str
    # A builder of recipes/wide.py, and what it is to build.
    library: str
    network: str
    full: Size
    tiny: Size

    def model(self, tiny: bool) -> Model:
        name, size = (f"{self.name}_tiny", self.tiny) if tiny else (self.name, self.full)
        recipe = "untrained" if tiny or self.name in _TRACED else "untrained_by_default"
        return Model(f"wide_{name}", f"wide.{recipe}", (self.library, self.network, size), ((1,),))


def _image(side: int, *frames: int, name: str = "pixel_values") -> Inputs:
    return {name: (3, *frames, side, side)}


def _clip(side: int, frames: int) -> Inputs:
    return {"pixel_values": (frames, 3, side, side)}


def _tokens(count: int) -> Inputs:
    return {"input_ids": (count,), "attention_mask": (count,)}


def _sound(samples: int, *channels: int) -> Inputs:
    return {"input_values": (*channels, samples)}


_Row = tuple[str, str, str, Size, Size]


def _timm(network: str, side: int = 64, **tiny: Any) -> _Row:
    small = Size(_image(side), {"num_classes": 10} | tiny, shortened=not tiny)
    return network.split("_")[0], "timm", network, Size(_image(224)), small


def _torchvision(network: str, full: Inputs, small: Inputs, **options: Any) -> _Row:
    sizes = Size(full, options), Size(small, options, shortened=True)
    return network.split("_")[0], "torchvision", network, *sizes


def _detector(network: str, **tiny: Any) -> _Row:
    full = Size(_image(640), {"weights_backbone": None, "min_size": 640})
    options = {**full.options, "min_size": 64, "num_classes": 3} | tiny
    return network.split("_")[0], "torchvision", network, full, Size(_image(64), options, True)


def _transformers(name: str, network: str, full: Inputs, small: Inputs, **tiny: Any) -> _Row:
    """At full size it has its configuration's defaults."""
    return name, "transformers", network, Size(full), Size(small, tiny)


def _at_full(row: _Row, **options: Any) -> _Row:
    return *row[:3], Size(row[3].inputs, options), row[4]


def _text(name: str, network: str, tokens: int = 128, **tiny: Any) -> _Row:
    options = {"vocab_size": 300} | _LAYER | tiny
    return _transformers(name, network, _tokens(tokens), _tokens(32), **options)


def _decoder(name: str, network: str, **own: Any) -> _Row:
    """The defaults of these have billions of weights."""
    tiny = _LAYER | {
        "vocab_size": 300,
        "num_key_value_heads": 1,
        "head_dim": 16,
        "use_cache": False,
    }
    full = tiny | {"hidden_size": 512, "intermediate_size": 1536, "num_hidden_layers": 8}
    full |= {
        "vocab_size": 32000,
        "num_attention_heads": 8,
        "num_key_value_heads": 2,
        "head_dim": 64,
    }
    return (
        name,
        "transformers",
        network,
        Size(_tokens(1024), full | own),
        Size(_tokens(32), tiny | own),
    )


def _recurrent(network: str, **options: Any) -> _Row:
    def size(steps: int, width: int) -> Size:
        layers = {"input_size": width, "hidden_size": width, "num_layers": 2, "batch_first": True}
        return Size({"x": (steps, width)}, layers | options)

    return network.lower(), "torch", network, size(256, 512), size(6, 96)


_LAYER = {
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_attention_heads": 2,
    "num_hidden_layers": 1,
}
_BASE = {
    "hidden_size": 768,
    "intermediate_size": 3072,
    "num_attention_heads": 12,
    "num_hidden_layers": 12,
}
_RELATIVE: dict[str, Any] = {"relative_attention": True, "pos_att_type": ("c2p", "p2c")}
_PATCHES = _LAYER | {"image_size": 32, "patch_size": 8}
_SPEECH = _LAYER | {
    "conv_dim": (16, 16),
    "conv_kernel": (10, 3),
    "conv_stride": (5, 2),
    "num_conv_pos_embeddings": 16,
    "num_conv_pos_embedding_groups": 2,
}
_PYRAMID = {
    "depths": (1, 1, 1, 1),
    "hidden_sizes": (8, 16, 24, 32),
    "num_attention_heads": (1, 1, 2, 2),
    "decoder_hidden_size": 16,
}
_RESNET = {
    "model_type": "resnet",
    "depths": (1, 1, 1, 1),
    "embedding_size": 8,
    "hidden_sizes": (16, 16, 32, 32),
    "out_indices": (1, 2, 3, 4),
}
_MATTING = {"model_type": "vitdet", "num_channels": 4, "use_relative_position_embeddings": True}
_QUERIES = {"encoder_layers": 1, "decoder_layers": 2, "num_queries": 10}
_UNTRAINED = {"weights_backbone": None}

_KINDS: dict[str, list[_Row]] = {
    "classification": [
        _timm("regnety_008"),
        _timm("resnext50_32x4d", layers=(1, 1, 1, 1), channels=(16, 16, 32, 32)),
        _timm("densenet121", block_config=(2, 2), growth_rate=8),
        _timm("ghostnet_100"),
        _timm("poolformer_s12"),
        _timm(
            "swin_tiny_patch4_window7_224",
            56,
            img_size=56,
            depths=(2, 1),
            num_heads=(1, 2),
            embed_dim=16,
        ),
        _timm("xcit_tiny_12_p16_224", depth=1, embed_dim=32, cls_attn_layers=1),
        _timm(
            "efficientvit_b1",
            depths=(1, 1, 1, 1, 1),
            widths=(8, 16, 16, 32, 32),
            head_widths=(32, 32),
        ),
        _torchvision("shufflenet_v2_x1_0", _image(224), _image(64)),
        _torchvision("squeezenet1_1", _image(224), _image(64)),
    ],
    "segmentation": [
        _torchvision("lraspp_mobilenet_v3_large", _image(520), _image(64), **_UNTRAINED),
        _torchvision("deeplabv3_mobilenet_v3_large", _image(520), _image(48), **_UNTRAINED),
        _transformers(
            "segformer", "SegformerForSemanticSegmentation", _image(512), _image(64), **_PYRAMID
        ),
        _transformers(
            "upernet",
            "UperNetForSemanticSegmentation",
            _image(384),
            _image(192),
            backbone_config=_RESNET,
            hidden_size=8,
            use_auxiliary_head=False,
        ),
        _transformers(
            "mask2former",
            "Mask2FormerForUniversalSegmentation",
            _image(384),
            _image(64),
            backbone_config=_RESNET,
            feature_size=32,
            mask_feature_size=32,
            hidden_dim=32,
            num_attention_heads=2,
            dim_feedforward=32,
            encoder_feedforward_dim=32,
            **_QUERIES,
        ),
        _transformers(
            "sam",
            "SamVisionModel",
            _image(1024),
            _image(32),
            **_PATCHES | {"num_hidden_layers": 2},
            output_channels=16,
            mlp_dim=32,
            window_size=3,
            global_attn_indexes=(1,),
        ),
    ],
    "detection": [
        _detector(
            "fasterrcnn_mobilenet_v3_large_fpn", rpn_post_nms_top_n_test=8, rpn_score_thresh=0
        ),
        _detector("maskrcnn_resnet50_fpn", rpn_post_nms_top_n_test=4, box_detections_per_img=1),
        _detector("fcos_resnet50_fpn", score_thresh=0, detections_per_img=9),
        _transformers(
            "yolos",
            "YolosForObjectDetection",
            _image(512),
            _image(48),
            **_PATCHES | {"image_size": (32, 32)},
        ),
        _transformers(
            "rt_detr",
            "RTDetrForObjectDetection",
            _image(640),
            _image(64),
            backbone_config=_RESNET | {"model_type": "rt_detr_resnet", "out_indices": (2, 3, 4)},
            encoder_in_channels=(16, 32, 32),
            decoder_in_channels=(32, 32, 32),
            encoder_hidden_dim=32,
            d_model=32,
            encoder_ffn_dim=32,
            decoder_ffn_dim=32,
            **_QUERIES | {"decoder_layers": 1},
        ),
    ],
    "image to image": [
        _transformers(
            "swin2sr",
            "Swin2SRForImageSuperResolution",
            _image(64),
            _image(16),
            image_size=16,
            embed_dim=16,
            depths=(2,),
            num_heads=(2,),
        ),
        _transformers("glpn", "GLPNForDepthEstimation", _image(480), _image(64), **_PYRAMID),
        _at_full(
            _transformers(
                "vitmatte",
                "VitMatteForImageMatting",
                {"pixel_values": (4, 512, 512)},
                {"pixel_values": (4, 32, 32)},
                backbone_config=_MATTING | _LAYER | {"image_size": 32, "out_indices": (1,)},
                hidden_size=32,
                convstream_hidden_sizes=(8, 8, 8),
                fusion_hidden_sizes=(16, 16, 8, 8),
            ),
            backbone_config=_MATTING | {"image_size": 512, "out_indices": (12,)},
            hidden_size=768,
            convstream_hidden_sizes=(48, 96, 192),
            fusion_hidden_sizes=(256, 128, 64, 32),
        ),
    ],
    "diffusion decoder": [
        _transformers(
            "janus",
            "janus.JanusVQVAEDecoder",
            {"hidden_state": (256, 24, 24)},
            {"hidden_state": (8, 4, 4)},
            latent_channels=8,
            base_channels=32,
            channel_multiplier=(1, 2),
            num_res_blocks=1,
        ),
    ],
    "video": [
        _torchvision("r3d_18", _image(112, 16), _image(16, 4)),
        _torchvision("r2plus1d_18", _image(112, 16), _image(16, 4)),
        _transformers(
            "videomae", "VideoMAEModel", _clip(224, 16), _clip(32, 4), num_frames=4, **_PATCHES
        ),
        _transformers(
            "timesformer", "TimesformerModel", _clip(224, 8), _clip(32, 4), num_frames=4, **_PATCHES
        ),
    ],
    "audio": [
        _transformers("wavlm", "WavLMModel", _sound(80000), _sound(400), **_SPEECH),
        _transformers("conformer", "Wav2Vec2ConformerModel", _sound(80000), _sound(400), **_SPEECH),
        _transformers(
            "ast",
            "ASTModel",
            _sound(128, 1024),
            _sound(36, 56),
            max_length=56,
            num_mel_bins=36,
            **_LAYER,
        ),
        _transformers(
            "encodec",
            "encodec.EncodecDecoder",
            {"hidden_states": (128, 375)},
            {"hidden_states": (16, 9)},
            hidden_size=16,
            num_filters=8,
            upsampling_ratios=(4, 2),
        ),
        _transformers(
            "dac",
            "dac.DacDecoder",
            {"hidden_state": (1024, 86)},
            {"hidden_state": (16, 9)},
            encoder_hidden_size=8,
            decoder_hidden_size=16,
            downsampling_ratios=(4,),
        ),
        _transformers(
            "hifigan",
            "SpeechT5HifiGan",
            {"spectrogram": (300, 80)},
            {"spectrogram": (9, 80)},
            upsample_initial_channel=16,
            upsample_rates=(4,),
            upsample_kernel_sizes=(8,),
        ),
    ],
    "recurrent": [
        _recurrent("LSTM", bidirectional=True),
        _recurrent("GRU"),
        _recurrent("RNN", nonlinearity="relu"),
    ],
    "short text": [
        _at_full(_text("albert", "AlbertModel", embedding_size=16), **_BASE),
        _at_full(
            _text("deberta", "DebertaV2Model", position_buckets=8, **_RELATIVE),
            position_buckets=256,
            **_RELATIVE,
            **_BASE,
        ),
        _text("mpnet", "MPNetModel"),
        _text("convbert", "ConvBertModel", embedding_size=32),
        _text("clip", "CLIPTextModel", 77, bos_token_id=0, eos_token_id=1),
    ],
    "long text": [
        _text(
            "modernbert",
            "ModernBertModel",
            2048,
            num_hidden_layers=2,
            local_attention=8,
            pad_token_id=0,
        ),
        _text("nystromformer", "NystromformerModel", 510),
        _text("longformer", "LongformerModel", 508, attention_window=8),
        _decoder("qwen3", "Qwen3Model"),
        _decoder("gemma2", "Gemma2Model", sliding_window=16),
    ],
}

ARCHITECTURES = {
    row[0]: Architecture(row[0], kind, *row[1:]) for kind, rows in _KINDS.items() for row in rows
}
FULL = {model.name: model for each in ARCHITECTURES.values() for model in [each.model(tiny=False)]}
TINY = {model.name: model for each in ARCHITECTURES.values() for model in [each.model(tiny=True)]}
