"""The `annlab` command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from annlab.course import CourseError

SOLVED, UNSOLVED, TROUBLE = 0, 1, 2
TIMEOUT = "seconds for each statement that an answer depends on (default: 60)"


def start(options: argparse.Namespace) -> int:
    from annlab.course import folder as folders

    folder = options.folder or folders.default_folder()
    print(f"Your course folder is {folder}", *folders.prepare(folder), sep="\n", flush=True)
    folders.remember(folder)
    if not options.no_launch:
        from annlab.course.launch import launch

        launch(folder, options.port, open_browser=not options.no_browser)
    return 0


def status(options: argparse.Namespace) -> int:
    from annlab.course import folder as folders
    from annlab.course import overview
    from annlab.course.progress import Progress, enclosing_folder

    wanted = options.folder or folders.default_folder()
    folder = enclosing_folder(wanted) if wanted.is_dir() else None
    if not folder:
        raise CourseError(f"there is no course in {wanted}. `annlab start` makes one")
    print(f"{folder}\n\n{overview.as_text(Progress(folder).facts())}")
    return 0


def check(options: argparse.Namespace) -> int:
    from annlab.course.checking import check_workbook

    worst = SOLVED
    for path in options.notebooks:
        try:
            exercises, (verdicts, notes, _) = check_workbook(path, options.timeout)
        except (CourseError, OSError) as error:
            worst = complain(error)
            continue
        solved = [exercise for exercise in exercises if verdicts[exercise.id].passed]
        earned, possible = (sum(e.points for e in some) for some in (solved, exercises))
        print(*(verdict.finding for verdict in verdicts.values()), *notes, sep="\n")
        tally = f"{len(solved)} of {len(exercises)} solved, {earned:g} of {possible:g} points"
        print(f"{path}: {tally}.\n")
        worst = max(worst, SOLVED if len(solved) == len(exercises) else UNSOLVED)
    return worst


def teach(options: argparse.Namespace) -> int:
    from annlab.classroom import commands

    return int(getattr(commands, options.command)(options))


def complain(error: Exception) -> int:
    print(f"annlab: {error}", file=sys.stderr)
    return TROUBLE


def folder_path(text: str) -> Path:
    return Path(text).expanduser().resolve()


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def names(text: str) -> list[str]:
    return text.replace(",", " ").split()


def points(text: str) -> list[tuple[str, float]]:
    pairs = (pair.split("=") for pair in names(text))
    return [(id, int(n) if n.isdigit() else float(n)) for id, n in pairs]


class Gather(argparse.Action):
    """`--only a,b`, `--only a b` and `--only a --only b` all mean the same."""

    def __call__(self, _: Any, options: argparse.Namespace, lists: Any, flag: Any = None) -> None:
        given = [item for items in lists for item in items]
        setattr(options, self.dest, [*getattr(options, self.dest), *given])


def add_teachers_commands(commands: Any) -> None:
    def add(name: str, help: str, out: str = "") -> Any:
        command = commands.add_parser(name, help=help, description=help)
        command.set_defaults(run=teach, command=name)
        if name != "new":
            what = "a number such as 06, an assignment's folder, or a .toml file from `release`"
            command.add_argument("lesson", metavar="LESSON", help=what)
        if out:
            command.add_argument("--out", required=True, type=folder_path, help=out)
        return command

    command = add("release", "write the students' workbook", "the folder to hand out")
    several = {"nargs": "+", "action": Gather, "default": []}
    command.add_argument("--only", type=names, metavar="ID", help="the exercises to set", **several)
    command.add_argument("--points", type=points, metavar="ID=N", help="their points", **several)
    command.add_argument("--hints", action=argparse.BooleanOptionalAction, help="allow ann.hint")
    command.add_argument("--github", action="store_true", help="add a GitHub Actions workflow")

    command = add("grade", "grade a class's submissions", "the folder for the results")
    what = "a folder, or a zip from Canvas or Moodle"
    command.add_argument("submissions", metavar="SUBMISSIONS", type=folder_path, help=what)
    lists = command.add_mutually_exclusive_group()
    what = "your Canvas export or Moodle worksheet, to be filled in"
    lists.add_argument("--gradebook", type=folder_path, metavar="FILE", help=what)
    what = "a list of the students, to show who is missing"
    lists.add_argument("--roster", type=folder_path, metavar="FILE", help=what)
    command.add_argument("--column", help="the heading of the gradebook's column to fill")
    command.add_argument("--timeout", type=positive, default=60, help=TIMEOUT)
    what = "MB for each student's process (default: 2048)"
    command.add_argument("--memory", type=positive, default=2048, help=what)
    command.add_argument("--jobs", type=positive, help="how many to grade at once")
    unconfined = "run students' code with all of your own rights"
    command.add_argument("--unconfined", action="store_true", help=unconfined)

    command = add("new", "start an assignment of your own, from a worked example")
    command.add_argument("folder", type=folder_path)
    add("validate", "check that your solutions earn everything, and the handout nothing")
    command = add("gradescope", "write a Gradescope autograder", "the zip file to write")
    command.add_argument("--unconfined", action="store_true", help=unconfined)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="annlab", description="A course on neural networks.")
    top.add_argument("--version", action="version", version=f"annlab {version('annlab')}")
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    where = "your course folder (default: the one you are in or last started, or ~/annlab-course)"

    command = commands.add_parser("start", help="copy the course to your folder and open it")
    command.add_argument("folder", nargs="?", type=folder_path, help=where)
    command.add_argument("--no-launch", action="store_true", help="only copy the notebooks")
    command.add_argument("--no-browser", action="store_true", help="print the address instead")
    command.add_argument("--port", type=positive, default=8888, help="the first port to try")
    command.set_defaults(run=start)

    command = commands.add_parser("status", help="show the course map and your progress")
    command.add_argument("folder", nargs="?", type=folder_path, help=where)
    command.set_defaults(run=status)

    command = commands.add_parser(
        "check",
        help="run workbooks and check their answers",
        epilog="Exit code: 0 if all are solved, 1 if some are not, 2 if a file can't be checked.",
    )
    command.add_argument("notebooks", nargs="+", type=Path, metavar="notebook")
    command.add_argument("--timeout", type=positive, default=60, help=TIMEOUT)
    command.set_defaults(run=check)
    add_teachers_commands(commands)
    return top


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Windows would pipe in a code page without ●
    options = parser().parse_args(argv)
    # nbformat would spend half a second loading this optional parser, and never use it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        code = int(options.run(options))
        sys.stdout.flush()
        return code
    except BrokenPipeError:  # as in `annlab status | head -1`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return TROUBLE
    except (CourseError, OSError) as error:
        return complain(error)
    except KeyboardInterrupt:
        return 130
