# The libraries of the toolchain prefix. The compiler finds their headers and
# archives by itself, so most targets only say what to link.

load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

exports_files([
    "bin/clang-tidy",
    "bin/protoc",
    "bin/protoc-gen-upb",
    "bin/protoc-gen-upb_minitable",
    "onnx/onnx-data.proto",
    "onnx/onnx-ml.proto",
])

cc_library(
    name = "benchmark",
    linkopts = [
        "-lbenchmark_main",
        "-lbenchmark",
    ],
)

cc_library(name = "cli11")

cc_library(
    name = "gtest",
    linkopts = [
        "-lgtest_main",
        "-lgmock",
        "-lgtest",
    ],
)

# Headers only: Tenon picks the instruction set itself, and so needs no libhwy.so.
cc_library(name = "highway")

cc_library(name = "json")

cc_library(
    name = "nanobind",
    srcs = ["nanobind/src/nb_combined.cpp"],
    hdrs = glob([
        "nanobind/include/**/*.h",
        "python_include/**/*.h",
    ]),
    copts = [
        "-std=c++20",
        "-fno-strict-aliasing",
        "-fvisibility=hidden",
    ],
    features = ["-layering_check"],
    includes = [
        "nanobind/ext/robin_map/include",
        "nanobind/include",
        "python_include",
    ],
    textual_hdrs = glob([
        "nanobind/ext/**/*.h",
        "nanobind/src/*",
    ]),
)

cc_library(
    name = "re2",
    linkopts = ["-lre2"],
)

cc_library(
    name = "upb",
    linkopts = [
        "-lupb",
        "-lutf8_range",
    ],
)

cc_library(
    name = "fmt",
    linkopts = ["-lfmt"],
)
