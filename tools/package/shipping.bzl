"""A program or shared library that takes nothing but glibc, and on x86-64 Tenon's RE2, from the machine it runs on."""

load("//tools/build:cc.bzl", "cc_binary", "if_aarch64", "whole_engine")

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
    whole_engine(name = name + "_engine", deps = deps, **kwargs)
    cc_binary(
        name = linked,
        linkopts = linkopts + (["-Wl,--version-script=$(location {})".format(exports)] if exports else []) + [
            "-Wl,--strip-all,--as-needed",
            "-l:libstdc++.a",
            "-static-libgcc",
        ],
        linkshared = bool(exports),
        deps = [name + "_engine"] + ([exports] if exports else []),
        **kwargs
    )

    # The toolchain for x86-64 links with its own folder as the place to look for libraries.
    native.genrule(
        name = name,
        srcs = [linked],
        outs = [out],
        cmd = if_aarch64("cp $< $@", "$(execpath @tenon_re2//:patchelf) --set-rpath '{}' --output $@ $<".format(search_path)),
        tools = ["@tenon_re2//:patchelf"],
        **kwargs
    )

def entries(contents):
    """The arguments that tell archive.py or wheel.py to put labels at paths."""
    return "".join([" {}=$(execpath {})".format(path, label) for path, label in contents.items()])
