"""Turns calls of PyTorch into cases, of which it keeps those that ONNX Runtime gets right."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import onnx
import onnxruntime
import torch
from torch.utils._pytree import tree_leaves

from testing.pytorch.cases import Array, Case

NEWEST_SCRIPT_OPSET = 23
NEWEST_DYNAMO_OPSET = 25
# Past its own newest, dynamo tries ONNX's converter, which takes only some operators.
NEWEST_ONNXRUNTIME_OPSET = 28

# Engines agree on these only by chance.
_RANDOM = ("Random", "Bernoulli", "Multinomial", "Dropout")


@dataclass(frozen=True)
class Sample:
    """A function of tensors, which gives tensors in any nesting."""

    name: str
    call: Callable[..., Any]
    inputs: Sequence[torch.Tensor]

    def answer(self) -> list[Array]:
        with torch.no_grad():
            outputs = self.call(*(each.clone() for each in self.inputs))
        return [each.numpy().copy() for each in tree_leaves(outputs)]


class _Together(torch.nn.Module):  # type: ignore[misc]
    """Samples side by side, each with inputs and outputs of its own."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        super().__init__()
        self.samples = samples
        # The exporters find weights only in submodules.
        self.networks = torch.nn.ModuleList(
            each.call for each in samples if isinstance(each.call, torch.nn.Module)
        )

    def forward(self, *inputs: torch.Tensor) -> list[torch.Tensor]:
        rest = iter(inputs)
        outputs: list[torch.Tensor] = tree_leaves(
            [each.call(*islice(rest, len(each.inputs))) for each in self.samples]
        )
        return outputs


def _inputs(samples: Sequence[Sample]) -> dict[str, torch.Tensor]:
    tensors = (tensor for each in samples for tensor in each.inputs)
    return {f"input_{index}": tensor.clone() for index, tensor in enumerate(tensors)}


def _export(samples: Sequence[Sample], file: io.BytesIO | None, **options: Any) -> Any:
    inputs = _inputs(samples)
    with torch.no_grad():
        return torch.onnx.export(
            _Together(samples).eval(),
            tuple(inputs.values()),
            file,
            input_names=list(inputs),
            verbose=False,
            **options,
        )


def _agreed(
    name: str,
    exporter: str,
    model: onnx.ModelProto,
    inputs: dict[str, torch.Tensor],
    answer: list[Array],
) -> Iterator[Case]:
    if any(node.op_type.startswith(_RANDOM) for node in model.graph.node):
        return
    # Dynamo stays at its own opset where it cannot convert a model.
    opset = max((each.version for each in model.opset_import if not each.domain), default=0)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    with suppress(Exception):
        feeds = {each.name: inputs[each.name].numpy() for each in model.graph.input}
        case = Case(name, exporter, opset, model.SerializeToString(), feeds, answer)
        session = onnxruntime.InferenceSession(case.model, options)
        if answer and case.difference(session.run(None, feeds)) is None:
            yield case


def by_script(sample: Sample, opset: int, is_dynamic: bool = False) -> list[Case]:
    """Exports with the TorchScript exporter. `is_dynamic` leaves the inputs' extents open."""
    inputs, file = _inputs([sample]), io.BytesIO()
    axes = {name: list(range(each.ndim)) for name, each in inputs.items() if is_dynamic}
    try:
        answer = sample.answer()
        _export([sample], file, dynamo=False, opset_version=opset, dynamic_axes=axes)
    except Exception:  # The exporters refuse much, with errors of every class.
        return []
    model = onnx.load_from_string(file.getvalue())
    return list(_agreed(sample.name, "script", model, inputs, answer))


def by_dynamo(samples: Sequence[Sample], opset: int, is_dynamic: bool = False) -> list[Case]:
    """Exports the samples as one model and cuts that up, since each export has a high fixed cost.

    If the exporter refuses one of them, there are no cases.
    """
    inputs = _inputs(samples)
    shapes = tuple([torch.export.Dim.AUTO] * each.ndim for each in inputs.values())
    try:
        answers = [each.answer() for each in samples]
        whole = _export(
            samples, None, opset_version=opset, dynamic_shapes=(shapes,) if is_dynamic else None
        ).model_proto
    except Exception:
        return []
    extractor = onnx.utils.Extractor(whole)
    sources, results = iter(whole.graph.input), iter(whole.graph.output)
    cases: list[Case] = []
    for sample, answer in zip(samples, answers, strict=True):
        own_inputs = [each.name for each in islice(sources, len(sample.inputs))]
        own_outputs = [each.name for each in islice(results, len(answer))]
        with suppress(ValueError):
            part = extractor.extract_model(own_inputs, own_outputs) if samples[1:] else whole
            cases += _agreed(sample.name, "dynamo", part, inputs, answer)
    return cases
