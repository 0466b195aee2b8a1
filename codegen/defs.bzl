"""Rules that turn operator specs into libraries and tables."""

load("//tools/build:cc.bzl", "cc_library", "cc_test")
load("//tools/build:cuda.bzl", "cuda_library", "if_cuda")

OpsInfo = provider(
    "The operators that a target stands for, with those that they are rewritten to.",
    fields = {
        "definitions": "CcInfo of their classes, versions, relations and upgrades.",
        "specs": "depset of struct(file, header, label).",
    },
)

_CORE = [
    Label("//ops/core:attribute_groups"),
    Label("//ops/core:definition"),
    Label("//runtime/base"),
    Label("//runtime:relation"),
    Label("//runtime:tensor"),
]

_GENERATOR = attr.label(default = Label(":generate"), executable = True, cfg = "exec")

def include_path(file):
    """How C++ includes a file of this or another repository."""
    path = file.short_path
    return path.split("/", 2)[2] if path.startswith("../") else path

def _backend(source):
    """`cpu` for cum_sum_cpu.cc, given its part after the target's name."""
    return source.rpartition(".")[0].rpartition("_")[2]

def _op_sources(ctx):
    outputs = [ctx.outputs.header, ctx.outputs.source, ctx.outputs.page] + ctx.outputs.stubs
    arguments = ctx.actions.args().add("op").add(ctx.file.spec)
    arguments.add("--output-prefix", ctx.outputs.page.path.removesuffix(".md"))
    arguments.add("--header", include_path(ctx.outputs.header))
    for source in ctx.files.definition:
        arguments.add("--definition", include_path(source))
    for source in ctx.files.kernels:
        arguments.add_all("--kernels", [_backend(source.basename), include_path(source)])
    ctx.actions.run(
        executable = ctx.executable._generator,
        arguments = [arguments],
        inputs = [ctx.file.spec],
        outputs = outputs,
        mnemonic = "TenonOp",
        progress_message = "Generating code from %{input}",
    )

_op_sources_rule = rule(
    implementation = _op_sources,
    attrs = {
        "definition": attr.label_list(allow_files = True),
        "header": attr.output(),
        "kernels": attr.label_list(allow_files = True),
        "page": attr.output(),
        "source": attr.output(),
        "spec": attr.label(allow_single_file = True),
        "stubs": attr.output_list(),
        "_generator": _GENERATOR,
    },
)

def _merge(infos):
    return cc_common.merge_cc_infos(direct_cc_infos = infos)

def _op_set(ctx):
    label = "@{}//{}:{}".format(ctx.label.workspace_name or ctx.workspace_name, ctx.label.package, ctx.label.name)
    own = [struct(file = ctx.file.spec, header = include_path(ctx.file.header), label = label)] if ctx.file.spec else []
    specs = depset(own, transitive = [op[OpsInfo].specs for op in ctx.attr.ops])
    definitions = [target[CcInfo] for target in ctx.attr.definitions]
    return [
        DefaultInfo(
            files = depset(transitive = [target.files for target in ctx.attr.definitions + ctx.attr.kernels + ctx.attr.ops]),
            runfiles = ctx.runfiles([spec.file for spec in specs.to_list()]),
        ),
        OpsInfo(specs = specs, definitions = _merge(definitions + [op[OpsInfo].definitions for op in ctx.attr.ops])),
        _merge(definitions + [target[CcInfo] for target in ctx.attr.kernels + ctx.attr.ops]),
    ]

op_set = rule(
    implementation = _op_set,
    doc = "Operators with their kernels. As a test's `data`, it gives their specs.",
    attrs = {
        "definitions": attr.label_list(providers = [CcInfo]),
        "header": attr.label(allow_single_file = True),
        "kernels": attr.label_list(providers = [CcInfo]),
        "ops": attr.label_list(providers = [OpsInfo]),
        "spec": attr.label(allow_single_file = True),
    },
)

