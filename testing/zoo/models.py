"""The real models that Tenon is checked and timed on, and where they are kept.

`testing/zoo/fetch` gives each a folder in $TENON_CACHE/zoo, with the model and one .npz file
of inputs for each case. Reading them back takes only NumPy.
"""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Feeds = dict[str, NDArray[Any]]

# How far an output may be from ONNX Runtime's, as a share of its largest value.
TOLERANCE = 1e-4

# Where ONNX Runtime is further than that from the truth, this file has the outputs in its place.
EXACT = "exact.npz"


# The sizes of a set of inputs, as its recipe reads them.
Case = tuple[int, ...]


@dataclass(frozen=True)
class Model:
    name: str
    # A function in recipes/, and its arguments after the model.
    recipe: str
    arguments: tuple[Any, ...]
    # Benchmarks time the first.
    cases: tuple[Case, ...]
    # For reduced precision, the float32 model that it is judged by.
    original: str | None = None

    @property
    def folder(self) -> Path:
        return Path(os.environ["TENON_CACHE"], "zoo", self.name)

    @property
    def path(self) -> Path:
        return self.folder / "model.onnx"

    def feeds(self, case: Case) -> Feeds:
        with np.load(self.folder / f"{case_name(case)}.npz") as arrays:
            return dict(arrays)

    @property
    def is_trained(self) -> bool:
        return not (self.folder / "untrained.txt").exists()


def _reduced(original: Model, suffix: str, recipe: str, *arguments: Any) -> Model:
    return Model(f"{original.name}_{suffix}", recipe, arguments, original.cases, original.name)


def _classifier(name: str, repository: str, exporter: str = "script", opset: int = 17) -> Model:
    return Model(name, "vision.classifier", (f"timm/{repository}", exporter, opset), _BATCHES)


_BATCHES = ((1,), (3,))
_SENTENCES = ((1, 128), (1, 2), (3, 33))
_PROMPTS = ((1, 9), (2, 5))

_MINILM = Model(
    "minilm",
    "text.downloaded",
    ("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"),
    ((1, 128), (1, 2), (1, 7), (3, 33), (8, 64), (2, 512)),
)
_MINILM_SOURCE = "sentence-transformers/all-MiniLM-L6-v2"
_RESNET18 = _classifier("resnet18", "resnet18.a1_in1k")
_RESNET50 = _classifier("resnet50", "resnet50.a1_in1k")
_MOBILENETV2 = _classifier("mobilenetv2", "mobilenetv2_100.ra_in1k")
_MOBILENETV3 = _classifier("mobilenetv3", "mobilenetv3_large_100.ra_in1k", opset=14)
_EFFICIENTNET = _classifier("efficientnet_b0", "efficientnet_b0.ra_in1k", opset=12)
_DENSENET = _classifier("densenet121", "densenet121.ra_in1k")
_BERT = Model("bert", "text.encoder", ("google-bert/bert-base-uncased", "script", 14), _SENTENCES)
_SMOLLM = Model("smollm2", "text.decoder", ("HuggingFaceTB/SmolLM2-135M-Instruct",), _PROMPTS)
_KOKORO = "onnx-community/Kokoro-82M-v1.0-ONNX"

