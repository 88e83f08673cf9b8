"""Real JupyterLab, started the way a learner starts it, and driven in Chromium."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


def find_chromium():
    names = os.environ.get("ANNLAB_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"
    return next(filter(None, map(shutil.which, names)), None)


def require_chromium():
    if not find_chromium():
        stop = pytest.fail if os.environ.get("ANNLAB_REQUIRE_BROWSER") else pytest.skip
        stop("Chromium was not found: put it on PATH, or name it in ANNLAB_CHROMIUM")
    return find_chromium()


def write_notebook(path, *sources):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)
    return path


@dataclass
class Lab:
    folder: Path
    address: str
    token: str
    browser: object
    opened: int = 0

    def visit(self, path, width=1250, height=1000, scale=1):
        """A new window, with no tabs left over from another."""
        self.opened += 1
        size = {"width": width, "height": height}
        page = self.browser.new_page(viewport=size, device_scale_factor=scale)
        page.goto(f"{self.address}/lab/workspaces/w{self.opened}/tree/{path}?token={self.token}")
        wait_until_idle(page)
        return page

    def run(self, *sources, **window):
        """Open a new notebook with these cells, and run them."""
        path = write_notebook(self.folder / f"scratch{self.opened}.ipynb", *sources)
        page = self.visit(path.name, **window)
        run_all(page)
        return page

    def close_windows(self):
        for context in self.browser.contexts:
            headers = {"Authorization": f"token {self.token}"}
            sessions = f"{self.address}/api/sessions"
            for session in context.request.get(sessions, headers=headers).json():
                context.request.delete(f"{sessions}/{session['id']}", headers=headers)
            context.close()


def wait_until_idle(page):
    expect(page.get_by_role("contentinfo")).to_contain_text("Python 3 (ipykernel) | Idle")
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)


def choose(page, menu, *items):
    page.locator(".lm-MenuBar-itemLabel", has_text=menu).click()
    for item in items:
        page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def run_all(page):
    last = page.locator(".jp-CodeCell:visible .jp-InputPrompt").last
    before = last.text_content()
    choose(page, "Run", "Run All Cells")
    expect(last).to_have_text(re.compile(rf"^(?!{re.escape(before)})\[\d+\]"), timeout=120_000)
    wait_until_idle(page)


@contextmanager
def start_lab(scratch, **environment):
    """`annlab start` on a new folder under `scratch`, apart from the user's own settings."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    private = ["HOME", "XDG_STATE_HOME", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"]
    env = os.environ | {name: str(scratch / name.lower()) for name in private} | environment
    folder, log = scratch / "my course é", scratch / "lab.log"
    command = [sys.executable, "-m", "annlab", "start", folder, "--no-browser", f"--port={port}"]
    with log.open("w") as output, sync_playwright() as playwright:
        server = subprocess.Popen(
            command, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
        try:
            deadline = time.monotonic() + 60
            pattern = r"(http://127\.0\.0\.1:\d+)/lab\S*\?token=(\w+)"
            while not (found := re.search(pattern, log.read_text())):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            browser = playwright.chromium.launch(executable_path=find_chromium())
            yield Lab(folder, *found.groups(), browser)
        finally:
            server.terminate()
            server.wait(30)
