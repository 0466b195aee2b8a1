load("@rules_cc//cc:defs.bzl", "cc_library")
load("@tenon//tools/toolchain:stamp.bzl", "stamp")
load(":paths.bzl", "PREFIX")

package(default_visibility = ["//visibility:public"])

exports_files(["notices/zlib"])

cc_library(
    name = "zlib",
    hdrs = glob(["include/*.h"]),
    defines = [stamp(PREFIX)],
    includes = ["include"],
    linkopts = [PREFIX + "/lib/libz.a"],
)
