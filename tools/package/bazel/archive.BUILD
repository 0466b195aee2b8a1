# The release archive as a Bazel repository.

load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

LINKOPTS = [
    "-ldl",
    "-lm",
    "-lpthread",
]

# The archive for Arm has it linked in.
RE2 = glob(
    ["lib/*_re2.so"],
    allow_empty = True,
)

alias(
    name = "tenon",
    actual = "bin/tenon",
)

cc_library(
    name = "libtenon",
    srcs = ["lib/libtenon.so"] + RE2,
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

filegroup(
    name = "re2",
    srcs = RE2,
)

cc_library(
    name = "kernels",
    srcs = ["lib/libtenon_kernels.a"],
    hdrs = glob(["include/tenon/internal/**"]),
    includes = ["include"],
    # An object holds an operator's kernels for all types, and a model needs few of them. A shared
    # library would keep and export what they have of the C++ library.
    linkopts = LINKOPTS + ["-Wl,--gc-sections,--exclude-libs=libtenon_kernels.a"],
)

cc_library(
    name = "runner",
    srcs = ["lib/libtenon_runner.a"],
    deps = [":kernels"],
)
