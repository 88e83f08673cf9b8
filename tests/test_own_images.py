"""`from_images`, and the preparation that it hands on to new images."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from annlab.datasets import from_images, own_images
from annlab.datasets.own_images import ImagePreparation

prepare = ImagePreparation(8, 8, True, ("a", "b"))


@pytest.fixture
def folder():
    rng = np.random.default_rng(0)
    for name, low in ("dark", 0), ("light é", 155):
        Path("pets", name, "more").mkdir(parents=True)
        for i, file in enumerate(
            ["a.png", "b.JPG", "c.bmp", "d.gif", "e.tif", "f.webp", "g.jpeg", "more/h.png"]
        ):
            pixels = rng.integers(low, low + 100, (9 + 5 * i, 40 - 3 * i), np.uint8)
            Image.fromarray(pixels).save(Path("pets", name, file), lossless=True)
    return Path("pets")


def test_a_folder_of_mixed_images_loads_and_new_ones_match(folder):
    data = from_images(folder, (6, 10))
    assert data.class_names == ("dark", "light é") and data.y_test.sum() == 2
    assert (data.x_train.shape, data.x_train.dtype) == ((12, 1, 6, 10), np.float32)
    assert_array_equal(data.x_train.mean(axis=(1, 2, 3)) > 0.5, data.y_train)
    assert_array_equal(data.preparation([folder / name for name in data.origin_test]), data.x_test)
    assert data.preparation(folder / "dark").shape == (8, 1, 6, 10)
    assert data.origin_test == from_images(folder).origin_test
    assert data.origin_test != from_images(folder, seed=1).origin_test
    assert data.standardised().preparation is None  # it would no longer give the same numbers


def test_one_coloured_image_makes_the_set_coloured(folder):
    Image.new("RGB", (5, 5), "red").save(folder / "dark" / "red.png")
    assert from_images(folder).x_train.shape[1:] == (3, 32, 32)
    grey = from_images(folder, colour=False).preparation(folder / "dark" / "red.png")
    assert_allclose(grey, np.full((1, 1, 32, 32), 0.299), atol=0.002)


def test_strays_and_damage_are_skipped_and_named(folder):
    clean = from_images(folder)
    whole = (folder / "dark" / "a.png").read_bytes()
    extras = {"dark/cut.png": whole[:150], "dark/empty.jpg": b"", "dark/notes.txt": b"hello"}
    for name, content in (extras | {"cover.png": whole, "dark/._a.png": b"\0"}).items():
        (folder / name).write_bytes(content)
    (folder / "unused").mkdir()
    data = from_images(folder)
    assert_array_equal(data.x_train, clean.x_train)
    assert all(name in " ".join(data.notes) for name in [*extras, "cover.png"])
    assert "._a" not in repr(data)
    with pytest.raises(ValueError, match=r"cut\.png.*truncated"):
        data.preparation(folder / "dark" / "cut.png")


@pytest.mark.parametrize(
    ("mode", "value", "file", "expected"),
    [
        ("1", 1, "png", [1, 1, 1]),
        ("I;16", 13107, "png", [0.2] * 3),
        ("F", 0.2, "tif", [0.2] * 3),
        ("LA", (0, 0), "png", [1, 1, 1]),
        ("RGBA", (255, 0, 0, 51), "png", [1, 0.8, 0.8]),
        ("P", (0, 51, 255), "gif", [0, 0.2, 1]),
        ("CMYK", (255, 0, 0, 0), "jpg", [0, 1, 1]),
    ],
)
def test_every_mode_keeps_its_colour(mode, value, file, expected):
    Image.new(mode, (20, 11), value).save(f"image.{file}")
    assert_allclose(prepare(f"image.{file}").mean(axis=(0, 2, 3)), expected, atol=0.01)


def test_a_photograph_is_turned_upright_and_cropped_about_its_middle():
    pixels = np.zeros((64, 128), np.uint8)
    pixels[:32, 24:104] = 255  # the top half of the middle
    exif = Image.Exif()
    exif[0x0112] = 6  # to be shown turned a quarter clockwise
    Image.fromarray(pixels).rotate(90, expand=True).save("side.jpg", exif=exif)
    x = prepare("side.jpg")
    assert x[..., :3, :].min() > 0.9 and x[..., 5:, :].max() < 0.1
    assert_allclose(x, prepare(Image.fromarray(pixels)), atol=0.05)


def test_what_cannot_be_loaded_is_refused_with_the_cause(folder, monkeypatch):
    with pytest.raises(FileNotFoundError, match="no folder"):
        from_images("absent")
    with pytest.raises(ValueError, match="two or more subfolders"):
        from_images(folder / "dark")
    with pytest.raises(ValueError, match="size must be"):
        from_images(folder, 0)
    with pytest.raises(ValueError, match=r"over the limit.*smaller size"):
        from_images(folder, 4000)
    with pytest.raises(TypeError, match="not a ndarray"):
        prepare(np.zeros((8, 8)))
    monkeypatch.setattr(own_images, "MAX_PIXELS", 10)
    with pytest.raises(ValueError, match="it has over 10 pixels"):
        from_images(folder)
    (folder / "dark").rename(folder / "train")
    (folder / "light é").rename(folder / "test")
    with pytest.raises(ValueError, match="which are not classes"):
        from_images(folder)
