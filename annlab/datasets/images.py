"""Small grey pictures, as float32 in [0, 1] with shape (n, 1, height, width)."""

import os
from pathlib import Path

import numpy as np

from annlab.arrays import Array
from annlab.datasets.dataset import FILES, Dataset, split

DIGITS = tuple("0123456789")
CLOTHES = (
    *("T-shirt", "trousers", "pullover", "dress", "coat"),
    *("sandal", "shirt", "sneaker", "bag", "ankle boot"),
)

Folder = str | os.PathLike[str] | None


def pictures(name: str, full: bool, folder: Folder) -> tuple[Array, Array, Array, Array]:
    if full or folder is not None:
        from annlab.datasets.downloads import full_set

        place = None if folder is None else Path(folder).expanduser()
        x_train, y_train, x_test, y_test = full_set(name, place)
    else:
        with np.load(FILES / f"{name}.npz") as file:
            x_train, y_train, x_test, y_test = file.values()
    x_train, x_test = (np.divide(x[:, None], 255, dtype=np.float32) for x in (x_train, x_test))
    return x_train, y_train.astype(np.intp), x_test, y_test.astype(np.intp)


def mnist(full: bool = False, folder: Folder = None) -> Dataset:
    """Handwritten digits, 28 × 28. The subset that ships with annlab has 10,000 + 2,000.

    `full=True` downloads all 60,000 + 10,000, once. `folder` reads them from files that you have.
    """
    return Dataset(
        "MNIST",
        *pictures("mnist", full, folder),
        class_names=DIGITS,
        credit="Y. LeCun, C. Cortes and C. Burges",
        licence="CC BY-SA 3.0",
    )


def fashion_mnist(full: bool = False, folder: Folder = None) -> Dataset:
    """Clothes, in the same form as `mnist`. The subset has 6,000 + 1,000."""
    return Dataset(
        "Fashion-MNIST",
        *pictures("fashion-mnist", full, folder),
        class_names=CLOTHES,
        credit="Zalando SE, 2017",
        licence="MIT",
    )


def digits(test_fraction: float = 0.25, seed: int | np.random.Generator = 0) -> Dataset:
    """1,797 handwritten digits of only 8 × 8 pixels: small enough to train on in a blink."""
    table = np.loadtxt(FILES / "digits.csv.gz", delimiter=",", dtype=np.uint8)
    x = table[:, :-1].reshape(-1, 1, 8, 8).astype(np.float32) / 16
    return Dataset(
        "Digits",
        *split(x, table[:, -1].astype(np.intp), test_fraction, seed),
        class_names=DIGITS,
        credit="E. Alpaydin and C. Kaynak, 1998; UCI Machine Learning Repository",
        licence="CC BY 4.0",
    )
