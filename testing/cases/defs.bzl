"""The rule for tests that are written with //testing/cases."""

load("//tools/build:cuda.bzl", "if_cuda")
load("//tools/build:python.bzl", "py_test")

_ON_HOST = "//testing/cuda:tenon_on_host"

def case_test(name, srcs, data = [], deps = [], env = {}, cuda = False, **kwargs):
    """With `cuda`, cases that have CUDA kernels also run through the host launcher."""
    env = env | {"TENON": "$(rootpath //testing/cases:command)"}
    py_test(
        name = name,
        srcs = srcs,
        data = data + ["//testing/cases:command"] + (if_cuda([], [_ON_HOST]) if cuda else []),
        env = if_cuda(env, env | {"TENON_ON_HOST": "$(rootpath {})".format(_ON_HOST)}) if cuda else env,
        deps = deps + ["//testing/cases"],
        **kwargs
    )
