load("@rules_cc//cc:defs.bzl", "cc_library")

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
