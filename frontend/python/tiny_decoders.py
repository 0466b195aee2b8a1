"""One small language model in each form that exporters write, and its logits by NumPy."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import onnx

WORDS, CONTEXT, LAYERS = 50, 1200, 2
HEADS, KV_HEADS, SIZE = 4, 2, 8
WIDTH = HEADS * SIZE
WINDOW, SWITCH, SOFTCAP = 6, 12, 2.0

Array = npt.NDArray[Any]

_SHAPES = {"embedding": (WORDS, WIDTH), "places": (CONTEXT, WIDTH), "head": (WIDTH, WORDS)} | {
    f"{name}{layer}": (WIDTH, KV_HEADS * SIZE if name in ("wk", "wv") else WIDTH)
    for name in ("wq", "wk", "wv", "wo", "up", "down")
    for layer in range(LAYERS)
}
_RANDOM = np.random.default_rng(0)
# They are exact in float16.
_WEIGHTS = {
    name: (_RANDOM.normal(size=shape) * (1 if shape[0] != WIDTH else 0.2)).astype(np.float16)
    for name, shape in _SHAPES.items()
}
_INTEGERS = {
    **{"i0": 0, "i1": 1, "i2": 2, "window": WINDOW, "switch": SWITCH},
    **{"v0": [0], "v1": [1], "v2": [2], "last": [-1], "far": [2**62], "recent": [1 - WINDOW]},
    **{"q_heads": [0, 0, HEADS, SIZE], "kv_heads": [0, 0, KV_HEADS, SIZE], "flat": [0, 0, WIDTH]},
    **{"copies": [1, 1, HEADS // KV_HEADS, 1, 1], "joined": [0, HEADS, -1, SIZE]},
}
_FLOATS = {"zero": 0, "hidden": -np.inf, "scale": SIZE**-0.5, "cap": SOFTCAP}
_SWAP = "Transpose<perm = [0, 2, 1, 3]>"


@dataclass(frozen=True)
class Form:
    """
    Attributes:
        attention: "grouped" for GroupQueryAttention, "standard" for Attention, or "plain".
        window: Each token sees only the last few, and the cache holds no more.
        softcap: A plain attention that no fusion recognises.
        fill: If not 0, a plain attention gives hidden keys this score, with Where.
        state: Half of the previous token's embedding is added, from a state of fixed size.
        switch: In a long sequence all positions are embedded otherwise, as with LongRoPE.
        merged: As optimum merges two graphs, of which that with a past hides no key.
        positions: The name and the shape of their input, if there is one.
    """

    attention: str = "plain"
    window: bool = False
    softcap: bool = False
    fill: float = 0
    state: bool = False
    switch: bool = False
    merged: bool = False
    has_mask: bool = True
    positions: str = ""
    tokens: str = "n"
    real: str = "float"
    integer: str = "int64"

    def logits(self, tokens: list[int]) -> Array:
        """Of the last position, from the whole sequence."""
        w = {name: each.astype(float) for name, each in _WEIGHTS.items()}
        n = len(tokens)
        x = w["embedding"][tokens] + w["places"][:n] * (-1 if self.switch and n > SWITCH else 1)
        if self.state:
            x[1:] += x[:-1] / 2
        age = np.arange(n)[:, None] - np.arange(n)
        visible = (age >= 0) & (age < (WINDOW if self.window else n))
        for i in range(LAYERS):
            q, k, v = ((_norm(x) @ w[f"w{each}{i}"]).reshape(n, -1, SIZE) for each in "qkv")
            k, v = (each.repeat(HEADS // KV_HEADS, 1).swapaxes(0, 1) for each in (k, v))
            scores = q.swapaxes(0, 1) @ k.swapaxes(1, 2) / np.sqrt(SIZE)
            weights = np.exp(SOFTCAP * np.tanh(scores) if self.softcap else scores) * visible
            mixed = weights / weights.sum(-1, keepdims=True) @ v
            x = x + mixed.swapaxes(0, 1).reshape(n, WIDTH) @ w[f"wo{i}"]
            x = x + np.maximum(_norm(x) @ w[f"up{i}"], 0) @ w[f"down{i}"]
        return np.asarray(_norm(x[-1]) @ w["head"])

    def save(self, folder: Path, **config: object) -> Path:
        """As optimum does."""
        folder.mkdir(parents=True, exist_ok=True)
        onnx.save(self.model(), folder / "model.onnx")
        config = {"max_position_embeddings": CONTEXT} | config
        (folder / "config.json").write_text(json.dumps(config))
        return folder

    def model(self) -> onnx.ModelProto:
        caches = [f"{kind}{i}" for i in range(LAYERS) for kind in "kv"]
        size = "size" if self.attention == "grouped" else SIZE
        shapes = dict.fromkeys(caches, f"b, {KV_HEADS}, past, {size}")
        shapes |= {"state": f"b, 1, {WIDTH}"} if self.state else {}
        inputs = [f"{self.integer}[b, {self.tokens}] input_ids"]
        inputs += [f"{self.integer}[b, total] attention_mask"] * self.has_mask
        inputs += [f"{self.integer}{self.positions}"] * bool(self.positions)
        inputs += [f"{self.real}[{shape}] past_{name}" for name, shape in shapes.items()]
        inputs += ["bool[1] use_cache_branch"] * self.merged
        outputs = ", ".join([*(f"present_{name}" for name in reversed(shapes)), "logits"])
        nodes = self._nodes(is_causal=True)
        if self.merged:
            nodes = f"""{outputs} = If(use_cache_branch)
                <then_branch = t () => ({outputs}) {{ {self._nodes(is_causal=False)} }},
                 else_branch = e () => ({outputs}) {{ {nodes} }}>"""
        model = onnx.parser.parse_model(f"""
            <ir_version: 10, opset_import: ["": 23, "com.microsoft": 1]>
            g ({", ".join(inputs)}) => ({outputs}) {{ {nodes} }}""")
        dtype = np.float32 if self.real == "float" else np.float16
        floats = _WEIGHTS | _FLOATS | {"gain": np.ones(WIDTH), "half": 0.5, "fill": self.fill}
        arrays = {name: np.asarray(each, dtype) for name, each in floats.items()}
        for name, array in (arrays | _INTEGERS).items():
            model.graph.initializer.append(onnx.numpy_helper.from_array(np.asarray(array), name))
        return model

    def _nodes(self, is_causal: bool) -> str:
        nodes = self._embed() + self._mask(is_causal)
        for i in range(LAYERS):
            nodes += f"""
                a{i} = RMSNormalization(x{i}, gain)
                q{i} = MatMul(a{i}, wq{i}) k{i} = MatMul(a{i}, wk{i}) v_{i} = MatMul(a{i}, wv{i})
                {self._attend(i)}
                o{i} = MatMul(y{i}, wo{i}) r{i} = Add(x{i}, o{i})
                c{i} = RMSNormalization(r{i}, gain)
                u{i} = MatMul(c{i}, up{i}) g{i} = Relu(u{i}) d{i} = MatMul(g{i}, down{i})
                x{i + 1} = Add(r{i}, d{i})"""
        return f"{nodes} final = RMSNormalization(x{LAYERS}, gain) logits = MatMul(final, head)"

    def _embed(self) -> str:
        length = "lengths = Shape(attention_mask) end = Gather(lengths, i1) start = Sub(end, count)"
        if not self.window:
            length = "held = Shape(past_k0) start = Gather(held, i2) end = Add(start, count)"
        nodes = f"""given = Shape(input_ids) count = Gather(given, i1) {length}
            queries = Range(start, end, i1) words = Gather(embedding, input_ids) """
        position = self.positions.rpartition(" ")[2] or "queries"
        if self.positions.count(",") == 2:
            nodes, position = f"{nodes} third = Gather({position}, i2) ", "third"
        nodes += f"where = Gather(places, {position}) "
        nodes += (
            "is_long = Greater(end, switch) turned = Neg(where) at = Where(is_long, turned, where)"
            if self.switch
            else "at = Identity(where)"
        )
        if not self.state:
            return f"{nodes} x0 = Add(words, at) "
        return f"""{nodes} e = Add(words, at) line = Concat<axis = 1>(past_state, e)
            present_state = Slice(line, last, far, v1) before = Slice(line, v0, last, v1)
            echo = Mul(before, half) x0 = Add(e, echo) """

    def _mask(self, is_causal: bool) -> str:
        if self.attention == "grouped":
            return """sums = ReduceSum(attention_mask, v1) sums64 = Cast<to = 7>(sums)
                lasts = Sub(sums64, i1) seqlens = Cast<to = 6>(lasts) all = Cast<to = 6>(end)"""
        return f"""cached = Shape(past_k0) rows = Gather(cached, i2) first = Sub(start, rows)
            keys = Range(first, end, i1) column = Unsqueeze(queries, v1) age = Sub(column, keys)
            seen = {"GreaterOrEqual(age, i0)" if is_causal else "Equal(age, age)"}
            near = Less(age, {"window" if self.window else "end"}) allowed = And(seen, near)
            bias = Where(allowed, zero, hidden)"""

    def _attend(self, i: int) -> str:
        if self.attention == "grouped":
            sliding = f", sliding_window_cache = 1, local_window_size = {WINDOW}" * self.window
            return f"""y{i}, present_k{i}, present_v{i} = com.microsoft.GroupQueryAttention
                <num_heads = {HEADS}, kv_num_heads = {KV_HEADS} {sliding}>
                (q{i}, k{i}, v_{i}, past_k{i}, past_v{i}, seqlens, all)"""
        nodes = f"q4{i} = Reshape(q{i}, q_heads) qh{i} = {_SWAP}(q4{i})"
        for x, new in ((f"k{i}", f"k{i}"), (f"v{i}", f"v_{i}")):
            whole = f"{x}_whole" if self.window else f"present_{x}"
            nodes += f""" {x}_4 = Reshape({new}, kv_heads) {x}_new = {_SWAP}({x}_4)
                {whole} = Concat<axis = 2>(past_{x}, {x}_new) {x}_5 = Unsqueeze({whole}, v2)
                {x}_copies = Expand({x}_5, copies) {x}_all = Reshape({x}_copies, joined)"""
            nodes += f" present_{x} = Slice({whole}, recent, far, v2)" * self.window
        if self.attention == "standard":
            nodes += f" yh{i} = Attention(qh{i}, k{i}_all, v{i}_all, allowed)"
        else:
            capped = f"t{i} = Tanh(s{i}) z{i} = Mul(t{i}, cap)"
            masked = f"Where(allowed, z{i}, fill)" if self.fill else f"Add(z{i}, bias)"
            nodes += f""" kt{i} = Transpose<perm = [0, 1, 3, 2]>(k{i}_all)
                dots{i} = MatMul(qh{i}, kt{i}) s{i} = Mul(dots{i}, scale)
                {capped if self.softcap else f"z{i} = Identity(s{i})"}
                m{i} = {masked} p{i} = Softmax(m{i}) yh{i} = MatMul(p{i}, v{i}_all)"""
        return f"{nodes} y4{i} = {_SWAP}(yh{i}) y{i} = Reshape(y4{i}, flat)"


def words(count: int, seed: int = 0) -> list[int]:
    return list(np.random.default_rng(seed).integers(0, WORDS, count).tolist())


def check_logits(decoder: Any, form: Form, prompt: list[int], count: int) -> list[int]:
    """Continues the prompt with random tokens, and returns the whole."""
    tokens, forced = list(prompt), iter(words(count, seed=len(prompt)))

    def sampler(logits: Array) -> int:
        tolerance = 1e-4 if form.real == "float" else 5e-2
        assert logits.dtype == np.float32
        np.testing.assert_allclose(logits, form.logits(tokens), atol=tolerance)
        tokens.append(next(forced))
        return tokens[-1]

    assert list(decoder.generate(prompt, count, sampler=sampler)) == tokens[len(prompt) :]
    assert len(tokens) == len(prompt) + count
    return tokens


def _norm(x: Array) -> Array:
    return np.asarray(x / np.sqrt((x * x).mean(-1, keepdims=True) + 1e-5))


FORMS = {
    "grouped": Form("grouped"),
    "grouped float16": Form("grouped", real="float16"),
    "grouped int32": Form("grouped", integer="int32", positions="[b, n] position_ids"),
    "sliding": Form("grouped", window=True),
    "hybrid": Form("grouped", state=True, positions="[3, b, n] position_ids"),
    "long rope": Form("grouped", switch=True),
    "plain": Form(positions="[b, n] position_ids"),
    "plain float16": Form(real="float16"),
    "plain without mask": Form(has_mask=False, positions="[n] cache_position"),
    "plain where": Form(fill=-np.inf),
    "plain filled": Form(fill=-1e9),
    "plain unfused": Form(softcap=True),
    "plain trimmed": Form(window=True),
    "plain long rope": Form(switch=True),
    "one token": Form(tokens="1"),
    "plain unfused float16": Form(softcap=True, real="float16"),
    "standard": Form("standard"),
    "standard float16": Form("standard", real="float16"),
    "merged": Form(merged=True),
}
