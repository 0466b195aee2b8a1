"""The compiler's settings under --config=wasm.

It is the compiler of every other build, with Emscripten's C and C++ libraries. Emscripten's own
driver is not used, since a module needs none of the JavaScript that it writes.
"""

load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")
load("@rules_cc//cc:defs.bzl", "cc_toolchain")
load("@toolchain//:paths.bzl", COMPILER = "PREFIX")

_TRIPLE = "wasm32-unknown-emscripten"

def wasm_toolchain(name, prefix):
    """A C++ toolchain.

    Args:
      name: The target's name.
      prefix: The conda prefix that has Emscripten.
    """
    sysroot = prefix + "/lib/emscripten-4.0.9/cache/sysroot"
    target = ["--no-default-config", "--target=" + _TRIPLE, "--sysroot=" + sysroot]
    cc_toolchain_config(
        name = name + "_config",
        abi_libc_version = "musl",
        abi_version = "emscripten",
        # Not "clang", for which Bazel would ask for a module map of the system's headers.
        compiler = "conda-clang",
        cpu = "wasm32",
        host_system_name = "local",
        target_libc = "musl",
        target_system_name = _TRIPLE,
        toolchain_identifier = "minimal-wasm32",
        cxx_builtin_include_directories = [COMPILER, prefix],
        supports_start_end_lib = True,
        tool_paths = {
            tool: "{}/bin/llvm-{}".format(prefix, tool)
            for tool in ["ar", "nm", "objcopy", "objdump", "strip"]
        } | {
            "cpp": COMPILER + "/bin/clang-cpp",
            "gcc": COMPILER + "/bin/clang",
            "gcov": prefix + "/bin/llvm-cov",
            "ld": COMPILER + "/bin/wasm-ld",
            "llvm-cov": prefix + "/bin/llvm-cov",
        },
        compile_flags = target + [
            "-isystem" + sysroot + "/include/compat",
            # For Highway. The folder also has the host's headers, so it comes last.
            "-idirafter" + COMPILER + "/include",
            "-msimd128",
            # A module is downloaded. Together these save a seventh of it, and cost no speed.
            "-Os",
            "-flto",
            "-DNDEBUG",
            "-DHWY_COMPILE_ONLY_STATIC",
            # A module has one thread.
            "-fno-threadsafe-statics",
        ],
        cxx_flags = ["-std=c++20"],
        link_flags = target + [
            "-nostdlib",
            "-L" + sysroot + "/lib/wasm32-emscripten",
            "-Wl,--no-entry,-O2,--strip-all",
            # The engine that compiles the module chooses how to address memory.
            "-Wl,-mllvm,-disable-lsr",
            # At the lowest addresses, an overflow of the stack traps and overwrites nothing.
            "-Wl,--stack-first,-z,stack-size=786432",
            # For the -pie of --force_pic, which means nothing here.
            "-Wno-unused-command-line-argument",
        ],
        link_libs = ["-lc++-noexcept", "-lc++abi-noexcept", "-lemmalloc", "-lc-debug", "-lcompiler_rt"],
        # The last undoes --force_pic.
        unfiltered_compile_flags = ["-no-canonical-prefixes", "-fno-pic"],
    )
    native.filegroup(name = name + "_files")
    cc_toolchain(
        name = name,
        toolchain_config = name + "_config",
        visibility = ["//visibility:public"],
        **{kind + "_files": name + "_files" for kind in ["all", "compiler", "dwp", "linker", "objcopy", "strip"]}
    )
