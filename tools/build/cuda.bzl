"""Libraries with CUDA kernels: for a GPU, and for the emulator that tests them on the host."""

load(":batch.bzl", "batch_source")
load(":cc.bzl", "cc_library", "if_minimal")

_CUDA = Label("//tools/toolchain:cuda")

_NVCC_FLAGS = [
    "-std=c++20",
    "-O3",
    "-DNDEBUG",
    "-D_GLIBCXX_NO_ASSERTIONS",
    # One run of the compiler serves both chips, and the driver compiles its PTX for later ones.
    "-gencode=arch=compute_80,code=[sm_80,sm_90,compute_80]",
    "--compress-mode=size",
    "--expt-relaxed-constexpr",
    "--extended-lambda",
    # Otherwise calling the host's code from a kernel is only a warning.
    "-Werror=all-warnings",
    # Templates compare unsigned numbers with 0, and return early under `if constexpr`.
    "-diag-suppress=111,128,186",
    "-Xcompiler=-fPIC,-fno-rtti,-fvisibility=hidden,-ffunction-sections,-fdata-sections",
]

_EMULATOR_FLAGS = [
    "-xc++",
    # A GPU faults on a misaligned access.
    "-fsanitize=alignment",
    "-fsanitize-trap=alignment",
    # The emulator's time goes to switching fibers, and CI's to compiling.
    "-O1",
    # Requests to unroll are for nvcc.
    "-Wno-pass-failed",
]

def if_cuda(then, otherwise = []):
    return select({_CUDA: then, "//conditions:default": otherwise})

# For a target that needs --config=cuda, and for one that links the emulator in its place.
ONLY_WITH_CUDA = if_cuda([], [Label("//tools/toolchain:incompatible")])
ONLY_WITHOUT_CUDA = if_cuda([Label("//tools/toolchain:incompatible")])

def _nvcc_objects(ctx):
    context = cc_common.merge_compilation_contexts(compilation_contexts = [each[CcInfo].compilation_context for each in ctx.attr.deps])
    roots = depset([".", ctx.bin_dir.path], transitive = [context.quote_includes, context.includes])
    objects = []
    for source in ctx.files.srcs:
        output = ctx.actions.declare_file("_objs/{}/{}.pic.o".format(ctx.label.name, source.basename))
        arguments = ctx.actions.args().add_all([ctx.file._nvcc, ctx.file._host_compiler]).add_all(_NVCC_FLAGS)
        arguments.add_all(roots, before_each = "-I").add_all(["-x", "cu", "-c", source, "-o", output])
        ctx.actions.run_shell(
            # Both tools find the rest of themselves from where they really are.
            command = 'exec "$(readlink -f "$1")" -ccbin "$(readlink -f "$2")" "${@:3}"',
            arguments = [arguments],
            inputs = depset([source, ctx.file._nvcc, ctx.file._host_compiler] + ctx.files.hdrs, transitive = [context.headers]),
            outputs = [output],
            mnemonic = "Nvcc",
            progress_message = "Compiling {} with nvcc".format(source.short_path),
            use_default_shell_env = True,
        )
        objects.append(output)
    return [DefaultInfo(files = depset(objects))]

_nvcc_objects_rule = rule(
    implementation = _nvcc_objects,
    attrs = {
        "deps": attr.label_list(providers = [CcInfo]),
        "hdrs": attr.label_list(allow_files = True),
        "srcs": attr.label_list(allow_files = True),
        "_host_compiler": attr.label(default = "@tenon_cuda//:g++", allow_single_file = True),
        "_nvcc": attr.label(default = "@tenon_cuda//:nvcc", allow_single_file = True),
    },
)

def cuda_library(name, srcs = [], hdrs = [], textual_hdrs = [], deps = [], cuda_deps = [], precompiled = None, batch = None, **kwargs):
    """Makes `NAME`, for a GPU, and the test-only `NAME_on_host` from the same source.

    No wildcard builds `NAME`, so the default build needs no CUDA.

    Args:
      name: The library's name.
      srcs: nvcc compiles them all if any of them, or of `textual_hdrs`, is a .cu file.
      hdrs: As in cc_library.
      textual_hdrs: As in cc_library.
      deps: Ordinary libraries.
      cuda_deps: Libraries that this macro made.
      precompiled: As in cc_library.
      batch: The `cuda_batch` that has its objects too. A batch is linked whole, so
        --config=minimal does without.
      **kwargs: Attributes that all rules have.
    """
    headers = {"hdrs": hdrs, "precompiled": precompiled, "textual_hdrs": textual_hdrs}
    cc_library(
        name = name + "_on_host",
        srcs = srcs,
        code_copts = _EMULATOR_FLAGS if any([each.endswith(".cu") for each in srcs + textual_hdrs]) else [],
        deps = deps + [str(native.package_relative_label(each)) + "_on_host" for each in cuda_deps],
        **(headers | kwargs | {"testonly": True})
    )
    kwargs = kwargs | {"tags": kwargs.get("tags", []) + ["manual"]}
    if any([each.endswith(".cu") for each in srcs + textual_hdrs]):
        _nvcc_objects_rule(name = name + "_objects", srcs = srcs, hdrs = hdrs + textual_hdrs, deps = deps + cuda_deps, **kwargs)
        srcs = if_minimal([name + "_objects"], [] if batch else [name + "_objects"])
        cuda_deps = cuda_deps + if_minimal([], [batch] if batch else [])
    cc_library(name = name, srcs = srcs, deps = deps + cuda_deps, **(headers | kwargs))

def cuda_batch(name, libraries):
    """What one run of nvcc makes of several libraries of this package, which name it as `batch`.

    Args:
      name: The batch's name.
      libraries: Their names. Those that need no nvcc are passed over.
    """
    members = [native.existing_rule(each + "_objects") for each in libraries]
    srcs, hdrs, deps = [depset([label for each in members if each for label in each[key]]).to_list() for key in ("srcs", "hdrs", "deps")]
    if not srcs:
        return
    batch_source(name = name + "_source", srcs = srcs, out = name + ".cu", tags = ["manual"])
    _nvcc_objects_rule(name = name + "_objects", srcs = [name + ".cu"], hdrs = srcs + hdrs, deps = deps, tags = ["manual"])
    cc_library(name = name, srcs = [name + "_objects"], deps = deps, tags = ["manual"])
