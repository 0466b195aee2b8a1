"""Devices, under the names that ONNX Runtime gives its execution providers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from tenon import _core
from tenon._errors import InvalidError, UnsupportedError

Provider = str | tuple[str, Mapping[str, Any]]

_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
# These tune ONNX Runtime's allocator and its use of cuDNN.
_WITHOUT_EFFECT = {
    _CPU: {"arena_extend_strategy", "use_arena"},
    _CUDA: {"arena_extend_strategy", "cudnn_conv_algo_search", "do_copy_in_default_stream"},
}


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


def get_available_providers() -> list[str]:
    """The providers that this build can run on, the fastest first."""
    return [_CUDA, _CPU] if _core.has_gpu_kernels() else [_CPU]


def get_device() -> str:
    """The best kind of device that this build can run on."""
    return "GPU" if _core.has_gpu_kernels() else "CPU"


def choose_providers(
    providers: Sequence[Provider] | None, provider_options: Sequence[Mapping[str, Any]] | None
) -> Choice:
    """The CPU by default. All of `providers` must be available: a model never moves silently."""
    if isinstance(providers, str):
        raise InvalidError(f"providers must be a list, such as [{providers!r}]")
    names, tf32 = [], False
    for provider, more in zip_longest(providers or [_CPU], provider_options or ()):
        provider = provider or _CPU
        name, options = (provider, None) if isinstance(provider, str) else provider
        if name not in (available := get_available_providers()):
            raise UnsupportedError(
                f'provider "{name}" is not available; this build has {", ".join(available)}'
            )
        options = {**(options or {}), **(more or {})}
        if name == _CUDA:
            tf32 = str(options.pop("use_tf32", 0)) in ("1", "True")
            if str(options.pop("device_id", 0)) != "0":
                raise UnsupportedError(
                    "Tenon runs on GPU 0; choose a GPU with CUDA_VISIBLE_DEVICES"
                )
        if unknown := options.keys() - _WITHOUT_EFFECT[name]:
            raise UnsupportedError(f"the provider takes no options such as {min(unknown)!r}")
        names.append(name)
    return Choice((_CPU,)) if names[0] == _CPU else Choice(tuple(dict.fromkeys(names)), tf32)
