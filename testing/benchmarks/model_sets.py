"""The models that `compare` times, by the sets that it gives a mean for."""

from testing.zoo import wide
from testing.zoo.models import MODELS

KNOWN = MODELS | wide.FULL

_ZOO = (
    *("resnet18", "resnet50", "mobilenetv2", "mobilenetv3", "efficientnet_b0", "convnext_tiny"),
    *("minilm", "bert", "vit", "whisper_encoder", "piper"),
)
# Those whose time goes to convolutions that follow a ReLU.
_WIDE_WITH_RELU = (
    *("regnety", "resnext50", "densenet121", "ghostnet", "shufflenet", "squeezenet1", "upernet"),
    *("maskrcnn", "fcos", "r3d", "r2plus1d"),
)

SETS = {
    "float32": (*_ZOO, *wide.FULL),
    "zoo": _ZOO,
    "wide": tuple(wide.FULL),
    "relu": ("resnet18", "resnet50", "mobilenetv2", *(f"wide_{name}" for name in _WIDE_WITH_RELU)),
    # Without bert_dynamic, whose rounding leaves two right engines too far apart to check.
    "int8": (
        *("resnet18_qdq", "resnet18_qoperator", "resnet18_dynamic", "resnet50_qdq"),
        *("mobilenetv2_qdq", "mobilenetv2_qoperator", "mobilenetv3_qdq"),
        *("efficientnet_b0_qoperator", "densenet121_qdq", "minilm_int8"),
    ),
}