def _op_definitions(ctx):
    return [_merge([op[OpsInfo].definitions for op in ctx.attr.ops])]

op_definitions = rule(
    implementation = _op_definitions,
    doc = "The classes of operators, without their kernels.",
    attrs = {"ops": attr.label_list(providers = [OpsInfo])},
)

def tenon_op(name, spec = None, srcs = [], deps = [], kernel_deps = [], emits = [], kernel_hdrs = [], cuda_deps = [], cuda_batch = None, cold_kernels = False, **kwargs):
    """One operator.

    Makes `NAME`, the operator with its kernels; `NAME_def`, only its class in NAME_op.h, with
    its versions, relation and upgrades; and `NAME_BACKEND` for each backend's kernels.

    Args:
      name: The operator's name in snake case.
      spec: Its YAML file; NAME.yaml by default.
      srcs: NAME_BACKEND.cc for each backend, or NAME_cuda.cu if it has code for the GPU, and any
        others with the functions that the spec names.
      deps: Libraries that any of those use.
      kernel_deps: Libraries that only the kernels use.
      emits: The operators that its upgrades and its expansion build, or that are its fast form.
      kernel_hdrs: Headers that its backends share.
      cuda_deps: Primitives of //ops/cuda that its CUDA kernels use.
      cuda_batch: For the families of //ops: see `batch` in cuda_library.
      cold_kernels: Says that its CPU kernels leave every loop over elements to a primitive's
        library, so that --config=minimal compiles them for size.
      **kwargs: Attributes that all rules have, such as `visibility`.
    """
    spec = spec or name + ".yaml"
    kernels = {_backend(src): src for src in srcs if src in ("{}_{}.cc".format(name, _backend(src)), name + "_cuda.cu")}
    definition = [src for src in srcs if src not in kernels.values()]
    _op_sources_rule(
        name = name + "_generated",
        spec = spec,
        definition = definition,
        kernels = kernels.values(),
        header = name + "_op.h",
        source = name + "_op.cc",
        page = name + ".md",
        stubs = ["{}_{}_stubs.cc".format(name, backend) for backend in kernels],
        **kwargs
    )

    op_definitions(name = name + "_emits", ops = emits, **kwargs)
    cc_library(
        name = name + "_def",
        srcs = [name + "_op.cc"],
        hdrs = [name + "_op.h"],
        cold = True,
        precompiled = Label("//ops/core:definition_headers"),
        textual_hdrs = definition,
        deps = deps + [name + "_emits"] + _CORE,
        **kwargs
    )
    for backend, source in kernels.items():
        is_cuda = backend == "cuda"
        (cuda_library if is_cuda else cc_library)(
            name = "{}_{}".format(name, backend),
            srcs = ["{}_{}_stubs.cc".format(name, backend)],
            precompiled = Label("//ops/core:kernel_headers"),
            textual_hdrs = [source] + kernel_hdrs,
            deps = deps + kernel_deps + [name + "_def", Label("//ops/core:kernel"), Label("//ops/shared"), Label("//runtime:thread_pool")] + _CORE,
            **(kwargs | ({"batch": cuda_batch, "cuda_deps": cuda_deps + [Label("//ops/cuda:gpu"), Label("//ops/cuda:launch")]} if is_cuda else {"cold": cold_kernels}))
        )
    op_set(
        name = name,
        spec = spec,
        header = name + "_op.h",
        definitions = [name + "_def"],
        kernels = ["{}_{}".format(name, backend) for backend in kernels if backend != "cuda"] + if_cuda([name + "_cuda"] if "cuda" in kernels else []),
        ops = emits,
        **kwargs
    )

def _specs(targets):
    return depset(transitive = [each[OpsInfo].specs for each in targets]).to_list()

