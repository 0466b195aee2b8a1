import numpy as np
import pytest

from testing.cases import check_rewrite, constant, onnxruntime_outputs, parse

FUSED = "tenon.PermutedAttention"
PRODUCT = "tenon.PermutedMatMul"
HEADS = "Transpose<perm = [0, 2, 1, 3]>"
KEYS = "Transpose<perm = [0, 1, 3, 2]>"
SCORES = f"t = {KEYS}(k) s = MatMul(q, t)"
MASKED = f"{SCORES} m = Add(s, mask) p = Softmax(m)"
WEIGH = "p = Softmax(m) y = MatMul(p, v)"
GUARDED = f"{MASKED} bad = IsNaN(p) g = Where(bad, zero, p) y = MatMul(g, v)"


def graph(body, q="n, 4, 4, 8", k="n, 4, 4, 8", v=None, mask="n, 1, 1, 4", more=""):
    inputs = f"float[{q}] q, float[{k}] k, float[{v or k}] v, float[{mask}] mask"
    constants = """float zero = {0}, float root = {2.5}, int64[1] two = {2},
        int64[5] copies = {1, 1, 2, 1, 1}, int64[4] joined = {0, 4, -1, 8}, int64[1] one = {1},
        int64[5] rounds = {1, 2, 1, 1, 1}"""
    return f"g ({inputs}) => (float[] y{more}) <{constants}> {{ {body} }}"


@pytest.mark.parametrize(
    ("body", "ops"),
    [
        (f"{SCORES} p = Softmax(s) y = MatMul(p, v)", FUSED),
        (GUARDED, FUSED),
        (
            f"a = {HEADS}(q) b = Transpose<perm = [0, 2, 3, 1]>(k) c = {HEADS}(v) s = MatMul(a, b) "
            f"d = Div(s, root) m = Add(mask, d) p = Softmax(m) o = MatMul(p, c) y = {HEADS}(o)",
            FUSED,
        ),
        (f"{SCORES} p = Softmax<axis = 2>(s) y = MatMul(p, v)", f"{PRODUCT} Softmax {PRODUCT}"),
        (f"{SCORES} p = Softmax(s) u = {KEYS}(p) y = MatMul(u, v)", f"{PRODUCT} Softmax {PRODUCT}"),
        (f"{MASKED} o = MatMul(p, v) y = Mul(o, root)", f"{PRODUCT} Add Softmax {PRODUCT}"),
        (f"{SCORES} a = Add(s, mask) m = Add(root, a) {WEIGH}", f"Add {FUSED}"),
        (
            f"{SCORES} a = Add(s, mask) b = Add(a, root) m = Add(b, mask) {WEIGH}",
            f"Add Add {FUSED}",
        ),
        (f"{SCORES} d = Div(s, root) h = Tanh(d) c = Mul(h, root) m = Add(c, mask) {WEIGH}", FUSED),
        (f"{SCORES} h = Tanh(s) m = Mul(root, h) {WEIGH}", FUSED),
        (
            f"{SCORES} u = {KEYS}(v) r = MatMul(q, u) a = Add(s, r) m = Add(a, mask) {WEIGH}",
            f"{PRODUCT} Add {FUSED}",
        ),
        (f"{SCORES} h = Tanh(s) m = Mul(h, zero) {WEIGH}", f"{PRODUCT} Tanh Mul Softmax {PRODUCT}"),
    ],
)
def test_attention(body, ops):
    check_rewrite(graph(body), ops)


@pytest.mark.parametrize(
    "shapes",
    [
        {"q": "2, 3, 70, 8", "k": "2, 3, 131, 8", "v": "2, 3, 131, 19", "mask": "70, 131"},
        {"q": "2, 3, 1, 8", "k": "1, 1, 9, 8", "mask": "1"},
        {"q": "1, 1, 1, 8", "k": "1, 1, 9, 8", "v": "2, 1, 9, 5", "mask": "3, 5, 1"},
        {"q": "1, 2, 3, 8", "k": "1, 2, 1, 8", "v": "1, 2, 6, 8", "mask": "6"},
    ],
    ids=str,
)
def test_everything_broadcasts(shapes):
    check_rewrite(graph(f"{MASKED} y = MatMul(p, v)", **shapes), FUSED)


