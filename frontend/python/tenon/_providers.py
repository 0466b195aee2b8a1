"""Devices, under the names that ONNX Runtime gives its execution providers."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from tenon import _core
from tenon._errors import InvalidError, UnsupportedError

Provider = str | tuple[str, Mapping[str, Any]]

_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
# These tune ONNX Runtime's allocator and its use of cuDNN.
_WITHOUT_EFFECT = {"arena_extend_strategy", "cudnn_conv_algo_search", "do_copy_in_default_stream"}


@dataclass(frozen=True)
class Choice:
    names: tuple[str, ...]
    tf32: bool = False

    @property
    def device(self) -> str:
        return "cuda" if self.names[0] == _CUDA else "cpu"

    @property
    def falls_back(self) -> bool:
        return len(self.names) > 1

    def options(self) -> dict[str, dict[str, str]]:
        cuda = {"use_tf32": str(int(self.tf32))}
        return {name: cuda if name == _CUDA else {} for name in self.names}


def get_all_providers() -> list[str]:
    """The providers that some build of Tenon has."""
    return [_CUDA, _CPU]


def get_available_providers() -> list[str]:
    """The providers that this build can run on, the fastest first."""
    return [_CUDA, _CPU] if _core.has_gpu_kernels() else [_CPU]


def get_device() -> str:
    """The best kind of device that this build can run on."""
    return "GPU" if _core.has_gpu_kernels() else "CPU"


def choose_providers(
    providers: Sequence[Provider] | None, provider_options: Sequence[Mapping[str, Any]] | None
) -> Choice:
    """The CPU by default. A model never moves silently: a skipped provider gets a warning."""
    if isinstance(providers, str):
        raise InvalidError(f"providers must be a list, such as [{providers!r}]")
    available = get_available_providers()
    chosen: dict[str, dict[str, Any]] = {}
    skipped = []
    for provider, more in zip_longest(providers or [_CPU], provider_options or ()):
        provider = provider or _CPU
        name, options = (provider, None) if isinstance(provider, str) else provider
        if name in available:
            chosen.setdefault(name, {**(options or {}), **(more or {})})
        elif not chosen:
            skipped.append(f'provider "{name}" is not available')
    if not chosen:
        raise UnsupportedError(f"{skipped[0]}; this build has {', '.join(available)}")
    first = next(iter(chosen))
    for problem in skipped:
        warnings.warn(f"{problem}, so the model runs on {first}", stacklevel=3)
    return Choice((_CPU,)) if first == _CPU else Choice(tuple(chosen), _read_tf32(chosen[_CUDA]))


def _read_tf32(options: dict[str, Any]) -> bool:
    """Checks CUDA's other options too."""
    tf32 = str(options.pop("use_tf32", 0)) in ("1", "True")
    if str(options.pop("device_id", 0)) != "0":
        raise UnsupportedError("Tenon runs on GPU 0; choose a GPU with CUDA_VISIBLE_DEVICES")
    # Ignoring it would let a run read inputs that the stream has yet to write.
    if str(options.pop("user_compute_stream", 0)) != "0":
        raise UnsupportedError(
            "Tenon runs on streams of its own; leave out user_compute_stream,"
            " and call IOBinding.synchronize_inputs"
        )
    if unknown := sorted(options.keys() - _WITHOUT_EFFECT):
        warnings.warn(f"these provider options have no effect: {', '.join(unknown)}", stacklevel=4)
    return tf32
