"""Networks from both of PyTorch's exporters, with their defaults."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import torch
import transformers

from testing.corpus.entries import Entry
from testing.corpus.networks import AUDIO, CONFIGS, TEXT, every_input, network
from testing.corpus.rewrites import entry_of, rewritten

# optimum's files go through every chain.
_CHAINS = (("extended",), ("fused",), ("dynamic",), ("fused", "dynamic"), ("qdq",))


class _HiddenStates(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, model: Any, names: list[str]) -> None:
        super().__init__()
        self.model, self.names = model, names

    def forward(self, *inputs: torch.Tensor) -> Any:
        return self.model(**dict(zip(self.names, inputs, strict=True))).last_hidden_state


def _export(name: str, folder: Path) -> Iterator[Entry]:
    model = network(name)
    names = ["input_ids", "attention_mask"] if name in TEXT else [model.main_input_name]
    names += ["decoder_input_ids"] * model.config.is_encoder_decoder
    inputs = tuple(torch.from_numpy(every_input()[each]) for each in names)
    open_axes = [0, 1] if name in TEXT else [] if name in AUDIO else [0]
    exporters: dict[str, dict[str, Any]] = {
        "dynamo": {
            "dynamic_shapes": ((dict.fromkeys(open_axes, torch.export.Dim.AUTO),) * len(names),)
        },
        "script": {"dynamo": False, "dynamic_axes": dict.fromkeys(names, open_axes)},
    }
    for exporter, options in exporters.items():
        path = folder / f"{exporter}.onnx"
        with suppress(Exception), torch.no_grad():
            wrapped = _HiddenStates(model, names).eval()
            torch.onnx.export(wrapped, inputs, path, input_names=names, **options)
        if path.exists():
            yield (entry := entry_of(f"{name} {exporter}", path))
            yield from rewritten(entry, _CHAINS)


def groups() -> dict[str, Callable[[Path], Iterator[Entry]]]:
    # Imports each model's code before the children fork.
    for name in CONFIGS:
        transformers.MODEL_MAPPING[transformers.CONFIG_MAPPING[name]]
    return {name: partial(_export, name) for name in CONFIGS}
