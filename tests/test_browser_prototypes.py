"""Dragging a bell with a real mouse, and playing, in JupyterLab."""

import re

import pytest
from playwright.sync_api import expect

from tests.test_browser import IMPORT, lab, server  # noqa: F401

pytestmark = pytest.mark.browser


def test_a_dragged_bell_changes_the_fit_and_play_improves_it(lab):  # noqa: F811
    page = lab.run(IMPORT + "ann.widgets.Bells()")
    caption = page.locator(".annlab-caption")
    expect(caption).to_contain_text("error: 0.28")
    box = page.get_by_role("application").bounding_box()
    left, width = box["x"] + 53, box["width"] - 65  # of the axes, which run from -3.6 to 3.6
    page.mouse.move(left + width / 2, box["y"] + 40)
    page.mouse.down()
    page.mouse.move(left + width * 4.2 / 7.2, box["y"] + 40, steps=5)
    page.mouse.up()
    expect(caption).to_contain_text(re.compile(r"error: 0\.[01]"))
    page.get_by_role("button", name="Play", exact=True).click()
    expect(caption).to_contain_text(re.compile(r"and 0\.01\d on new"))
    expect(page.locator(".annlab-error")).to_be_empty()
