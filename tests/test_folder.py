"""The learner's folder: their work is never replaced, and their progress is never lost."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

import annlab as ann
from annlab.cli import main
from annlab.course import material, notebook
from annlab.course.folder import prepare
from annlab.course.progress import Progress

WORKBOOK = Path("exercises/03_perceptron.ipynb")


def add_cell(path, source):
    book = nbformat.read(path, 4)
    book.cells.append(nbformat.v4.new_code_cell(source))
    nbformat.write(book, path)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.ipynb")}


@pytest.fixture
def release(tmp_path, monkeypatch):
    """Makes a new version of one workbook each time that it is called."""
    originals = tmp_path / "originals"
    for kind in "lessons", "exercises":
        shutil.copytree(material.ROOT / kind, originals / kind)
    monkeypatch.setattr(material, "ROOT", originals)
    return lambda mark: add_cell(originals / WORKBOOK, mark)


def test_start_copies_lessons_and_workbooks_but_no_solutions(tmp_path):
    assert main(["start", "a/b", "--no-launch"]) == 0
    files = contents(tmp_path / "a/b")
    assert len(files) == 2 * len(ann.checks.LESSONS) + 1
    assert not any(b"SOLUTION" in content for content in files.values())


def test_starting_again_changes_nothing_but_restores_what_was_deleted(course):
    add_cell(course / WORKBOOK, "mine")
    before = contents(course)
    assert prepare(course) == []
    (course / "lessons/00_warm_up.ipynb").unlink()
    assert prepare(course) == ["Copied 1 notebook."]
    assert contents(course) == before


def test_an_unedited_notebook_is_updated_in_place_even_if_it_was_run(course, release):
    book = nbformat.read(course / WORKBOOK, 4)
    book.cells[1].execution_count = 1
    nbformat.write(book, course / WORKBOOK)
    release("second")
    prepare(course)
    assert "second" in (course / WORKBOOK).read_text("utf-8")
    assert not list(course.rglob("*-v2*"))


def test_newer_versions_go_beside_edited_ones(course, release):
    second, third = (course / f"exercises/03_perceptron-v{n}.ipynb" for n in (2, 3))
    add_cell(course / WORKBOOK, "mine")
    release("second")
    assert second.name in prepare(course)[0]
    add_cell(second, "mine too")
    mine = contents(course)
    assert prepare(course) == []
    release("third")
    prepare(course)
    assert "third" in third.read_text("utf-8")
    assert contents(course).items() > mine.items()


@pytest.mark.parametrize("content", [b"", b"{ half a notebo", b"\xff\xfe", b"[1]"])
@pytest.mark.parametrize("name", [WORKBOOK, "welcome.ipynb"])
def test_a_file_that_we_cannot_read_is_kept_even_with_our_records_gone(course, name, content):
    (course / name).write_bytes(content)
    shutil.rmtree(course / ".annlab")
    prepare(course)
    assert (course / name).read_bytes() == content
    assert len(list(course.rglob("*-v2.ipynb"))) == 1


def test_start_and_status_find_the_last_folder_and_refuse_a_file(tmp_path, capsys):
    assert main(["status"]) == 2
    main(["start", "elsewhere", "--no-launch"])
    assert main(["status"]) == 0
    assert str(tmp_path / "elsewhere") in capsys.readouterr().out.splitlines()
    assert main(["start", "elsewhere/welcome.ipynb", "--no-launch"]) == 2
    assert "is a file" in capsys.readouterr().err


def test_progress_shows_in_status_and_on_the_welcome_page(course, monkeypatch, capsys):
    monkeypatch.chdir(course / "exercises")
    ann.check("update_by_hand", (-0.5, -1.5, 0.5))
    ann.check("update_by_hand", (0, 0, 0))  # once solved, it stays solved
    ann.check("separable_sets", "a")
    ann.check("xor_weights", ...)
    notebook.progress_in.cache_clear()
    main(["status"])
    assert "1 of 7  ●○◐○○○○" in capsys.readouterr().out
    prepare(course)
    welcome = (course / "welcome.ipynb").read_text("utf-8")
    assert "1 of 7 | ●○◐○○○○" in welcome and "Next: the exercise perceptron_update" in welcome


def test_evaluate_records_nothing(course, monkeypatch):
    monkeypatch.chdir(course)
    assert ann.checks.evaluate("stronger_input", "c").passed
    assert Progress(course).facts() == set()


def test_progress_in_format_1_is_read(course, capsys):
    (course / ".annlab/progress-v1").mkdir()
    for fact in "rescale.solved", "slopes.tried", "slopes.hint1", ".DS_Store":
        (course / ".annlab/progress-v1" / fact).touch()
    main(["status", str(course)])
    assert "1 of 7  ●○○○○◐○" in capsys.readouterr().out


WRITER = """
import itertools, pathlib, sys
from annlab.course.progress import Progress
progress = Progress(pathlib.Path(sys.argv[1]))
for i in itertools.count():
    progress.record(f"{sys.argv[2]}{i}", "solved")
    print(f"{sys.argv[2]}{i}.solved", flush=True)
"""


@pytest.mark.kernel
def test_two_writers_that_are_killed_in_mid_write_lose_nothing(course):
    writers = [
        subprocess.Popen([sys.executable, "-c", WRITER, course, name], stdout=subprocess.PIPE)
        for name in "ab"
    ]
    recorded = {w.stdout.readline().decode().strip() for _ in range(200) for w in writers}
    for writer in writers:
        writer.kill()
        writer.communicate()
    assert len(recorded) == 400 and recorded <= Progress(course).facts()


def test_a_read_only_folder_stops_neither_a_check_nor_a_start(course, monkeypatch, capsys):
    def refuse(*args, **kwargs):
        raise PermissionError(13, "Permission denied")

    monkeypatch.chdir(course)
    for name in "touch", "mkdir":  # file modes would not bind root
        monkeypatch.setattr(Path, name, refuse)
    ann.check("stronger_input", "c")
    shown = capsys.readouterr().out
    assert "correct" in shown and "not saved" in shown
    assert main(["start", "--no-launch"]) == 0


def test_hints_come_one_at_a_time_and_survive_a_restart(course, monkeypatch, capsys):
    monkeypatch.chdir(course)
    for seen in 1, 2, 3, 3:
        notebook.progress_in.cache_clear()
        ann.hint("count_spikes")
        shown = capsys.readouterr().out
        assert shown.count("Hint ") == seen and ("ann.solution" in shown) == (seen == 3)


def test_a_verdict_shows_the_learners_text_as_text():
    shown = notebook.box("red", "<b>", "`<i>`", "<script>")["text/html"]
    assert "<script>" not in shown and "<code>&lt;i&gt;</code>" in shown
