# RE2 for Arm, linked statically. Its makers keep this copy, which has the headers of re2.txt's
# release, in gRPC's sources. Later releases need Abseil.

load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "re2",
    srcs = glob(
        [
            "re2/*.cc",
            "re2/*.h",
            "util/*.h",
        ],
        exclude = [
            "re2/filtered_re2.cc",
            "re2/prefilter*.cc",
            "re2/set.cc",
        ],
    ) + [
        "util/rune.cc",
        "util/strutil.cc",
    ],
    copts = [
        "-fvisibility=hidden",
        "-w",
    ],
    # As re2.sh names the namespace.
    local_defines = ["re2=tenon_re2"],
    visibility = ["//visibility:public"],
)
