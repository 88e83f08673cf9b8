"""Drawing a `Picture` with matplotlib."""

import base64
import html
import io
import textwrap
from collections.abc import Sequence
from typing import Any

import matplotlib.figure
from matplotlib.axes import Axes

from annlab.plots.chart import INK, PAPER, Chart, Mark, Picture

DPI = 96
POINTS = 72 / DPI  # matplotlib's unit, in one screen pixel
COLOURS = {INK: "#222222", PAPER: "#ffffff", None: "none"}
MARKERS = {"circle": "o", "triangle": "^", "square": "s", "diamond": "D"}


class Figure(matplotlib.figure.Figure):
    """A matplotlib figure that shows itself in a notebook, with alt text, and needs no pyplot."""

    alt = ""

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        file = io.BytesIO()
        self.savefig(file, format="png", dpi=2 * DPI)  # sharp on a dense screen
        png = base64.b64encode(file.getvalue()).decode()
        width = round(self.get_figwidth() * DPI)
        tag = (
            f'<img src="data:image/png;base64,{png}" width="{width}" alt="{html.escape(self.alt)}">'
        )
        # Notebook front ends read alt text only from HTML; other readers want the PNG.
        data = {"image/png": png, "text/html": tag, "text/plain": self.alt}
        return data, {"image/png": {"width": width, "alt": self.alt}}


def draw_mark(axes: Axes, mark: Mark) -> None:
    x, y = mark.points.T
    style = mark.style
    colour = COLOURS.get(style.get("colour"), style.get("colour"))
    match mark.kind:
        case "line":
            width, dashes = style["width"] * POINTS, "--" if style["dashed"] else "-"
            if style["arrow"]:
                look = {"arrowstyle": "-|>", "color": colour, "lw": width, "shrinkA": 0}
                ends = (x[-1], y[-1]), (x[-2], y[-2])
                axes.annotate("", *ends, arrowprops=look, zorder=1).set_in_layout(False)
                x, y = x[:-1], y[:-1]
            axes.plot(x, y, dashes, color=colour, lw=width, label=style["label"], zorder=1)
        case "dots":
            fill = COLOURS.get(style["fill"], style["fill"])
            look = {"ms": style["size"] * POINTS, "mec": colour, "mfc": fill, "mew": 1.1}
            axes.plot(x, y, MARKERS[style["marker"]], label=style["label"], zorder=1, **look)
        case "area":
            axes.fill(x, y, color=colour, alpha=style["opacity"], lw=0, zorder=1)
        case "text":
            box = {"fc": "white", "ec": "none", "pad": 1.5} if style["boxed"] else None
            look = {"size": style["size"] * POINTS, "ha": style["align"], "va": "center_baseline"}
            text = axes.text(x[0], y[0], style["text"], color=colour, bbox=box, zorder=1, **look)
            text.set(parse_math=False, in_layout=False)
        case "image":
            assert mark.pixels is not None
            blend = "bilinear" if style["smooth"] else "nearest"
            extent = x[0], x[1], y[0], y[1]
            axes.imshow(mark.pixels, extent=extent, interpolation=blend, aspect="auto", zorder=1)


def draw_chart(axes: Axes, chart: Chart) -> None:
    for mark in chart.marks:
        draw_mark(axes, mark)
    xlim, ylim = chart.limits()
    names = chart.xlabel, chart.ylabel
    for axis, ticks, name in zip((axes.xaxis, axes.yaxis), chart.ticks(), names, strict=True):
        axis.set_ticks([at for at, _ in ticks], [text for _, text in ticks], parse_math=False)
        axis.set_label_text(name, size=9.5, parse_math=False)
    axes.set(xlim=xlim, ylim=ylim, aspect="equal" if chart.equal else "auto", facecolor="white")
    axes.tick_params(labelsize=9, color="#888888")
    axes.spines[:].set_color("#888888")
    axes.grid(color="#888888", alpha=0.15 * chart.grid)
    axes.set_axisbelow(True)
    if chart.bare:
        axes.set_axis_off()
    labels = len(axes.get_legend_handles_labels()[1])
    columns = 2 if labels == 4 and chart.width < 1.2 else round(3 * chart.width)
    rows = -(-labels // columns)
    if labels:
        axes.legend(
            loc="lower center",
            bbox_to_anchor=(0.5, 1),
            borderaxespad=0,
            ncols=columns,
            columnspacing=1,
            frameon=False,
            fontsize=9,
            handlelength=1.4,
            handletextpad=0.4,
        )
    axes.set_title(chart.title, size=10, weight="bold", pad=6 + 14 * rows, parse_math=False)


def in_rows(charts: Sequence[Chart]) -> list[list[Chart]]:
    """Wrap the charts as the browser does, in a panel of full width."""
    rows: list[list[Chart]] = [[]]
    for chart in charts:
        if rows[-1] and sum(other.width for other in rows[-1]) + chart.width > 3.7:
            rows.append([])
        rows[-1].append(chart)
    return rows


def has_legend(chart: Chart) -> bool:
    return any(mark.style.get("label") for mark in chart.marks)


def to_figure(picture: Picture) -> Figure:
    rows = in_rows(picture.charts)
    width = min(840, 120 + 320 * sum(chart.width for chart in rows[0]))
    heights = [(row[0].height or picture.height) + 20 for row in rows]
    caption = textwrap.wrap(picture.caption, int(width / 7.5))
    size = width / DPI, (sum(heights) + 18 * len(caption)) / DPI
    figure = Figure(size, dpi=DPI, layout="constrained", facecolor="white")
    figure.alt = picture.alt
    bands = figure.add_gridspec(len(rows), height_ratios=heights)
    for i, row in enumerate(rows):
        cells = bands[i].subgridspec(1, len(row), width_ratios=[chart.width for chart in row])
        for j, chart in enumerate(row):
            draw_chart(figure.add_subplot(cells[j]), chart)
    if caption:
        figure.supxlabel("\n".join(caption), size=9.5, parse_math=False)
    if any(chart.equal and (not chart.bare or has_legend(chart)) for chart in picture.charts):
        figure.draw_without_rendering()  # a fixed aspect takes the layout two rounds to settle
    return figure
