"""tenon_model on the release archive's libraries, for any C++ toolchain with libstdc++."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")

# Generated code is compiled as the kernels were, whatever the project's own options.
_COPTS = [
    "-std=c++20",
    "-DNDEBUG",
    "-Os",
    "-fdata-sections",
    "-ffunction-sections",
    "-fno-asynchronous-unwind-tables",
    "-fno-exceptions",
    "-fno-lto",
    "-fno-rtti",
    "-fno-sanitize=all",
    "-fvisibility=hidden",
    "-w",
    "-include",
    "tools/package/abi_check.h",
]

def _sources(ctx):
    header = ctx.outputs.outs[0]
    arguments = ctx.actions.args().add("compile").add(ctx.file.model)
    arguments.add("--out", header.dirname).add("--include-prefix", header.dirname + "/")
    arguments.add(header.basename.removesuffix(".h"), format = "--name=%s")
    arguments.add("--weights", ctx.attr.weights)
    arguments.add_all(["--dim={}={}".format(*dim) for dim in ctx.attr.dims.items()])
    if ctx.attr.allow_newer_opsets:
        arguments.add("--allow-newer-opsets")
    ctx.actions.run(
        executable = ctx.file._compiler,
        arguments = [arguments],
        inputs = [ctx.file.model, ctx.file._re2] + ctx.files.data,
        outputs = ctx.outputs.outs,
        # Constants are then folded to the same bits on nearly any machine.
        env = {"TENON_ISA": "avx2"},
        mnemonic = "TenonCompile",
    )

_compiled_sources = rule(
    implementation = _sources,
    doc = "The files of `tenon compile`, of which the header is the first in `outs`.",
    attrs = {
        "allow_newer_opsets": attr.bool(),
        "data": attr.label_list(allow_files = True),
        "dims": attr.string_dict(),
        "model": attr.label(allow_single_file = True),
        "outs": attr.output_list(),
        "weights": attr.string(values = ["embed", "file"]),
        "_compiler": attr.label(default = "//:tenon", allow_single_file = True),
        "_re2": attr.label(default = "//:lib/libtenon_re2.so", allow_single_file = True),
    },
)

def tenon_model(name, model, dims = {}, weights = "embed", data = [], allow_newer_opsets = False, **kwargs):
    """Makes `NAME`, a library with the header NAME.h, and `NAME_run`, a program.

    Args:
      name: Also names the namespace, tenon::models::NAME.
      model: An .onnx file.
      dims: Fixes named dimensions, as in {"batch": 1}.
      weights: "embed", or "file" for NAME.weights beside the program.
      data: The model's external data.
      allow_newer_opsets: Reads an opset that Tenon does not know as the newest that it does.
      **kwargs: Attributes that all rules have, such as `visibility`.
    """
    _compiled_sources(
        name = name + "_sources",
        model = model,
        data = data,
        dims = {key: str(size) for key, size in dims.items()},
        weights = weights,
        allow_newer_opsets = allow_newer_opsets,
        outs = [name + suffix for suffix in [".h", ".gen.cc", "_run.gen.cc", ".weights", ".kernels"]],
        **kwargs
    )
    embed = weights == "embed"
    cc_library(
        name = name,
        srcs = [name + ".gen.cc"],
        hdrs = [name + ".h"],
        additional_compiler_inputs = [name + ".weights"] if embed else [],
        copts = _COPTS,
        data = [] if embed else [name + ".weights"],
        linkstatic = True,
        deps = [Label("//:kernels")],
        **kwargs
    )
    cc_binary(
        name = name + "_run",
        srcs = [name + "_run.gen.cc"],
        copts = _COPTS,
        linkopts = ["-fno-sanitize=all"],
        deps = [name, Label("//:kernels"), Label("//:runner")],
        **kwargs
    )
