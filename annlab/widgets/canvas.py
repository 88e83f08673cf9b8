"""The part of a panel that shows a `Picture` in the browser, and reports clicks and ticks."""

from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import traitlets

from annlab.plots.chart import Chart, Picture

HERE = Path(__file__).parent


class Canvas(anywidget.AnyWidget):
    # As text, not paths: anywidget watches a path for changes, which keeps closed widgets alive.
    _esm = (HERE / "paint.js").read_text("utf-8") + (HERE / "canvas.js").read_text("utf-8")
    _css = (HERE / "canvas.css").read_text("utf-8")

    frame = traitlets.Dict().tag(sync=True)
    playing = traitlets.Bool(False).tag(sync=True)


def encode_chart(chart: Chart, blob: bytearray) -> dict[str, Any]:
    """The chart as JSON. Its arrays go onto the end of `blob`, which travels as raw bytes."""
    marks = []
    for mark in chart.marks:
        marks.append({"kind": mark.kind, "at": len(blob), "count": len(mark.points), **mark.style})
        blob += np.clip(mark.points, -1e30, 1e30).astype("<f4").tobytes()
        if mark.pixels is not None:
            marks[-1]["rows"], marks[-1]["columns"], _ = mark.pixels.shape
            blob += mark.pixels.tobytes()
    xlim, ylim = ([float(end) for end in limits] for limits in chart.limits())
    xticks, yticks = ([(float(at), label) for at, label in ticks] for ticks in chart.ticks())
    axes = {"xlim": xlim, "ylim": ylim, "xticks": xticks, "yticks": yticks}
    return vars(chart) | axes | {"marks": marks}


def encode(picture: Picture) -> dict[str, Any]:
    blob = bytearray()
    charts = [encode_chart(chart, blob) for chart in picture.charts]
    return vars(picture) | {"charts": charts, "blob": bytes(blob)}