@pytest.mark.parametrize(
    "weigh",
    [
        f"u = {KEYS}(p) y = MatMul(v, u)",
        f"u = {KEYS}(p) o = MatMul(v, u) y = {HEADS}(o)",
        f"u = {KEYS}(v) o = MatMul(p, u) y = {KEYS}(o)",
    ],
)
@pytest.mark.parametrize("pixels", [20, 260])
def test_heads_whose_channels_come_first(pixels, weigh):
    body = f"t = {KEYS}(q) s = MatMul(t, k) p = Softmax(s) {weigh}"
    text = graph(body, q=f"1, 2, 5, {pixels}", k=f"1, 2, 5, {pixels + 3}")
    unfused = f"{PRODUCT} Softmax {PRODUCT}" + " Transpose" * weigh.endswith(f"{KEYS}(o)")
    check_rewrite(text, f"{'Transpose ' * 3}{FUSED} Transpose" if pixels > 256 else unfused)


@pytest.mark.parametrize(
    ("masking", "mask", "ops"),
    [
        ("w = Reshape(s, view) a = Add(w, mask)", "1, 3, 1, 9, 9", f"Squeeze {FUSED}"),
        (
            "b = Add(s, bias) w = Reshape(b, view) once = Add(w, mask) a = Add(mask, once)",
            "1, 3, 1, 9, 9",
            f"Add Squeeze Add {FUSED}",
        ),
        (
            "w = Reshape(s, view) a = Add(w, mask)",
            "2, 1, 1, 9, 9",
            f"{PRODUCT} Reshape Add Reshape Softmax {PRODUCT}",
        ),
    ],
    ids=["once", "twice after a bias", "for each image"],
)
def test_a_mask_for_each_window(masking, mask, ops):
    body = f"""view = Constant<value_ints = [-1, 3, 2, 9, 9]>()
        flat = Constant<value_ints = [-1, 2, 9, 9]>() {SCORES} {masking} m = Reshape(a, flat)"""
    text = graph(f"{body} {WEIGH}", q="6, 2, 9, 8", k="6, 2, 9, 8", mask=mask)
    check_rewrite(text, ops, bias=(1, 2, 9, 9))


@pytest.mark.parametrize(
    ("factors", "keys", "ops"),
    [
        ((4, 1, 1), 9, f"Mul {FUSED}"),
        ((2, 4, 1, 1), 9, f"Mul {FUSED}"),
        ((4, 1, 9), 9, f"{PRODUCT} Mul Softmax {PRODUCT}"),
        ((4, 1, 1), 3, f"{PRODUCT} Mul Softmax {PRODUCT}"),
    ],
)
def test_a_temperature_for_each_head(factors, keys, ops):
    body = f"a = {HEADS}(q) t = {KEYS}(k) s = MatMul(a, t) m = Mul(s, factors) {WEIGH}"
    check_rewrite(graph(body, q="2, 5, 4, 8", k=f"2, 4, {keys}, 8"), ops, factors=factors)


def test_layers_share_the_sum_of_their_biases():
    layers = " ".join(
        f"""t{i} = {KEYS}(k) s{i} = MatMul({x}, t{i}) a{i} = Add(s{i}, mask) m{i} = Add(a{i}, root)
        p{i} = Softmax(m{i}) {y} = MatMul(p{i}, v)"""
        for i, (x, y) in enumerate(["qh", "hy"])
    ).replace(f"t1 = {KEYS}(k)", f"t1 = {KEYS}(v)")
    check_rewrite(graph(layers), f"Add {FUSED} {FUSED}")


FILLS = {"-inf": -np.inf, "lowest": np.finfo(np.float32).min, "-1e9": -1e9, "-1e4": -1e4}


