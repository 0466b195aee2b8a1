"""ResNet-50 and BERT-base with random weights, each written once for ONNX and for PyTorch."""

import functools
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from testing.cuda.gpu_check.graph import Graph


@functools.cache
def weights(name: str, shape: tuple[int, ...]) -> NDArray[Any]:
    """Scaled so that a layer keeps the size of its input."""
    normal = np.random.default_rng(zlib.crc32(name.encode())).standard_normal(shape, np.float32)
    return normal * np.float32(np.prod(shape[1:]) ** -0.5 if len(shape) > 1 else 0.1)


class OnnxLayers:
    def __init__(self, graph: Graph, dtype: str) -> None:
        self._graph, self._node, self._dtype = graph, graph.node, dtype

    def weights(self, name: str, *shape: int) -> Any:
        return self._graph.constant(weights(name, shape).astype(self._dtype))

    def conv(self, x: Any, w: Any, b: Any, stride: int, pad: int) -> Any:
        return self._node("Conv", x, w, b, strides=[stride] * 2, pads=[pad] * 4)

    def linear(self, x: Any, w: Any, b: Any) -> Any:
        return self.add(self._node("MatMul", x, self._node("Transpose", w)), b)

    def add(self, a: Any, b: Any) -> Any:
        return self._node("Add", a, b)

    def relu(self, x: Any) -> Any:
        return self._node("Relu", x)

    def gelu(self, x: Any) -> Any:
        return self._node("Gelu", x)

    def max_pool(self, x: Any) -> Any:
        return self._node("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)

    def mean_of_pixels(self, x: Any) -> Any:
        return self._node("Flatten", self._node("GlobalAveragePool", x))

    def embed(self, table: Any, ids: Any) -> Any:
        return self._node("Gather", table, ids)

    def layer_norm(self, x: Any, scale: Any, bias: Any) -> Any:
        return self._node("LayerNormalization", x, scale, bias)

    def attend(self, q: Any, k: Any, v: Any, heads: int, size: int) -> Any:
        def reshape(x: str, *shape: int) -> str:
            return self._node("Reshape", x, self._graph.constant(np.array(shape)))

        q, k, v = (
            self._node("Transpose", reshape(x, 0, 0, heads, size), perm=perm)
            for x, perm in ((q, [0, 2, 1, 3]), (k, [0, 2, 3, 1]), (v, [0, 2, 1, 3]))
        )
        scale = self._graph.constant(np.array(size**-0.5, self._dtype))
        weights = self._node("Softmax", self._node("Mul", self._node("MatMul", q, k), scale))
        joined = self._node("Transpose", self._node("MatMul", weights, v), perm=[0, 2, 1, 3])
        return reshape(joined, 0, 0, heads * size)


class TorchLayers:
    linear, add, relu, gelu = map(
        staticmethod, (functional.linear, torch.add, torch.relu_, functional.gelu)
    )
    conv = staticmethod(functional.conv2d)

    def __init__(
        self, device: str, dtype: str, widened: Any = None, channels_last: bool = False
    ) -> None:
        """The weights are rounded to `dtype`, and then held as `widened` if that is given."""
        self._device, self._dtype, self._widened = device, dtype, widened
        self._channels_last = channels_last
        self._held: dict[str, Any] = {}

    def arrange(self, x: Any) -> Any:
        moves = self._channels_last and x.dim() == 4
        return x.contiguous(memory_format=torch.channels_last) if moves else x

    def weights(self, name: str, *shape: int) -> Any:
        if name not in self._held:
            rounded = torch.from_numpy(weights(name, shape)).to(
                self._device, getattr(torch, self._dtype)
            )
            self._held[name] = self.arrange(rounded.to(self._widened or rounded.dtype))
        return self._held[name]

    def max_pool(self, x: Any) -> Any:
        return functional.max_pool2d(x, 3, 2, 1)

    def mean_of_pixels(self, x: Any) -> Any:
        return x.mean((2, 3))

    def embed(self, table: Any, ids: Any) -> Any:
        return functional.embedding(ids, table)

    def layer_norm(self, x: Any, scale: Any, bias: Any) -> Any:
        return functional.layer_norm(x, scale.shape, scale, bias)

    def attend(self, q: Any, k: Any, v: Any, heads: int, size: int) -> Any:
        q, k, v = (x.unflatten(2, (heads, size)).transpose(1, 2) for x in (q, k, v))
        return functional.scaled_dot_product_attention(q, k, v).transpose(1, 2).flatten(2)


def _linear(layers: Any, x: Any, name: str, inputs: int, outputs: int) -> Any:
    return layers.linear(
        x, layers.weights(name, outputs, inputs), layers.weights(name + "+", outputs)
    )


def resnet(layers: Any, x: Any, blocks: Sequence[int] = (3, 4, 6, 3)) -> Any:
    """Its batch normalisations are folded into the convolutions, as an export's are."""

    def conv(x: Any, name: str, inputs: int, outputs: int, side: int, stride: int = 1) -> Any:
        w, b = (
            layers.weights(name, outputs, inputs, side, side),
            layers.weights(name + "+", outputs),
        )
        return layers.conv(x, w, b, stride, side // 2)

    x, channels = layers.max_pool(layers.relu(conv(x, "stem", 3, 64, 7, 2))), 64
    for stage, count in enumerate(blocks):
        width = 64 << stage
        for block in range(count):
            name, stride = f"{stage}.{block}.", 2 if stage > 0 and block == 0 else 1
            y = layers.relu(conv(x, name + "a", channels, width, 1))
            y = layers.relu(conv(y, name + "b", width, width, 3, stride))
            y = conv(y, name + "c", width, 4 * width, 1)
            skip = conv(x, name + "skip", channels, 4 * width, 1, stride) if block == 0 else x
            x, channels = layers.relu(layers.add(y, skip)), 4 * width
    return _linear(layers, layers.mean_of_pixels(x), "classes", channels, 1000)


def bert(layers: Any, ids: Any, tokens: int = 128, depth: int = 12) -> Any:
    def norm(a: Any, b: Any, name: str) -> Any:
        return layers.layer_norm(
            layers.add(a, b), layers.weights(name, 768), layers.weights(name + "+", 768)
        )

    x = norm(
        layers.embed(layers.weights("words", 30522, 768), ids),
        layers.weights("places", tokens, 768),
        "embedded",
    )
    for layer in range(depth):
        q, k, v = (_linear(layers, x, f"{layer}{part}", 768, 768) for part in "qkv")
        attended = _linear(layers, layers.attend(q, k, v, 12, 64), f"{layer}o", 768, 768)
        x = norm(attended, x, f"{layer}first")
        hidden = layers.gelu(_linear(layers, x, f"{layer}up", 768, 3072))
        x = norm(_linear(layers, hidden, f"{layer}down", 3072, 768), x, f"{layer}second")
    return x
