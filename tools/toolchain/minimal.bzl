"""The compiler's settings under --config=minimal and for Arm: small, and only glibc."""

load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")
load("@rules_cc//cc:defs.bzl", "cc_toolchain")
load("@toolchain//:paths.bzl", COMPILER = "PREFIX")

_SCRIPT = Label(":minimal.lds")

def minimal_toolchain(name, cpu, architecture, prefix, compile_flags = [], link_flags = []):
    """A C++ toolchain.

    Args:
      name: The target's name.
      cpu: The first part of the target triple.
      architecture: The instruction set, as -march spells it.
      prefix: The conda prefix that has the CPU's sysroot and C++ library.
      compile_flags: More options of the compiler.
      link_flags: More options of the linker.
    """
    triple = cpu + "-conda-linux-gnu"
    target = [
        # The prefix's own configuration would put its path into every program.
        "--no-default-config",
        "--target=" + triple,
        "--sysroot={}/{}/sysroot".format(prefix, triple),
        "--gcc-toolchain=" + prefix,
    ]
    cc_toolchain_config(
        name = name + "_config",
        abi_libc_version = "2.28",
        abi_version = "gnu",
        # Not "clang", for which Bazel would ask for a module map of the system's headers.
        compiler = "conda-clang",
        cpu = cpu,
        host_system_name = "local",
        target_libc = "glibc",
        target_system_name = triple,
        toolchain_identifier = "minimal-" + cpu,
        cxx_builtin_include_directories = [COMPILER, prefix],
        supports_start_end_lib = True,
        tool_paths = {
            tool: "{}/bin/x86_64-conda-linux-gnu-{}".format(COMPILER, tool)
            for tool in ["ar", "cpp", "gcov", "llvm-cov", "nm", "objcopy", "objdump", "strip"]
        } | {"gcc": COMPILER + "/bin/clang", "ld": COMPILER + "/bin/ld.lld"},
        compile_flags = target + [
            # For another CPU, the headers of what is built from source come first.
            ("-isystem" if prefix == COMPILER else "-idirafter") + COMPILER + "/include",
            "-march=" + architecture,
            "-O2",
            "-DNDEBUG",
            "-DHWY_COMPILE_ONLY_STATIC",
            "-fdata-sections",
            "-ffunction-sections",
            # Code that may throw still gets the tables that it needs.
            "-fno-asynchronous-unwind-tables",
            "-fno-ident",
            "-fno-plt",
            "-fno-unwind-tables",
            "-fstack-protector",
            # The loops that matter are shaped by hand. The others do not repay extra copies.
            "-mllvm=-enable-epilogue-vectorization=false",
            "-mllvm=-unroll-runtime=false",
        ] + compile_flags,
        cxx_flags = ["-std=c++20"],
        link_flags = target + [
            "-fuse-ld=lld",
            "-static-libgcc",
            "-Wl,-O2,--as-needed,--gc-sections,--icf=safe,--strip-all",
            # These reach only what is compiled at link time, which is cold. Hoisting from loops
            # and large frames make longer instructions.
            "-Wl,-mllvm,-enable-machine-outliner,-mllvm,-disable-machine-licm,-mllvm,-inline-max-stacksize=256",
            "-Wl,-z,relro,-z,now",
            "-Wl,-T,./{}/{}/{}".format(_SCRIPT.workspace_root, _SCRIPT.package, _SCRIPT.name),
        ] + link_flags,
        link_libs = ["-l:libstdc++.a", "-lm", "-lpthread"],
        unfiltered_compile_flags = ["-no-canonical-prefixes"],
    )
    native.filegroup(name = name + "_files")
    native.filegroup(name = name + "_script", srcs = [_SCRIPT])
    cc_toolchain(
        name = name,
        linker_files = name + "_script",
        toolchain_config = name + "_config",
        visibility = ["//visibility:public"],
        **{kind + "_files": name + "_files" for kind in ["all", "compiler", "dwp", "objcopy", "strip"]}
    )
