load("@tenon//tools/build:python.bzl", "py_library")
load(":paths.bzl", "PREFIX")

# These hide the older onnx and onnxruntime of the toolchain.
py_library(
    name = "packages",
    imports = [PREFIX + "/packages"],
    visibility = ["//visibility:public"],
)
