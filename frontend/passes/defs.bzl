"""The rule for a pass."""

load("//tools/build:cc.bzl", "cc_library")

def graph_pass(name, deps = [], visibility = None):
    cc_library(
        name = name,
        srcs = [name + ".cc"],
        cold = True,
        hdrs = [name + ".h"],
        precompiled = Label(":pass_headers"),
        visibility = visibility,
        deps = deps + [
            ":pass",
            "//frontend/ir",
            "//ops/core:definition",
            "//runtime/base",
        ],
    )
