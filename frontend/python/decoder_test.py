import json
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from types import SimpleNamespace

import numpy as np
import onnx
import onnxruntime
import pytest

import tenon
from frontend.python.tiny_decoders import CONTEXT, FORMS, SWITCH, WORDS, check_logits, words
from tenon._sampling import make_sampler

PROMPT = [3, 14, 15, 9, 26, 5, 35, 8]
PLAIN = FORMS["plain"]


@pytest.fixture
def runs(monkeypatch):
    """Notes the number of tokens of each run, and the steps of the last."""
    noted = SimpleNamespace(lengths=[], steps=[], error=None)

    class Runner(tenon._core.DecoderRunner):
        def run(self, tokens, start, _):
            if noted.error:
                raise noted.error
            noted.lengths.append(len(tokens))
            noted.steps = []
            return super().run(tokens, start, noted.steps)

    monkeypatch.setattr(tenon._core, "DecoderRunner", Runner)
    return noted


def greedy(form, prompt, count):
    tokens = list(prompt)
    for _ in range(count):
        tokens.append(int(form.logits(tokens).argmax()))
    return tokens[len(prompt) :]


@pytest.fixture
def decoder(tmp_path):
    return tenon.Decoder(PLAIN.save(tmp_path))


@pytest.mark.parametrize("level", ["ORT_ENABLE_ALL", "ORT_DISABLE_ALL"])
@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_logits_of_the_whole_sequence(name, level, tmp_path):
    form = FORMS[name]
    options = tenon.SessionOptions(graph_optimization_level=tenon.GraphOptimizationLevel[level])
    decoder = tenon.Decoder(form.save(tmp_path), options)
    # The caches grow several times, and a sliding one overflows.
    tokens = check_logits(decoder, form, PROMPT[:2], 80)
    for prompt in tokens + PROMPT, tokens[:40] + PROMPT, tokens[:5], tokens[:20], [7], words(600):
        check_logits(decoder, form, prompt, 3)


@pytest.mark.parametrize(
    ("name", "long_prompt", "next_turn", "edited_turn"),
    [
        ("grouped", [512, 512, 76], [4], [4]),
        ("plain", [512, 512, 76], [4], [4]),
        ("sliding", [512, 512, 76], [4], [12]),
        ("plain trimmed", [512, 512, 76], [4], [12]),
        ("hybrid", [512, 512, 76], [4], [12]),
        ("long rope", [512, 512, 76], [4], [SWITCH]),
        ("merged", [1100], [1104], [12]),
        ("one token", [1] * 1100, [1] * 4, [1] * 4),
    ],
)
def test_only_new_tokens_are_run(name, long_prompt, next_turn, edited_turn, tmp_path, runs):
    decoder = tenon.Decoder(FORMS[name].save(tmp_path))
    prompt = words(1100)
    answer = list(decoder.generate(prompt, 1))
    list(decoder.generate(prompt + answer + [1, 2, 3], 1))
    list(decoder.generate([*prompt[:8], (prompt[8] + 1) % WORDS, 1, 2, 3], 1))
    assert runs.lengths == long_prompt + next_turn + edited_turn


def test_a_prompt_is_run_past_a_late_switch_at_once(tmp_path, runs):
    model = FORMS["long rope"].model()
    switch = next(each for each in model.graph.initializer if each.name == "switch")
    switch.CopyFrom(onnx.numpy_helper.from_array(np.int64(600), "switch"))
    onnx.save(model, tmp_path / "model.onnx")
    decoder = tenon.Decoder(tmp_path)
    check_logits(decoder, FORMS["long rope"], words(700), 1)
    assert runs.lengths == [601, 99]


def test_a_cache_that_is_fed_back_is_rewound(tmp_path, runs):
    form = FORMS["plain trimmed"]
    decoder = tenon.Decoder(form.save(tmp_path))
    check_logits(decoder, form, PROMPT[:4], 1)
    check_logits(decoder, form, [*PROMPT[:2], 1], 8)
    assert runs.lengths[:2] == [4, 1]


def test_tokens_are_computed_when_asked_for(decoder, runs):
    tokens = decoder.generate(np.int32(PROMPT), 3)
    for expected in [], [8], [8, 1], [8, 1, 1], [8, 1, 1]:
        assert runs.lengths == expected
        next(tokens, None)
    assert list(decoder.generate(PROMPT, 0)) == []
    decoder.reset()
    next(decoder.generate(PROMPT))
    assert runs.lengths == [8, 1, 1, 8]


