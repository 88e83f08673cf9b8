"""Typing into a panel with a real keyboard, in JupyterLab."""

import pytest
from playwright.sync_api import expect

from tests.test_browser import IMPORT, lab, server  # noqa: F401

pytestmark = pytest.mark.browser


def test_the_attention_map_follows_what_is_typed(lab):  # noqa: F811
    page = lab.run(IMPORT + "ann.widgets.AttentionMap()")
    page.get_by_label("Model").select_option("reversal")
    box = page.locator(".annlab-panel").get_by_label("Text")
    box.clear()
    box.press_sequentially("Add 2 dx")  # a, d and x are also the notebook's own shortcuts
    caption = page.locator(".annlab-caption")
    expect(caption).to_contain_text("The answer to “adddx...” is “...xddda”")
    expect(caption).to_contain_text("left out")
    expect(page.locator(".annlab-error")).to_be_empty()
    expect(page.locator(".jp-CodeCell")).to_have_count(1)
