"""Still pictures. Each function returns a matplotlib figure, which a notebook shows."""

from annlab.plots.cells import anatomy, recording
from annlab.plots.data import boundary, curves, dataset, points, tables
from annlab.plots.networks import calculation, network, wiring
from annlab.plots.training import confusion, history, images

__all__ = [
    "anatomy",
    "boundary",
    "calculation",
    "confusion",
    "curves",
    "dataset",
    "history",
    "images",
    "network",
    "points",
    "recording",
    "tables",
    "wiring",
]
