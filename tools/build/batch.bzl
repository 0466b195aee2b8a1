"""Several source files as one translation unit.

nvcc and clang-tidy spend most of their time on an operator's file in the headers that all such
files include. In a batch they read those once.
"""

def includes(files):
    return "".join(['#include "{}"\n'.format(file.path) for file in files])

def _batch_source(ctx):
    ctx.actions.write(ctx.outputs.out, includes(ctx.files.srcs))

batch_source = rule(
    implementation = _batch_source,
    doc = "A file that includes each of `srcs`.",
    attrs = {
        "out": attr.output(),
        "srcs": attr.label_list(allow_files = True),
    },
)