MODELS = {
    model.name: model
    for model in [
        _RESNET18,
        _classifier("resnet18_opset11", "resnet18.a1_in1k", opset=11),
        _classifier("resnet18_opset20", "resnet18.a1_in1k", opset=20),
        _classifier("resnet18_dynamo18", "resnet18.a1_in1k", "dynamo", 18),
        _reduced(_RESNET18, "qdq", "reduced.static", "QDQ"),
        _reduced(_RESNET18, "qoperator", "reduced.static", "QOperator"),
        _reduced(_RESNET18, "dynamic", "reduced.dynamic"),
        _RESNET50,
        _reduced(_RESNET50, "qdq", "reduced.static", "QDQ"),
        _MOBILENETV2,
        _reduced(_MOBILENETV2, "qdq", "reduced.static", "QDQ", False),
        _reduced(_MOBILENETV2, "qoperator", "reduced.static", "QOperator"),
        _MOBILENETV3,
        _reduced(_MOBILENETV3, "qdq", "reduced.static", "QDQ"),
        _EFFICIENTNET,
        _reduced(_EFFICIENTNET, "qoperator", "reduced.static", "QOperator"),
        _DENSENET,
        _reduced(_DENSENET, "qdq", "reduced.static", "QDQ"),
        _classifier("convnext_tiny", "convnext_tiny.fb_in1k"),
        Model(
            "vit", "vision.transformer", ("google/vit-base-patch16-224", 14), ((1, 224), (2, 224))
        ),
        Model("dinov2", "vision.transformer", ("facebook/dinov2-small", 17), ((1, 224), (2, 154))),
        Model("detr", "vision.detector", ("facebook/detr-resnet-50", False), ((1, 320), (2, 256))),
        Model(
            "detr_nms", "vision.detector", ("facebook/detr-resnet-50", True), ((1, 320), (1, 256))
        ),
        _MINILM,
        _reduced(
            _MINILM, "int8", "text.downloaded", _MINILM.arguments[0], "onnx/model_quantized.onnx"
        ),
        _reduced(_MINILM, "fp16", "reduced.half"),
        _reduced(_MINILM, "q4", "reduced.four_bits", False),
        _reduced(_MINILM, "q4f16", "reduced.four_bits", True),
        _reduced(_MINILM, "bnb4", "reduced.bitsandbytes"),
        Model("minilm_fused", "reduced.fused", ("minilm",), _MINILM.cases),
        Model("minilm_dynamo18", "text.encoder", (_MINILM_SOURCE, "dynamo", 18), _SENTENCES),
        Model("minilm_dynamo", "text.encoder", (_MINILM_SOURCE, "dynamo", 23), _SENTENCES),
        _BERT,
        _reduced(_BERT, "dynamic", "reduced.dynamic", "QInt8"),
        Model("t5_encoder", "text.encoder", ("google-t5/t5-small", "script", 17), _SENTENCES),
        Model("t5_decoder", "text.translator", ("google-t5/t5-small",), _PROMPTS),
        Model("gpt2", "text.decoder", ("openai-community/gpt2",), _PROMPTS),
        _SMOLLM,
        _reduced(_SMOLLM, "q4", "reduced.four_bits", False),
        Model(
            "piper",
            "audio.piper",
            ("en/en_US/ljspeech/medium/en_US-ljspeech-medium",),
            ((0,), (1,)),
        ),
        Model("kokoro", "audio.kokoro", (_KOKORO, "onnx/model.onnx"), ((0,), (1,))),
        Model("whisper_encoder", "audio.whisper_encoder", ("openai/whisper-tiny",), ((1,), (2,))),
        Model("whisper_decoder", "audio.whisper_decoder", ("openai/whisper-tiny",), ((1,), (2,))),
        Model(
            "wav2vec2", "audio.wav2vec2", ("facebook/wav2vec2-base-960h",), ((1, 32000), (2, 12345))
        ),
        Model("silero_vad", "audio.silero", (), ((1, 16000), (3, 8000))),
        *(
            Model(f"sklearn_{name}", "classical.pipeline", (name,), ((1,), (50,)))
            for name in ("forest", "boosting", "logistic", "ridge", "svc", "svr", "encoders")
        ),
    ]
}


def case_name(case: Case) -> str:
    return "x".join(map(str, case))


def input_options(feeds: Feeds, folder: str) -> list[str]:
    """Saves the feeds, and returns the options that give them to a program."""
    for name, array in feeds.items():
        np.save(f"{folder}/{name}.npy", array)
    return [f"--input={name}={folder}/{name}.npy" for name in feeds]


def largest_error(actual: list[Any], expected: list[Any]) -> float:
    """Among the float tensors, each as a share of its largest value. NaN if one has a NaN."""
    errors = [
        np.abs(ours - theirs).max() / max(np.abs(theirs).max(), 1e-30)
        for ours, theirs in zip(actual, expected, strict=True)
        if isinstance(theirs, np.ndarray) and theirs.dtype.kind == "f" and theirs.size > 0
    ]
    return float(np.max([0, *errors]))


def assert_close(name: str, actual: NDArray[Any], expected: NDArray[Any]) -> None:
    """Holds an output to the type, the shape and, within TOLERANCE, the values expected."""
    bound = TOLERANCE * float(np.abs(expected).max())
    np.testing.assert_allclose(
        actual, expected, rtol=0, atol=bound, equal_nan=False, err_msg=name, strict=True
    )
