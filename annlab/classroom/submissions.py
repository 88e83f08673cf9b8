"""Working out who handed in what, from a folder or from a Canvas or Moodle download.

An archive is never unpacked. Its members are read into memory, so their paths lead nowhere.
"""

import io
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from annlab.course import CourseError
from annlab.course.material import MAX_NOTEBOOK_MB, require_notebook_size

MAX_FILES = 50_000
MAX_ARCHIVE_GB = 10
DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError

MOODLE = re.compile(r"(?P<name>[^/]*)_(?P<id>\d+)_assignsubmission_[a-z]+(_?/|_)(?P<file>.*)")
CANVAS = re.compile(
    r"(?P<name>[^/]*?)(?P<late>_LATE)?_(?P<id>[1-9]\d*)_"
    r"((?P<attachment>[1-9]\d*)_|(?=(text|link)\.html$))(?P<file>[^/]+)"
)
ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]+)_"
    r"((?P<attachment>\d+)_|(?=(text|link)\.html$))(?P<file>[^/]+)"
)


class File(NamedTuple):
    """An empty folder is a file whose `path` ends with a slash."""

    path: str
    size: int
    fetch: Callable[[], bytes]

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def is_notebook(self) -> bool:
        return ".ipynb" in self.name.lower() and self.name.lower().endswith(("nb", "json", "txt"))

    def read(self) -> bytes:
        require_notebook_size(self.size, self.name)
        try:
            return self.fetch()
        except DAMAGE as error:
            raise CourseError(f"{self.name} can't be read ({error})") from None


@dataclass
class Submission:
    """`id` is the student's number in the `system` that the download came from, if any."""

    student: str
    name: str
    system: str = ""
    id: str = ""
    late: bool = False
    files: list[File] = field(default_factory=list)


def is_clutter(path: str) -> bool:
    litter = "__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"
    return any(re.match(r"\.[^.]", part) or part in litter for part in path.split("/"))


def tidy(path: str) -> str:
    """One spelling of each letter, and no control characters or steps upward."""
    path = unicodedata.normalize("NFC", path.encode(errors="replace").decode())
    parts = re.sub(r"[\x00-\x1f\x7f]", " ", path).split("/")
    return "/".join([*(part for part in parts[:-1] if part not in ("", ".", "..")), parts[-1]])


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is not compressed in the usual way")  # the others unpack unboundedly
    with archive.open(member) as file:
        return file.read(member.file_size)


def in_archive(source: Path | io.BytesIO, name: str, most_bytes: int) -> list[File]:
    try:
        archive = zipfile.ZipFile(source)
    except DAMAGE as error:
        raise CourseError(f"{name} is damaged, or is not a zip file ({error})") from None
    members = archive.infolist()
    if len(members) > MAX_FILES:
        raise CourseError(f"{name} holds more than {MAX_FILES:,} files")
    if sum(member.file_size for member in members) > most_bytes:
        raise CourseError(f"{name} unpacks to more than {most_bytes // 2**20:,} MB")
    files = []
    for member in members:
        path = member.filename
        if not member.flag_bits & 0x800:  # many programs write UTF-8 without saying so
            path = path.encode("cp437").decode(errors="backslashreplace").replace("\\x", "%")
        fetch = partial(read_member, archive, member)
        files.append(File(tidy(path.replace("\\", "/")), member.file_size, fetch))
    return [file for file in files if not is_clutter(file.path)]


def read_ordinary(path: Path) -> bytes:
    if path.is_symlink() or not path.is_file():  # it could lead to the solutions, or never end
        raise ValueError("it is a link, or no ordinary file")
    return path.read_bytes()


def in_folder(folder: Path, ignored: Sequence[Path] = ()) -> Iterator[File]:
    count = 0
    for place, folders, names in os.walk(folder, onerror=raise_it):
        here = Path(place)
        links = [name for name in folders if (here / name).is_symlink()]
        folders[:] = [
            name for name in folders if not is_clutter(name) and here / name not in ignored
        ]
        if here != folder:
            yield File(tidy(here.relative_to(folder).as_posix() + "/"), 0, bytes)
        for path in (here / name for name in names + links if not is_clutter(name)):
            if (count := count + 1) > MAX_FILES:
                raise CourseError(f"{folder} holds more than {MAX_FILES:,} files")
            if path not in ignored:
                name = tidy(path.relative_to(folder).as_posix())
                yield File(name, path.lstat().st_size, partial(read_ordinary, path))


def raise_it(error: OSError) -> None:
    raise error


def without_wrapping(files: list[File]) -> list[File]:
    """If everything is inside one folder, look inside that."""
    tops = {file.path.partition("/")[:2] for file in files}
    if len(tops) != 1 or not all(slash for _, slash in tops):
        return files
    inside = (file._replace(path=file.path.partition("/")[2]) for file in files)
    return [file for file in inside if file.path]


def canvas_name(path: str) -> re.Match[str] | None:
    return ANONYMOUS.fullmatch(path) or CANVAS.fullmatch(path)


def is_canvas(files: Sequence[File]) -> bool:
    """`hw_6_1_ana.ipynb` and `hw_6_2_bo.ipynb` fit the pattern too, but are not one student's."""
    found = [match for file in files if (match := canvas_name(file.path))]
    students = {(match["name"], match["id"]) for match in found}
    notebooks = sum(file.is_notebook for file in files)
    return 2 * len(found) > len(files) and 2 * len(students) > notebooks


def by_student(files: Iterable[File], canvas: bool) -> list[Submission]:
    found: dict[str, Submission] = {}
    for file in sorted(files, key=lambda file: file.path):
        moodle = MOODLE.fullmatch(file.path)
        if match := moodle or (canvas and canvas_name(file.path)):
            name, id = match["name"], match["id"]
            new = Submission(f"{name}_{id}", name, "Moodle" if moodle else "Canvas", id)
            new.late, file = bool(match.groupdict().get("late")), file._replace(path=match["file"])
        else:
            top, slash, _ = file.path.partition("/")
            stem = (
                re.sub(r"(?i)\.ipynb.*", "", top) if file.is_notebook else PurePosixPath(top).stem
            )
            new = Submission(top if slash else stem, top if slash else stem)
        submission = found.setdefault(new.student, new)
        submission.late |= new.late
        submission.files += [file] if file.name else []
    return list(found.values())


def collect(source: Path, ignored: Sequence[Path] = ()) -> list[Submission]:
    """`ignored` holds the teacher's own files and folders, in case they are among the others."""
    if not source.exists():
        raise CourseError(f"{source} is missing")
    if source.is_dir():
        files = list(in_folder(source, ignored))
    elif source.suffix.lower() == ".ipynb":
        files = [File(tidy(source.name), source.stat().st_size, source.read_bytes)]
    else:
        files = in_archive(source, str(source), MAX_ARCHIVE_GB * 2**30)
    inner = without_wrapping(files)
    from_system = is_canvas(inner) or any(MOODLE.fullmatch(file.path) for file in inner)
    one_student = any(MOODLE.fullmatch(file.path) for file in files)
    if from_system or not (source.is_dir() or one_student or len(inner) == 1):
        files = inner
    if not files:
        raise CourseError(f"there are no submissions in {source}")
    return by_student(files, is_canvas(files))


def opened(file: File) -> list[File]:
    """The file, or what is in it if it is a zip that the student made."""
    if not file.name.lower().endswith(".zip"):
        return [file]
    members = in_archive(io.BytesIO(file.read()), file.name, MAX_NOTEBOOK_MB * 2**20)
    return [member for member in members if member.name]
