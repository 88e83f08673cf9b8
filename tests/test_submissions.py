"""Who handed in what, in folders and in Canvas's and Moodle's downloads."""

import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annlab.classroom import pages, submissions
from annlab.classroom.submissions import collect
from annlab.course import CourseError
from tests.classes import BLANK, FULL, SOLVED, grade, hand_in, notebook, rows_of, zipped


def who(tmp_path, names, archive=True):
    files = dict.fromkeys(names, b"")
    source = tmp_path / "download.zip"
    source.write_bytes(zipped(files))
    source = source if archive else hand_in(tmp_path / "class", files)
    return {
        one.student + " (late)" * one.late: [f.name for f in one.files] for one in collect(source)
    }


@pytest.mark.parametrize("archive", [True, False])
@pytest.mark.parametrize(
    "expected",
    [
        {"ana": ["ana.ipynb"], "b.o": ["b.o.IPYNB", "b.o.pdf"], "cy": ["cy/week/a.ipynb"]},
        {"hw_6_1_ana": ["hw_6_1_ana.ipynb"], "hw_6_2_bo": ["hw_6_2_bo.ipynb"]},
        {f"hw_1_{n}_a": [f"hw_1_{n}_a.ipynb"] for n in (20231234, 20235678)},
        {"ana": ["ana.ipynb.json"], "bo_06_1_x": ["bo_06_1_x.ipynb"]},
        {"only": ["only/work.ipynb"]},
    ],
)
def test_in_a_plain_folder_the_student_is_the_stem_or_the_subfolder(tmp_path, archive, expected):
    clutter = [".DS_Store", "__MACOSX/._ana.ipynb", ".ipynb_checkpoints/ana-checkpoint.ipynb"]
    paths = [path for paths in expected.values() for path in paths]
    names = {one: [path.split("/")[-1] for path in paths] for one, paths in expected.items()}
    assert who(tmp_path, paths + clutter, archive) == names


@pytest.mark.parametrize("archive", [True, False])
@pytest.mark.parametrize("wrapping", ["", "submissions/"])
def test_a_canvas_download(tmp_path, archive, wrapping):
    names = [
        "muñozjosé_101_9001_06_softmax_and_loss-1.ipynb",
        "van_dam_ana_LATE_102_9002_work.ipynb",
        "van_dam_ana_LATE_102_9003_helpers.py",
        "van_dam_ana_103_9004_12_34_work.ipynb",
        "libo_104_text.html",
        "LATE_anon_aB3xZ_9005_work.ipynb",
    ]
    assert who(tmp_path, [wrapping + name for name in names], archive) == {
        "muñozjosé_101": ["06_softmax_and_loss-1.ipynb"],
        "van_dam_ana_102 (late)": ["work.ipynb", "helpers.py"],
        "van_dam_ana_103": ["12_34_work.ipynb"],
        "libo_104": ["text.html"],
        "anon_aB3xZ (late)": ["work.ipynb"],
    }


def test_one_students_canvas_download_with_two_files(tmp_path):
    names = ["libo_104_9001_a.ipynb", "libo_104_9002_b.py"]
    assert who(tmp_path, names) == {"libo_104": ["a.ipynb", "b.py"]}


@pytest.mark.parametrize("joint", ["file/", "file_/", "file_"])
@pytest.mark.parametrize("people", [["李 波_7"], ["Ana de la Cruz_7", "Participant_8"]])
def test_a_moodle_download(tmp_path, joint, people):
    names = [f"{one}_assignsubmission_{joint}my_work.ipynb" for one in people]
    assert who(tmp_path, names) == {one: ["my_work.ipynb"] for one in people}


def test_names_in_utf8_that_the_archive_does_not_declare(tmp_path):
    content = zipped({"josXX.ipynb": b"", "bo.ipynb": b""}).replace(b"XX", "é".encode())
    (tmp_path / "a.zip").write_bytes(content)
    assert [one.student for one in collect(tmp_path / "a.zip")] == ["bo", "josé"]


