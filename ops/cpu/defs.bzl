"""The rule for a primitive that is written with Highway."""

load("//tools/build:cc.bzl", "cc_library")

def highway_library(name, srcs, textual_hdrs = [], deps = [], **kwargs):
    """A library whose sources include themselves once for each instruction set."""
    cc_library(
        name = name,
        srcs = srcs,
        textual_hdrs = srcs + textual_hdrs,
        deps = deps + [
            Label(":features"),
            Label("@toolchain//:highway"),
        ],
        **kwargs
    )
