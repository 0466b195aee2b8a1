# The libraries of the toolchain prefix. The compiler finds their headers and
# archives by itself, so most targets only say what to link.

load("@rules_cc//cc:defs.bzl", "cc_library")
load("@tenon//tools/build:cc.bzl", "if_aarch64")
load("@tenon//tools/toolchain:minimal.bzl", "minimal_toolchain")
load(":paths.bzl", "PREFIX")

package(default_visibility = ["//visibility:public"])

exports_files([
    "bin/protoc",
    "bin/protoc-gen-upb",
    "bin/protoc-gen-upb_minitable",
    "notices/cli11",
    "notices/fmt",
    "notices/libhwy",
    "notices/nanobind",
    "notices/nlohmann_json",
    "notices/libprotobuf",
    "notices/onnx",
    "notices_of_gcc",
    "onnx/onnx-data.proto",
    "onnx/onnx-ml.proto",
])

minimal_toolchain(
    name = "minimal",
    architecture = "x86-64-v3",
    cpu = "x86_64",
    prefix = PREFIX,
)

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
    linkopts = if_aarch64(
        [],
        [
            "-lgtest_main",
            "-lgmock",
            "-lgtest",
        ],
    ),
    deps = if_aarch64(["@tenon_gtest_source//:gtest"]),
)

# Headers only: Tenon picks the instruction set itself, and so needs no libhwy.so.
cc_library(name = "highway")

cc_library(name = "json")

# By its path, since --config=minimal searches no folder that has shared libraries.
cc_library(
    name = "upb",
    linkopts = if_aarch64(
        [],
        [PREFIX + "/lib/libupb.a"],
    ),
    deps = if_aarch64(["@tenon_upb_source//:upb"]),
)

cc_library(
    name = "fmt",
    defines = ["FMT_HEADER_ONLY"],
)
