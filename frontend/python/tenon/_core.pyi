"""The extension module. Element types are numbered as in ONNX."""

import enum
from collections.abc import Sequence
from typing import Any

import numpy.typing as npt

class Kind(enum.Enum):
    NONE = ...
    TENSOR = ...
    SEQUENCE = ...
    MAP = ...

class Value:
    """Nothing, a tensor, a sequence or a map. A tensor exports its bytes as a buffer."""

    @staticmethod
    def of_array(element: int, array: npt.NDArray[Any], /) -> Value:
        """Borrows an array, which must be contiguous, aligned and of that element type."""
    @staticmethod
    def of_strings(shape: Sequence[int], strings: list[object], /) -> Value:
        """Raises `ValueError` unless each is a `str` or `bytes`."""
    @staticmethod
    def of_sequence(items: Sequence[Value], /) -> Value: ...
    @staticmethod
    def of_map(keys: Value, values: Value, /) -> Value: ...
    @property
    def kind(self) -> Kind: ...
    @property
    def element(self) -> int: ...
    @property
    def shape(self) -> list[int]: ...
    def strings(self) -> list[str]: ...
    def scores_by_label(self) -> list[dict[int | str, float]] | None:
        """A quick way through a sequence, if it is what a ZipMap gives."""
    def items(self) -> list[Value]:
        """A sequence's items, or a map's keys and values."""
    def __buffer__(self, flags: int, /) -> memoryview: ...

class ValueInfo:
    @property
    def name(self) -> str: ...
    @property
    def element(self) -> int: ...
    @property
    def map_key(self) -> int: ...
    @property
    def sequence(self) -> bool: ...
    @property
    def optional(self) -> bool: ...
    @property
    def shape(self) -> list[int | str | None]: ...

class Options:
    threads: int
    optimize: bool
    device: str
    cpu_fallback: bool
    tf32: bool
    allow_newer_opsets: bool
    keep_memory: bool
    dims: dict[str, int]
    extra_outputs: list[str]
    def set_limit(self, name: str, value: int, /) -> None: ...
    def set_data_folder(self, path: bytes, /) -> None: ...
    def set_weight_cache(self, path: bytes, /) -> None: ...

class Session:
    @staticmethod
    def load(path: bytes, options: Options, /) -> Session: ...
    @staticmethod
    def load_bytes(model: bytes, options: Options, /) -> Session: ...
    def inputs(self) -> list[ValueInfo]: ...
    def overridable_initializers(self) -> list[ValueInfo]: ...
    def outputs(self) -> list[ValueInfo]: ...
    def metadata(self) -> dict[str, Any]: ...
    def warnings(self) -> list[str]: ...
    def run(
        self,
        feeds: dict[str, Value],
        wanted: Sequence[int],
        flag: StopFlag | None,
        targets: Targets | None,
        spans: list[tuple[str, str, bool, float, float]] | None,
        /,
    ) -> list[Any]:
        """A `Value` for each output that is wanted, or None for one that went to its target.

        If no position is `wanted`, all are. Each step adds to `spans` its operator, its label,
        whether it is on the GPU, and its start and length in milliseconds.
        """

class DecoderCache:
    """frontend/api/decoder_model.h describes this and the next two."""

    input: str
    shape: list[int]
    axis: int | None
    in_place: bool
    window: int

class DecoderLayout:
    caches: list[DecoderCache]
    vocabulary: int | None
    switch_lengths: list[int]

class DecoderModel:
    session: Session
    layout: DecoderLayout
    @staticmethod
    def load(path: bytes, options: Options, /) -> DecoderModel: ...

class DecoderRunner:
    """See frontend/api/decoder_runner.h. It does not keep a borrowed cache alive."""

    def __init__(self, model: DecoderModel, /) -> None: ...
    def cache(self, index: int, /) -> Value: ...
    def set_cache(self, index: int, value: Value, /) -> None: ...
    def run(
        self,
        tokens: Sequence[int],
        start: int,
        spans: list[tuple[str, str, bool, float, float]] | None,
        /,
    ) -> Value: ...

class TokenSampler:
    """See ops/cpu/sampling/token_sampler.h."""

    def __init__(self, temperature: float, top_k: int, top_p: float, seed: int, /) -> None: ...
    def pick(self, logits: npt.NDArray[Any], /) -> int:
        """They are contiguous, and of float32."""

class Targets:
    def __init__(self, outputs: Sequence[tuple[Value, bool]], /) -> None:
        """For each output: a tensor to write it in, or nothing, and whether that is on the GPU."""

class StopFlag:
    is_set: bool

def set_seed(seed: int, /) -> None: ...
def import_bits(capsule: object, /) -> tuple[npt.NDArray[Any], int]:
    """A DLPack tensor as unsigned integers, and its element type."""

def export_bits(bits: npt.NDArray[Any], element: int, /) -> object:
    """The inverse."""

def has_gpu_kernels() -> bool: ...
def is_on_gpu(value: Value, /) -> bool: ...
def gpu_address(value: Value, /) -> int: ...
def gpu_allocate(element: int, shape: Sequence[int], /) -> Value: ...
def gpu_borrow(element: int, shape: Sequence[int], address: int, /) -> Value: ...
def gpu_import(capsule: object, /) -> Value:
    """Over a DLPack tensor, which it keeps alive."""

def gpu_export(value: Value, /) -> object:
    """A DLPack capsule. Its memory outlives it until the GPU has next been waited for."""

def gpu_synchronize() -> None:
    """Waits for every stream of the process."""

def gpu_copy(source: Value, target: Value, /) -> None:
    """Either may be on the host."""