@pytest.mark.parametrize("name", ["plain", "plain without mask", "plain filled", "standard"])
def test_a_plain_export_copies_no_cache(name, tmp_path, runs):
    decoder = tenon.Decoder(FORMS[name].save(tmp_path))
    list(decoder.generate(PROMPT, 2))
    ops = [op for op, *_ in runs.steps]
    assert ops.count("TensorScatter") == 4
    assert not {"Slice", "Expand"} & set(ops)
    assert all(cache.in_place for cache in decoder._network.caches)


@pytest.mark.parametrize("name", ["plain float16", "standard float16"])
def test_a_plain_export_widens_only_its_new_keys(name, tmp_path):
    decoder = tenon.Decoder(FORMS[name].save(tmp_path))
    assert all(cache.in_place and cache.dtype == np.float32 for cache in decoder._network.caches)


HEADS = {
    "dense": "y = MatMul(x, w) logits = Relu(y)",
    "gated": """h = MatMul(x, w) a, b = Split<axis = -1, num_outputs = 2>(h) c = Mul(a, b)
        d = Slice(w2, zero, half, zero) logits = MatMul(c, d)""",
    "sliced": """h = MatMul(x, w) c = Slice(h, zero, half, last) d = Slice(w2, zero, half, zero)
        logits = MatMul(c, d)""",
    "centred": "h = MatMul(x, w) m = ReduceMean(h, last) logits = Sub(h, m)",
    "flattened": """f = Flatten<axis = 2>(x) h = Gemm(f, w) u = Unsqueeze(h, zero)
        n = LayerNormalization(u, gain) logits = MatMul(n, w2)""",
    "experts": """h = MatMul(x, w) f = Flatten<axis = 2>(h) r = MatMul(f, router)
        logits = com.microsoft.MoE<k = 2>(h, r, fc1, , fc2)""",
}
MIXING_HEADS = {
    "centred over tokens": "h = MatMul(x, w) m = ReduceMean(h, one) logits = Sub(h, m)",
    "normalised over tokens": "h = MatMul(x, w) logits = RMSNormalization<axis = 1>(h, gain)",
    "summed over tokens": "h = MatMul(x, w) s = CumSum(h, axis) logits = Add(h, s)",
    "reversed": "h = MatMul(x, w) r = Slice(h, last, least, one, last) logits = Relu(r)",
    "attending": """t = Transpose<perm = [0, 2, 1]>(x) s = MatMul(x, t) y = MatMul(s, x)
        logits = MatMul(y, w)""",
}


@pytest.mark.parametrize("name", HEADS | MIXING_HEADS)
def test_only_the_last_row_goes_through_the_head(name, tmp_path):
    model = onnx.parser.parse_model(f"""<ir_version: 10, opset_import: ["": 23, "com.microsoft": 1]>
        g (int64[b, n] input_ids, float[b, p, 8] past) => (float[] logits, float[b, t, 8] present)
        <int64[1] zero = {{0}}, int64[1] one = {{1}}, int64[1] last = {{-1}}, int64 axis = {{1}},
         int64[1] half = {{512}}, int64[1] least = {{-9999}}>
        {{ x = Gather(e, input_ids) present = Concat<axis = 1>(past, x)
           {(HEADS | MIXING_HEADS)[name]} }}""")
    random = np.random.default_rng(0)
    shapes = {"e": (WORDS, 8), "w": (8, 1024), "w2": (1024, 64), "gain": 1024}
    shapes |= {"router": (1024, 3), "fc1": (3, 4, 1024), "fc2": (3, 1024, 4)}
    for key, shape in shapes.items():
        array = random.normal(0, 0.3, shape).astype(np.float32)
        model.graph.initializer.append(onnx.numpy_helper.from_array(array, key))
    onnx.save(model, tmp_path / "model.onnx")
    feeds = {"input_ids": np.array([words(500)]), "past": np.zeros((1, 0, 8), np.float32)}
    (expected,) = onnxruntime.InferenceSession(tmp_path / "model.onnx").run(["logits"], feeds)
    # 500 rows of the wide layer take 2 MB.
    options = tenon.SessionOptions(limits={"run_bytes": 2**20} if name in HEADS else {})
    found = []
    next(
        tenon.Decoder(tmp_path, options).generate(
            words(500), sampler=lambda x: found.append(x) or 0
        )
    )
    np.testing.assert_allclose(found[0], expected[0, -1], rtol=1e-4, atol=1e-4)
    if name in HEADS:
        with pytest.raises(tenon.Error, match="run_bytes"):
            tenon.InferenceSession(tmp_path / "model.onnx", options).run(None, feeds)


