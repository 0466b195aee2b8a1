load("@tenon//tools/build:python.bzl", "py_library")
load(":paths.bzl", "PREFIX")

package(default_visibility = ["//visibility:public"])

exports_files(["notices/gguf"])

py_library(
    name = "packages",
    imports = [PREFIX + "/lib/python3.11/site-packages"],
)
