"""What Sphinx does differently for this site."""

import re
from pathlib import Path, PurePosixPath

import nbformat
from docutils import nodes
from latex2mathml.converter import convert
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.writers.html5 import HTML5Translator

from website.outputs import add_outputs

logger = logging.getLogger(__name__)

LESSON = """\
```{{container}} about-page
The panels are still pictures here. To make them move, [start the course](../index.md) or
[download this lesson](path:{stem}.ipynb).
```

```{{toctree}}
:hidden:
Workbook <../exercises/{stem}>
```"""
WORKBOOK = """\
```{{container}} about-page
To have your answers checked, [start the course](../index.md) or
[download this workbook](path:{stem}.ipynb).
```"""


def run_lesson(app: Sphinx, name: str, source: list[str]) -> None:
    if name.startswith("lessons/"):
        book = nbformat.reads(source[0], 4)
        try:
            add_outputs(book, Path(app.config.output_cache))
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            logger.warning("the lesson did not run to its end:\n%s", error, location=name)
        source[0] = nbformat.writes(book)


def introduce_notebook(app: Sphinx, name: str, source: list[str]) -> None:
    """Offer a notebook's file under its title, and file each workbook under its lesson."""
    path = PurePosixPath(name)
    if note := {"lessons": LESSON, "exercises": WORKBOOK}.get(path.parent.name):
        # The course map is in a learner's own folder. Here the front page lists the lessons.
        book = nbformat.reads(source[0].replace("../welcome.ipynb", "../index.md"), 4)
        title, _, rest = book.cells[0].source.partition("\n")
        book.cells[0].source = "\n\n".join([title, note.format(stem=path.name), rest])
        source[0] = nbformat.writes(book)


def typeset(html: HTML5Translator, node: nodes.Element) -> None:
    """Write maths as MathML, which browsers draw with no script."""
    block = isinstance(node, nodes.math_block)
    latex = node.astext().replace("{aligned}", "{align*}")  # the converter knows only the second
    mathml = convert(latex, display="block" if block else "inline")
    # Unlike TeX, MathML leaves no gap after a function's name, so "ln p" would read "lnp".
    mathml = re.sub(r"(?<!<msu[bp]>)<mi(?=>[a-z]{2,}</mi><m[fins])", '<mi class="name"', mathml)
    if unknown := re.search(r"\\\w+|(?<=<mi>)&(?=<)", mathml):
        logger.warning("%s can't be typeset: write it another way", unknown[0], location=node)
    html.body.append(f'<div class="math-wrapper">{mathml}</div>' if block else mathml)
    raise nodes.SkipNode


def check_pictures(app: Sphinx, page: nodes.document, name: str) -> None:
    for image in page.findall(nodes.image):
        if not image.get("alt") or image["alt"] == image["uri"]:
            logger.warning("a picture has no alt text: give it one", location=image)
        if "://" in image["uri"]:
            logger.warning("%s needs a network: put it in docs/", image["uri"], location=image)


def setup(app: Sphinx) -> None:
    app.add_config_value("output_cache", "", "env")
    app.connect("source-read", run_lesson)
    app.connect("source-read", introduce_notebook)
    app.connect("doctree-resolved", check_pictures)
    app.add_html_math_renderer("mathml", (typeset, None), (typeset, None))