def test_generators_are_independent(decoder):
    prompts = [PROMPT, PROMPT[:5], [*PROMPT, 1], [2]]
    expected = [greedy(PLAIN, prompt, 20) for prompt in prompts]
    suspended = decoder.generate(PROMPT, 20)
    assert list(islice(suspended, 5)) == expected[0][:5]
    assert list(islice(decoder.generate(PROMPT), 3)) == expected[0][:3]
    in_turns = zip(*(decoder.generate(prompt, 20) for prompt in prompts), strict=True)
    assert np.transpose(list(in_turns)).tolist() == expected
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda prompt: list(decoder.generate(prompt, 20)), prompts * 5)
        assert list(found) == expected * 5
    assert list(suspended) == expected[0][5:]


def test_a_sequence_whose_run_was_interrupted_is_not_reused(decoder, runs):
    tokens = decoder.generate(PROMPT)
    next(tokens)
    runs.error = KeyboardInterrupt
    with pytest.raises(KeyboardInterrupt):
        next(tokens)
    runs.error = None
    assert list(decoder.generate(PROMPT, 2)) == greedy(PLAIN, PROMPT, 2)
    assert runs.lengths == [8, 8, 1]


@pytest.mark.parametrize("name", FORMS)
def test_the_same_prompt_gives_the_same_bits(name, tmp_path):
    decoder, seen = tenon.Decoder(FORMS[name].save(tmp_path)), []

    def spoil(logits):
        seen.append(logits.copy())
        logits.fill(0)
        return 1

    for _ in range(3):
        list(decoder.generate(PROMPT, 30, sampler=spoil))
    np.testing.assert_array_equal(seen, seen[:30] * 3)


def test_with_a_seed_no_other_prompt_is_continued(decoder, runs):
    longer = [*PROMPT, 1, 2]
    for prompt, seed in (PROMPT, None), (longer, None), (longer, 0), (longer, 1), (PROMPT, 0):
        next(decoder.generate(prompt, top_p=0.9, seed=seed))
    assert runs.lengths == [8, 2, 10, 8]


def test_the_context_ends_generation(decoder):
    assert decoder.context_length == CONTEXT
    prompt = words(CONTEXT - 2)
    with pytest.warns(UserWarning, match=f"context of {CONTEXT} tokens is full"):
        assert list(decoder.generate(prompt)) == greedy(PLAIN, prompt, 2)
    decoder.context_length = None
    with pytest.raises(tenon.InvalidError, match=f"{CONTEXT + 1} tokens. That may be past"):
        list(decoder.generate(prompt))


def test_stop_ids(tmp_path):
    expected = greedy(PLAIN, PROMPT, 12)
    stop = expected[3]
    decoder = tenon.Decoder(PLAIN.save(tmp_path, eos_token_id=[WORDS, stop]))
    assert list(decoder.generate(PROMPT, 12)) == expected[: expected.index(stop)]
    assert list(decoder.generate(PROMPT, 12, stop_ids=())) == expected
    assert list(decoder.generate(PROMPT, 12, stop_ids=expected[:1])) == []


BUILDER = {"context_length": 9, "eos_token_id": 4, "decoder": {"filename": "b.onnx"}}
CONFIG = {"config.json": {"n_positions": 7, "eos_token_id": 5}}


