"""The rule for tests that are written with //testing/cases."""

load("//tools/build:python.bzl", "py_test")

def case_test(name, srcs, data = [], deps = [], env = {}, **kwargs):
    py_test(
        name = name,
        srcs = srcs,
        data = data + ["//testing/cases:command"],
        env = env | {"TENON": "$(rootpath //testing/cases:command)"},
        deps = deps + ["//testing/cases"],
        **kwargs
    )
