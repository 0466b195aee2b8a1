import numpy as np

from testing.matrix import Matrix, Oracle

matrix = Matrix(__file__)


@matrix.recipe("DFT")
def dft(cell):
    for parts in (1, 2):
        inputs = [cell.tensor("T1", (2, 5, parts)), np.array(6, cell.dtype("T2"))]
        yield cell.node(inputs, oracle=Oracle.REFERENCE)


@matrix.recipe("STFT")
def stft(cell):
    step = np.array(3, cell.dtype("T2"))
    inputs = [cell.tensor("T1", (2, 17, 1)), step, cell.tensor("T1", (6,), 0, 1)]
    yield cell.node(inputs, oracle=Oracle.REFERENCE)


@matrix.recipe("BlackmanWindow", "HammingWindow", "HannWindow", "RationalHammingWindow")
def window(cell):
    x = np.arange(8) * np.pi / 4
    rational = (25 - 21 * np.cos(x)) / 46
    decimal = np.float32(0.54) - np.float32(0.46) * np.cos(x)
    expected = {
        "BlackmanWindow": np.blackman(9)[:8].round(15),
        "HammingWindow": decimal if cell.has("alpha") else rational,
        "RationalHammingWindow": rational,
        "HannWindow": np.hanning(9)[:8],
    }[cell.op]
    yield cell.node(
        [np.array(8, cell.dtype("T1"))],
        output_datatype=cell.code("T2"),
        expected=[expected.astype(cell.dtype("T2"))],
    )


@matrix.recipe("MelWeightMatrix")
def mel_weight_matrix(cell):
    sizes = [np.array(each, cell.dtype("T1")) for each in (4, 32, 8192)]
    edges = [np.array(each, cell.dtype("T2")) for each in (64, 4096)]
    yield cell.node([*sizes, *edges], output_datatype=cell.code("T3"), oracle=Oracle.REFERENCE)


test_matrix = matrix.test()
