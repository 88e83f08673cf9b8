"""Two grey photographs, to try kernels on."""

import numpy as np

from annlab.arrays import Array
from annlab.datasets.dataset import FILES
from annlab.datasets.tables import choose

NAMES = ("camera", "brick")
SIDES = (16, 32, 64, 128, 256)


def photograph(name: str = "camera", side: int = 256) -> Array:
    """A square picture of shape (side, side), as float32 from 0 for black to 1 for white.

    "camera" is a man with a camera, by Lav Varshney. "brick" is a wall, by CC0Textures. Both are
    under the licence CC0.
    """
    (name,) = choose([name], NAMES, "photograph")
    if side not in SIDES:
        raise ValueError(f"side must be one of {', '.join(map(str, SIDES))}, not {side!r}")
    with np.load(FILES / "photographs.npz") as file:
        pixels = file[name]
    side, block = int(side), len(pixels) // int(side)
    shrunk: Array = pixels.reshape(side, block, side, block).mean(axis=(1, 3), dtype=np.float32)
    return shrunk / 255
