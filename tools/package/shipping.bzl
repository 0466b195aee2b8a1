"""A program or shared library that takes nothing but glibc and Tenon's RE2 from the machine it runs on."""

load("//tools/build:cc.bzl", "cc_binary")

def shipped_binary(name, out, deps, exports = None, linkopts = [], search_path = "$$ORIGIN", **kwargs):
    """Links it with its own copy of the C++ library.

    Args:
      name: The target's name.
      out: The file.
      deps: Libraries, with `alwayslink` for a shared one.
      exports: A version script, which makes it a shared library.
      linkopts: More options.
      search_path: Where it looks for RE2. By default, in its own folder.
      **kwargs: Attributes that all rules have.
    """
    linked = name + ("_linked.so" if exports else "_linked")
    cc_binary(
        name = linked,
        linkopts = linkopts + (["-Wl,--version-script=$(location {})".format(exports)] if exports else []) + [
            "-Wl,--strip-all,--as-needed",
            "-l:libstdc++.a",
            "-static-libgcc",
        ],
        linkshared = bool(exports),
        deps = deps + ([exports] if exports else []),
        **kwargs
    )

    # The toolchain links with its own folder as the place to look for libraries.
    native.genrule(
        name = name,
        srcs = [linked],
        outs = [out],
        cmd = "$(execpath @tenon_re2//:patchelf) --set-rpath '{}' --output $@ $<".format(search_path),
        tools = ["@tenon_re2//:patchelf"],
        **kwargs
    )
