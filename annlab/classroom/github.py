"""A GitHub Actions workflow that checks the handout in a student's repository."""

import shlex
from pathlib import Path

from annlab.classroom.pages import TEMPLATES
from annlab.classroom.wheels import write_wheel
from annlab.files import write_whole


def add_workflow(handout: Path) -> Path:
    path = handout.parent / ".github" / "workflows" / "annlab.yml"
    path.parent.mkdir(parents=True, exist_ok=True)
    wheel = write_wheel(path.parents[1], solutions=False)
    names = {"wheel": shlex.quote(f".github/{wheel.name}"), "notebook": shlex.quote(handout.name)}
    write_whole(path, TEMPLATES.get_template(path.name).render(names).encode())
    return path
