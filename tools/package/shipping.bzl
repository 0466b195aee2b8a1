"""A shared library that takes nothing but glibc and Tenon's RE2 from the machine it runs on."""

load("//tools/build:cc.bzl", "cc_binary")

def shipped_library(name, out, exports, deps, linkopts = []):
    """Links it with its own copy of the C++ library.

    Args:
      name: The target's name.
      out: The file. It looks for RE2 in its own folder.
      exports: A version script.
      deps: Libraries with `alwayslink`.
      linkopts: More options.
    """
    linked = name + "_linked.so"
    cc_binary(
        name = linked,
        linkopts = linkopts + [
            "-Wl,--version-script=$(location {})".format(exports),
            "-Wl,--strip-all,--as-needed",
            "-l:libstdc++.a",
            "-static-libgcc",
        ],
        linkshared = True,
        deps = deps + [exports],
    )

    # The toolchain links with its own folder as the place to look for libraries.
    native.genrule(
        name = name,
        srcs = [linked],
        outs = [out],
        cmd = "$(execpath @tenon_re2//:patchelf) --set-rpath '$$ORIGIN' --output $@ $<",
        tools = ["@tenon_re2//:patchelf"],
    )
