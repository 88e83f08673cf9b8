"""Bold pictures in black and white, for a Hopfield network to remember."""

import numpy as np

from annlab.arrays import Array

SIDE = 28


def emblems() -> Array:
    """A heart, a ring, a cross, waves, a windmill and a spiral: shape (6, 28, 28), -1 or +1.

    Each is about half white and has little in common with the others, as Hebb's rule needs.
    """
    x, y = np.meshgrid(np.linspace(-1, 1, SIDE), np.linspace(1, -1, SIDE))
    radius, angle = np.hypot(x, y), np.arctan2(y, x)
    white = [
        x**2 + (1.15 * y + 0.22 - 0.62 * np.sqrt(np.abs(x))) ** 2 < 0.72,
        (radius > 0.52) & (radius < 0.98),
        np.abs(np.abs(x) - np.abs(y)) < 0.3,
        np.sin(9 * y + 1.5 * np.sin(4 * x)) > 0,
        np.sin(4 * angle + 0.01) > 0,
        np.sin(11 * radius + angle) > 0,
    ]
    return np.where(white, 1.0, -1.0)