@given(st.lists(st.text(min_size=1) | st.sampled_from(["Ana", "ana", "..", "NUL"]), unique=True))
def test_every_student_has_a_safe_page_of_their_own(students):
    names = pages.file_names(students).values()
    assert len({name.casefold() for name in names}) == len(students)
    assert not any(set(name) & set('/\\:\0<>"') or name[0] == "." for name in names)
    assert "NUL.html" not in names and all(len(name.encode()) < 256 for name in names)


def declaring(size):
    """A small archive whose one member claims to be this large."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("ana.ipynb", b"{}")
        archive.infolist()[0].file_size = size
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (declaring(11 * 2**30), "more than 10,240 MB"),
        (zipped(dict.fromkeys("abcdef", b"")), "more than 5 files"),
        (b"PK\3\4 cut short", "damaged"),
        (zipped({}), "no submissions"),
    ],
    ids=range(4),
)
def test_a_download_that_cannot_be_used_is_refused(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(submissions, "MAX_FILES", 5)
    (tmp_path / "a.zip").write_bytes(content)
    with pytest.raises(CourseError, match=cause):
        collect(tmp_path / "a.zip")


def test_an_oversized_notebook_is_refused_unread(tmp_path):
    (tmp_path / "a.zip").write_bytes(declaring(101 * 2**20))
    with pytest.raises(CourseError, match="larger than 100 MB"):
        collect(tmp_path / "a.zip")[0].files[0].read()


@pytest.mark.kernel
def test_names_and_output_stay_text_and_paths_stay_inside(tmp_path):
    tag = "<img src=x onerror=alert(1)>"
    noisy = notebook(f"raise Exception('{tag}\\ud800')", f"def mse(a, b): print('{tag}')")
    names = "../../outside", "/absolute", "=1+1", "@SUM(A1)", tag, "line\nbreak"
    (tmp_path / "a.zip").write_bytes(zipped({f"{name}.ipynb": noisy for name in names}))
    out = tmp_path / "a" / "b" / "out"
    assert set(grade(tmp_path / "a.zip", out)) == {
        "outside",
        "absolute",
        "'=1+1",
        "'@SUM(A1)",
        tag,
        "line break",
    }
    written = [path for path in tmp_path.rglob("*") if path.is_file() and "home" not in path.parts]
    assert [path.name for path in written if out not in path.parents] == ["a.zip"]
    for page in out.rglob("*.html"):
        assert "<img" not in page.read_text("utf-8") and "&lt;img" in page.read_text("utf-8")


@pytest.mark.kernel
def test_several_files_links_and_missing_work_are_visible(tmp_path):
    solved, blank = notebook(*SOLVED), notebook(*BLANK)
    files = {
        "ana/a.ipynb": blank,
        "ana/b.ipynb": solved,
        "bo.zip": zipped({"week 6/work.ipynb": solved}),
        "cy/cut.ipynb": solved[:99],
        "cy/work.ipynb": blank,
        "list.csv": b"2b\n\nFirst name;Surname;Mail\nAna;;a@x\nBo;Vos;bo@x\nCy\nDi\nEd\nFay",
    }
    folder = hand_in(tmp_path / "class", files)
    (folder / "di").mkdir()
    (folder / "ed.ipynb").symlink_to(folder / "ana" / "b.ipynb")
    for _ in range(2):  # the second time, the results lie among the submissions
        grade(folder, folder / "out", "--roster", folder / "list.csv")
        rows = rows_of(folder / "out" / "grades.csv")[1:]
        assert "cut.ipynb is damaged" in rows[2][1] and "it is a link" in rows[4][1]
        assert [[row[0], row[1].partition(":")[0], row[2]] for row in rows] == [
            ["ana", "graded, multiple", FULL],
            ["bo", "graded", FULL],
            ["cy", "not graded", ""],
            ["di", "missing", ""],
            ["ed", "not graded", ""],
            ["Fay", "missing", ""],
        ]
