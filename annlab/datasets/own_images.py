"""A folder of your own images as a data set, with one subfolder for each class."""

import os
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array
from annlab.datasets.dataset import Dataset, listed, note_on_twins, require_room, split_positions
from annlab.datasets.preparation import names_of, natural_order

if TYPE_CHECKING:
    from PIL.Image import Image

FORMATS = "JPEG", "PNG", "BMP", "GIF", "TIFF", "WEBP", "PPM"
SUFFIXES = {
    ".jpg",
    ".jpeg",
    ".jfif",
    ".png",
    ".bmp",
    ".gif",
    ".tif",
    ".tiff",
    ".webp",
    ".pgm",
    ".ppm",
}
MAX_PIXELS = 80_000_000  # in one image
SPLITS = {"train", "training", "test", "testing", "val", "valid", "validation"}


class BadImage(ValueError):
    """A file that can't be read as an image. The message names it and says why."""


@dataclass(frozen=True)
class ImagePreparation:
    """What `from_images` did to each image. Call it on new ones to do the same to them."""

    height: int
    width: int
    colour: bool
    class_names: tuple[str, ...]

    def __call__(self, source: Any) -> Array:
        """The `x` for a file, a Pillow image, a list of those, or a folder in order of name."""
        if isinstance(source, str | os.PathLike) and Path(source).expanduser().is_dir():
            source = [path for path in files_in(Path(source).expanduser()) if is_image(path)]
        images = source if isinstance(source, list | tuple) else [source]
        if not images:
            raise ValueError(f"there are no images to prepare. annlab reads {', '.join(FORMATS)}")
        require_room(len(images), 3 * self.height * self.width, "give fewer at a time")
        pixels = np.stack([read_image(image, self.height, self.width) for image in images])
        return as_inputs(pixels, self.colour)

    def answers(self, y: ArrayLike) -> Array:
        """The name of each class in `y`."""
        return names_of(y, self.class_names)


def from_images(
    folder: str | os.PathLike[str],
    size: int | tuple[int, int] = 32,
    *,
    colour: bool | None = None,
    test_fraction: float = 0.25,
    seed: int | np.random.Generator = 0,
) -> Dataset:
    """The images in `folder`, each labelled by its subfolder. Print it to see what was done.

    Each is turned upright, scaled to cover `size`, which may be (height, width), and cropped to
    that about its middle. Unless `colour` says otherwise, they are grey only if all of them are.
    """
    sides = tuple(size) if isinstance(size, tuple | list) else (size, size)
    if len(sides) != 2 or not all(isinstance(n, int | np.integer) and n > 0 for n in sides):
        raise ValueError(f"size must be a number of pixels, or (height, width), not {size!r}")
    height, width = map(int, sides)
    folder = Path(folder).expanduser()
    if not folder.is_dir():
        raise FileNotFoundError(f"there is no folder {folder}")
    files = [path.relative_to(folder) for path in files_in(folder)]
    wanted = [path for path in files if len(path.parts) > 1 and is_image(path)]
    require_classes(folder, wanted)
    require_room(len(wanted), 3 * height * width, "choose a smaller size, or fewer images")

    pixels, paths, damaged = np.empty((len(wanted), height, width, 3), np.uint8), list[Path](), []
    for path in wanted:
        try:
            pixels[len(paths)] = read_image(folder / path, height, width)
            paths.append(path)
        except BadImage as error:
            damaged.append(f"{path.as_posix()} ({error.__cause__})")
    notes = [f"Skipped, as they can't be read: {listed(damaged)}."] if damaged else []
    if strays := sorted(path.as_posix() for path in set(files) - set(wanted)):
        notes.append(f"Skipped, as they are not images in a class's folder: {listed(strays)}.")
    names, pixels = require_classes(folder, paths, *notes), pixels[: len(paths)]
    if colour is None:
        colour = any(np.any(image != image[..., :1]) for image in pixels)

    y = np.array([names.index(path.parts[0]) for path in paths], dtype=np.intp)
    train, test = split_positions(y, test_fraction, seed)
    x_train, x_test = as_inputs(pixels[train], colour), as_inputs(pixels[test], colour)
    sizes = [f"{count:,} {name}" for name, count in zip(names, np.bincount(y), strict=True)]
    done = f"Scaled and cropped to {height} × {width}, in {'colour' if colour else 'grey'}"
    return Dataset(
        folder.resolve().name,
        *(x_train, y[train], x_test, y[test]),
        class_names=names,
        notes=(f"{done}: {listed(sizes)}.", *notes, *note_on_twins(x_train, x_test)),
        preparation=ImagePreparation(height, width, bool(colour), names),
        origin_train=tuple(paths[i].as_posix() for i in train),
        origin_test=tuple(paths[i].as_posix() for i in test),
    )


