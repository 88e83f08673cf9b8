"""Turning strokes of a pen into a picture like those in MNIST.

MNIST's digits were scaled to fit a box of 20 × 20 pixels, and then placed in a picture of 28 × 28
with their centre of mass in the middle. A network has seen nothing else, so we do the same. We
scale the pen's path and ink it afterwards, so that a small digit doesn't come out with fat lines.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array

SIDE, BOX = 28, 20
MIDDLE = 14.5  # the middle of pixel 14, which is where MNIST has its centres of mass

Strokes = Sequence[ArrayLike]  # each holds points (across, down), from 0 to SIDE


def filled_in(stroke: Array) -> Array:
    """Points along the stroke, a third of a pixel apart however fast the pen moved."""
    travelled = np.append(0, np.linalg.norm(np.diff(stroke, axis=0), axis=1).cumsum())
    stops = np.linspace(0, travelled[-1], 2 + int(3 * travelled[-1]))
    return np.column_stack([np.interp(stops, travelled, axis) for axis in stroke.T])


def inked(strokes: Strokes, pen: float) -> Array:
    """A pixel is white within half a `pen` of a stroke, and fades to black over one pixel more."""
    if not strokes:
        return np.zeros((SIDE, SIDE), dtype=np.float32)
    points = np.vstack([filled_in(np.asarray(stroke, dtype=float)) for stroke in strokes])
    if len(points) > 1000:  # a long scribble goes over the same ground many times
        points = np.unique(np.round(2 * points) @ [1, 1j]).view(float).reshape(-1, 2) / 2
    across, down = ((points.T[:, :, None] - np.arange(0.5, SIDE)) ** 2).astype(np.float32)
    distance = np.sqrt((down[:, :, None] + across[:, None, :]).min(axis=0))
    picture: Array = np.clip(pen / 2 + 0.5 - distance, 0, 1)
    return picture


def centre_of_mass(picture: Array) -> Array:
    """(across, down)"""
    totals = np.array([picture.sum(axis=0), picture.sum(axis=1)])
    centre: Array = totals @ np.arange(0.5, SIDE) / picture.sum()
    return centre


def like_mnist(strokes: Strokes, pen: float) -> Array:
    """The strokes, scaled to fill the box without changing their shape, and then centred."""
    if not strokes:
        return inked(strokes, pen)
    paths = [np.asarray(stroke, dtype=float) for stroke in strokes]
    low, high = np.vstack(paths).min(axis=0), np.vstack(paths).max(axis=0)
    scale = (BOX - pen) / max(*(high - low), 1)  # a dot stays a dot
    paths = [(path - (low + high) / 2) * scale + MIDDLE for path in paths]
    shift = MIDDLE - centre_of_mass(inked(paths, pen))
    return inked([path + shift for path in paths], pen)
