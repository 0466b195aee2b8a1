load("@rules_cc//cc:defs.bzl", "cc_library")
load(":paths.bzl", "PREFIX")

cc_library(
    name = "zlib",
    linkopts = [PREFIX + "/lib/libz.a"],
    visibility = ["//visibility:public"],
)
