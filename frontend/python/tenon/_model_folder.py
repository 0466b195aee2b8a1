"""Finds a decoder's file, and reads what the configuration files beside it say."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tenon._errors import FileError, InvalidError

_BUILDER = "genai_config.json"
_CONFIGS = (_BUILDER, "generation_config.json", "config.json")
# Hubs keep the models in a subfolder of this name, and the configuration above it.
_SUBFOLDER = "onnx"
# A decoder that is not merged cannot read a prompt and continue it too.
_USUAL_FILES = ("model.onnx", "decoder_model_merged.onnx")
# The names that transformers' architectures have for the context's length.
_CONTEXT_KEYS = ("max_position_embeddings", "n_positions", "max_seq_len", "seq_length")

Json = dict[str, Any]


@dataclass(frozen=True)
class ModelFolder:
    file: Path
    context_length: int | None
    stop_ids: tuple[int, ...]

    @classmethod
    def read(cls, path: Path) -> "ModelFolder":
        """`path` is a folder or a model's file."""
        folder = path if path.is_dir() else path.parent
        builder, generation, config = (_read_config(folder, name) for name in _CONFIGS)
        builder = _section(builder, "model")
        architecture = config | _section(config, "text_config")
        lengths = [builder.get("context_length"), *map(architecture.get, _CONTEXT_KEYS)]
        stops = [each.get("eos_token_id") for each in (builder, generation, config, architecture)]
        return cls(
            _find_file(folder, builder) if path.is_dir() else path,
            next((each for each in lengths if isinstance(each, int) and each > 0), None),
            _token_ids(next((each for each in stops if each is not None), [])),
        )


def _read_config(folder: Path, name: str) -> Json:
    folder = folder.absolute()
    path = folder / name
    if folder.name == _SUBFOLDER and not path.exists():
        path = folder.parent / name
    try:
        config = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise FileError(f'cannot read "{path}": {error.strerror}') from None
    except ValueError as error:
        raise InvalidError(f'"{path}" is not valid JSON: {error}') from None
    if not isinstance(config, dict):
        raise InvalidError(f'"{path}" does not hold a JSON object')
    return config


def _section(config: Json, key: str) -> Json:
    section = config.get(key)
    return section if isinstance(section, dict) else {}


def _token_ids(stated: object) -> tuple[int, ...]:
    ids = stated if isinstance(stated, list) else [stated]
    if not all(isinstance(each, int) for each in ids):
        raise InvalidError(f"eos_token_id must be a token id or a list of them, not {stated!r}")
    return tuple(ids)


def _find_file(folder: Path, builder: Json) -> Path:
    if isinstance(name := _section(builder, "decoder").get("filename"), str):
        # The name is relative to the configuration, which may lie above the subfolder.
        named = [folder / name, folder / _SUBFOLDER / name, folder / Path(name).name]
        return next((each for each in named if each.exists()), named[0])
    files = sorted(folder.glob("*.onnx")) + sorted(folder.glob(f"{_SUBFOLDER}/*.onnx"))
    for usual in _USUAL_FILES:
        if found := next((each for each in files if each.name == usual), None):
            return found
    if not files:
        # Publishers often put a folder for each device and precision in one repository.
        builds = sorted(
            {
                str(each.parent.relative_to(folder))
                for depth in (1, 2)
                for each in folder.glob("*/" * depth + "*.onnx")
            }
        )
        hint = f"; give one of its subfolders: {', '.join(builds)}" if builds else ""
        raise FileError(f'"{folder}" holds no .onnx file{hint}')
    if len(files) > 1:
        names = ", ".join(str(each.relative_to(folder)) for each in files)
        raise InvalidError(f'"{folder}" holds several models, so give the path of one: {names}')
    return files[0]
