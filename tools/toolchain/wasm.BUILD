load("@tenon//tools/toolchain:wasm.bzl", "wasm_toolchain")
load(":paths.bzl", "PREFIX")

exports_files([
    "node",
    "wasm-opt",
])

wasm_toolchain(
    name = "minimal",
    prefix = PREFIX,
)
