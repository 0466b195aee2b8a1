"""Holds each model of the zoo to ONNX Runtime, and prints the table of docs/models.md."""

import argparse
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

import tenon
from testing.zoo.generation import greedy_tokens
from testing.zoo.models import EXACT, MODELS, TOLERANCE, Model

# How much further than ONNX Runtime's a result of reduced precision may be from the original's.
MOST_RATIO = 1.1
STEPS = 16
# These are known to miss TOLERANCE, for the reasons in docs/models.md. The table says so, and the
# run fails only past the figure here.
KNOWN_MISSES = {"piper": 1e-3, "whisper_encoder": 5e-4}


def _tensors(outputs: list[Any]) -> Iterator[NDArray[Any]]:
    """A sequence of maps becomes its keys and its values."""
    for output in outputs:
        if isinstance(output, list):
            yield np.array([sorted(each) for each in output])
            yield np.array([[each[key] for key in sorted(each)] for each in output], np.float32)
        else:
            yield output


def _peer(model: Model) -> Any:
    # With this fusion it cannot load a float16 BERT.
    return onnxruntime.InferenceSession(
        model.path, disabled_optimizers=["SimplifiedLayerNormFusion"]
    )


def _results(session: Any, model: Model) -> list[NDArray[Any]]:
    """One session serves all cases, and so has to follow the changes of shape."""
    results: list[NDArray[Any]] = []
    for feeds in map(model.feeds, model.cases):
        results += _tensors(session.run(None, feeds))
        if "past.0" in feeds:
            steps = islice(greedy_tokens(session, feeds), STEPS)
            results.append(np.hstack([tokens for tokens, _ in steps]))
    return results


def _errors(actual: list[NDArray[Any]], expected: list[NDArray[Any]]) -> Iterator[NDArray[Any]]:
    """Of each float result, as a share of its largest value."""
    for ours, theirs in zip(actual, expected, strict=True):
        if (ours.dtype, ours.shape) != (theirs.dtype, theirs.shape):
            raise AssertionError(f"{ours.dtype}{ours.shape} is not {theirs.dtype}{theirs.shape}")
        if ours.dtype.kind == "f":
            yield np.abs(ours - theirs).ravel() / np.abs(theirs).max()


def _verdict(model: Model, error: float, remark: str = "") -> tuple[str, bool]:
    if TOLERANCE < error <= KNOWN_MISSES.get(model.name, 0):
        return f"{error:.0e}{remark} (misses {TOLERANCE:.0e})", True
    return f"{error:.0e}{remark}", bool(error <= TOLERANCE)


def judge(model: Model) -> tuple[str, bool]:
    ours, theirs = (
        _results(tenon.InferenceSession(model.path), model),
        _results(_peer(model), model),
    )
    if model.original:
        truth = _results(_peer(MODELS[model.original]), model)
        own, peer = (
            np.linalg.norm(np.hstack(list(_errors(each, truth)))) for each in (ours, theirs)
        )
        return f"{own / peer:.2f} times its error", bool(own <= MOST_RATIO * peer)
    if (model.folder / EXACT).exists():
        error, peer_error = (
            np.hstack(list(_errors(each, list(np.load(model.folder / EXACT).values())))).max()
            for each in (ours, theirs)
        )
        return _verdict(model, error, f" from float64, where ONNX Runtime is {peer_error:.0e}")
    error = np.hstack(list(_errors(ours, theirs))).max()
    pairs = zip(ours, theirs, strict=True)
    if any(a.dtype.kind != "f" and not np.array_equal(a, b) for a, b in pairs):
        return f"{error:.0e}, and other labels or tokens", False
    return _verdict(model, error)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    onnxruntime.set_default_logger_severity(3)
    print("| model | weights | beside ONNX Runtime |\n| --- | --- | --- |")
    all_agree = True
    for model in (MODELS[name] for name in parser.parse_args().models):
        try:
            text, agrees = judge(model)
        except (AssertionError, tenon.Error) as error:
            text, agrees = str(error), False
        all_agree &= agrees
        weights = "trained" if model.is_trained else "random"
        print(f"| {model.name} | {weights} | {text}{'' if agrees else ' (fails)'} |", flush=True)
    sys.exit(not all_agree)


if __name__ == "__main__":
    main()
