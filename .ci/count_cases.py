"""Prints how many test cases passed and failed, given Bazel's build events on standard input."""

import json
import sys
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree


def outcomes(result: dict[str, Any]) -> Iterator[bool]:
    """Whether each case of one test program passed. Skipped and disabled cases are left out."""
    for output in result.get("testActionOutput", []):
        if output["name"] == "test.xml":
            for case in ElementTree.parse(unquote(urlparse(output["uri"]).path)).iter("testcase"):
                tags = {child.tag for child in case}
                if "skipped" not in tags and case.get("status") != "notrun":
                    yield tags.isdisjoint({"failure", "error"})


def main() -> None:
    passed = failed = 0
    for event in map(json.loads, sys.stdin):
        if result := event.get("testResult"):
            cases = list(outcomes(result))
            passed += cases.count(True)
            # A program can fail after all its cases have passed, as it does on a leak.
            failed += max(cases.count(False), result["status"] != "PASSED")
    print(passed, failed)


if __name__ == "__main__":
    main()
