load("@rules_cc//cc:defs.bzl", "cc_library")
load("@tenon//tools/toolchain:stamp.bzl", "stamp")
load(":version.bzl", "PYTHON")

package(default_visibility = ["//visibility:public"])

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
    defines = [stamp("python-" + PYTHON)],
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
