"""The rule for tests that are written with //testing/cases."""

load("//tools/build:python.bzl", "py_test")

_ON_HOST = "//testing/cuda:tenon_on_host"

def _with_emulator(then, otherwise):
    return select({
        "@platforms//cpu:aarch64": otherwise,
        "//testing/cases:sanitized": otherwise,
        "//tools/toolchain:cuda": otherwise,
        "//conditions:default": then,
    })

def case_test(name, srcs, data = [], deps = [], env = {}, cuda = False, **kwargs):
    """With `cuda`, cases that have CUDA kernels also run through the CUDA emulator."""
    env = env | {"TENON": "$(rootpath //testing/cases:command)"}
    py_test(
        name = name,
        srcs = srcs,
        data = data + ["//testing/cases:command"] + (_with_emulator([_ON_HOST], []) if cuda else []),
        env = _with_emulator(env | {"TENON_ON_HOST": "$(rootpath {})".format(_ON_HOST)}, env) if cuda else env,
        deps = deps + ["//testing/cases"],
        **kwargs
    )
