"""All of a network's parameters in one flat array, so that an optimiser can treat them as one.

Each layer's `weight` becomes a view into that array. For a small network this replaces dozens of
tiny NumPy calls by a few, and the calls, not the arithmetic, are what takes the time.
"""

from typing import Any

import numpy as np

from annlab.arrays import Array
from annlab.nn.layer import parameter_slots
from annlab.nn.speed import aligned_zeros


class FlatParameters:
    """`values` and `gradients` line up. The first `n_weights` are weights, as opposed to biases."""

    def __init__(self, network: Any, dtype: Any = None) -> None:
        self.network = network
        found = [(*slot, np.asarray(getattr(*slot))) for slot in parameter_slots(network)]
        if not found:
            raise ValueError("this network has no parameters to learn: give it a Dense layer")
        found.sort(key=lambda slot: slot[2].ndim < 2)
        dtype = dtype or np.result_type(np.float32, *(value for *_, value in found))
        self.values = aligned_zeros((sum(value.size for *_, value in found),), dtype)
        self.gradients = aligned_zeros(self.values.shape, dtype)
        np.concatenate([value.ravel() for *_, value in found], out=self.values)
        self.n_weights = sum(value.size for *_, value in found if value.ndim >= 2)
        self.slots, start = [], 0
        for layer, name, value in found:
            part, start = slice(start, start + value.size), start + value.size
            view, space = (a[part].reshape(value.shape) for a in (self.values, self.gradients))
            setattr(layer, name, view)
            self.slots.append((layer, name, f"grad_{name}", view, space))

    def set_gradients(self, gradients: Array) -> None:
        self.gradients[...] = gradients
        for layer, _, grad_name, _, space in self.slots:
            setattr(layer, grad_name, space)

    def collect(self) -> None:
        """Bring in any parameter or gradient that has been put somewhere else."""
        for layer, name, grad_name, view, space in self.slots:
            if layer.__dict__.get(name) is not view:
                view[...] = getattr(layer, name)
                setattr(layer, name, view)
            gradient = getattr(layer, grad_name, None)
            if gradient is not space:
                if gradient is None or np.shape(gradient) != space.shape:
                    found = "nothing" if gradient is None else f"shape {np.shape(gradient)}"
                    raise ValueError(
                        f"{type(layer).__name__}.backward must store self.{grad_name}, of shape "
                        f"{space.shape}, before each step. Found {found}"
                    )
                space[...] = gradient
