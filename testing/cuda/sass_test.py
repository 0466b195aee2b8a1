"""What nvcc makes of the hot kernels, which the emulator cannot show."""

import functools
import os
import re
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pytest

CUOBJDUMP = Path(os.environ["CUOBJDUMP"]).absolute()


class Kernel(NamedTuple):
    name: str
    # Of a thread, on the chip that needs the most. Spills count too.
    local_bytes: int
    # For sm_90.
    instructions: Counter

    def count(self, pattern):
        return sum(count for each, count in self.instructions.items() if re.match(pattern, each))


def dump(source, *options):
    (path,) = Path().rglob(f"{source}.pic.o")
    # It looks for nvdisasm on the path.
    environment = {"PATH": str(CUOBJDUMP.parent)}
    return subprocess.check_output([CUOBJDUMP, *options, path], env=environment, text=True)


@functools.cache
def kernels_of(source):
    local_bytes = Counter()
    for name, size in re.findall(r"Function (\S+):\n.* STACK:(\d+)", dump(source, "-res-usage")):
        local_bytes[name] = max(local_bytes[name], int(size))
    listing = dump(source, "-sass", "-arch", "sm_90")
    opcodes = {
        text.split(maxsplit=1)[0]: re.findall(r"/\*[0-9a-f]+\*/ +(?:@\S+ )?([A-Z][\w.]*)", text)
        for text in listing.split("Function : ")[1:]
    }
    return [Kernel(name, size, Counter(opcodes[name])) for name, size in local_bytes.items()]


def named(source, name):
    """`name` may give the first template argument, if that is a number, as in "MapKernel<4"."""
    stem, _, argument = name.partition("<")
    mangled = f"{len(stem)}{stem}" + (f"ILi{argument}E" if argument else "")
    kernels = [each for each in kernels_of(source) if mangled in each.name]
    assert kernels, f"{source} has no {name}"
    return kernels


def in_registers(kernel):
    return kernel.local_bytes == 0 and kernel.count("LDL|STL") == 0


def loads_packs(kernel):
    return kernel.count(r"(LDG|LDGSTS)\..*128") > 0


def stores_packs(kernel, count=1):
    return kernel.count(r"STG\..*128") >= count


def stores_four_packs(kernel):
    """nvcc has been seen to split just one of a thread's stores."""
    return stores_packs(kernel, 4)


def on_tensor_cores(kernel):
    return kernel.count("HMMA|IMMA") > 0


def never_spins(kernel):
    return kernel.count(r"ATOMS\.CAS") == 0


STREAMS = [in_registers, loads_packs, stores_packs]
MULTIPLIES = [in_registers, loads_packs, on_tensor_cores]
HOT = [
    ("add_cuda_stubs.cc", "MapKernel<4", STREAMS),
    ("add_cuda_stubs.cc", "MapKernel<8", STREAMS),
    ("gelu_cuda_stubs.cc", "MapKernel<4", STREAMS),
    ("gelu_cuda_stubs.cc", "MapKernel<8", STREAMS),
    ("softmax.cu", "SoftmaxRowsKernel", STREAMS),
    ("softmax.cu", "SoftmaxRowsKernel<4", [stores_four_packs]),
    ("layer_norm_rows.cu", "LayerNormRowsKernel", STREAMS),
    ("layer_norm_rows.cu", "LayerNormRowsKernel<4", [stores_four_packs]),
    ("row_sums.cu", "RunningSumsKernel", STREAMS),
    ("row_sums.cu", "RunningSumsKernel<4", [stores_four_packs]),
    ("column_means.cu", "ColumnMeansKernel", [in_registers, loads_packs]),
    ("transpose.cu", "TransposeColorsKernel", STREAMS),
    ("pool.cu", "MaxPoolKernel", STREAMS),
    ("pool.cu", "AveragePoolKernel", STREAMS),
    ("top_k.cu", "SelectKernel", [in_registers, never_spins]),
    ("attention.cu", "GeneralAttentionKernel", [in_registers]),
    ("attention_tensor_cores.cu", "TensorCoreAttentionKernel", MULTIPLIES),
    ("block_quantized.cu", "GemvKernel", [in_registers, loads_packs]),
    ("block_quantized.cu", "GemmKernel", MULTIPLIES),
    ("integer_product.cu", "IntegerGemmKernel", [loads_packs, on_tensor_cores]),
    ("product.cu", "TiledProductKernel", [in_registers]),
]


@pytest.fixture(scope="module", autouse=True)
def disassemble_side_by_side():
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(kernels_of, {source for source, _, _ in HOT}))


@pytest.mark.parametrize(("source", "name", "checks"), HOT, ids=[f"{a}-{b}" for a, b, _ in HOT])
def test_hot_kernels(source, name, checks):
    failures = [
        f"{kernel.name} fails {check.__name__}, with {kernel.local_bytes} bytes of local memory"
        for kernel in named(source, name)
        for check in checks
        if not check(kernel)
    ]
    assert not failures, "\n".join(failures)


@pytest.mark.parametrize(
    ("name", "fails", "passes"),
    [
        ("LocalArrayKernel", in_registers, never_spins),
        ("NarrowStoresKernel", stores_packs, loads_packs),
        ("NarrowLoadsKernel", loads_packs, stores_packs),
        ("NarrowLoadsKernel", stores_four_packs, stores_packs),
        ("NarrowLoadsKernel", on_tensor_cores, in_registers),
        ("WideAtomicKernel", never_spins, in_registers),
    ],
)
def test_each_check_catches_a_planted_fault(name, fails, passes):
    (kernel,) = named("slow_kernels.cu", name)
    assert not fails(kernel)
    assert passes(kernel)
