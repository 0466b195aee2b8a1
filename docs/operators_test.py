import re
from pathlib import Path

import onnx


def test_the_table_is_current():
    checked_in = Path("docs/operators.md").read_text()
    current = Path("docs/current_operators.md").read_text()
    assert checked_in == current, "run `tools/bazel run //docs:update_operators`"


def test_the_reference_has_a_page_for_every_operator_of_the_standard():
    folder = Path("docs/reference")
    pages = set(re.findall(r"\]\((.*)\.md\)", (folder / "index.md").read_text()))
    assert all("## History" in (folder / f"{page}.md").read_text() for page in pages)
    schemas = onnx.defs.get_all_schemas_with_history()
    assert {f"{each.domain}.{each.name}".lstrip(".") for each in schemas} <= pages
