"""Builds the networks of the wide set. Each library is imported only when it is needed."""

import importlib
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import torch

from testing.zoo.models import Feeds, Model
from testing.zoo.recipes.export import Tensors, arrays, export, export_by_default
from testing.zoo.wide import Size

# Ids below the first are special to some model, and the tiny vocabularies end at the last.
_TOKENS = (5, 300)


def _transformers(name: str, **options: Any) -> Any:
    """A name such as "dac.DacDecoder" is that of a part which the package does not export."""
    package = importlib.import_module("transformers")
    # Configurations want lists for tuples, and change the dictionaries that they are given.
    options = json.loads(json.dumps(options))
    if "." not in name:
        network = getattr(package, name)
        return network(network.config_class(**options))
    family, part = name.split(".")
    module = importlib.import_module(f"transformers.models.{family}.modeling_{family}")
    configuration = getattr(module, part.replace("Decoder", "Config"))
    return getattr(module, part)(configuration(**options))


_BUILDERS: dict[str, Callable[..., Any]] = {
    "timm": lambda name, **options: importlib.import_module("timm").create_model(name, **options),
    "torch": lambda name, **options: getattr(torch.nn, name)(**options),
    "torchvision": lambda name, **options: importlib.import_module("torchvision.models").get_model(
        name, **options
    ),
    "transformers": _transformers,
}


def _results(returned: Any) -> list[torch.Tensor]:
    """All that a detector finds, and otherwise the main result."""
    if isinstance(returned, torch.Tensor):
        return [returned]
    if isinstance(returned, list):
        return list(returned[0].values())
    if not isinstance(returned, Mapping):
        return [returned[0]]
    heads = ("logits", "pred_boxes", "class_queries_logits", "masks_queries_logits")
    return [returned[name] for name in heads if name in returned] or [next(iter(returned.values()))]


class Untrained:
    """Seeded weights under which every layer matters, and activations stay in range."""

    def __init__(self, library: str, name: str, size: Size) -> None:
        torch.manual_seed(0)
        self._by_name, self._size = library == "transformers", size
        self.network = _BUILDERS[library](name, **size.options).eval()
        self.network.requires_grad_(False)
        if size.shortened:
            self._shorten()
        for parameter in self.network.parameters():
            if parameter.dim() > 1:
                parameter.normal_(std=parameter.shape[1:].numel() ** -0.5)
            else:
                parameter.add_(torch.randn_like(parameter), alpha=0.1)
        self._calibrate()

    def __call__(self, *inputs: torch.Tensor) -> list[torch.Tensor]:
        if self._by_name:
            return _results(self.network(**dict(zip(self._size.inputs, inputs, strict=True))))
        return _results(self.network(*inputs))

    def inputs(self, batch: int) -> Tensors:
        random = torch.Generator().manual_seed(batch)

        def make(name: str, *shape: int) -> torch.Tensor:
            if name == "attention_mask":
                return (torch.arange(shape[-1]) < shape[-1] - 3).long().repeat(batch, 1)
            if name.endswith("_ids"):
                return torch.randint(*_TOKENS, shape, generator=random)
            return torch.randn(shape, generator=random)

        return {name: make(name, batch, *shape) for name, shape in self._size.inputs.items()}

    def export(self, path: Path, sample: Tensors) -> None:
        outputs = [f"y{number}" for number, _ in enumerate(self(*sample.values()))]
        export(self.network, self, path, sample, {name: {0: "batch"} for name in sample}, outputs)

    def _shorten(self) -> None:
        """Drops each block of a sequence that keeps its input's shape, after one of its class."""
        repeats = set()

        def note(block: Any, inputs: Any, output: Any) -> None:
            if isinstance(output, torch.Tensor) and output.shape == inputs[0].shape:
                repeats.add(block)

        blocks = [
            (parent, name, block)
            for parent in self.network.modules()
            if isinstance(parent, torch.nn.Sequential | torch.nn.ModuleDict)
            for last, (name, block) in zip(
                parent.children(), list(parent.named_children())[1:], strict=False
            )
            if type(block) is type(last)
        ]
        hooks = [block.register_forward_hook(note) for _, _, block in blocks]
        self(*self.inputs(1).values())
        for hook, (parent, name, block) in zip(hooks, blocks, strict=True):
            hook.remove()
            if block in repeats:
                setattr(parent, name, torch.nn.Identity())

    def _calibrate(self) -> None:
        """Gives each batch norm the statistics of its input."""
        kind = torch.nn.modules.batchnorm._BatchNorm

        def measure(norm: Any, inputs: Any) -> None:
            # Over all channels, since one channel may have only a pixel.
            norm.running_var.fill_(inputs[0].square().mean())

        norms = [each for each in self.network.modules() if isinstance(each, kind)]
        hooks = [norm.register_forward_pre_hook(measure) for norm in norms]
        if hooks:
            self(*self.inputs(1).values())
        for hook in hooks:
            hook.remove()


def untrained(model: Model, path: Path, library: str, name: str, size: Size) -> list[Feeds]:
    network = Untrained(library, name, size)
    network.export(path, network.inputs(*model.cases[0]))
    return [arrays(network.inputs(*case)) for case in model.cases]


def untrained_by_default(
    model: Model, path: Path, library: str, name: str, size: Size
) -> list[Feeds]:
    network = Untrained(library, name, size)
    (sample,) = (network.inputs(*case) for case in model.cases)
    export_by_default(network.network, network, path, sample)
    return [arrays(sample)]
