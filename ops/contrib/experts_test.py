"""MoE and QMoE, against ONNX Runtime, and against NumPy for what only its GPU kernels take."""

import numpy as np
import pytest

from testing.cases import Shapes, constant, node, onnxruntime_outputs, tenon

RANDOM = np.random.default_rng(0)
EXPERTS = 5
GPT_OSS = {
    "activation_type": "swiglu",
    "swiglu_fusion": 1,
    "activation_alpha": 1.702,
    "activation_beta": 1.0,
    "swiglu_limit": 0.7,
    "normalize_routing_weights": 1,
}


def floats(*shape):
    return RANDOM.standard_normal(shape).astype(np.float32)


def packed(codes, bits):
    count = 8 // bits
    codes = np.pad(codes, [(0, 0)] * (codes.ndim - 1) + [(0, -codes.shape[-1] % count)])
    return np.uint8(sum(codes[..., i::count] << bits * i for i in range(count)))


class Layer:
    """One layer of all the experts. `matrix` has the weights that its operands stand for."""

    def __init__(self, outputs, inputs, bits, block_size, has_zeros):
        self.bias, self.scales, self.zeros = floats(EXPERTS, outputs), None, None
        if not bits:
            self.matrix = self.weights = floats(EXPERTS, outputs, inputs) / np.float32(inputs**0.5)
            return
        length = block_size or inputs
        blocks = (EXPERTS, outputs, -(-inputs // length))
        codes = RANDOM.integers(0, 2**bits, (EXPERTS, outputs, inputs))
        zeros = RANDOM.integers(0, 2**bits, blocks) if has_zeros else np.full(blocks, 2**bits // 2)
        scales = floats(*blocks) / np.float32(2**bits * inputs**0.5 / 2)
        block = np.arange(inputs) // length
        self.matrix = (codes - zeros[..., block]) * scales[..., block]
        if not block_size:
            scales, zeros = scales[..., 0], zeros[..., 0]
        self.weights, self.scales = packed(codes, bits), scales
        self.zeros = packed(zeros, bits) if has_zeros else None

    def __call__(self, x):
        return np.einsum("eoi,tei->teo", self.matrix, x) + self.bias


class Mixture:
    """The operands and attributes of a node, which a test may edit."""

    def __init__(self, op, tokens=(2, 9), sizes=(80, 48), fc3=False, zeros=False, **attributes):
        self.op, self.attributes = op, {"k": 2} | attributes
        hidden, inner = sizes
        self.x, self.logits = floats(*tokens, hidden), floats(np.prod(tokens), EXPERTS)
        self.router_weights = None
        width = inner * (2 if attributes.get("swiglu_fusion") else 1)
        shapes = [(width, hidden), (hidden, inner), (inner, hidden)][: 2 + fc3]
        bits = attributes.get("expert_weight_bits", 4) if op == "QMoE" else 0
        self.layers = [
            Layer(
                *shape,
                attributes.get(f"fc{number}_expert_weight_bits", bits),
                attributes.get("block_size"),
                zeros,
            )
            for number, shape in enumerate(shapes, 1)
        ]

    def case(self, store=constant, **options):
        def operands(*names):
            layers = [*self.layers, None][:3]
            arrays = [getattr(layer, name, None) for layer in layers for name in names]
            return [None if each is None else store(each) for each in arrays]

        if self.op == "MoE":
            rest = operands("weights", "bias")
        else:
            rest = [*operands("weights", "scales", "bias"), *operands("zeros"), self.router_weights]
        inputs = [self.x, self.logits, *rest]
        return node(f"com.microsoft.{self.op}", inputs, opset=1, **self.attributes, **options)

    def agree(self, **options):
        case = self.case(**options)
        case.check(*onnxruntime_outputs(case), atol=2e-5)

    def check(self, activation, weights=None):
        """Runs every token through every expert. `weights` is 0 for those not chosen."""
        if weights is None:
            weights = np.exp(self.logits) * (self.logits >= np.sort(self.logits)[:, -2:-1])
            weights /= weights.sum(1, keepdims=True)
        x = self.x.reshape(len(weights), 1, -1).repeat(EXPERTS, 1).astype(float)
        fc1, fc2, *fc3 = self.layers
        results = fc2(activation(fc1(x), *(layer(x) for layer in fc3)))
        y = np.einsum("te,teh->th", weights, results).reshape(self.x.shape)
        self.case().check(np.float32(y), atol=2e-5)


both = pytest.mark.parametrize("op", ["MoE", "QMoE"])


def silu(x):
    return x / (1 + np.exp(-x))


def gelu(x):
    return x / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3)))


