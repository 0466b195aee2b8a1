"""Devices, under the names that ONNX Runtime gives its execution providers."""

from collections.abc import Mapping, Sequence
from typing import Any

from tenon._errors import InvalidError, UnsupportedError

Provider = str | tuple[str, Mapping[str, Any]]

DEVICES = {"CPUExecutionProvider": "cpu"}


def get_available_providers() -> list[str]:
    """The providers that this build can run on, the preferred one first."""
    return list(DEVICES)


def get_device() -> str:
    """The best kind of device that this build can run on."""
    return "CPU"


def choose_provider(
    providers: Sequence[Provider] | None, provider_options: Sequence[Mapping[str, Any]] | None
) -> str:
    """The first of `providers`. All must be available: a model never moves silently."""
    if isinstance(providers, str):
        raise InvalidError(f"providers must be a list, such as [{providers!r}]")
    for each in provider_options or ():
        _check_options(each)
    names = []
    for provider in providers or get_available_providers():
        name, options = (provider, None) if isinstance(provider, str) else provider
        if name not in DEVICES:
            raise UnsupportedError(
                f'provider "{name}" is not available; this build has {", ".join(DEVICES)}'
            )
        _check_options(options or {})
        names.append(name)
    return names[0]


def _check_options(options: Mapping[str, Any]) -> None:
    # These tune ONNX Runtime's allocator.
    if unknown := options.keys() - {"arena_extend_strategy", "use_arena"}:
        raise UnsupportedError(f"the provider takes no options such as {min(unknown)!r}")
