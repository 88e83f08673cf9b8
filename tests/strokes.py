"""Digits as the paths of a pen, in a box one unit high. They are made up, not taken from MNIST."""

import numpy as np


def arc(x, y, wide, tall, start, end):
    """Part of an ellipse, between two angles in degrees. 0 is to the right and 90 is the top."""
    angles = np.radians(np.linspace(start, end, 12))
    return np.column_stack([x + wide * np.cos(angles), y - tall * np.sin(angles)]).tolist()


DIGITS = [
    (0, [arc(0.35, 0.5, 0.32, 0.5, 90, 455)]),
    (1, [[(0.4, 0), (0.36, 1)]]),
    (2, [[*arc(0.33, 0.26, 0.3, 0.26, 160, -35), (0, 1), (0.75, 0.98)]]),
    (3, [[*arc(0.3, 0.24, 0.3, 0.24, 150, -90), *arc(0.3, 0.74, 0.35, 0.26, 90, -150)]]),
    (4, [[(0.12, 0), (0, 0.55), (0.72, 0.53)], [(0.58, 0), (0.55, 1)]]),
    (5, [[(0.1, 0), (0.06, 0.44), *arc(0.28, 0.7, 0.35, 0.3, 115, -145)], [(0.1, 0), (0.7, 0)]]),
    (6, [[*arc(0.55, 0.7, 0.52, 0.7, 95, 180), *arc(0.33, 0.74, 0.3, 0.26, 180, 530)]]),
    (7, [[(0, 0.02), (0.68, 0), (0.25, 1)]]),
    (8, [arc(0.33, 0.23, 0.25, 0.23, -90, 270), arc(0.33, 0.73, 0.3, 0.27, 90, 450)]),
    (9, [[*arc(0.3, 0.25, 0.28, 0.25, 10, 370), (0.52, 1)]]),
]


def placed(strokes, left, top, height, slant=0.0):
    """The strokes at this place and size, leaning to the right by `slant`."""
    lean = np.array([[1, 0], [-slant, 1]])
    return [height * (np.array(s) @ lean + [slant, 0]) + [left, top] for s in strokes]