@both
@pytest.mark.parametrize(
    "attributes",
    [
        {},
        {"activation_type": "gelu", "k": 1},
        {"activation_type": "silu", "activation_alpha": 2.0, "swiglu_limit": 0.1, "k": EXPERTS},
        {"activation_type": "identity", "normalize_routing_weights": 1},
        {"activation_type": "swiglu", "swiglu_fusion": 1, "k": 3},
        GPT_OSS,
    ],
)
def test_activations_and_routing(op, attributes):
    Mixture(op, **attributes).agree()


@both
@pytest.mark.parametrize("tokens", [(1,), (1, 3), (700,)])
def test_one_token_and_more_than_an_expert_takes_at_once(op, tokens):
    Mixture(op, tokens, (22, 6), **GPT_OSS).agree()


@both
def test_no_tokens(op):
    mixture = Mixture(op, (2, 0))
    mixture.case().check(mixture.x)


@both
def test_weights_that_are_fed_and_no_biases(op):
    mixture = Mixture(op, zeros=True, **GPT_OSS)
    for layer in mixture.layers:
        layer.bias = None
    mixture.agree(store=np.asarray)


@both
def test_equal_and_infinite_logits(op):
    mixture = Mixture(op, (3,))
    mixture.logits = np.float32([[0] * 5, [1, 2, 1, 1, 0], [-np.inf, 300, *[-np.inf] * 3]])
    mixture.agree()


def test_a_logit_that_is_nan_spoils_only_its_token():
    mixture = Mixture("MoE", (3,), normalize_routing_weights=1)
    (y,) = onnxruntime_outputs(mixture.case())
    mixture.logits[1, 2] = y[1] = np.nan
    mixture.case().check(y, atol=2e-5)


@both
def test_experts_that_no_token_chose_do_not_count(op):
    mixture = Mixture(op, **GPT_OSS)
    mixture.logits[:, 3] = -9
    expected = onnxruntime_outputs(mixture.case())
    for layer in mixture.layers:
        (layer.weights if op == "MoE" else layer.scales)[3] = np.nan
    mixture.case().check(*expected, atol=2e-5)


@pytest.mark.parametrize("zeros", [False, True])
@pytest.mark.parametrize("block_size", [None, 16, 32, 128])
@pytest.mark.parametrize("bits", [2, 4, 8])
def test_quantised_weights(bits, block_size, zeros):
    options = {"expert_weight_bits": bits, "block_size": block_size}
    mixture = Mixture("QMoE", zeros=zeros, activation_type="silu", **options)
    mixture.check(silu)
    # With blocks of 8 bits, ONNX Runtime rounds the activations to 8 bits too.
    if bits < 8 or not block_size:
        mixture.agree(shapes=[Shapes.FIXED])


@pytest.mark.parametrize("normalize", [0, 1])
def test_weights_from_another_router(normalize):
    mixture = Mixture("QMoE", normalize_routing_weights=normalize)
    mixture.router_weights = np.abs(floats(*mixture.logits.shape))
    mixture.router_weights[0] = 0
    mixture.agree()


def test_a_negative_weight_counts():
    mixture = Mixture("QMoE", activation_type="silu", k=EXPERTS)
    mixture.router_weights = floats(*mixture.logits.shape)
    mixture.check(silu, mixture.router_weights)


@both
@pytest.mark.parametrize(
    ("attributes", "activation"),
    [
        ({"activation_type": "relu2"}, lambda x: np.maximum(x, 0) ** 2),
        ({"activation_type": "silu", "fc3": True}, lambda x, up: silu(x) * up),
        (
            {"activation_type": "swiglu", "activation_beta": 0.5, "fc3": True},
            lambda x, up: silu(x) * (up + 0.5),
        ),
        (
            {"activation_type": "swiglu", "swiglu_fusion": 2},
            lambda x: silu(x[..., :48]) * x[..., 48:],
        ),
        (
            {"activation_type": "geglu", "swiglu_fusion": 1, "swiglu_limit": 0.5},
            lambda x: gelu(x[..., ::2]) * x[..., 1::2],
        ),
        (
            {"activation_type": "swiglu", "fc3": True}
            | {"swiglu_limit": 0.5, "swiglu_limit_after_activation": 1},
            lambda x, up: np.minimum(silu(x), 0.5) * np.clip(up, -0.5, 0.5),
        ),
    ],
)
def test_gates_that_onnxruntime_has_only_on_a_gpu(op, attributes, activation):
    Mixture(op, normalize_routing_weights=1, **attributes).check(activation)


def test_each_layer_has_its_own_bits():
    bits = {"fc1_expert_weight_bits": 2, "fc3_expert_weight_bits": 8}
    mixture = Mixture("QMoE", fc3=True, zeros=True, activation_type="silu", block_size=16, **bits)
    mixture.check(lambda x, up: silu(x) * up)


