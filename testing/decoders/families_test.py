"""Tiny random checkpoints of each family, as the builder writes them for the CPU by default."""

import numpy as np
import pytest

import tenon
from testing.decoders import models, oracle
from testing.decoders.loop import Loop

STEPS = 16
# The prompt is longer than the models' windows.
PROMPT, FOLLOWING = np.split(np.random.default_rng(0).integers(3, models.WORDS, 11 + STEPS), [11])
# As a share of an output's largest value.
TOLERANCE = 1e-4
# How much further from the exact logits than ONNX Runtime's, when activations are rounded to int8.
FACTOR = 1.25


@pytest.fixture(scope="module", params=models.FAMILIES)
def builds(request, tmp_path_factory):
    root = tmp_path_factory.mktemp(request.param)
    models.save_checkpoint(request.param, root / "checkpoint")
    for precision in "fp32", "int4":
        models.build(root / "checkpoint", precision, "cpu", root / precision)
    oracle.exact_copy(root / "int4")
    return root


def load(folder):
    return tenon.InferenceSession(folder / "model.onnx")


def runs(engine, folder):
    """Each engine continues its own caches, with the same tokens."""
    loop = Loop(engine(folder), folder)
    return [loop.run(tokens) for tokens in (PROMPT, *FOLLOWING[:, None])]


def assert_close(actual, expected, label):
    bound = TOLERANCE * np.abs(expected).max(initial=0)
    np.testing.assert_allclose(actual, expected, 0, bound, equal_nan=False, err_msg=label)


@pytest.mark.parametrize("build", ["fp32", "int4-exact"])
def test_logits_and_caches(builds, build):
    ours, theirs = runs(load, builds / build), runs(oracle.session, builds / build)
    for step, (actual, expected) in enumerate(zip(ours, theirs, strict=True)):
        for name in expected:
            assert_close(actual[name], expected[name], f"{name} in step {step}")


def test_int4_is_as_near_to_the_exact_logits_as_in_onnxruntime(builds):
    def logits(engine, build):
        return np.concatenate([each["logits"][0] for each in runs(engine, builds / build)])

    exact = logits(oracle.session, "int4-exact")
    ours, theirs = (
        np.linalg.norm(logits(engine, "int4") - exact, axis=1) for engine in (load, oracle.session)
    )
    # A prompt and a single token take different kernels. In either engine, a rounding may send
    # a token to another expert, and the median leaves those few out.
    for part in slice(len(PROMPT)), slice(len(PROMPT), None):
        assert np.median(ours[part]) <= FACTOR * np.median(theirs[part])
