"""Networks: layers that are made of other layers."""

import copy
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, all_finite, as_numbers, as_samples
from annlab.nn.layer import Layer, Mode, ShapeError, initialise, parameter_slots, walk
from annlab.nn.metrics import predicted_classes
from annlab.nn.steps import step_rows

IMAGES_AT_ONCE = 64  # enough for long runs in memory, and few enough to stay in the cache
STEPS_AT_ONCE = 2048  # the same for sequences, counting the steps of them all


class Sequential(Layer):
    """Layers in a row, each feeding the next.

    `seed` chooses the first weights of any layer that has none yet. `net(x)` predicts;
    `net.forward(x)` is the pass that training makes. `net[0]` is a layer and `net[:2]` a network.
    """

    def __init__(self, *layers: Any, seed: int | np.random.Generator | None = None) -> None:
        if len(layers) == 1 and isinstance(layers[0], list | tuple):
            layers = tuple(layers[0])
        self.layers = tuple(distinct(layers))
        self._all = list(walk(self))
        self.spatial = any(getattr(layer, "spatial", False) for layer in self._all)
        self.temporal = any(getattr(layer, "temporal", False) for layer in self._all)
        if seed is not None:
            initialise(self, seed)

    def forward(self, x: Array) -> Array:
        for position, layer in enumerate(self.layers):
            try:
                x = layer.forward(x)
            except ShapeError as error:
                raise ShapeError(f"layer {position}: {error}") from None
            if x is None:
                raise TypeError(f"layer {position}: {type(layer).__name__}.forward returned None")
        return x

    def backward(self, grad_out: Array) -> Array:
        for layer in reversed(self.layers):
            grad_out = layer.backward(grad_out)
            if grad_out is None:
                raise TypeError(f"{type(layer).__name__}.backward must return its input's gradient")
        return grad_out

    def __call__(self, x: ArrayLike) -> Array:
        """The outputs for any number of rows, a part at a time so that memory stays low."""
        x = as_samples(x)
        if self.spatial:
            rows = min(IMAGES_AT_ONCE, max(1, 2**16 // math.prod(x.shape[2:])))
        elif self.temporal:
            rows = max(16, STEPS_AT_ONCE // x.shape[1])
        else:
            rows = min(4096, max(32, 2**19 // x[0].size))
        with Mode(self._all, training=False):
            outputs = first = self.forward(x[:rows].astype(np.float32, copy=False))
            if len(x) > rows:
                outputs = np.empty((len(x), *first.shape[1:]), first.dtype)
                outputs[:rows] = first
                for start in range(rows, len(x), rows):
                    part = x[start : start + rows].astype(np.float32, copy=False)
                    outputs[start : start + rows] = self.forward(part)
        if not all_finite(outputs):  # far cheaper than searching every input beforehand
            as_numbers(x, "x", dtype=None)
        return outputs

    def predict(self, x: ArrayLike) -> Array:
        """The class with the highest output, for each row, or for each step of each sequence."""
        outputs = self(x)
        squashed = type(self._all[-1]).__name__ in ("Sigmoid", "Step")
        table = step_rows(outputs) if outputs.ndim == 3 else outputs
        classes = predicted_classes(table, threshold=0.5 if squashed else 0)
        return classes.reshape(outputs.shape[:-1])

    def summary(self, x: ArrayLike | None = None) -> None:
        """Print each layer with its number of parameters and, given data, its output's shape."""
        sample = None if x is None else as_samples(x)[:1]
        rows = [("", "layer", "output", "parameters")]
        for position, layer in enumerate(self.layers):
            shape = ""
            if sample is not None:
                shape = str(("n", *self[: position + 1](sample).shape[1:])).replace("'", "")
            rows.append(
                (str(position), describe(layer), shape, f"{Sequential(layer).n_parameters:,}")
            )
        rows.append(("", "total", "", f"{self.n_parameters:,}"))
        widths = [max(len(row[column]) for row in rows) for column in range(4)]
        for number, name, shape, count in rows:
            shape = "" if sample is None else f"{shape:{widths[2]}}  "
            print(f"{number:>{widths[0]}}  {name:{widths[1]}}  {shape}{count:>{widths[3]}}")

    def __getitem__(self, position: int | slice) -> Any:
        picked = self.layers[position]
        return Sequential(*picked) if isinstance(position, slice) else picked

    def __iter__(self) -> Iterator[Any]:
        return iter(self.layers)

    def __len__(self) -> int:
        return len(self.layers)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(describe, self.layers))})"


class Residual(Sequential):
    """x + layers(x). The gradient, too, gets a way round the layers, on which it can't fade."""

    def forward(self, x: Array) -> Array:
        change = super().forward(x)
        if change.shape != np.shape(x):
            raise ShapeError(
                f"{self} adds its input to its output, so they need one shape, not "
                f"{np.shape(x)} and {change.shape}"
            )
        return x + change

    def backward(self, grad_out: Array) -> Array:
        return grad_out + super().backward(grad_out)


def describe(layer: Any) -> str:
    text = repr(layer)
    return f"{type(layer).__name__}()" if text.startswith("<") else text


def distinct(layers: tuple[Any, ...]) -> Iterator[Any]:
    """A layer remembers one forward pass, so the same one can't stand in two places."""
    seen: set[int] = set()
    for position, layer in enumerate(layers):
        if isinstance(layer, type):
            raise TypeError(f"layer {position} is a class: write {layer.__name__}(), with brackets")
        if not (hasattr(layer, "forward") and hasattr(layer, "backward")):
            advice = "wrap it in Activation(...)" if callable(layer) else "a layer needs both"
            raise TypeError(f"layer {position}, {layer!r}, lacks forward or backward: {advice}")
        if seen & set(map(id, walk(layer))):
            if parameter_slots(layer):
                raise ValueError(f"layer {position}, {layer}, is used twice: make a new one")
            layer = copy.deepcopy(layer)
        seen.update(map(id, walk(layer)))
        yield layer
