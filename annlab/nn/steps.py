"""Sequences have the shape (n, steps, features). Much of the time, a step is just one more row."""

from collections.abc import Callable

from annlab.arrays import Array, Floats, as_floats
from annlab.nn.layer import Layer, ShapeError


def step_rows(x: Array) -> Array:
    """A table with a row for every step of every sequence. A table stays as it is."""
    return x.reshape(-1, x.shape[-1])


def each_step(function: Callable[[Array], Array], x: Array) -> Array:
    """Apply a `function` of tables to every step of the sequences `x`."""
    return function(step_rows(x)).reshape(*x.shape[:2], -1)


def as_sequences(x: Array, layer: Layer, features: int | None = None) -> Floats:
    """`x`, if it holds sequences that `layer` can use."""
    x = as_floats(x)
    if x.ndim == 3 and x.size and features in (None, x.shape[2]):
        return x
    if x.ndim == 2:
        remedy = "put an Embedding before it for tokens, or use x[:, :, None] for one number a step"
    elif x.ndim == 3 and x.size:
        remedy = f"build it for {x.shape[2]} features, or change the layer before it"
    else:
        remedy = "give it a batch of sequences, each of one step or more"
    wanted = f"(n, steps, {features or 'features'})"
    raise ShapeError(f"{layer} takes sequences of shape {wanted} but got {x.shape}: {remedy}")
