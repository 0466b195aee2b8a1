"""What ONNX Runtime's optimisers and quantisers make of a file, alone and in either order."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import onnx
import onnxruntime
from onnxruntime import quantization
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from onnxruntime.transformers import optimizer

from testing.corpus.entries import Entry, Feeds, root
from testing.corpus.networks import feeds_for


class _Calibration(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, model: Path) -> None:
        self._batches = iter([feeds_for(onnx.load(model))])

    def get_next(self) -> Feeds | None:
        return next(self._batches, None)


def _saved_by_a_session(level: str) -> Callable[[Path, Path], None]:
    def save(source: Path, target: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = getattr(onnxruntime.GraphOptimizationLevel, level)
        options.optimized_model_filepath = str(target)
        # Otherwise it goes on naming the source's.
        key = "session.optimized_model_external_initializers_file_name"
        options.add_session_config_entry(key, f"{target.name}.data")
        onnxruntime.InferenceSession(source, options)

    return save


def _fuse(source: Path, target: Path, to_float16: bool = False) -> None:
    model = optimizer.optimize_model(str(source))
    if to_float16:
        model.convert_float_to_float16(keep_io_types=True)
    model.save_model_to_file(str(target))


def _quantize_dynamic(source: Path, target: Path) -> None:
    # It asks for this after an optimiser, whose operators ONNX cannot infer.
    options = {"DefaultTensorType": onnx.TensorProto.FLOAT}
    quantization.quantize_dynamic(source, target, extra_options=options)


def _quantize_static(form: str) -> Callable[[Path, Path], None]:
    return lambda source, target: quantization.quantize_static(
        source, target, _Calibration(source), quant_format=quantization.QuantFormat[form]
    )


def _quantize_weights(source: Path, target: Path) -> None:
    quantizer = MatMulNBitsQuantizer(onnx.load(source))
    quantizer.process()
    quantizer.model.save_model_to_file(str(target))


_OPTIMIZERS: dict[str, Callable[[Path, Path], None]] = {
    "extended": _saved_by_a_session("ORT_ENABLE_EXTENDED"),
    "highest": _saved_by_a_session("ORT_ENABLE_ALL"),
    "fused": _fuse,
    "float16": lambda source, target: _fuse(source, target, to_float16=True),
}
_QUANTIZERS: dict[str, Callable[[Path, Path], None]] = {
    "dynamic": _quantize_dynamic,
    "qdq": _quantize_static("QDQ"),
    "qoperator": _quantize_static("QOperator"),
    "int4": _quantize_weights,
}
CHAINS = (
    *((each,) for each in _OPTIMIZERS | _QUANTIZERS),
    ("fused", "dynamic"),
    ("fused", "int4"),
    ("extended", "dynamic"),
    ("dynamic", "extended"),
    ("dynamic", "fused"),
    ("qdq", "extended"),
    ("qoperator", "highest"),
)


def entry_of(name: str, model: Path, original: Path | None = None) -> Entry:
    return Entry(name, model.relative_to(root()), feeds_for(onnx.load(model)), original)


def rewritten(entry: Entry, chains: Sequence[Sequence[str]] = CHAINS) -> Iterator[Entry]:
    """A chain that a tool refuses gives no file."""
    for chain in chains:
        source = root() / entry.model
        try:
            for tool in chain:
                target = source.with_stem(f"{source.stem}-{tool}")
                if not target.exists():
                    (_OPTIMIZERS | _QUANTIZERS)[tool](source, target)
                source = target
        except Exception:  # The tools refuse much, with errors of every class.
            continue
        original = entry.model if _QUANTIZERS.keys() & chain else None
        yield entry_of(" ".join([entry.name, *chain]), source, original)
