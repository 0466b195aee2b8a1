"""Renders specs as C++ and Markdown. The rules in defs.bzl call this."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from codegen import cpp, groups, loader
from codegen.describe import describe
from codegen.model import CUDA, Spec
from codegen.render import write
from codegen.source import SpecError
from codegen.table import Target, select
from codegen.version_table import VersionTable


def _check_backends(spec: Spec, written: dict[str, str]) -> None:
    stem = Path(spec.location.file).stem
    declared = [kernels.backend for kernels in spec.kernels]
    for backend in declared:
        if backend not in written:
            suffix = "cu" if backend == CUDA else "cc"
            raise SpecError(
                spec.location,
                f"{spec.name} declares {backend} kernels, "
                f"but `srcs` has no {stem}_{backend}.{suffix}",
            )
    for backend, source in written.items():
        if backend not in declared:
            raise SpecError(spec.location, f"`kernels` does not list {backend}, for {source}")


def generate_op(arguments: argparse.Namespace) -> None:
    spec = loader.load(arguments.spec)
    cpp.check_names(spec)
    written = dict(arguments.kernels)
    _check_backends(spec, written)
    common = {"spec": spec, "op": cpp.op_class(spec), "header": arguments.header}
    upgrades = {v.migration.upgrade for v in spec.versions if v.migration and v.migration.upgrade}
    prefix = arguments.output_prefix
    write(Path(f"{prefix}_op.h"), "op.h", upgrades=sorted(upgrades), **common)
    write(
        Path(f"{prefix}_op.cc"),
        "op.cc",
        table=VersionTable(spec),
        sources=arguments.definition,
        **common,
    )
    write(Path(f"{prefix}.md"), "page.md", doc=describe(spec), **common)
    for kernels in spec.kernels:
        stubs = Path(f"{prefix}_{kernels.backend}_stubs.cc")
        write(stubs, "stubs.cc", kernels=kernels, source=written[kernels.backend], **common)


def generate_table(arguments: argparse.Namespace) -> None:
    needs = arguments.needs.read_text(encoding="utf-8") if arguments.needs else ""
    table = select(
        listed=[Target(loader.load(Path(spec)), *rest) for spec, *rest in arguments.op],
        others=[Target(loader.load(Path(spec)), *rest) for spec, *rest in arguments.other],
        needed=set(needs.split()),
    )
    write(
        arguments.output,
        arguments.template,
        table=table,
        function=arguments.function,
        header=arguments.header,
        absent=[] if arguments.cuda else [CUDA],
    )


def generate_groups(arguments: argparse.Namespace) -> None:
    write(arguments.output, "groups.h", groups=groups.load())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, fromfile_prefix_chars="@")
    commands = parser.add_subparsers(required=True)

    op = commands.add_parser("op", help="the class, tables, stubs and page of one operator")
    op.set_defaults(run=generate_op)
    op.add_argument("spec", type=Path)
    op.add_argument("--output-prefix", required=True)
    op.add_argument("--header", required=True, help="how the class's header is included")
    op.add_argument("--definition", action="append", default=[], metavar="SOURCE")
    op.add_argument(
        "--kernels", action="append", default=[], nargs=2, metavar=("BACKEND", "SOURCE")
    )

    table = commands.add_parser("table", help="one file about many operators")
    table.set_defaults(run=generate_table)
    table.add_argument("template")
    table.add_argument("--output", type=Path, required=True)
    table.add_argument("--function", help="the C++ function that returns the table")
    table.add_argument("--header", help="how that function's header is included")
    for option, text in (("--op", "with all its kernels"), ("--other", "only as it is needed")):
        fields = ("SPEC", "HEADER", "LABEL")
        table.add_argument(option, action="append", default=[], nargs=3, metavar=fields, help=text)
    table.add_argument("--cuda", action="store_true", help="the CUDA kernels are linked")
    table.add_argument("--needs", type=Path, help="the C++ names of needed classes and kernels")

    shared = commands.add_parser("groups", help="the structs of the groups of attributes")
    shared.set_defaults(run=generate_groups)
    shared.add_argument("output", type=Path)

    arguments = parser.parse_args()
    try:
        arguments.run(arguments)
    except SpecError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
