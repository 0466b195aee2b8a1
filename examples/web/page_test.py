"""Draws on the page with the mouse, in headless Chromium."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from testing.deploy.wasm.browser import open_page

SITE = Path("examples/web/site")


def arc(x, y, width, height, start, end):
    """Clockwise on the screen, in degrees from three o'clock."""
    angles = np.radians(np.linspace(start, end, 13))
    return list(zip(x + width * np.cos(angles), y + height * np.sin(angles), strict=True))


# Strokes in a square of side 1.
DIGITS = {
    0: [arc(0.5, 0.5, 0.28, 0.5, -90, -450)],
    1: [[(0.3, 0.25), (0.55, 0), (0.55, 1)]],
    2: [[*arc(0.48, 0.24, 0.25, 0.24, 190, 390), (0.22, 1), (0.82, 1)]],
    3: [[*arc(0.45, 0.23, 0.26, 0.23, 210, 450), *arc(0.45, 0.73, 0.32, 0.27, -90, 150)]],
    4: [[(0.45, 0), (0.15, 0.65), (0.85, 0.65)], [(0.68, 0.3), (0.6, 1)]],
    5: [[(0.8, 0), (0.25, 0), (0.22, 0.45), *arc(0.45, 0.7, 0.3, 0.3, -110, 140)]],
    6: [[(0.55, 0), (0.3, 0.3), *arc(0.52, 0.76, 0.3, 0.24, 180, -180)]],
    7: [[(0.2, 0), (0.8, 0), (0.38, 1)], [(0.3, 0.5), (0.85, 0.5)]],
    8: [arc(0.5, 0.23, 0.23, 0.23, 90, 450), arc(0.5, 0.73, 0.26, 0.27, -90, 270)],
    9: [[*arc(0.48, 0.25, 0.27, 0.25, 0, -360), (0.75, 0.8), (0.62, 1), (0.3, 1)]],
}


def text_of(page, element):
    return page.evaluate(f"document.getElementById('{element}').textContent")


def corner_of(page, element):
    box = page.evaluate(f"document.getElementById('{element}').getBoundingClientRect().toJSON()")
    return np.array([box["x"], box["y"]])


def wait_for_the_model(page):
    page.wait_until("!document.getElementById('status').textContent.startsWith('Loading')")


@pytest.fixture(scope="module")
def page():
    with open_page(SITE) as opened:
        wait_for_the_model(opened)
        yield opened


@pytest.mark.parametrize(("margin", "size"), [(30, 220), (160, 90)])
@pytest.mark.parametrize("digit", DIGITS)
def test_it_reads_a_digit_of_any_size(page, digit, margin, size):
    page.drag([corner_of(page, "clear") + 5])
    assert text_of(page, "answer") == ""

    for stroke in DIGITS[digit]:
        page.drag(corner_of(page, "pad") + margin + size * np.array(stroke))
    page.screenshot(Path(os.environ["TEST_UNDECLARED_OUTPUTS_DIR"], f"{digit}_{size}.png"))
    assert text_of(page, "answer") == str(digit)


def test_it_says_why_the_model_did_not_load(tmp_path):
    shutil.copytree(SITE, tmp_path / "site", ignore=shutil.ignore_patterns("*.wasm"))
    with open_page(tmp_path / "site") as page:
        wait_for_the_model(page)
        assert text_of(page, "status").endswith("digits.wasm: status 404")
