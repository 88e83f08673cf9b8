"""Made-up problems on a plane, small enough to see whole."""

import numpy as np

from annlab.arrays import Array
from annlab.datasets.dataset import Dataset, split

Seed = int | np.random.Generator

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


def on_a_plane(
    name: str, x: Array, y: Array, noise: float, test_fraction: float, rng: np.random.Generator
) -> Dataset:
    """The points `x` are complex numbers, which are easy to turn. `noise` blurs them."""
    if not noise >= 0:
        raise ValueError(f"noise can't be negative, but is {noise}")
    x = np.column_stack([x.real, x.imag]) + rng.normal(0, noise, size=(len(x), 2))
    quantity = y.dtype.kind == "f"
    y = y.astype(np.float32) if quantity else y
    return Dataset(
        name,
        *split(x.astype(np.float32), y, test_fraction, rng),
        feature_names=("x₁", "x₂"),
        class_names=() if quantity else tuple(f"class {label}" for label in np.unique(y)),
    )


def labels(n: int, classes: int) -> Array:
    if not 2 <= classes <= n:
        raise ValueError(f"{n} points can't be shared among {classes} classes")
    return np.arange(n) % classes


def square(n: int, rng: np.random.Generator) -> Array:
    return rng.uniform(-2, 2, n) + 1j * rng.uniform(-2, 2, n)


def clouds(
    n: int = 200, noise: float = 0.5, test_fraction: float = 0.25, seed: Seed = 0, classes: int = 2
) -> Dataset:
    """A round cloud for each class. Two of them lie about (-1, -1) and (1, 1)."""
    y = labels(n, classes)
    centres = (-1 - 1j) * np.exp(2j * np.pi * y / classes)
    return on_a_plane("Clouds", centres, y, noise, test_fraction, np.random.default_rng(seed))


def xor(
    n: int = 200, noise: float = 0.1, test_fraction: float = 0.25, seed: Seed = 0, classes: int = 2
) -> Dataset:
    """Wedges around the origin, with each class in two opposite ones. Two make four quadrants."""
    rng, y = np.random.default_rng(seed), labels(n, classes)
    angle = np.pi * (rng.integers(0, 2, n) + (y + rng.uniform(0.08, 0.92, n)) / classes)
    x = 2.1 * np.sqrt(rng.uniform(0.03, 1, n)) * np.exp(1j * angle)
    return on_a_plane("XOR", x, y, noise, test_fraction, rng)


def circles(
    n: int = 200, noise: float = 0.1, test_fraction: float = 0.25, seed: Seed = 0, classes: int = 2
) -> Dataset:
    """Rings, one inside another."""
    rng, y = np.random.default_rng(seed), labels(n, classes)
    radius = 2.1 * (y + rng.uniform(0.35, 0.85, n)) / classes
    x = radius * np.exp(2j * np.pi * rng.random(n))
    return on_a_plane("Circles", x, y, noise, test_fraction, rng)


def moons(
    n: int = 200, noise: float = 0.1, test_fraction: float = 0.25, seed: Seed = 0, classes: int = 2
) -> Dataset:
    """A chain of half circles, each reaching into the next."""
    rng, y = np.random.default_rng(seed), labels(n, classes)
    angle, up = np.pi * rng.random(n), 1 - 2 * (y % 2)
    x = y - (classes - 1) / 2 + np.cos(angle) + 1j * up * (np.sin(angle) - 0.25)
    return on_a_plane("Moons", x * 4 / (classes + 1), y, noise, test_fraction, rng)


def spirals(
    n: int = 200, noise: float = 0.05, test_fraction: float = 0.25, seed: Seed = 0, classes: int = 2
) -> Dataset:
    """Arms that wind around one another."""
    rng, y = np.random.default_rng(seed), labels(n, classes)
    along = np.sqrt(rng.uniform(0.01, 1, n))
    x = 2.1 * along * np.exp(2j * np.pi * (3 * along + y) / classes)
    return on_a_plane("Spirals", x, y, noise, test_fraction, rng)


def ramp(n: int = 200, noise: float = 0.1, test_fraction: float = 0.25, seed: Seed = 0) -> Dataset:
    """For regression: a height that rises evenly from -1 in one corner to 1 in the opposite."""
    rng = np.random.default_rng(seed)
    x = square(n, rng)
    return on_a_plane("Ramp", x, (x.real + x.imag) / 4, noise, test_fraction, rng)


def hills(n: int = 200, noise: float = 0.1, test_fraction: float = 0.25, seed: Seed = 0) -> Dataset:
    """For regression: hills and hollows, between -1 and 1."""
    rng = np.random.default_rng(seed)
    x = square(n, rng)
    height = np.cos(2 * x.real) * np.sin(1.4 * x.imag)
    return on_a_plane("Hills", x, height, noise, test_fraction, rng)
