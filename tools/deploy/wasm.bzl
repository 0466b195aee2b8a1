"""The rules that make a model's files under --config=wasm."""

load("//tools/build:cc.bzl", "cc_binary", "cc_library")

ONLY_WASM = [Label("@platforms//cpu:wasm32")]

# The header knows how the model's name is spelled as a namespace.
_ENTRY = """
scope=$(grep -om1 'tenon::models::[A-Za-z0-9_]*' "$1")
cat >"$2" <<END
#include "${1##*/}"
#include "tools/wasm/exports.h"

const tenon::CompiledProgram& tenon::wasm::Program() { return $scope::kProgram; }
END
"""

def _entry_source(ctx):
    ctx.actions.run_shell(
        command = _ENTRY,
        arguments = [ctx.file.header.path, ctx.outputs.out.path],
        inputs = [ctx.file.header],
        outputs = [ctx.outputs.out],
        mnemonic = "TenonWasmEntry",
    )

_entry_source_rule = rule(
    implementation = _entry_source,
    doc = "Defines what tools/wasm/exports.h declares.",
    attrs = {"header": attr.label(allow_single_file = True), "out": attr.output()},
)

def _wasm_files(ctx):
    weights = ctx.file.file
    ctx.actions.run(
        executable = ctx.file._node,
        arguments = [
            ctx.file._package.path,
            ctx.file._wasm_opt.path,
            ctx.executable.module.path,
            weights.path.removesuffix(".weights"),
            ctx.attr.weights,
        ],
        inputs = [weights, ctx.executable.module, ctx.file._wasm_opt, ctx.file._package] + ctx.files._parts,
        outputs = ctx.outputs.outs,
        mnemonic = "TenonWasm",
        progress_message = "Packaging %{output}",
    )
    files = ctx.outputs.outs + ([weights] if ctx.attr.weights == "file" else [])
    return [DefaultInfo(files = depset(files), runfiles = ctx.runfiles(files))]

_wasm_files_rule = rule(
    implementation = _wasm_files,
    doc = "NAME.wasm, NAME.mjs and NAME.d.mts, and NAME.weights unless they are embedded.",
    attrs = {
        "file": attr.label(allow_single_file = True, doc = "NAME.weights"),
        "module": attr.label(cfg = "target", executable = True),
        "outs": attr.output_list(),
        "weights": attr.string(),
        "_node": attr.label(default = "@tenon_wasm//:node", allow_single_file = True),
        "_package": attr.label(default = "//tools/wasm:package.mjs", allow_single_file = True),
        "_parts": attr.label(default = "//tools/wasm:parts"),
        "_wasm_opt": attr.label(default = "@tenon_wasm//:wasm-opt", allow_single_file = True),
    },
)

def wasm_model(name, weights, deps, **kwargs):
    """Makes NAME_wasm from the files of `tenon compile`, which has left the weights in their file.

    Args:
      name: That of the tenon_model.
      weights: As there.
      deps: The kernels and the runtime.
      **kwargs: Attributes that all rules have.
    """
    kwargs = kwargs | {"target_compatible_with": kwargs.get("target_compatible_with", []) + ONLY_WASM}
    _entry_source_rule(name = name + "_wasm_entry", header = name + ".h", out = name + "_wasm.gen.cc", **kwargs)
    cc_library(
        name = name + "_wasm_library",
        srcs = [name + ".gen.cc", name + ".h", name + "_wasm.gen.cc"],
        cold = True,
        deps = deps + [Label("//tools/wasm:exports")],
        alwayslink = True,
        **kwargs
    )
    cc_binary(name = name + "_wasm_module", deps = [name + "_wasm_library"], **kwargs)
    _wasm_files_rule(
        name = name + "_wasm",
        file = name + ".weights",
        module = name + "_wasm_module",
        weights = weights,
        outs = [name + suffix for suffix in [".wasm", ".mjs", ".d.mts"]],
        **kwargs
    )
