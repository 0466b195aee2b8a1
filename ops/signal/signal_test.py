"""Transforms, windows and the mel filter bank, against NumPy."""

import numpy as np
import pytest
from onnx import TensorProto

from testing.cases import constant, node, reference_outputs

f32 = np.float32
EXACT = {"rtol": 1e-11, "atol": 1e-11}


def signal(*shape):
    return np.random.default_rng(0).uniform(-1, 1, shape)


def joined(parts):
    return parts[..., 0] + 1j * parts[..., 1] if parts.shape[-1] == 2 else parts[..., 0]


def split(values):
    return (
        np.stack([values.real, values.imag], -1) if np.iscomplexobj(values) else values[..., None]
    )


@pytest.mark.parametrize("length", [None, 1, 4, 7, 26])
@pytest.mark.parametrize(
    ("parts", "attributes", "transform"),
    [
        (1, {}, np.fft.fft),
        (2, {}, np.fft.fft),
        (1, {"inverse": 1}, np.fft.ifft),
        (2, {"inverse": 1}, np.fft.ifft),
        (1, {"onesided": 1}, np.fft.rfft),
        (2, {"onesided": 1, "inverse": 1}, np.fft.irfft),
    ],
)
def test_dft(parts, attributes, transform, length):
    x = signal(2, 11, 3, parts)
    case = node("DFT", [x, length, np.int64(-3)], opset=20, **attributes)
    case.check(split(transform(joined(x), length, 1)), **EXACT)


@pytest.mark.parametrize(("opset", "axis"), [(17, 1), (20, 2)])
def test_default_axis(opset, axis):
    x = signal(2, 3, 4, 2)
    node("DFT", [x], opset=opset).check(split(np.fft.fft(joined(x), axis=axis)), **EXACT)


def test_long_prime_length():
    x = f32(signal(200003, 1))
    node("DFT", [x], opset=20).check(f32(split(np.fft.fft(np.float64(x[:, 0])))))


def test_empty_signals():
    node("DFT", [signal(2, 0, 1)], opset=20).check(np.zeros((2, 0, 2)))
    node("DFT", [signal(2, 0, 1), constant(3)], opset=20).check(np.zeros((2, 3, 2)))
    node("DFT", [signal(0, 5, 1)], opset=20, onesided=1).check(np.zeros((0, 3, 2)))


@pytest.mark.parametrize(
    ("shape", "window", "length", "onesided"),
    [
        ((2, 40, 1), None, 13, 1),
        ((2, 40, 1), signal(8), None, 0),
        ((2, 40, 2), signal(8), 8, 0),
        ((2, 40), signal(9), None, 1),
        ((1, 10, 1), None, None, 1),
    ],
)
def test_stft(shape, window, length, onesided):
    x = signal(*shape)
    weights = np.ones(length or shape[1]) if window is None else window
    lines = joined(x) if x.ndim == 3 else x
    frames = np.lib.stride_tricks.sliding_window_view(lines, len(weights), 1)[:, ::3]
    expected = (np.fft.rfft if onesided else np.fft.fft)(frames * weights)
    case = node("STFT", [x, np.int64(3), window, length], opset=17, onesided=onesided)
    case.check(split(expected), **EXACT)


@pytest.mark.parametrize("size", [0, 2, 9])
@pytest.mark.parametrize(
    ("op", "symmetric"), [("HannWindow", np.hanning), ("BlackmanWindow", np.blackman)]
)
def test_windows(op, symmetric, size):
    for periodic in (0, 1):
        case = node(op, [size], opset=17, periodic=periodic, output_datatype=TensorProto.DOUBLE)
        case.check(symmetric(size + periodic)[:size], **EXACT)


@pytest.mark.parametrize("op", ["BlackmanWindow", "HammingWindow", "HannWindow"])
def test_an_integer_window_keeps_its_peak(op):
    node(op, [4], opset=17, output_datatype=TensorProto.INT32).check(np.int32([0, 0, 1, 0]))


def mel(bands, length, rate, lower, upper):
    return node("MelWeightMatrix", [bands, length, rate, f32(lower), f32(upper)], opset=17)


@pytest.mark.parametrize(
    "case", [mel(80, 400, 16000, 0, 8000), mel(5, 511, 44100, 300, 9000), mel(0, 8, 16, 0, 8)]
)
def test_mel_weights(case):
    case.check(*reference_outputs(case))


def test_mel_weights_stop_at_the_last_bin():
    # The corners are at bins 0, 4 and 17 of 9.
    expected = np.interp(np.arange(9), [0, 4, 17], [0, 1, 0])
    mel(1, 16, 5000, 0, 16000).check(f32(expected)[:, None])


REAL, COMPLEX = signal(1, 8, 1), signal(1, 8, 2)


@pytest.mark.parametrize(
    ("case", "message"),
    [
        (node("DFT", [signal(1, 8, 3)], opset=20), r"1 \(real\) or 2 \(complex\), not 3"),
        (node("DFT", [REAL], opset=17, axis=-1), "real and imaginary parts"),
        (node("DFT", [REAL, None, 3], opset=20), "axis 3"),
        (node("DFT", [REAL, 0], opset=20), "dft_length must be at least 1"),
        (node("DFT", [REAL, [4, 4]], opset=20), "dft_length must have one element"),
        (node("DFT", [COMPLEX], opset=20, onesided=1), "needs a real input"),
        (node("DFT", [REAL], opset=20, onesided=1, inverse=1), "needs a complex input"),
        (node("DFT", [COMPLEX[:, :1]], opset=20, onesided=1, inverse=1), "too short"),
        (node("STFT", [REAL, 0, None, 4], opset=17), "frame_step must be at least 1"),
        (node("STFT", [REAL, 1, None, 9], opset=17), "does not fit"),
        (node("STFT", [REAL, 1, signal(3), 4], opset=17), "the window has 3"),
        (node("STFT", [REAL, 1, signal(0)], opset=17), "cannot be empty"),
        (node("HannWindow", [-1], opset=17), "size must be at least 0"),
        (mel(4, 0, 16, 0, 8), "dft_length must be at least 1"),
        (mel(4, 8, 0, 0, 8), "sample_rate must be positive"),
        (mel(4, 8, 16, -1, 8), "not a range of frequencies"),
        (mel(4, 8, 16, 0, np.nan), "not a range of frequencies"),
    ],
)
def test_refusals(case, message):
    case.refused(message)
