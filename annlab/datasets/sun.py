"""Three centuries of sunspots: a series to forecast."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from annlab.arrays import Array
from annlab.datasets.dataset import FILES


@dataclass(frozen=True, repr=False, eq=False)
class Sunspots:
    """`number` is the mean sunspot number of each `year`."""

    year: Array
    number: Array
    credit: str = "NOAA National Geophysical Data Center"
    licence: str = "public domain"

    def windows(self, past: int) -> tuple[Array, Array, Array]:
        """(x, y, year): a row of `x` holds the `past` numbers before that of `y`, oldest first."""
        if not isinstance(past, int | np.integer) or not 1 <= past < len(self.year):
            raise ValueError(
                f"past must be a whole number of years from 1 to {len(self.year) - 1}, not {past!r}"
            )
        x = sliding_window_view(self.number[:-1], past)
        return x.copy(), self.number[past:].copy(), self.year[past:].copy()

    def __repr__(self) -> str:
        return f"Sunspots, {self.year[0]} to {self.year[-1]} ({self.credit}; {self.licence})"


def sunspots() -> Sunspots:
    """The yearly sunspot number from 1700 to 2008, which rises and falls about every 11 years."""
    year, number = np.loadtxt(FILES / "sunspots.csv", delimiter=",", skiprows=1, unpack=True)
    return Sunspots(year.astype(int), number)
