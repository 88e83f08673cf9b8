"""Pictures moved about, for testing whether a network cares where things are."""

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_numbers


def scattered(images: ArrayLike, side: int, seed: int | np.random.Generator = 0) -> Array:
    """Each of the (n, channels, height, width) `images`, at a random place on a black square."""
    images = as_numbers(images, "images", dtype=None)
    if images.ndim != 4:
        raise ValueError(f"images must have shape (n, channels, height, width), not {images.shape}")
    n, channels, height, width = images.shape
    if side < max(height, width):
        raise ValueError(f"side must be at least {max(height, width)} to hold them, not {side}")
    corners = np.random.default_rng(seed).integers(
        [side - height + 1, side - width + 1], size=(n, 2)
    )
    squares = np.zeros((n, channels, side, side), images.dtype)
    for square, image, (top, left) in zip(squares, images, corners, strict=True):
        square[:, top : top + height, left : left + width] = image
    return squares
