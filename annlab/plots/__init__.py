"""Still pictures. Each function returns a matplotlib figure, which a notebook shows."""

from annlab.plots.adversaries import fakes
from annlab.plots.alarms import heartbeats, roc
from annlab.plots.cells import anatomy, recording
from annlab.plots.chess import boards
from annlab.plots.data import boundary, curves, dataset, points, tables
from annlab.plots.fitted import fits
from annlab.plots.maps import map_pictures, prototypes, u_matrix
from annlab.plots.networks import calculation, network, wiring
from annlab.plots.pictures import favourite_patches, image_rows, side_by_side
from annlab.plots.sequences import letter_tables, transformer_block, unrolled
from annlab.plots.training import confusion, history, images

__all__ = [
    "anatomy",
    "boards",
    "boundary",
    "calculation",
    "confusion",
    "curves",
    "dataset",
    "fakes",
    "favourite_patches",
    "fits",
    "heartbeats",
    "history",
    "image_rows",
    "images",
    "letter_tables",
    "map_pictures",
    "network",
    "points",
    "prototypes",
    "recording",
    "roc",
    "side_by_side",
    "tables",
    "transformer_block",
    "u_matrix",
    "unrolled",
    "wiring",
]
