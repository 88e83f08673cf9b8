"""Testing a backward pass, by nudging each number and watching what the forward pass does."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_numbers
from annlab.nn.layer import array_slots, initialise, parameter_slots, walk
from annlab.nn.losses import Loss

NUDGE, TOLERANCE, MOST = 1e-6, 1e-5, 300


@dataclass(frozen=True, repr=False)
class GradientReport:
    """For each array, how far `backward` is from nudging, relative to the gradient's size."""

    errors: dict[str, float]
    remarks: dict[str, str]

    @property
    def passed(self) -> bool:
        return not self.remarks

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        width = max(map(len, self.errors))
        return "\n".join(
            f"{name:{width}}  error {error:.0e}  {self.remarks.get(name, 'right')}"
            for name, error in self.errors.items()
        )


def nudged_slopes(f: Callable[[], float], array: Array, positions: Array) -> Array:
    """The slope of f() for these elements of `array`, which f must read."""
    slopes = []
    for position in positions:
        original = array.flat[position]
        array.flat[position] = original + NUDGE
        higher = f()
        array.flat[position] = original - NUDGE
        slopes.append((higher - f()) / (2 * NUDGE))
        array.flat[position] = original
    return np.array(slopes)


def compare(f: Callable[[], float], array: Array, claimed: Any) -> tuple[float, str]:
    if claimed is None:
        return np.inf, "wrong: backward gave no gradient for it"
    if np.shape(claimed) != array.shape:
        return np.inf, f"wrong: its shape is {np.shape(claimed)}, not {array.shape}"
    positions = np.random.default_rng(0).permutation(array.size)[:MOST]
    got, want = np.ravel(claimed)[positions], nudged_slopes(f, array, positions)
    size = max(np.abs(want).max(), np.abs(got).max(), 1e-3 * max(1, abs(f())))
    error = float(np.abs(got - want).max() / size)
    if error <= TOLERANCE:
        return error, ""
    factor = got @ want / max(want @ want, 1e-300)
    if factor and np.abs(got - factor * want).max() <= TOLERANCE * size:
        return error, f"wrong: it is {factor:.4g} times the true gradient"
    return error, "wrong"


def gradient_check(layer: Any, x: ArrayLike, y: ArrayLike | None = None) -> GradientReport:
    """Check a layer, a whole network, or a loss with its targets `y`, at the input `x`.

    It works on a float64 copy, and samples up to 300 numbers of each array. Keep `x` away from
    corners, such as exactly 0 for a ReLU, where there is no one true slope.
    """
    layer, x = copy.deepcopy(layer), as_numbers(x, "x").copy()
    if isinstance(layer, Loss):
        if y is None:
            raise ValueError("to check a loss, give its targets too: gradient_check(loss, x, y)")
        results = {"x": compare(lambda: layer(x, y), x, layer.gradient(x, y))}
    else:
        initialise(layer, 0)
        for slot in array_slots(layer):
            setattr(*slot, np.array(getattr(*slot), dtype=float))

        def forward() -> Array:
            initialise(layer, 0)  # the same dropout every time
            return np.asarray(layer.forward(x.copy()))

        # Any loss will do. This one gives every output a different gradient.
        grad_out = np.random.default_rng(1).normal(size=forward().shape)
        arrays = {"x": (x, copy.copy(layer.backward(grad_out.copy())))}
        inner = [id(one) for one in walk(layer)][1:]
        for owner, name in parameter_slots(layer):
            label = name if owner is layer else f"{name} of layer {inner.index(id(owner))}"
            arrays[label] = getattr(owner, name), copy.copy(getattr(owner, f"grad_{name}", None))
        results = {
            label: compare(lambda: float(np.sum(forward() * grad_out)), *pair)
            for label, pair in arrays.items()
        }
    errors = {label: error for label, (error, _) in results.items()}
    return GradientReport(errors, {label: text for label, (_, text) in results.items() if text})
