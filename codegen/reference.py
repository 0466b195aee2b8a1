"""Renders the operator reference: one table of all operators, and a page for each."""

import argparse
from pathlib import Path

from codegen import loader
from codegen.describe import describe
from codegen.model import Spec
from codegen.render import write
from codegen.value_types import NEWEST_OPSET, abbreviate


def _versions(spec: Spec) -> str:
    return ", ".join(f"{each.since}{'†' * each.deprecated}" for each in spec.versions)


def _types(spec: Spec) -> str:
    return "; ".join(
        f"{name}: {', '.join(abbreviate(types, types, NEWEST_OPSET))}"
        for name, types in spec.newest.types.items()
    )


def _backends(spec: Spec) -> str:
    if spec.view or spec.expand:
        return "view" if spec.view else "rewritten"
    return ", ".join(each.backend for each in spec.kernels)


def write_table(path: Path, specs: list[Spec], *, with_links: bool) -> None:
    domains: dict[str, list[list[str]]] = {}
    for spec in sorted(specs, key=lambda each: (each.domain, each.name)):
        name = f"[{spec.name}]({spec.qualified_name}.md)" if with_links else spec.name
        row = [name, _versions(spec), _types(spec), _backends(spec)]
        domains.setdefault(spec.domain or "ai.onnx", []).append(row)
    write(path, "operators.md", domains=domains)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("pages", type=Path, help="a folder")
    parser.add_argument("specs", type=Path, nargs="+")
    arguments = parser.parse_args()

    specs = [loader.load(path) for path in arguments.specs]
    write_table(arguments.table, specs, with_links=False)
    write_table(arguments.pages / "index.md", specs, with_links=True)
    for spec in specs:
        write(
            arguments.pages / f"{spec.qualified_name}.md", "page.md", spec=spec, doc=describe(spec)
        )


if __name__ == "__main__":
    main()