@pytest.mark.parametrize(
    ("model", "others", "path", "context", "stops"),
    [
        (
            "b.onnx",
            CONFIG | {"genai_config.json": {"model": BUILDER}, "model.onnx": 0},
            "",
            9,
            (4,),
        ),
        (
            "model.onnx",
            CONFIG | {"generation_config.json": {"eos_token_id": [1, 2]}},
            "",
            7,
            (1, 2),
        ),
        ("onnx/b.onnx", {"genai_config.json": {"model": BUILDER}}, "", 9, (4,)),
        ("onnx/model.onnx", CONFIG | {"onnx/model_q4.onnx": 0}, "", 7, (5,)),
        ("onnx/model_q4.onnx", CONFIG | {"onnx/model.onnx": 0}, "onnx/model_q4.onnx", 7, (5,)),
        ("decoder_model_merged.onnx", {"decoder_model.onnx": 0}, "", None, ()),
        ("only.onnx", {"config.json": {"text_config": CONFIG["config.json"]}}, "", 7, (5,)),
    ],
)
def test_layouts(model, others, path, context, stops, tmp_path):
    (tmp_path / "onnx").mkdir()
    onnx.save(PLAIN.model(), tmp_path / model)
    for name, contents in others.items():
        (tmp_path / name).write_text(json.dumps(contents))
    decoder = tenon.Decoder(str(tmp_path / path))
    assert (decoder.context_length, decoder.stop_ids) == (context, stops)
    assert list(decoder.generate([3], 2, stop_ids=())) == greedy(PLAIN, [3], 2)


@pytest.mark.parametrize(
    ("files", "error", "message"),
    [
        (None, tenon.FileError, "missing"),
        ({}, tenon.FileError, "holds no .onnx file"),
        ({"a.onnx": "", "b.onnx": ""}, tenon.InvalidError, "several models.*a.onnx, b.onnx"),
        ({"config.json": "{"}, tenon.InvalidError, "config.json.*not valid JSON"),
        ({"config.json": "[]"}, tenon.InvalidError, "JSON object"),
        ({"a.onnx": "", "config.json": '{"eos_token_id": "x"}'}, tenon.InvalidError, "eos_token"),
    ],
)
def test_bad_folders(files, error, message, tmp_path):
    for name, text in (files or {}).items():
        (tmp_path / name).write_text(text)
    with pytest.raises(error, match=message):
        tenon.Decoder(tmp_path / "missing" if files is None else tmp_path)


def test_a_folder_of_builds_names_them(tmp_path):
    for build in "cpu/int4", "gpu":
        (tmp_path / build).mkdir(parents=True)
        (tmp_path / build / "model.onnx").touch()
    with pytest.raises(tenon.FileError, match="one of its subfolders: cpu/int4, gpu"):
        tenon.Decoder(tmp_path)


IDS, PAST = "int64[b, n] input_ids", "float[b, p, 8] past"


@pytest.mark.parametrize(
    ("inputs", "outputs", "message"),
    [
        ("float[b, 3] image", "logits", 'no input "input_ids"'),
        ("int64[n] input_ids", "logits", r"shape \[batch, length\]"),
        (f"int64[b, 16] input_ids, {PAST}", "logits, present", "exactly 16 tokens"),
        (f"{IDS}, int64[b, 16] attention_mask, {PAST}", "logits, present", "fixed length"),
        (IDS, "last_hidden_state", 'no output "logits"'),
        (IDS, "logits", "no KV cache"),
        (f"{IDS}, {PAST}", "logits", 'no present output continues "past"'),
        (f"{IDS}, float[b, s, 8] encoded, {PAST}", "logits, present", 'input "encoded"'),
        (f"{IDS}, string[b, n] position_ids, {PAST}", "logits, present", "of type string"),
        (f"{IDS}, float[] past", "logits, present", "declares no axes"),
        (f"{IDS}, float[b, h, p, 8] past", "logits, present", "only one axis can count tokens"),
    ],
)
def test_a_model_that_is_no_decoder(inputs, outputs, message, tmp_path):
    last = inputs.rpartition(" ")[2]
    nodes = " ".join(f"{name} = Identity({last})" for name in outputs.split(", "))
    text = f'<ir_version: 10, opset_import: ["": 23]> g ({inputs}) => ({outputs}) {{ {nodes} }}'
    onnx.save(onnx.parser.parse_model(text), tmp_path / "model.onnx")
    with pytest.raises(tenon.InvalidError, match=message):
        tenon.Decoder(tmp_path)