def _ops_file(ctx):
    arguments = ctx.actions.args().add("table").add(ctx.attr.template)
    arguments.add("--output", ctx.outputs.out)
    if ctx.attr.function:
        arguments.add("--function", ctx.attr.function)
        arguments.add("--header", include_path(ctx.outputs.out).rpartition(".")[0] + ".h")
    if ctx.attr.cuda:
        arguments.add("--cuda")
    arguments.add_all("--needs", ctx.files.needs)
    listed = _specs(ctx.attr.ops)
    others = [spec for spec in _specs(ctx.attr.others) if spec not in listed]
    for option, specs in [("--op", listed), ("--other", others)]:
        for spec in specs:
            # An argument that starts with @ would name a file of arguments.
            arguments.add_all(option, [spec.file, spec.header, spec.label.lstrip("@")])
    ctx.actions.run(
        executable = ctx.executable._generator,
        arguments = [arguments],
        inputs = [spec.file for spec in listed + others] + ctx.files.needs,
        outputs = [ctx.outputs.out],
        mnemonic = "TenonTable",
    )

_ops_file_rule = rule(
    implementation = _ops_file,
    attrs = {
        "cuda": attr.bool(),
        "function": attr.string(),
        "needs": attr.label(allow_single_file = True),
        "ops": attr.label_list(providers = [OpsInfo]),
        "others": attr.label_list(providers = [OpsInfo]),
        "out": attr.output(),
        "template": attr.string(),
        "_generator": _GENERATOR,
    },
)

def op_table(name, ops, function, kernels = True, testonly = False, **kwargs):
    """A library whose NAME.h declares `OpTable FUNCTION()`.

    Args:
      name: The target's name.
      ops: The table's operators.
      function: The function's name.
      kernels: Whether the table has their kernels too.
      testonly: As in the native rule.
      **kwargs: Attributes that all rules have.
    """
    (op_set if kernels else op_definitions)(name = name + "_ops", ops = ops, testonly = testonly)
    common = {"function": function, "testonly": testonly}
    _ops_file_rule(name = name + "_h", out = name + ".h", template = "table.h", **common)
    _ops_file_rule(name = name + "_cc", out = name + ".cc", template = "kernel_table.cc" if kernels else "table.cc", ops = ops, **common)
    cc_library(
        name = name,
        srcs = [name + ".cc"],
        hdrs = [name + ".h"],
        deps = [name + "_ops", Label("//ops/core:op_table")],
        testonly = testonly,
        **kwargs
    )

def linked_ops(name, ops, others = [], needs = None, gpu = None, **kwargs):
    """A library that defines what ops/core/linked_ops.h declares.

    Args:
      name: The target's name.
      ops: The operators that it holds with all their kernels.
      others: Operators that it holds only as far as `needs` says. It knows their labels.
      needs: A file that `tenon needs` wrote.
      gpu: Libraries that stand in for the GPU and its kernels, in a test.
      **kwargs: Attributes that all rules have.
    """
    op_set(name = name + "_ops", ops = ops + (others if needs else []), **kwargs)
    _ops_file_rule(name = name + "_cc", out = name + ".cc", template = "linked_ops.cc", ops = ops, others = others, needs = needs, cuda = bool(gpu) or if_cuda(True, False), **kwargs)
    cc_library(
        name = name,
        srcs = [name + ".cc"],
        deps = [name + "_ops", Label("//ops/core:op_table"), Label("//ops/cpu:optional_algorithms")] + (gpu or if_cuda([Label("//ops/cuda:gpu")])),
        # Two selections in one program then fail to link, rather than one winning.
        alwayslink = True,
        **kwargs
    )

def op_rebuild_test(name, ops):
    """Tests that each operator can be rebuilt from its own attributes."""
    _ops_file_rule(name = name + "_cc", out = name + ".cc", template = "rebuild_test.cc", ops = ops, testonly = True)
    op_definitions(name = name + "_ops", ops = ops, testonly = True)
    cc_test(name = name, srcs = [name + ".cc"], deps = [name + "_ops", Label("//ops/shared")])
