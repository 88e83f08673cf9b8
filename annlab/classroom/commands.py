"""The teacher's commands: new, validate, release, grade and gradescope."""

import shlex
from argparse import Namespace
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from annlab.classroom import batch, gradebooks, submissions, validation
from annlab.classroom.assignment import (
    DECLARATIONS,
    SETTINGS,
    SOLUTIONS,
    Assignment,
    load,
    new_seed,
    seed_file,
)
from annlab.classroom.launchers import launcher
from annlab.classroom.release import release as write_handout
from annlab.course import CourseError
from annlab.runner.process import Limits

EXAMPLE = Path(__file__).with_name("example")


def new(options: Namespace) -> int:
    folder = options.folder
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CourseError(f"{folder} is there already. Name a new folder")
    folder.mkdir(parents=True, exist_ok=True)
    for name in DECLARATIONS, SOLUTIONS:
        (folder / name).write_bytes((EXAMPLE / name).read_bytes())
    Assignment(folder, "", folder.name, [], [], new_seed()).save(folder / SETTINGS)
    print(
        f"{folder} holds a worked example. Keep the folder from students.",
        f"  {SOLUTIONS}   the tasks, and your answers",
        f"  {DECLARATIONS}      how each answer is checked",
        f"  {SETTINGS}   the title, and the grading seed",
        f"Change them, then run: annlab validate {shlex.quote(str(folder))}",
        sep="\n",
    )
    return 0


def worth(assignment: Assignment) -> str:
    return f"{len(assignment.tasks)} exercises, {sum(assignment.points.values()):g} points"


def validate(options: Namespace) -> int:
    assignment = load(options.lesson)
    validation.validate(assignment)
    print(f"{assignment.title} is ready: {worth(assignment)}.")
    return 0


def release(options: Namespace) -> int:
    whole = load(options.lesson)
    offered = {task.id: task.points for task in whole.offered} | whole.points
    points = {id: offered.get(id, 0) for id in options.only or whole.points}
    if options.only and (stray := dict(options.points).keys() - points.keys()):
        raise CourseError(f"--points names {stray.pop()}, which --only leaves out")
    assignment = whole.choose(points | dict(options.points))
    assignment = replace(assignment, hints=whole.hints if options.hints is None else options.hints)
    if isinstance(assignment.source, Path):
        validation.validate(assignment)
    out, changed = options.out, assignment.points != whole.points
    settings = out.with_name(f"{out.name}.toml") if changed else None
    path = write_handout(assignment, out, settings)
    print(f"Hand out {path}: {worth(assignment)}.")
    if options.github:
        from annlab.classroom.github import add_workflow

        add_workflow(path)
        print(f"{out} is ready to be the students' repository. Each push checks the workbook.")
    if settings:
        print(f"Keep {settings} to yourself. It says what you chose, and holds the grading seed.")
    terms = shlex.quote(str(settings or options.lesson))
    print(f"To grade: annlab grade {terms} SUBMISSIONS --out FOLDER")
    return 0


def grade(options: Namespace) -> int:
    assignment, out, class_list = (
        load(options.lesson),
        options.out,
        options.gradebook or options.roster,
    )
    if options.submissions.is_relative_to(out / "feedback") or options.submissions == out:
        raise CourseError("--out must name a folder other than that of the submissions")
    own = out, assignment.source, assignment.file, class_list, seed_file()
    private = [path for path in own if isinstance(path, Path)]
    limits = Limits(statement_seconds=options.timeout, memory_mb=options.memory)
    hidden = [*private, options.submissions]
    with closing(launcher(limits, not options.unconfined, hidden)) as processes:
        handed_in = submissions.collect(options.submissions, ignored=private)
        batch.require_same_terms(assignment, handed_in)
        book = options.roster and gradebooks.roster(options.roster)
        column = options.column or batch.remembered(out).get("column")
        if options.gradebook:
            book = gradebooks.read(options.gradebook, assignment, column)
        column = book.rows[0][book.column] if book and book.system else None
        everyone = handed_in + (book.enrol(handed_in) if book else [])
        results = batch.Results(out, assignment, [one.student for one in everyone], column)
        fresh = results.grade(everyone, processes, options.jobs or batch.cores() + 1)
    print(*results.publish(everyone, book), sep="\n")
    if unchanged := sum(bool(one.files) for one in everyone) - fresh:
        print(f"{unchanged} had not changed since the last run, and were not run again.")
    print(f"See grades.csv, report.html and feedback/ in {out}")
    return 0


def gradescope(options: Namespace) -> int:
    from annlab.classroom.gradescope import write_autograder

    assignment = load(options.lesson)
    validation.validate(assignment)
    path = options.out if options.out.suffix == ".zip" else options.out / "autograder.zip"
    write_autograder(assignment, path, confine=not options.unconfined)
    points = sum(exercise.points for exercise in assignment.exercises)
    print(f"Upload {path} as the autograder, worth {points:g} points. Keep it from students.")
    return 0
