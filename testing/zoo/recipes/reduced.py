"""What ONNX Runtime's tools make of another model of the zoo."""

from pathlib import Path
from typing import Any

import onnx
from onnxruntime import quantization
from onnxruntime.quantization.matmul_bnb4_quantizer import MatMulBnb4Quantizer
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from onnxruntime.transformers.float16 import convert_float_to_float16
from onnxruntime.transformers.optimizer import optimize_model

from testing.zoo.fetch import fetch
from testing.zoo.models import MODELS, Feeds, Model


def _original(model: Model) -> Model:
    assert model.original
    return MODELS[model.original]


def _inputs(model: Model) -> list[Feeds]:
    return [model.feeds(case) for case in model.cases]


def _save(model: Model, path: Path, proto: onnx.ModelProto) -> list[Feeds]:
    onnx.save(proto, path)
    return _inputs(_original(model))


class _Calibration:
    def __init__(self, model: Model) -> None:
        self._inputs = iter(_inputs(model))

    def get_next(self) -> Any:
        return next(self._inputs, None)


def static(model: Model, path: Path, form: str, tuned: bool = True) -> list[Feeds]:
    """Tuned, it has uint8 activations and scales for each channel, and otherwise the defaults."""
    original = _original(model)
    quantization.quantize_static(
        original.path,
        path,
        _Calibration(original),
        quant_format=quantization.QuantFormat[form],
        per_channel=tuned,
        activation_type=quantization.QuantType["QUInt8" if tuned else "QInt8"],
    )
    return _inputs(original)


def dynamic(model: Model, path: Path, weights: str = "QUInt8") -> list[Feeds]:
    original = _original(model)
    quantization.quantize_dynamic(original.path, path, weight_type=quantization.QuantType[weights])
    return _inputs(original)


def _in_half(proto: onnx.ModelProto) -> Any:
    return convert_float_to_float16(proto, keep_io_types=True)


def half(model: Model, path: Path) -> list[Feeds]:
    return _save(model, path, _in_half(onnx.load(_original(model).path)))


def four_bits(model: Model, path: Path, in_half: bool) -> list[Feeds]:
    proto = onnx.load(_original(model).path)
    quantizer = MatMulNBitsQuantizer(_in_half(proto) if in_half else proto, block_size=32)
    quantizer.process()
    return _save(model, path, quantizer.model.model)


def bitsandbytes(model: Model, path: Path) -> list[Feeds]:
    quantizer = MatMulBnb4Quantizer(onnx.load(_original(model).path), MatMulBnb4Quantizer.NF4, 64)
    quantizer.process()
    return _save(model, path, quantizer.model.model)


def fused(model: Model, path: Path, name: str) -> list[Feeds]:
    """Still in float32, with the operators of com.microsoft that its optimiser writes."""
    fetch(MODELS[name])
    optimize_model(str(MODELS[name].path), opt_level=0).save_model_to_file(str(path))
    return _inputs(MODELS[name])
