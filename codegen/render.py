"""Fills in the templates."""

from pathlib import Path

import jinja2

from codegen import cpp, cpp_traits

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


def write(path: Path, template: str, **values: object) -> None:
    text = _TEMPLATES.get_template(f"{template}.j2").render(
        cpp=cpp, cpp_traits=cpp_traits, **values
    )
    path.write_text(text, encoding="utf-8")
