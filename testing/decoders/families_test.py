"""Tiny random checkpoints of each family, as the builder writes them for the CPU by default."""

import json

import numpy as np
import pytest

import tenon
from testing.decoders import models, oracle
from testing.decoders.loop import Loop

STEPS = 16
# The prompt is longer than the models' windows.
SEQUENCES = np.random.default_rng(0).integers(3, models.WORDS, (6, 11 + STEPS))
PROMPT, FOLLOWING = np.split(SEQUENCES[0], [-STEPS])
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


def runs(engine, folder, short_context=None, sequence=SEQUENCES[0]):
    """Each engine continues its own caches, with the same tokens."""
    loop = Loop(engine(folder), folder, short_context)
    return [loop.run(tokens) for tokens in (sequence[:-STEPS], *sequence[-STEPS:, None])]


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
        steps = (runs(engine, builds / build, sequence=sequence) for sequence in SEQUENCES)
        return np.concatenate([np.hstack([run["logits"] for run in each]) for each in steps])

    exact = logits(oracle.session, "int4-exact")
    ours, theirs = (
        np.linalg.norm(logits(engine, "int4") - exact, axis=2) for engine in (load, oracle.session)
    )
    # A prompt and a single token take different kernels. In either engine, a rounding may send
    # a token to another expert, and the median leaves those few out.
    for part in np.s_[:, :-STEPS], np.s_[:, -STEPS:]:
        assert np.median(ours[part]) <= FACTOR * np.median(theirs[part])


def short_context(builds):
    config = json.loads((builds / "checkpoint/config.json").read_text())
    return config.get("original_max_position_embeddings")


def test_the_decoder_gives_the_same_greedy_tokens(builds):
    folder = builds / "fp32"
    expected = Loop(oracle.session(folder), folder, short_context(builds)).greedy(PROMPT, STEPS)
    assert list(tenon.Decoder(folder).generate(PROMPT, STEPS, stop_ids=())) == expected


@pytest.mark.parametrize("build", ["fp32", "int4-exact"])
def test_the_decoder_has_the_same_logits(builds, build):
    """A random model's greedy tokens may soon repeat, and would then show little of its cache."""
    steps = runs(oracle.session, builds / build, short_context(builds))
    expected = [each["logits"][0, -1] for each in steps]
    tokens, seen = iter([*FOLLOWING, 0]), []

    def sampler(logits):
        seen.append(logits.copy())
        return next(tokens)

    list(tenon.Decoder(builds / build).generate(PROMPT, STEPS + 1, stop_ids=(), sampler=sampler))
    assert_close(np.array(seen), np.array(expected), "logits")
