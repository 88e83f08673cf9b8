"""Pictures of chessboards with queens on them."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array
from annlab.models import queen_attacks
from annlab.plots.chart import BLUE, GREY, RED, Chart, Picture, tint
from annlab.plots.figure import Figure, to_figure
from annlab.plots.pictures import framed, one_picture


def board_chart(board: Array, title: str = "", width: float = 0.7) -> Chart:
    """A dot for each square that is +1, and a line between any two that attack each other."""
    n = len(board)
    if board.shape != (n, n):
        raise ValueError(f"a board must be square, not of shape {board.shape}")
    chart = framed(tint(0.3 * (np.indices((n, n)).sum(axis=0) % 2), GREY), title, width)
    squares = np.flatnonzero(board > 0)
    across, up = squares % n + 0.5, -(squares // n) - 0.5
    pairs = np.argwhere(np.triu(queen_attacks(n)[np.ix_(squares, squares)]))
    if len(pairs):
        chart.segments(across[pairs], up[pairs], colour=RED, width=2.5 if len(pairs) < 20 else 1)
    if len(squares):
        chart.dots(across, up, BLUE, 170 * width / n)
    return chart


def boards(named: Mapping[str, ArrayLike], *, alt: str = "") -> Figure:
    """Titled boards, with +1 for a queen. Orange lines join queens that attack each other."""
    if not named:
        raise ValueError("give at least one board, as {title: board}")
    charts = [board_chart(one_picture(board, repr(name)), name) for name, board in named.items()]
    return to_figure(Picture(charts, alt or f"Chessboards: {', '.join(named)}.", height=215))
