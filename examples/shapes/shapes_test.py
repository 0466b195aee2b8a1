"""//:onnx_ir on its own."""

import subprocess
from pathlib import Path

SHAPES = Path("examples/shapes/shapes")
DIGITS = "examples/digits/digits.onnx"


def test_infers_symbolic_shapes():
    printed = subprocess.check_output([SHAPES, DIGITS], text=True)
    assert printed == f"{DIGITS}: float32[batch,10]\n"


def test_links_no_kernel_and_no_executor():
    # These are parts of mangled names. The command shows that they are still the right ones.
    library, command = SHAPES.read_bytes(), Path("tools/cli/tenon").read_bytes()
    for name in (b"13KernelAdapter", b"5tenon5Frame", b"5tenon3cpu8GemmPlan"):
        assert name in command
        assert name not in library