def files_in(folder: Path) -> list[Path]:
    """At any depth, in an order that is the same on every system, and without hidden ones."""
    files = []
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        if not path.name.startswith((".", "__MACOSX")):
            loops = path.is_symlink() and folder.resolve().is_relative_to(path.resolve())
            files += files_in(path) if path.is_dir() and not loops else [path]
    return files


def is_image(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def require_classes(folder: Path, paths: list[Path], *notes: str) -> tuple[str, ...]:
    names = tuple(sorted({path.parts[0] for path in paths}, key=natural_order))
    if names and {name.lower() for name in names} <= SPLITS:
        raise ValueError(
            f"{folder} is divided into {listed(names)}, which are not classes. Give the folder "
            f"that holds one subfolder for each class, such as {folder / names[-1]}"
        )
    if len(names) < 2:
        raise ValueError(
            f"{folder} needs two or more subfolders of images, one for each class, but has "
            f"{len(names)}. annlab reads {', '.join(FORMATS)}. {' '.join(notes)}".strip()
        )
    return names


def read_image(source: Any, height: int, width: int) -> Array:
    """Bytes of shape (height, width, 3)."""
    from PIL import Image, UnidentifiedImageError

    if isinstance(source, Image.Image):
        return fitted(source, height, width)
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"give an image's path or a Pillow image, not a {type(source).__name__}")
    try:
        with (
            warnings.catch_warnings(action="ignore"),  # of odd metadata, and of size
            Image.open(Path(source).expanduser(), formats=FORMATS) as image,
        ):
            if image.width * image.height > MAX_PIXELS:
                raise ValueError(f"it has over {MAX_PIXELS:,} pixels")
            image.draft(None, (4 * max(height, width),) * 2)  # a JPEG can skip its finest detail
            return fitted(image, height, width)
    except UnidentifiedImageError:
        cause: Exception = ValueError("it is damaged, or is not an image")
    except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError) as error:
        cause = error
    raise BadImage(f"can't read {source}: {cause}") from cause


def fitted(image: Image, height: int, width: int) -> Array:
    from PIL import Image, ImageOps

    image = ImageOps.exif_transpose(image)  # a camera stores which way up it was held
    if image.mode.startswith(("I", "F")):  # Pillow would clip these deep greys, and not scale them
        greys = np.nan_to_num(np.asarray(image, dtype=np.float32))
        white = 65_535 if image.mode != "F" else 1 if greys.max() <= 1 else 255
        image = Image.fromarray((greys / white * 255).round().clip(0, 255).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(ImageOps.fit(image.convert("RGB"), (width, height)))


def as_inputs(pixels: Array, colour: bool) -> Array:
    """Bytes as (n, channels, height, width) in [0, 1]. In grey, green counts the most."""
    channels = pixels.transpose(0, 3, 1, 2)
    if not colour:
        weights = np.array([0.299, 0.587, 0.114], np.float32)
        channels = np.einsum("nchw,c->nhw", channels, weights)[:, None].round()
    x: Array = np.divide(channels, 255, dtype=np.float32, order="C")
    return x
