"""The site, as Chromium shows it from a file, and the glossary that it carries."""

import re
import shutil

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

import annlab as ann
from annlab.checks import LESSONS
from annlab.course.material import ROOT, read_notebook, shipped
from tests.lab import require_chromium, write_notebook
from website import api
from website.build import build
from website.outputs import add_outputs, fingerprint

LESSON = "04_activations"

ENTRY = re.compile(
    r"(?P<term>.+)\n\n(?P<definition>.+)\n"
    r"\[Lesson (?P<number>\d\d)\]\(\.\./lessons/(?P<stem>(?P=number)_\w+)\.ipynb\)\n\n"
    r"Model-translated:\n"
    r'Indonesian&nbsp;<b lang="id">[A-Za-z][^<]*</b> ·\n'
    r'Chinese&nbsp;<b lang="zh-Hans">[^<]*[一-鿿][^<]*</b> ·\n'
    r'Japanese&nbsp;<b lang="ja">[^<가-힣]+</b> ·\n'
    r'Korean&nbsp;<b lang="ko">[^<]*[가-힣][^<]*</b>\n+(## [A-Z]\n\n)?'
)


def test_each_glossary_entry_is_complete_and_its_term_is_in_its_lesson():
    texts = (ROOT / "docs/glossary.md").read_text("utf-8").split("### ")[1:]
    entries = [ENTRY.fullmatch(text) for text in texts]
    assert [text for text, entry in zip(texts, entries, strict=True) if not entry] == []
    terms = [entry["term"].lower() for entry in entries]
    assert terms == sorted(set(terms))
    prose = {}
    for lesson in LESSONS:
        cells = read_notebook(shipped("lessons", lesson.stem)).cells
        prose[lesson.stem] = " ".join(c.source for c in cells if c.cell_type == "markdown")
    for entry in entries:
        assert entry["definition"].endswith(".") and ". " not in entry["definition"]
        term = re.escape(entry["term"].partition(" (")[0])
        assert re.search(rf"\b{term}", prose[entry["stem"]].replace("*", ""), re.I), entry["term"]
    assert {entry["stem"] for entry in entries} == set(prose)


def test_the_reference_has_each_public_name_and_its_inherited_methods():
    names = api.public_names()
    assert {*ann.PACKAGES}.union(*names.values()) >= set(dir(ann))
    assert "save" in names["annlab"] and "Dense" not in names["annlab"]
    assert "{py:method} fit(x, y" in api.entry("Perceptron", ann.Perceptron)
    assert "Dense(inputs, outputs, init='xavier')" in api.entry("Dense", ann.Dense)
    assert "\n- `patience`: stop after" in api.entry("train", ann.train)
    assert "get_state" not in api.entry("Panel", ann.widgets.Panel)


def test_the_cache_is_keyed_on_the_source_and_data_but_not_the_bytecode(tmp_path):
    seen = [fingerprint(tmp_path)]
    for name, text in [("a.py", "1"), ("a.py", "2"), ("files/b.csv", ""), ("__pycache__/a", "")]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
        seen.append(fingerprint(tmp_path))
    assert len(set(seen)) == 4 and seen[-1] == seen[-2]


@pytest.mark.kernel
def test_a_lesson_is_run_again_only_if_its_code_changed(tmp_path):
    def printed(text, code):
        cells = [nbformat.v4.new_markdown_cell(text), nbformat.v4.new_code_cell(code)]
        book = nbformat.v4.new_notebook(cells=cells)
        add_outputs(book, tmp_path)
        (output,) = book.cells[1].outputs
        return output.text

    code = r"import os; print('bar', end='', flush=True); print('\r', os.getpid())"
    first = printed("Text", code)
    assert "bar" not in first
    assert printed("Other text", code) == first != printed("Text", f"{code}  # edited")


@pytest.mark.kernel
def test_each_fault_is_reported_and_the_last_site_is_kept(tmp_path, capfd, monkeypatch):
    monkeypatch.setattr(api, "public_names", lambda: {"annlab": ["save"]})  # to save time
    faults = {
        "[a](docs/gone.md)": "'docs/gone.md'",
        "[b](docs/guide.md#gone)": "'gone'",
        "[c](solutions/00_a.ipynb)": "'solutions/00_a.ipynb'",
        r"$\gone$": r"\gone can't be typeset",
        "![](docs/screenshot.png)": "no alt text",
    }
    for name in ["docs/data", "docs/guide", "docs/teaching", "docs/glossary", "CONTRIBUTING"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.md").write_text("# Title")
    for name in "LICENSE", "docs/screenshot.png":
        shutil.copy(ROOT / name, tmp_path / name)
    (tmp_path / "README.md").write_text("\n\n".join(["# Title", *faults]))
    for kind in "lessons", "exercises", "solutions":
        (tmp_path / kind).mkdir()
        book = read_notebook(write_notebook(tmp_path / kind / "00_a.ipynb", "# Title", "1 / 0"))
        book.cells[0] = nbformat.v4.new_markdown_cell("# Title")
        nbformat.write(book, tmp_path / kind / "00_a.ipynb")
    (tmp_path / "out/site/last").mkdir(parents=True)

    assert not build(tmp_path, tmp_path / "out")
    errors = capfd.readouterr().err
    warnings = "\n".join(line for line in errors.splitlines() if "WARNING: " in line)
    for report in *faults.values(), "did not run to its end":
        assert report in warnings
    assert "ZeroDivisionError" in errors and (tmp_path / "out/site/last").exists()


@pytest.mark.browser
def test_the_site_works_from_a_file_with_no_network(tmp_path):
    chromium = require_chromium()
    assert build(ROOT, tmp_path, only=[LESSON[:2]])
    site = tmp_path / "site"
    offered = {path.read_bytes() for path in site.rglob("*.ipynb")}
    assert offered == {shipped(kind, LESSON).read_bytes() for kind in ("lessons", "exercises")}

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(offline=True)
        requests, failures = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("requestfailed", lambda request: failures.append(request.url))
        page.on("pageerror", lambda error: failures.append(error))

        page.goto((site / "index.html").as_uri())
        page.get_by_role("main").get_by_role("link", name="Activations", exact=True).click()
        expect(page.locator("h1")).to_contain_text("Activations")
        assert "$" not in page.get_by_role("main").inner_text()
        fraction = page.locator("mfrac").first.locator("> *")
        above, below = (part.bounding_box() for part in fraction.all())
        assert above["y"] + above["height"] <= below["y"]
        panel = page.locator(".cell", has_text="ann.widgets.").first.locator("img")
        expect(panel).to_be_visible()
        assert panel.evaluate("image => image.naturalWidth") > 500 and panel.get_attribute("alt")

        page.get_by_role("main").get_by_role("link", name="workbook 04").click()
        expect(page.get_by_role("main")).to_contain_text("your answer here")

        for word, found in (
            ("softmax", "annlab.nn.softmax"),
            ("perceptron", "Glossary > Perceptron"),
        ):
            page.get_by_placeholder("Search").fill(word)
            page.keyboard.press("Enter")
            page.locator("#search-results").get_by_role("link", name=found, exact=True).click()
            expect(page.locator(":target")).to_contain_text(word, ignore_case=True)

    assert len(requests) > 10 and failures == []
    assert [url for url in requests if not url.startswith((site.as_uri(), "data:"))] == []
