# The release archive as a Bazel repository.

load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

LINKOPTS = [
    "-ldl",
    "-lm",
    "-lpthread",
]

alias(
    name = "tenon",
    actual = "bin/tenon",
)

cc_library(
    name = "libtenon",
    srcs = [
        "lib/libtenon.so",
        "lib/libtenon_re2.so",
    ],
    hdrs = ["include/tenon/tenon_c.h"],
    includes = ["include"],
)

cc_library(
    name = "static",
    srcs = ["lib/libtenon.a"],
    hdrs = ["include/tenon/tenon_c.h"],
    includes = ["include"],
    linkopts = LINKOPTS,
)

# The others are visible only because tenon_model needs them.

exports_files(["lib/libtenon_re2.so"])

cc_library(
    name = "kernels",
    srcs = ["lib/libtenon_kernels.a"],
    hdrs = glob(["include/tenon/internal/**"]),
    includes = ["include/tenon/internal"],
    # An object holds an operator's kernels for all types, and a model needs few of them.
    linkopts = LINKOPTS + ["-Wl,--gc-sections"],
)

cc_library(
    name = "runner",
    srcs = ["lib/libtenon_runner.a"],
    deps = [":kernels"],
)
