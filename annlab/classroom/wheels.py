"""Packing the annlab that is running into a wheel, for machines that can't install it by name."""

from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

from wheel.wheelfile import WheelFile

from annlab.course.material import PACKAGE, ROOT

TAG = "py3-none-any"


def contents(solutions: bool) -> Iterator[tuple[str, Path]]:
    for path in sorted(PACKAGE.rglob("*")):
        parts = path.relative_to(PACKAGE).parts
        if path.is_file() and parts[0] != "notebooks" and "__pycache__" not in parts:
            yield "/".join(["annlab", *parts]), path
    for kind in ["lessons", "exercises"] + ["solutions"] * solutions:
        for path in sorted((ROOT / kind).glob("*.ipynb")):
            yield f"annlab/notebooks/{kind}/{path.name}", path


def write_wheel(folder: Path, solutions: bool) -> Path:
    installed = distribution("annlab")
    path = folder / f"annlab-{installed.version}-{TAG}.whl"
    with WheelFile(path, "w") as wheel:
        for name, file in contents(solutions):
            wheel.writestr(name, file.read_bytes())
        for name in "METADATA", "entry_points.txt", "licenses/LICENSE":
            wheel.writestr(f"{wheel.dist_info_path}/{name}", installed.read_text(name) or "")
        about = f"Wheel-Version: 1.0\nGenerator: annlab\nRoot-Is-Purelib: true\nTag: {TAG}\n"
        wheel.writestr(f"{wheel.dist_info_path}/WHEEL", about)
    return path
