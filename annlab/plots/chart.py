"""A picture described as data: lines, dots, areas, text and images on a pair of axes.

Each picture is described once. `figure.py` draws it with matplotlib, and a live panel sends the
same description to the browser.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from annlab.arrays import Array

# Okabe and Ito's colours, which stay distinct with any common kind of colour blindness.
BLUE, RED, GREEN, PINK, YELLOW, SKY = PALETTE = (
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
)
GREY = "#888888"
INK, PAPER = "ink", "paper"  # black and white, or the other way round in a dark theme

Limits = tuple[float, float]
Ticks = Sequence[tuple[float, str]]
Marker = Literal["circle", "triangle", "square", "diamond"]
MARKERS: tuple[Marker, ...] = ("circle", "triangle", "square", "diamond")


@dataclass
class Mark:
    kind: str
    points: Array  # shape (n, 2); a row of NaN lifts the pen
    style: dict[str, Any]
    pixels: Array | None = None


@dataclass
class Chart:
    """Sizes and widths are in screen pixels; everything else is in the axes' own units.

    `equal` gives both axes one scale, `bare` hides them, and `width` is relative to the other
    charts in the picture. In a panel, `pointer` says what a click does, and lets clicks through.
    It `follows` the newest position of a drag, or of a hover too, or every point of a stroke.
    With `ylog`, heights are drawn as powers of ten, and `ylim` holds the exponents.
    """

    title: str = ""
    xlabel: str = ""
    ylabel: str = ""
    xlim: Limits | None = None
    ylim: Limits | None = None
    equal: bool = False
    bare: bool = False
    width: float = 1.0
    pointer: str = ""
    follows: Literal["drag", "hover", "stroke"] = "drag"
    ylog: bool = False
    grid: bool = True
    height: int | None = None  # if not the picture's
    xticks: Ticks | None = None
    yticks: Ticks | None = None
    marks: list[Mark] = field(default_factory=list)

    def add(self, kind: str, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
        points = np.empty((np.broadcast(x, y).size, 2))
        points[:, 0], points[:, 1] = x, y
        if self.ylog:
            points[:, 1] = np.log10(np.maximum(points[:, 1], 1e-30))
        self.marks.append(Mark(kind, points, style))

    def line(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str = BLUE,
        width: float = 2,
        dashed: bool = False,
        arrow: bool = False,
        label: str = "",
    ) -> None:
        self.add("line", x, y, colour=colour, width=width, dashed=dashed, arrow=arrow, label=label)

    def sticks(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, **style: Any) -> None:
        """An upright line from `low` to `high` at each `x`."""
        heights = np.column_stack(np.broadcast_arrays(np.atleast_1d(x), low, high, np.nan)[1:])
        self.line(np.repeat(x, 3), heights.ravel(), **style)

    def segments(self, x: Array, y: Array, **style: Any) -> None:
        """A separate line through each row of `x` and `y`."""
        x, y = (np.insert(a, a.shape[1], np.nan, axis=1).ravel() for a in (x, y))
        self.line(x, y, **style)

    def dots(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str = BLUE,
        size: float = 7,
        marker: Marker = "circle",
        fill: str | None = "",
        label: str = "",
    ) -> None:
        """They are solid, unless `fill` is another colour, or None for a ring."""
        fill = colour if fill == "" else fill
        self.add("dots", x, y, colour=colour, size=size, marker=marker, fill=fill, label=label)

    def area(self, x: ArrayLike, y: ArrayLike, colour: str = BLUE, opacity: float = 0.18) -> None:
        """The inside of the polygon with these corners."""
        self.add("area", x, y, colour=colour, opacity=opacity)

    def bars(self, x: ArrayLike, heights: ArrayLike, colour: str = BLUE, base: float = 0) -> None:
        for middle, top in np.broadcast(x, heights):
            self.area(
                middle + np.array([-0.35, 0.35, 0.35, -0.35]), [base, base, top, top], colour, 0.8
            )

    def text(
        self,
        x: float,
        y: float,
        text: str,
        colour: str = INK,
        size: float = 13,
        align: Literal["left", "center", "right"] = "center",
        boxed: bool = False,
    ) -> None:
        """`boxed` clears the space behind the text."""
        self.add("text", x, y, text=text, colour=colour, size=size, align=align, boxed=boxed)

    def image(self, pixels: Array, xlim: Limits, ylim: Limits, smooth: bool = False) -> None:
        """`pixels` is uint8 RGBA, shape (rows, columns, 4), with its first row at the top."""
        self.add("image", xlim, ylim, smooth=smooth)
        self.marks[-1].pixels = pixels

    def limits(self) -> tuple[Limits, Limits]:
        """`xlim` and `ylim`, or else a range that takes in every mark."""
        return self.xlim or self.extent(0), self.ylim or self.extent(1)

    def ticks(self) -> tuple[Ticks, Ticks]:
        xlim, ylim = self.limits()
        return (
            round_ticks(*xlim) if self.xticks is None else self.xticks,
            (log_ticks if self.ylog else round_ticks)(*ylim)
            if self.yticks is None
            else self.yticks,
        )

    def extent(self, axis: int) -> Limits:
        return span(np.concatenate([np.zeros(0), *(mark.points[:, axis] for mark in self.marks)]))


@dataclass
class Picture:
    """Charts side by side. `alt` describes them to someone who can't see them."""

    charts: Sequence[Chart]
    alt: str
    caption: str = ""
    height: int = 290


