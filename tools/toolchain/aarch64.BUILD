load("@tenon//tools/build:script.bzl", "script")
load("@tenon//tools/toolchain:minimal.bzl", "minimal_toolchain")
load(":paths.bzl", "PREFIX")

minimal_toolchain(
    name = "minimal",
    architecture = "armv8-a",
    # GCC works around these two errata by default, and clang does not.
    compile_flags = ["-mfix-cortex-a53-835769"],
    cpu = "aarch64",
    link_flags = ["-Wl,--fix-cortex-a53-843419"],
    prefix = PREFIX,
)

script(
    name = "launcher",
    line = 'exec qemu-aarch64 -L "{}/aarch64-conda-linux-gnu/sysroot" "$@"'.format(PREFIX),
    visibility = ["//visibility:public"],
)
