"""The queens puzzle: put n queens on a board of n × n, with no two in a line."""

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_numbers
from annlab.nn.layer import whole_number


def queen_attacks(n: int) -> Array:
    """Shape (n², n²): 1 where two squares share a row, a column or a diagonal, otherwise 0."""
    row, column = np.divmod(np.arange(whole_number(n, "n") ** 2), n)
    down, across = np.abs(row[:, None] - row), np.abs(column[:, None] - column)
    in_line = (down == 0) | (across == 0) | (down == across)
    attacks: Array = in_line - np.eye(n * n)
    return attacks


def queens_solved(boards: ArrayLike) -> Array:
    """Whether each board, with +1 for a queen, has n queens and no attack between them."""
    queens = as_numbers(boards, "boards") > 0
    if queens.ndim != 3 or queens.shape[1] != queens.shape[2]:
        raise ValueError(f"boards must have the shape (boards, n, n), not {queens.shape}")
    n, rows = queens.shape[1], queens.reshape(len(queens), -1)
    attacks = np.sum((rows @ queen_attacks(n)) * rows, axis=1)
    solved: Array = (rows.sum(axis=1) == n) & (attacks == 0)
    return solved
