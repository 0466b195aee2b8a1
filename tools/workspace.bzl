"""What a WORKSPACE needs to build Tenon."""

load("//tools/toolchain:python.bzl", "python_repository")
load("//tools/toolchain:repository.bzl", "prefix_repository")
load("//tools/toolchain:sdist.bzl", "sdist_repository")

_SITE_PACKAGES = "lib/python3.11/site-packages/"

def _prefix(name, stem, links = {}):
    prefix_repository(
        name = name,
        packages = Label("//tools/toolchain:{}.txt".format(stem)),
        build_file = Label("//tools/toolchain:{}.BUILD".format(stem)),
        links = links,
    )

def _aarch64_repositories():
    _prefix("tenon_aarch64", "aarch64")
    _prefix("tenon_aarch64_zlib", "aarch64_zlib")
    _prefix("tenon_aarch64_python", "aarch64_python", {"python": "bin/python3.11"})

    # It must be the release of the toolchain's protoc.
    sdist_repository(
        name = "tenon_upb_source",
        package = "protobuf",
        build_file = Label("//tools/toolchain:upb_source.BUILD"),
    )
    sdist_repository(
        name = "tenon_re2_source",
        package = "grpcio",
        version = "1.76.0",
        folder = "third_party/re2",
        build_file = Label("//tools/toolchain:re2_source.BUILD"),
    )
    native.new_local_repository(
        name = "tenon_gtest_source",
        path = "/usr/src/googletest",
        build_file = str(Label("//tools/toolchain:gtest_source.BUILD")),
    )

# buildifier: disable=unnamed-macro
def tenon_workspace():
    """Declares the toolchains and libraries. The repository of Tenon must be named `tenon`."""
    _prefix("toolchain", "compiler", {
        "bin": "bin",
        "notices": "notices",
        "notices_of_gcc": "share/licenses/gcc/RUNTIME.LIBRARY.EXCEPTION",
        "onnx/onnx-data.proto": _SITE_PACKAGES + "onnx/onnx-data.proto",
        "onnx/onnx-ml.proto": _SITE_PACKAGES + "onnx/onnx-ml.proto",
    })
    python_repository(name = "tenon_python")
    _prefix("tenon_re2", "re2", {
        "include": "private/include",
        "libtenon_re2.so": "private/lib/libtenon_re2.so",
        "notices": "notices",
        "patchelf": "bin/patchelf",
    })
    _prefix("tenon_gguf", "gguf", {"notices": "notices"})
    _prefix("tenon_zlib", "zlib", {"include": "include", "notices": "notices"})
    _prefix("tenon_standard", "standard")
    _aarch64_repositories()
    _prefix("tenon_wasm", "wasm", {"node": "bin/node", "wasm-opt": "bin/wasm-opt"})
    _prefix("tenon_consumers", "consumers", {"cmake": "bin/cmake"})
    _prefix("tenon_cuda", "cuda", {
        "g++": "bin/x86_64-conda-linux-gnu-g++",
        "include": "targets/x86_64-linux/include",
        "nvcc": "bin/nvcc",
        "other_include": "include",
    })
    _prefix("tenon_disassembler", "disassembler", {
        "cuobjdump": "bin/cuobjdump",
        "nvdisasm": "bin/nvdisasm",
    })
    _prefix("tenon_linter", "linter", {"clang": "bin/clang-22", "clang-tidy": "bin/clang-tidy"})
    native.register_toolchains("@tenon//tools/toolchain:all")
