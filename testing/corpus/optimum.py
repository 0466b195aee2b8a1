"""Networks from optimum's exporter, at each of its levels of optimisation for a CPU."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from optimum.exporters.onnx import onnx_export_from_model
from optimum.onnxruntime import AutoOptimizationConfig, ORTOptimizer

from testing.corpus.entries import Entry
from testing.corpus.networks import CONFIGS, network
from testing.corpus.rewrites import entry_of, rewritten


def _export(name: str, folder: Path) -> Iterator[Entry]:
    plain = folder / "plain"
    with suppress(Exception):
        model = network(name)
        onnx_export_from_model(model, plain, task="feature-extraction", do_validation=False)
    for path in sorted(plain.glob("*.onnx")):
        yield (entry := entry_of(f"{name} optimum {path.stem}", path))
        yield from rewritten(entry)
        for level in "O1", "O2", "O3":
            with suppress(Exception):
                optimizer = ORTOptimizer.from_pretrained(plain, file_names=[path.name])
                config = AutoOptimizationConfig.with_optimization_level(level)
                optimizer.optimize(config, folder / level)
            if (optimized := folder / level / f"{path.stem}_optimized.onnx").exists():
                yield (fused := entry_of(f"{entry.name} {level}", optimized))
                yield from rewritten(fused, [("dynamic",)])


def groups() -> dict[str, Callable[[Path], Iterator[Entry]]]:
    return {name: partial(_export, name) for name in CONFIGS}
