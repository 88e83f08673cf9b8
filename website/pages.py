"""Gathering what Sphinx reads. The solutions are never among it, so a link to one is broken."""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from website import api

GUIDES = "guide", "teaching", "glossary"


def contents(caption: str, pages: Iterable[str]) -> str:
    """One group of links in the sidebar."""
    return "\n".join(["\n```{toctree}", ":hidden:", f":caption: {caption}", "", *pages, "```\n"])


def gather(root: Path, source: Path, only: Sequence[str]) -> None:
    """Lay the pages out in `source` as they are in `root`, so that their links hold."""
    shutil.copytree(root / "docs", source / "docs")
    about = sorted({path.name for path in root.glob("*.md")} - {"README.md"})
    for name in *about, "LICENSE":
        shutil.copy(root / name, source)

    lessons = [p for p in sorted(root.glob("lessons/*.ipynb")) if not only or p.name[:2] in only]
    for kind in "lessons", "exercises":
        (source / kind).mkdir()
        for lesson in lessons:
            shutil.copy(root / kind / lesson.name, source / kind)

    (source / "api").mkdir()
    modules = api.public_names()
    for module, names in modules.items():
        (source / "api" / f"{module}.md").write_text(api.page(module, names), "utf-8")

    topics = sorted({path.stem for path in root.glob("docs/*.md")} - {*GUIDES, "data"})
    front = (root / "README.md").read_text("utf-8")
    front += contents("Guides", (f"docs/{name}" for name in GUIDES))
    front += contents("Lessons", (f"lessons/{lesson.stem}" for lesson in lessons))
    front += contents("Topics", (f"docs/{name}" for name in topics))
    front += contents("API reference", (f"api/{module}" for module in modules))
    front += contents("About", ["Data and credits <docs/data>", *about])
    (source / "index.md").write_text(front, "utf-8")