@both
def test_the_sparse_mixer(op):
    mixture = Mixture(op, (2,), activation_type="silu", use_sparse_mixer=1)
    mixture.logits = np.float32([[1, 3, 2, 0, -1], [9.9, 0, 10, 9.75, 9.6]])
    # In the second row, 9.9 is within 2% of 10, and 9.75 of 9.9.
    weights = [[0, 1, 1, 0, 0], [1 / (1 + np.exp(-0.15)), 0, 1 / (1 + np.exp(-0.1)), 0, 0]]
    mixture.check(silu, np.array(weights))


@both
@pytest.mark.parametrize("tokens", [1, 40])
def test_threads_change_no_bit(tmp_path, op, tokens):
    case = Mixture(op, (tokens,), (512, 384), k=3, **GPT_OSS).case(shapes=[Shapes.FIXED])
    folder = case.lay_out(tmp_path / "case", Shapes.FIXED, ())
    inputs = [f"--input=x{i}={folder}/test_data_set_0/input_{i}.pb" for i in range(2)]
    for threads in "13":
        options = "--threads", threads, "--output-dir", tmp_path / threads
        tenon("run", folder / "model.onnx", *inputs, *options)
    assert (tmp_path / "1/y0.npy").read_bytes() == (tmp_path / "3/y0.npy").read_bytes()


@pytest.mark.parametrize(
    ("attributes", "why"),
    [
        ({"k": 6}, "k is 6, but there are only 5 experts"),
        ({"k": 3, "use_sparse_mixer": 1}, "needs a k of 2"),
        ({"activation_type": "swiglu"}, "needs fc3 or swiglu_fusion"),
        (GPT_OSS | {"fc3": True}, "there must be no fc3"),
        (GPT_OSS | {"swiglu_limit": -1.0}, "swiglu_limit must not be negative"),
        ({"quant_type": "fp4"}, "quant_type must be int, not fp4"),
        ({"weights_prepacked": 1}, "prepacked for a GPU"),
        ({"expert_weight_bits": 3}, "2, 4 or 8 bits, not 3"),
        ({"block_size": 24}, "a multiple of 16, not 24"),
    ],
)
def test_refused_attributes(attributes, why):
    Mixture("QMoE", **attributes).case().refused(why)


@pytest.mark.parametrize(
    ("layer", "operand", "edit", "why"),
    [
        (0, "weights", lambda x: x[:4], "fc1: input scales must have shape"),
        (0, "weights", lambda x: x[..., 1:], "fc1 must be of 5 experts, each with 48 rows of 80"),
        (0, "scales", lambda x: x[..., 1:], "fc1: input scales must have shape"),
        (1, "zeros", lambda x: x[:, 1:], "fc2: input zero_points must have shape"),
        (1, "bias", lambda x: x[1:], "fc2: input bias must have shape"),
        (2, "scales", lambda x: None, "fc3: the weights need scales"),
        (2, "weights", lambda x: None, "fc3 has other inputs, but no weights"),
        (None, "x", lambda x: x[..., 1:], "fc2 must be of 5 experts, each with 79 rows"),
        (None, "logits", lambda x: x[1:], "router_probs must have shape"),
        (None, "router_weights", lambda x: floats(18, 4), "router_weights must have shape"),
    ],
)
def test_refused_shapes(layer, operand, edit, why):
    mixture = Mixture("QMoE", fc3=True, zeros=True, block_size=16)
    owner = mixture if layer is None else mixture.layers[layer]
    setattr(owner, operand, edit(getattr(owner, operand)))
    mixture.case().refused(why)


def test_empty_experts_are_refused():
    Mixture("MoE", sizes=(8, 0)).case().refused("must not be empty")


@pytest.mark.parametrize("tokens", [(1, 1), (1, 12)])
def test_scales_that_fit_16_bits(tokens):
    mixture = Mixture("QMoE", tokens, block_size=16, **GPT_OSS)
    for layer in mixture.layers:
        layer.scales = np.float32(np.float16(layer.scales))
    mixture.agree()


def test_accuracy_level_4_rounds_each_layers_input():
    def rounded(x):
        blocks = x.reshape(*x.shape[:-1], -1, 16)
        step = np.abs(blocks).max(-1, keepdims=True) / 127
        return (np.rint(blocks / step) * step).reshape(x.shape)

    mixture = Mixture("QMoE", (1, 2), activation_type="identity", block_size=16, accuracy_level=4)
    fc1 = mixture.layers[0]
    x = rounded(mixture.x[0, :, None].repeat(EXPERTS, 1).astype(float))
    mixture.check(lambda _: rounded(fc1(x)))


def test_scales_of_another_type_than_the_input():
    mixture = Mixture("QMoE", block_size=16)
    for layer in mixture.layers:
        layer.scales = np.float32(np.float16(layer.scales))
    expected = onnxruntime_outputs(mixture.case())
    for layer in mixture.layers:
        layer.scales = np.float16(layer.scales)
    mixture.case().check(*expected, atol=2e-5)


def test_weights_without_blocks_round_no_input():
    Mixture("QMoE", accuracy_level=4).check(lambda x: np.maximum(x, 0))