@pytest.mark.parametrize("fill", FILLS)
@pytest.mark.parametrize("flags", ["2, 1, 37, 41", "3, 37, 41", "2, 1, 1, 41", "37, 1"])
@pytest.mark.parametrize(
    ("masking", "ops"),
    [
        ("m = Where(flags, s, fill)", ""),
        ("m = Where(flags, fill, s)", "Not"),
        ("w = Where(flags, s, fill) m = Add(w, bias)", "Add Where"),
        ("w = Add(bias, s) m = Where(flags, fill, w)", "Where Where"),
    ],
    ids=["kept", "hidden", "then a bias", "after a bias"],
)
def test_a_mask_that_where_applies(masking, ops, flags, fill):
    random = np.random.default_rng(0)
    q, k, v = (random.normal(size=(2, 3, n, 8)).astype(np.float32) for n in (37, 41, 41))
    # In these rows and heads, a hidden key outweighs the others or would spoil them.
    q[0, 1, 5], k[0, 1] = -3000, 1
    k[1, 2, 7] = np.nan
    bias = random.normal(size=(2, 1, 1, 41)).astype(np.float32)
    bias[1, ..., :2], bias[1, ..., 2:20] = -np.inf, np.finfo(np.float32).min
    marks = random.random([int(each) for each in flags.split(",")]) < 0.5
    rows = marks.reshape(-1, marks.shape[-1])
    rows[1], rows[2:3], rows[3:4] = True, False, np.arange(rows.shape[1]) < 20
    inputs = {"q": q, "k": k, "v": v, "bias": bias}
    typed = ", ".join(f"float{list(each.shape)} {name}" for name, each in inputs.items())
    text = f"""g ({typed}, bool[{flags}] flags) => (float[] y)
        {{ {SCORES} {masking} p = Softmax(m) y = MatMul(p, v) }}"""
    case = parse(text, opset=18, **inputs, flags=marks, fill=constant(FILLS[fill], np.float32))
    assert case.optimized_ops() == [*ops.split(), FUSED]

    is_kept = marks == ("flags, s," in masking)
    with np.errstate(all="ignore"):
        scores, number = q @ k.swapaxes(2, 3), np.float32(FILLS[fill])
        scores = np.where(is_kept, scores + bias if ops == "Where Where" else scores, number)
        scores = scores + bias if ops == "Add Where" else scores
        weights = np.exp(scores - scores.max(-1, keepdims=True))
        case.check(weights / weights.sum(-1, keepdims=True) @ v, rtol=1e-5, atol=2e-5)


@pytest.mark.parametrize("bias_rows", [1, 300])
def test_rows_of_padding_attend_to_every_key(bias_rows):
    random = np.random.default_rng(0)
    q, k, v = np.float32(random.normal(size=(3, 2, 2, 300, 8)))
    is_real = np.arange(300) < [[20], [150]]
    flags = (is_real[:, :, None] & is_real[:, None, :])[:, None]
    bias = np.float32(random.integers(-2, 3, (bias_rows, 300)))
    text = f"""g (float[2, 2, 300, 8] q, float[2, 2, 300, 8] k, float[2, 2, 300, 8] v,
        bool[2, 1, 300, 300] flags, float[{bias_rows}, 300] bias) => (y) <float fill = {{-1e4}}> {{
        t = Transpose<perm = [0, 1, 3, 2]>(k) s = MatMul(q, t) w = Where(flags, s, fill)
        m = Add(w, bias) p = Softmax(m) y = MatMul(p, v) }}"""
    case = parse(text, opset=18, q=q, k=k, v=v, flags=flags, bias=bias)
    scores = np.where(flags, np.float64(q) @ k.swapaxes(2, 3), -1e4) + bias
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    case.check(np.float32(weights / weights.sum(-1, keepdims=True) @ v), atol=1e-5)
    assert "tenon.PermutedAttention" in case.optimized_ops()


@pytest.mark.parametrize("fill", ["zero", "q"])
def test_a_where_that_hides_nothing_stays(fill):
    body = f"{SCORES} c = Less(mask, zero) m = Where(c, s, {fill}) p = Softmax(m) y = MatMul(p, v)"
    text = graph(body, q="n, 4, 4, 4", k="n, 4, 4, 4")
    check_rewrite(text, f"{PRODUCT} Less Where Softmax {PRODUCT}")


def test_weights_that_are_an_output_stay():
    text = graph(f"{MASKED} y = MatMul(p, v)", more=", float[] p")
    check_rewrite(text, f"{PRODUCT} Add Softmax {PRODUCT}")


