"""A feedback page for each student, and the report on the class: single files, with no script."""

import hashlib
import re
import statistics
import sysconfig
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import jinja2
from markupsafe import Markup

from annlab.classroom.assignment import Assignment
from annlab.classroom.grader import Result
from annlab.classroom.marks import TOTAL, Marks
from annlab.classroom.scores import Score
from annlab.classroom.tables import figure
from annlab.course.notebook import inline

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("annlab.classroom"),
    autoescape=jinja2.select_autoescape(),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    auto_reload=False,
)
TEMPLATES.globals["python"] = sysconfig.get_python_version()  # for the scripts that install annlab
TEMPLATES.filters |= {"figure": figure, "inline": lambda text: Markup(inline(text))}


def file_names(students: Sequence[str]) -> dict[str, str]:
    """A name for each student's page that is safe, and their own, on any file system."""
    safe = {name: re.sub(r"[^\w .,@()'-]|^[ .-]|[ .]$", "_", name)[:60] for name in students}
    count = Counter(text.casefold() for text in safe.values())
    for name, text in safe.items():
        is_device = re.match(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)", text)
        if text != name or count[text.casefold()] > 1 or is_device:
            safe[name] = f"{text.replace('.', '_')}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"
    return {name: f"{text}.html" for name, text in safe.items()}


def feedback(assignment: Assignment, score: Score, result: Result, marks: Marks) -> bytes:
    comments = {id: marks.get(score.student, id).comment for id in [*assignment.points, TOTAL]}
    page = TEMPLATES.get_template("feedback.html")
    return page.render(
        assignment=assignment, score=score, result=result, comments=comments
    ).encode()


@dataclass
class Tally:
    """What the class did, counted up one student at a time."""

    outcomes: Counter[tuple[str, str]] = field(default_factory=Counter)
    mistakes: Counter[tuple[str, str]] = field(default_factory=Counter)
    explanations: dict[tuple[str, str], str] = field(default_factory=dict)

    def add(self, result: Result) -> None:
        for id, verdict in result.verdicts.items():
            outcome = "right" if verdict.passed else "wrong" if verdict.attempted else "blank"
            self.outcomes[id, outcome] += 1
            for name in (verdict.mistake or "").split("+")[:2] if outcome == "wrong" else ():
                self.mistakes[id, name[:40]] += 1
                self.explanations.setdefault((id, name[:40]), verdict.explanation)


def report(
    assignment: Assignment, scores: Sequence[Score], tally: Tally, notes: list[str]
) -> bytes:
    most = sum(assignment.points.values())
    totals = [score.total for score in scores if score.total is not None]
    whole = most <= 20 and all(float(total).is_integer() and total <= most for total in totals)
    if whole:
        bins = {str(n): totals.count(n) for n in range(int(most) + 1)}
    else:
        tenths = Counter(min(9, int(10 * total / most + 1e-9)) for total in totals)
        bins = {f"{10 * n}–{10 * n + 10}": tenths[n] for n in range(10)}
    means = {}
    for id in assignment.points:
        known = [n for score in scores if (n := score.points[id]) is not None]
        means[id] = statistics.fmean(known) if known else None
    declared = {(e.id, m.name): m.explanation for e in assignment.exercises for m in e.mistakes}
    page = TEMPLATES.get_template("report.html").render(
        assignment=assignment,
        scores=scores,
        pages=file_names([score.student for score in scores]),
        totals=totals,
        median=statistics.median(totals) if totals else None,
        bins=bins,
        unit="Total points" if whole else "Total, per cent",
        means=means,
        tally=tally,
        mistakes=[(key, n) for key, n in tally.mistakes.most_common() if key[1]][:12],
        unnamed=sum(n for key, n in tally.mistakes.items() if not key[1]),
        explanations=tally.explanations | declared,
        notes=notes,
    )
    return page.encode()
