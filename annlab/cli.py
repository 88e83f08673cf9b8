"""The `annlab` command."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from annlab.course import folder as folders
from annlab.course import overview
from annlab.course.material import CourseError
from annlab.course.progress import Progress, enclosing_folder

SOLVED, UNSOLVED, TROUBLE = 0, 1, 2


def start(options: argparse.Namespace) -> int:
    folder = options.folder or folders.default_folder()
    print(f"Your course folder is {folder}", *folders.prepare(folder), sep="\n", flush=True)
    folders.remember(folder)
    if not options.no_launch:
        from annlab.course.launch import launch

        launch(folder, options.port, open_browser=not options.no_browser)
    return 0


def status(options: argparse.Namespace) -> int:
    wanted = options.folder or folders.default_folder()
    folder = enclosing_folder(wanted) if wanted.is_dir() else None
    if not folder:
        raise CourseError(f"there is no course in {wanted}. `annlab start` makes one")
    print(f"{folder}\n\n{overview.as_text(Progress(folder).facts())}")
    return 0


def check(options: argparse.Namespace) -> int:
    from annlab.course.runner import check_workbook

    worst = SOLVED
    for path in options.notebooks:
        try:
            lesson, results, notes = check_workbook(path, options.timeout)
        except (CourseError, OSError) as error:
            worst = complain(error)
            continue
        solved = [exercise for exercise in lesson.exercises if results[exercise.id].passed]
        earned, possible = (sum(e.points for e in some) for some in (solved, lesson.exercises))
        print(*(result.message for result in results.values()), *notes, sep="\n")
        print(f"{path}: {len(solved)} of {len(results)} solved, {earned} of {possible} points.\n")
        worst = max(worst, SOLVED if len(solved) == len(results) else UNSOLVED)
    return worst


def complain(error: Exception) -> int:
    print(f"annlab: {error}", file=sys.stderr)
    return TROUBLE


def folder_path(text: str) -> Path:
    return Path(text).expanduser().resolve()


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="annlab", description="A course on neural networks.")
    top.add_argument("--version", action="version", version=f"annlab {version('annlab')}")
    commands = top.add_subparsers(required=True, metavar="{start,status,check}")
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
    command.add_argument("--timeout", type=positive, default=60, help="seconds for each cell")
    command.set_defaults(run=check)
    return top


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Windows would pipe in a code page without ●
    options = parser().parse_args(argv)
    try:
        return int(options.run(options))
    except (CourseError, OSError) as error:
        return complain(error)
    except KeyboardInterrupt:
        return 130