@pytest.mark.parametrize("body", [GUARDED, f"{MASKED} y = MatMul(p, v)"], ids=["zero", "NaN"])
@pytest.mark.parametrize("hidden_key", [0.5, np.nan])
def test_a_query_that_sees_no_key(body, hidden_key):
    q, k, v = np.random.default_rng(0).random((3, 2, 4, 4, 8), np.float32)
    k[:, 0, 1] = hidden_key
    mask = np.float32([[-np.inf] * 4, [0, -np.inf, 1, 0]]).reshape(2, 1, 1, 4)
    case = parse(graph(body), opset=18, q=q, k=k, v=v, mask=mask)
    assert case.optimized_ops() == [FUSED]
    case.check(*onnxruntime_outputs(case))


@pytest.mark.parametrize(
    ("axis", "counts", "ops"),
    [("two", "copies", FUSED), ("one", "rounds", f"{'Unsqueeze Expand Reshape ' * 2}{FUSED}")],
    ids=["each head in turn", "all heads twice"],
)
def test_shared_heads(axis, counts, ops):
    repeats = " ".join(
        f"{x}1 = Unsqueeze({x}, {axis}) {x}2 = Expand({x}1, {counts}) {x}3 = Reshape({x}2, joined)"
        for x in "kv"
    )
    body = f"{repeats} t = {KEYS}(k3) s = MatMul(q, t) p = Softmax(s) y = MatMul(p, v3)"
    check_rewrite(graph(body, q="2, 4, 3, 8", k="2, 2, 5, 8"), ops)


PLAIN = f"t = {KEYS}(k3) s = MatMul(q, t) p = Softmax(s) y = MatMul(p, v3)"
STANDARD = "y = Attention(q, k3, v3)"


@pytest.mark.parametrize(("attention", "op"), [(PLAIN, FUSED), (STANDARD, "Attention")])
@pytest.mark.parametrize("copy", ["Expand", "Tile"])
def test_heads_that_either_operator_repeats(copy, attention, op):
    repeats = " ".join(
        f"{x}1 = Unsqueeze({x}, two) {x}2 = {copy}({x}1, copies) {x}3 = Reshape({x}2, joined)"
        for x in "kv"
    )
    check_rewrite(graph(f"{repeats} {attention}", q="2, 4, 3, 8", k="2, 2, 5, 8"), op, opset=23)


@pytest.mark.parametrize("attention", [PLAIN, STANDARD])
def test_caches_that_dynamo_repeats(attention):
    """The extents of both come from the queries and from the past keys."""
    repeats = " ".join(
        f"""{x}0 = Concat<axis = 2>(past_{x}, {x}) {x}1 = Unsqueeze({x}0, two)
        {x}2 = Expand({x}1, spread) {x}3 = Reshape<allowzero = 1>({x}2, joined)"""
        for x in "kv"
    )
    text = f"""g (float[b, 4, n, 8] q, float[b, 2, p, 8] past_k, float[b, 2, p, 8] past_v)
        => (float[] y, float[] k0, float[] v0)
        <int64[1] zero = {{0}}, int64[1] one = {{1}}, int64[1] two = {{2}}, int64[1] four = {{4}},
         int64[1] size = {{8}}> {{
        k = Slice(q, zero, two, one) v = Slice(q, two, four, one)
        b = Shape<end = 1>(q) n = Shape<start = 2, end = 3>(q)
        held = Shape<start = 2, end = 3>(past_k) total = Add(held, n)
        spread = Concat<axis = 0>(b, two, two, total, size)
        joined = Concat<axis = 0>(b, four, total, size) {repeats} {attention} }}"""
    random = np.random.default_rng(0)
    q, k, v = (random.random((3, *each, 8), np.float32) for each in [(4, 2), (2, 5), (2, 5)])
    case = parse(text, opset=23, q=q, past_k=k, past_v=v)
    assert "Expand" not in case.optimized_ops()
    case.check(*onnxruntime_outputs(case), rtol=1e-5, atol=1e-5)
    parse(text, opset=23, q=q, past_k=k, past_v=v[:, :, 1:]).refused("")
