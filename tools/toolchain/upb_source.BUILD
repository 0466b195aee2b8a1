# What the ONNX reader needs of protobuf's upb, for Arm.

load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "upb",
    srcs = glob(
        ["upb/{}/**/*.c".format(part) for part in [
            "base",
            "hash",
            "mem",
            "message",
            "mini_table",
            "wire",
        ]] + [
            "upb/**/*.h",
            "upb/**/*.inc",
            "utf8_range/*.c",
            "utf8_range/*.h",
            "utf8_range/*.inc",
        ],
    ),
    copts = [
        "-Iexternal/tenon_upb_source/utf8_range",
        "-fvisibility=hidden",
        "-w",
    ],
    visibility = ["//visibility:public"],
)
