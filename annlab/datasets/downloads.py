"""The full MNIST and Fashion-MNIST: from a folder, or downloaded once. Both ways are verified."""

import gzip
import hashlib
import http.client
import io
import urllib.request
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
import platformdirs

from annlab.arrays import Array
from annlab.files import write_whole

MIRRORS = {
    "mnist": [
        "https://ossci-datasets.s3.amazonaws.com/mnist/",
        "https://storage.googleapis.com/cvdf-datasets/mnist/",
    ],
    "fashion-mnist": ["http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/"],
}
PARTS = (
    "train-images-idx3-ubyte",
    "train-labels-idx1-ubyte",
    "t10k-images-idx3-ubyte",
    "t10k-labels-idx1-ubyte",
)
# SHA-256 of each part once it is unpacked, since copies differ in how they were compressed.
CHECKSUMS = {
    "mnist": (
        "ba891046e6505d7aadcbbe25680a0738ad16aec93bde7f9b65e87a2fc25776db",
        "65a50cbbf4e906d70832878ad85ccda5333a97f0f4c3dd2ef09a8a9eef7101c5",
        "0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7",
        "ff7bcfd416de33731a308c3f266cc351222c34898ecbeaf847f06e48f7ec33f2",
    ),
    "fashion-mnist": (
        "c59f468a2f672dc815687fe0f83887768d799fd8a3f3276145d20f83aa44d888",
        "bad3541b69d912435c50bb6ba87bec294ff4f6a2e1246121d8633921760443d9",
        "5b4141f0afbad91edebe8549f8fcffe087ea10ca49f1dbef5c9a5cd8815ce37b",
        "0402a96d92fd2663957122ceb108a494c5af83dab82d92729df917d7dec38c34",
    ),
}
MAX_BYTES = 50_000_000  # the largest part has 47 million


def cache_folder(name: str) -> Path:
    return platformdirs.user_cache_path("annlab") / name


def unpack(content: bytes, compressed: bool, checksum: str) -> Array:
    """An idx file holds its number of axes in byte 3, then their lengths, then the values."""
    if compressed:
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES)
        except (OSError, EOFError, zlib.error) as error:
            raise ValueError(f"it is damaged ({error})") from None
    if hashlib.sha256(content).hexdigest() != checksum:
        raise ValueError("its checksum is wrong, so it is damaged or from another data set")
    shape = np.frombuffer(content, ">u4", count=content[3], offset=4)
    return np.frombuffer(content, np.uint8, offset=4 + shape.nbytes).reshape(shape.tolist())


def from_folder(folder: Path, part: str, checksum: str) -> Array:
    """Sites spell the names a little differently, and browsers unpack them or don't."""
    if not folder.is_dir():
        raise FileNotFoundError(f"there is no folder {folder}")
    for path in sorted([*folder.glob("*"), *folder.glob("*/*")]):
        if path.is_file() and path.name.lower().removesuffix(".gz").replace(".", "-") == part:
            with path.open("rb") as file:
                try:
                    return unpack(file.read(MAX_BYTES), path.suffix.lower() == ".gz", checksum)
                except ValueError as error:
                    raise ValueError(f"can't use {path}: {error}") from None
    raise FileNotFoundError(f"{folder} has no {part} or {part}.gz")


def download(name: str, part: str, checksum: str) -> Array:
    folder, failures = cache_folder(name), []
    with suppress(OSError, ValueError):  # a damaged copy is simply fetched again
        return from_folder(folder, part, checksum)
    for url in (f"{mirror}{part}.gz" for mirror in MIRRORS[name]):
        print(f"Downloading {url}")
        try:
            with urllib.request.urlopen(url, timeout=30) as response:
                content = response.read(MAX_BYTES)
            values = unpack(content, True, checksum)
        except (OSError, ValueError, http.client.HTTPException) as error:
            failures.append(f"{url}: {error}")
            continue
        with suppress(OSError):  # with nowhere to keep it, it is still good for now
            folder.mkdir(parents=True, exist_ok=True)
            write_whole(folder / f"{part}.gz", content)
        return values
    raise ConnectionError(
        f"could not download {name}. Leave out full=True to use the subset, which needs no "
        "network, or give folder= if you have the files.\n" + "\n".join(failures)
    )


def full_set(name: str, folder: Path | None) -> list[Array]:
    return [
        from_folder(folder, part, checksum) if folder else download(name, part, checksum)
        for part, checksum in zip(PARTS, CHECKSUMS[name], strict=True)
    ]
