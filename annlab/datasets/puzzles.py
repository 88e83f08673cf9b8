"""Puzzles on rows of random letters. Each needs one skill, so it shows which networks have it."""

from collections.abc import Callable

import numpy as np

from annlab.arrays import Array
from annlab.datasets.dataset import Dataset
from annlab.datasets.words import ALPHABET

Seed = int | np.random.Generator


def puzzle(
    name: str, solve: Callable[[Array], Array], letters: str, steps: int, n: int, seed: Seed
) -> Dataset:
    """`n` random rows to train on, and a quarter as many more to test on."""
    if not (isinstance(steps + n, int | np.integer) and steps >= 2 and n >= 4):
        raise ValueError(
            f"a puzzle needs a whole number of rows, 4 or more, each of 2 letters or more, not "
            f"{n} rows of {steps}"
        )
    x = np.random.default_rng(seed).integers(0, len(letters), (n + n // 4, steps))
    y = solve(x)
    return Dataset(name, x[:n], y[:n], x[n:], y[n:], class_names=tuple(letters))


def first_letter(gap: int, n: int = 2000, seed: Seed = 0) -> Dataset:
    """Read a letter from a to d, and then `gap` more. The label is the one that came first."""
    return puzzle("First letter", lambda x: x[:, 0].copy(), "abcd", gap + 1, n, seed)


def letters_reversed(steps: int = 8, n: int = 4000, seed: Seed = 0) -> Dataset:
    """The labels are the same letters, from the last to the first."""
    return puzzle("Letters reversed", lambda x: x[:, ::-1].copy(), ALPHABET, steps, n, seed)


def successors(x: Array) -> Array:
    ahead = (x[:, None, :] - x[:, :, None] - 1) % len(ALPHABET)  # from each step to each other
    return np.take_along_axis(x, ahead.argmin(axis=2), axis=1)


def next_in_alphabet(steps: int = 8, n: int = 4000, seed: Seed = 0) -> Dataset:
    """Each letter's label is the one in its row that is next in the alphabet, going round at z."""
    return puzzle("Next in the alphabet", successors, ALPHABET, steps, n, seed)