def span(values: ArrayLike, margin: float = 0.06) -> Limits:
    """A range around the finite `values`, with a little room at each end."""
    finite = np.asarray(values, dtype=float)
    finite = finite[np.isfinite(finite)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    room = margin * (high - low) if high - low > 1e-9 * abs(high) else max(0.5, abs(high) / 10)
    return low - room, high + room


@lru_cache(maxsize=256)
def round_ticks(low: float, high: float) -> Ticks:
    """A few round numbers between `low` and `high`, each with its label."""
    values = np.asarray(MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(low, high)).tolist()
    return tuple((value, number(round(value, 12), 6)) for value in values if low <= value <= high)


def log_ticks(low: float, high: float) -> Ticks:
    """Powers of ten, with 2 and 5 in between if there is room."""
    if high - low < 0.7:
        return [(math.log10(at), label) for at, label in round_ticks(10**low, 10**high)]
    powers = range(math.floor(low), math.ceil(high) + 1, 1 + int(high - low) // 7)
    values = [
        m * 10.0**power for power in powers for m in ((1, 2, 5) if high - low < 2.5 else (1,))
    ]
    return [(math.log10(v), number(v, 4)) for v in values if low <= math.log10(v) <= high]


def number(value: float, digits: int = 3) -> str:
    """A short form for a label, with a proper minus sign."""
    text = f"{float(value) + 0.0:.{digits}g}"
    return text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e").replace("-", "−")


def sign_colour(value: float) -> str:
    return RED if value > 0 else BLUE if value < 0 else GREY


def tint(strength: Array, colour: str) -> Array:
    """Pixels of one colour, from clear where `strength` is 0 to solid where it is 1."""
    pixels = np.empty((*strength.shape, 4), dtype=np.uint8)
    pixels[..., :3] = list(bytes.fromhex(colour[1:]))
    pixels[..., 3] = 255 * np.clip(strength, 0, 1)
    return pixels


def signed_tint(values: Array, strength: float = 0.8) -> Array:
    """Orange pixels where `values` are positive and blue where negative, fullest at ±1."""
    sizes: Array = np.abs(np.nan_to_num(values))
    pixels = tint(strength * sizes.clip(max=1), RED)
    pixels[values < 0, :3] = list(bytes.fromhex(BLUE[1:]))
    return pixels


def greys(values: Array) -> Array:
    """Solid pixels, from black at 0 to white at 1."""
    pixels = np.full((*values.shape, 4), 255, dtype=np.uint8)
    pixels[..., :3] = 255 * np.clip(values, 0, 1)[..., None]
    return pixels
