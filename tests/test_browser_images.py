"""Drawing and pointing with a real mouse, in JupyterLab."""

import re

import pytest
from playwright.sync_api import expect

from tests.strokes import DIGITS, placed
from tests.test_browser import IMPORT, lab, server  # noqa: F401

pytestmark = pytest.mark.browser


def square_of(canvas):
    """The left, top and side of the square picture that a titled, bare chart shows."""
    box = canvas.bounding_box()
    side = min(box["width"] - 6, box["height"] - 28)
    return box["x"] + (box["width"] - side) / 2, box["y"] + 25, side


def draw(page, strokes):
    left, top, side = square_of(page.get_by_role("application"))
    for stroke in strokes:
        first, *rest = side * stroke + [left, top]
        page.mouse.move(*first)
        page.mouse.down()
        for position in rest:
            page.mouse.move(*position)
        page.mouse.up()


def test_small_and_off_centre_digits_are_read(lab):  # noqa: F811
    page = lab.run(IMPORT + "ann.widgets.DrawingPad()")
    caption = page.locator(".annlab-caption")
    places = [(0.04, 0.04, 0.25), (0.68, 0.62, 0.33), (0.15, 0.08, 0.85), (0.75, 0.05, 0.18)]
    for digit, strokes in DIGITS:
        page.get_by_role("button", name="Clear", exact=True).click()
        expect(caption).to_contain_text("empty")
        draw(page, placed(strokes, *places[digit % len(places)]))
        expect(caption).to_contain_text(f"reads {digit},")
    expect(page.locator(".annlab-error")).to_be_empty()


def test_a_slow_kernel_loses_no_point_of_a_stroke(lab):  # noqa: F811
    page = lab.run(
        IMPORT + "import time\n"
        "class Slow(ann.widgets.DrawingPad):\n"
        "    def draw(self):\n"
        "        time.sleep(0.3)\n"
        "        picture = super().draw()\n"
        "        picture.caption = f'points: {list(map(len, self.strokes))}'\n"
        "        return picture\n"
        "Slow(ann.Sequential(ann.Flatten(), ann.Dense(784, 10)))"
    )
    expect(page.locator(".annlab-caption")).to_contain_text("points")
    draw(page, placed(DIGITS[8][1], 0.2, 0.1, 0.8))
    expect(page.locator(".annlab-caption")).to_have_text("points: [12, 12]")
    assert int(page.locator(".annlab-canvas").get_attribute("data-serial")) < 20


def test_hovering_picks_an_output_and_clicking_edits_the_kernel(lab):  # noqa: F811
    page = lab.run(IMPORT + "ann.widgets.ConvolutionExplorer()")
    caption = page.locator(".annlab-caption")
    page.get_by_label("Picture", exact=True).select_option("Square")
    expect(caption).to_contain_text("= 10.")
    _, weights, output = page.get_by_role("application").all()
    left, top, side = square_of(output)
    page.mouse.move(left + 0.15 * side, top + 0.45 * side, steps=5)
    expect(caption).to_contain_text(re.compile(r"row 4, column 1 is .* = 3\."))

    box = weights.bounding_box()
    cell = (box["height"] - 28) / 6.7
    page.mouse.click(box["x"] + box["width"] / 2 + cell, box["y"] + 25 + 0.25 * cell)
    expect(caption).to_contain_text(re.compile(r"row 4, column 1 is .* 2×1.00 .* = 4\."))

    output.press("ArrowLeft")
    expect(caption).to_contain_text("column 4")
