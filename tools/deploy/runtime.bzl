"""An engine with a selection of operators."""

load("//codegen:defs.bzl", "linked_ops")
load("//tools/build:cc.bzl", "cc_binary", "cc_bundle", "if_wasm")
load(":compiler.bzl", "bundled", "compiler_for", "model_needs")

def tenon_runtime(name, ops = [], models = [], data = [], allow_newer_opsets = False, **kwargs):
    """An engine that loads .onnx files, and holds only some operators.

    Makes `NAME`, a library with the API of //:engine, and `NAME_cli`, the `tenon` command on it.

    Args:
      name: The library's name.
      ops: Operator targets, which it holds for every type.
      models: .onnx files. It holds the kernels that they need.
      data: Their external data.
      allow_newer_opsets: Lets `models` have an opset that Tenon does not know. A program that
        loads such a model sets the session's option too.
      **kwargs: Attributes that all rules have, such as `visibility`.
    """
    if not ops and not models:
        fail("tenon_runtime {} needs `ops` or `models`".format(name))

    # A module has no frontend, and so reads no .onnx file.
    not_wasm = if_wasm([Label("//tools/toolchain:incompatible")])
    kwargs = kwargs | {"target_compatible_with": kwargs.get("target_compatible_with", []) + not_wasm}
    ops = bundled(name + "_own_ops", ops, **kwargs)
    if models:
        compiler = compiler_for(name + "_compiler", ops, **kwargs)
        model_needs(name = name + "_needs", compiler = compiler, models = models, data = data, allow_newer_opsets = allow_newer_opsets, **kwargs)
    linked_ops(
        name + "_kernels",
        ops = ops + [Label(":frontend_ops")] if ops else [],
        others = [Label("//ops:all_ops")],
        needs = name + "_needs" if models else None,
        **kwargs
    )
    cc_bundle(name = name, deps = [name + "_kernels", Label("//frontend/api:session")], **kwargs)
    cc_binary(name = name + "_cli", deps = [name + "_kernels", Label("//tools/cli:main")], **kwargs)
