"""C++ rules with Tenon's language level and warnings."""

load("@rules_cc//cc:defs.bzl", _cc_binary = "cc_binary", _cc_library = "cc_library", _cc_test = "cc_test")

_COPTS = [
    "-std=c++20",
    "-Wall",
    "-Wextra",
    "-Wno-missing-field-initializers",
    "-Wno-unused-parameter",
    "-fno-math-errno",
    "-fvisibility=hidden",
]

LEAN_COPTS = _COPTS + ["-fno-exceptions", "-fno-rtti"]

_STANDARD_HEADERS = Label(":standard_headers")

def _copts(exceptions, extra):
    # Warnings stop Tenon's own build, never that of a workspace that uses it.
    strict = ["-Werror"] if native.repository_name() == "@" and Label(":cc.bzl").workspace_name == "" else []
    return (_COPTS if exceptions else LEAN_COPTS) + strict + extra

def cc_library(name, exceptions = False, copts = [], **kwargs):
    """A library.

    Args:
      name: The target's name.
      exceptions: Turns on exceptions and RTTI, for code that calls a library which needs them.
      copts: More options. With any, the precompiled standard headers are not used.
      **kwargs: The native rule's other attributes.
    """
    if not exceptions and not copts:
        copts = ["-include-pch", "$(execpath {})".format(_STANDARD_HEADERS)]
        kwargs["additional_compiler_inputs"] = [_STANDARD_HEADERS]
    _cc_library(name = name, copts = _copts(exceptions, copts), **kwargs)

def cc_binary(name, exceptions = False, copts = [], **kwargs):
    _cc_binary(name = name, copts = _copts(exceptions, copts), **kwargs)

def cc_test(name, deps = [], copts = [], size = "medium", **kwargs):
    """A GoogleTest binary."""
    _cc_test(
        name = name,
        size = size,
        # Test code gains nothing from the optimiser, and compiles in half the time without.
        copts = _copts(False, ["-O0", "-U_FORTIFY_SOURCE"] + copts),
        deps = deps + [Label("@toolchain//:gtest")],
        **kwargs
    )

def cc_benchmark(name, deps = [], **kwargs):
    """A Google Benchmark binary."""
    cc_binary(name = name, testonly = True, deps = deps + [Label("@toolchain//:benchmark")], **kwargs)
