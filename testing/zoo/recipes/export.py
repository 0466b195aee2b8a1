"""PyTorch's two exporters, as people call them."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch

from testing.zoo.models import Feeds

Tensors = dict[str, torch.Tensor]
# For each input, the names of its dynamic axes.
Axes = Mapping[str, Mapping[int, str]]


class _Wrapper(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, network: torch.nn.Module, call: Callable[..., Any]) -> None:
        super().__init__()
        self.network, self.call = network, call

    def forward(self, *inputs: torch.Tensor) -> Any:
        return self.call(*inputs)


def export(
    network: torch.nn.Module,
    call: Callable[..., Any],
    path: Path,
    sample: Tensors,
    axes: Axes,
    outputs: Sequence[str],
    exporter: str = "script",
    opset: int = 17,
) -> None:
    """`call` takes the inputs in order. No dynamic axis of `sample` may have fewer than 2."""
    if exporter == "dynamo":
        options: dict[str, Any] = {"dynamic_shapes": (tuple(axes[name] for name in sample),)}
    else:
        options = {"dynamic_axes": axes, "dynamo": False}
    with torch.no_grad():
        torch.onnx.export(
            _Wrapper(network, call).eval(),
            tuple(sample.values()),
            path,
            input_names=list(sample),
            output_names=outputs,
            opset_version=opset,
            **options,
        )


def export_by_default(
    network: torch.nn.Module, call: Callable[..., Any], path: Path, sample: Tensors
) -> None:
    """That is with dynamo, fixed shapes, and the weights in a file of their own."""
    torch.onnx.export(
        _Wrapper(network, call).eval(), tuple(sample.values()), path, input_names=list(sample)
    )


def arrays(tensors: Tensors) -> Feeds:
    return {name: tensor.detach().numpy() for name, tensor in tensors.items()}