@pytest.mark.parametrize(
    ("prompt", "arguments", "message"),
    [
        ([], {}, "prompt is empty"),
        ([1] * CONTEXT, {}, f"{CONTEXT} tokens, which leaves no room in the model's context"),
        ([1, WORDS], {}, f"id {WORDS}, which is not in the vocabulary of {WORDS}"),
        ([-1, 1], {}, "id -1"),
        ("text", {}, "list of token ids"),
        ([[1, 2]], {}, "flat list"),
        (np.ones((1, 2), int), {}, "flat list"),
        ([1.0], {}, "token ids"),
        ([1], {"max_tokens": -1}, "max_tokens"),
        ([1], {"max_tokens": 1.5}, "max_tokens"),
        ([1], {"temperature": -0.1}, "temperature"),
        ([1], {"temperature": float("nan")}, "temperature"),
        ([1], {"top_p": 0}, "top_p"),
        ([1], {"top_p": 1.1}, "top_p"),
        ([1], {"top_k": 0}, "top_k"),
        ([1], {"seed": -1}, "seed"),
        ([1], {"stop_ids": 2}, "stop_ids"),
        ([1], {"sampler": 2}, "must be a function"),
        ([1], {"sampler": np.argmax, "top_k": 2}, "takes the place"),
    ],
)
def test_bad_arguments_are_refused_at_once(prompt, arguments, message, decoder):
    with pytest.raises(tenon.InvalidError, match=message):
        decoder.generate(prompt, **arguments)


def test_a_sampler_must_keep_to_the_vocabulary(decoder):
    with pytest.raises(tenon.InvalidError, match="sampler's result has the id -1"):
        next(decoder.generate(PROMPT, sampler=lambda _: -1))
    with pytest.raises(tenon.InvalidError, match="must give a token id, not 1"):
        next(decoder.generate(PROMPT, sampler=lambda _: 1.0))


def test_a_seed_repeats_its_draws(decoder):
    first, again, other = (list(decoder.generate(PROMPT, 30, top_p=0.9, seed=s)) for s in (1, 1, 2))
    assert first == again != other


def probabilities(logits, temperature, top_p, top_k):
    order = np.argsort(-logits)[:top_k]
    weights = np.exp((logits[order] - logits.max()).astype(float) / temperature)
    weights[weights.cumsum() - weights >= (top_p or 1) * weights.sum()] = 0
    return np.bincount(order, weights / weights.sum(), len(logits))


@pytest.mark.parametrize(("size", "spread"), [(12, 1), (5003, 1), (5003, 4)])
@pytest.mark.parametrize(
    "arguments",
    [(1, None, None), (0.5, 0.8, None), (2, 0.99, None), (1.5, None, 5), (1, 0.6, 8), (3, 1, 2000)],
    ids=str,
)
def test_draws_follow_the_distribution(size, spread, arguments):
    logits = np.random.default_rng(size).normal(0, spread, size).astype(np.float32)
    logits[::7] = -np.inf
    expected = probabilities(logits, *arguments)
    sampler = make_sampler(*arguments, seed=0)
    shares = np.bincount([sampler(logits) for _ in range(4000)], minlength=size) / 4000
    assert not shares[expected == 0].any()
    # Kolmogorov and Smirnov's test, at a level of 1e-4, by id and by rank.
    for order in np.arange(size), np.argsort(logits):
        assert abs((shares - expected)[order].cumsum()).max() < 2.23 / np.sqrt(4000)


@pytest.mark.parametrize(
    "arguments", [(1e-300, None, None), (1, 1e-300, None), (0, 0.5, 3), (9, None, 1)], ids=str
)
def test_extreme_arguments_give_the_likeliest(arguments):
    assert make_sampler(*arguments, seed=0)(np.float32([1, -3e38, 3e9, -np.inf, 2])) == 2


@pytest.mark.parametrize("size", [1, 255, 256, 257, 1031])
def test_ties_go_to_the_first_or_are_all_drawn(size):
    logits = np.full(size, -9, np.float32)
    logits[[size // 2, size - 1]] = -2
    assert make_sampler(0, None, None, None)(logits) == size // 2
    sampler = make_sampler(1, 1e-9, None, seed=0)
    assert {sampler(logits) for _ in range(50)} == {size // 2, size - 1}


@pytest.mark.parametrize("temperature", [0, 1])
@pytest.mark.parametrize("logits", [[1, np.nan, 2], [1, np.inf], [-np.inf] * 2], ids=str)
def test_logits_without_meaning_are_an_error(logits, temperature):
    with pytest.raises(tenon.Error, match="gave logits of which"):
        make_sampler(temperature, None, None, 0)(np.float32(logits))
