"""Devices, under the names that ONNX Runtime gives its execution providers."""

from collections.abc import Mapping, Sequence
from typing import Any

from tenon._errors import InvalidError, UnsupportedError

Provider = str | tuple[str, Mapping[str, Any]]

DEVICES = {"CPUExecutionProvider": "cpu"}


def get_available_providers() -> list[str]:
    """The providers that this build can run on, the preferred one first."""
    return list(DEVICES)


def choose_provider(providers: Sequence[Provider] | None) -> str:
    """The first of `providers`. All must be available: a model never moves silently."""
    if isinstance(providers, str):
        raise InvalidError(f"providers must be a list, such as [{providers!r}]")
    names = []
    for provider in providers or get_available_providers():
        name, options = (provider, None) if isinstance(provider, str) else provider
        if name not in DEVICES:
            raise UnsupportedError(
                f'provider "{name}" is not available; this build has {", ".join(DEVICES)}'
            )
        if options:
            raise UnsupportedError(f'provider "{name}" takes no options')
        names.append(name)
    return names[0]
