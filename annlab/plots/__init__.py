"""Still pictures. Each function returns a matplotlib figure, which a notebook shows."""

from annlab.plots.cells import anatomy, recording
from annlab.plots.data import boundary, curves, dataset, tables
from annlab.plots.networks import network, wiring

__all__ = ["anatomy", "boundary", "curves", "dataset", "network", "recording", "tables", "wiring"]
