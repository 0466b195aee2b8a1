"""The samples with which PyTorch tests its own operators, `op_db`."""

import random
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils._pytree import tree_flatten, tree_unflatten

from testing.pytorch.cases import Case
from testing.pytorch.exporters import (
    NEWEST_DYNAMO_OPSET,
    NEWEST_ONNXRUNTIME_OPSET,
    NEWEST_SCRIPT_OPSET,
    Sample,
    by_dynamo,
    by_script,
)

# For each element type, how many of an operator's samples go to TorchScript and to dynamo.
COUNTS = {
    torch.float32: (24, 8),
    torch.int64: (6, 2),
    torch.float16: (5, 2),
    torch.bool: (4, 1),
    torch.int32: (3, 0),
    torch.uint8: (3, 0),
    torch.float64: (2, 0),
}
# Each float32 sample is also exported at opset 17.
SCRIPT_OPSETS = (9, 11, 13, 14, 16, 18, 20, NEWEST_SCRIPT_OPSET)
DYNAMO_OPSETS = (18, 21, 23, NEWEST_DYNAMO_OPSET, NEWEST_ONNXRUNTIME_OPSET)
MOST_ELEMENTS = 20_000


def _sample(name: str, op: Any, given: Any) -> Sample:
    """The tensors among the arguments become inputs, and all else is fixed."""
    leaves, nesting = tree_flatten(((given.input, *given.args), given.kwargs))

    def call(*tensors: torch.Tensor) -> Any:
        rest = iter(tensors)
        filled = [next(rest) if torch.is_tensor(each) else each for each in leaves]
        arguments, keywords = tree_unflatten(filled, nesting)
        return op.op(*arguments, **keywords)

    return Sample(name, call, [each for each in leaves if torch.is_tensor(each)])


def _suits_onnx(sample: Sample) -> bool:
    with suppress(Exception):
        arrays = [each.numpy() for each in sample.inputs] + sample.answer()
        return all(each.dtype.kind != "c" and each.size <= MOST_ELEMENTS for each in arrays)
    return False


def _samples(op: Any, dtype: torch.dtype, count: int) -> list[Sample]:
    if not count or not op.supports_dtype(dtype, "cpu"):
        return []
    name = f"{op.full_name}, {str(dtype).removeprefix('torch.')}"
    # `sample_inputs` would spend most of the export's time on looking for a test in the stack.
    given = enumerate(op.sample_inputs_func(op, "cpu", dtype, False))
    samples = [_sample(f"{name} sample {index}", op, each) for index, each in given]
    random.Random(f"{name} {count}").shuffle(samples)
    return list(islice(filter(_suits_onnx, samples), count))


def _by_script(op: Any) -> list[Case]:
    draw = random.Random(op.full_name)
    cases: list[Case] = []
    for dtype, (count, _) in COUNTS.items():
        for sample in _samples(op, dtype, count):
            if dtype == torch.float32:
                cases += by_script(sample, 17)
            cases += by_script(sample, draw.choice(SCRIPT_OPSETS), is_dynamic=draw.random() < 0.5)
    return cases


def _by_dynamo(op: Any) -> list[Case]:
    draw = random.Random(op.full_name)
    samples = [each for dtype, (_, count) in COUNTS.items() for each in _samples(op, dtype, count)]
    opset = draw.choice(DYNAMO_OPSETS)
    # One sample that the exporter refuses spoils its batch.
    for count in sorted({len(samples), min(len(samples), 3)} - {0}, reverse=True):
        if cases := by_dynamo(samples[:count], opset):
            return cases
    return []


def groups() -> dict[str, Callable[[], list[Case]]]:
    return {
        f"{op.full_name}.{exporter}": partial(export, op)
        for exporter, export in (("script", _by_script), ("dynamo", _by_dynamo))
        for op in op_db
    }
