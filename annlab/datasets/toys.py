"""Made-up problems on a plane, small enough to see whole."""

import numpy as np

from annlab.arrays import Array
from annlab.datasets.dataset import Dataset, split

GATES = {
    "AND": (0, 0, 0, 1),
    "OR": (0, 1, 1, 1),
    "NAND": (1, 1, 1, 0),
    "NOR": (1, 0, 0, 0),
    "XOR": (0, 1, 1, 0),
}


def logic_gate(name: str, bipolar: bool = False) -> tuple[Array, Array]:
    """A truth table: the inputs 00, 01, 10, 11 and their outputs. `bipolar` writes -1 for 0."""
    if name.upper() not in GATES:
        raise ValueError(f"unknown gate {name!r}: choose from {', '.join(GATES)}")
    x, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array(GATES[name.upper()])
    return (2 * x - 1, 2 * y - 1) if bipolar else (x, y)


def clouds(
    n: int = 200,
    noise: float = 0.5,
    test_fraction: float = 0.25,
    seed: int | np.random.Generator = 0,
) -> Dataset:
    """Two round clouds of points, about (-1, -1) and (1, 1). `noise` is their spread."""
    rng = np.random.default_rng(seed)
    y = np.arange(n) % 2
    x = (2 * y[:, None] - 1) + rng.normal(0, noise, size=(n, 2))
    return Dataset(
        "Two clouds",
        *split(x.astype(np.float32), y, test_fraction, rng),
        feature_names=("x₁", "x₂"),
        class_names=("class 0", "class 1"),
    )
