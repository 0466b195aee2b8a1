# GoogleTest for Arm, from Debian's package googletest. Its headers hide the toolchain's.

load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "gtest",
    srcs = [
        "googlemock/src/gmock-all.cc",
        "googletest/src/gtest-all.cc",
        "googletest/src/gtest_main.cc",
    ],
    hdrs = glob(["*/include/**/*.h"]),
    copts = [
        "-O0",
        "-w",
    ],
    includes = [
        "googlemock",
        "googlemock/include",
        "googletest",
        "googletest/include",
    ],
    textual_hdrs = glob(["*/src/*"]),
    visibility = ["//visibility:public"],
)
