"""What a layer is.

A layer needs two methods. `forward(x)` returns its output, and keeps whatever `backward` will need.
`backward(grad_out)` is given the slope of the loss for each output, and returns it for each input.

If the layer has a `weight` or a `bias`, `backward` also stores `grad_weight` and `grad_bias`, and
training does the rest. For parameters with other names, list them in `parameter_names`.
"""

import inspect
from annotationlib import Format
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Self, overload

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array


class ShapeError(ValueError):
    """A layer was given an array that it has no use for."""


class Layer:
    """The base of annlab's layers. Your own may inherit from it, but need not."""

    training = True  # False while predicting, for layers that then behave differently
    layers: Sequence[Any] = ()  # those inside this one
    spatial = False  # whether it works on images, whose feature maps take a lot of memory
    temporal = False  # whether it works on sequences, and keeps something for each of their steps
    state_names: Sequence[str] = ()  # arrays that are saved, but not learned from a gradient

    # Shortcuts, which training switches on and off again.
    input_gradient_needed = True  # nothing reads the first layer's
    parameter_gradients_needed = True  # nothing reads a discriminator's in the generator's step
    gradient_space: Mapping[str, Array] = {}  # where to put a gradient, to save copying it there

    def forward(self, x: Array) -> Array:
        """The output for a batch `x`. It keeps whatever `backward` will need."""
        raise NotImplementedError(f"{type(self).__name__} needs a forward(self, x) method")

    def backward(self, grad_out: Array) -> Array:
        """The loss's slope for each input, from its slope for each output."""
        raise NotImplementedError(f"{type(self).__name__} needs a backward(self, grad_out) method")

    def initialise(self, rng: np.random.Generator) -> None:
        """Take any randomness that the layer needs from `rng`. Never replace existing weights."""

    def parameters(self) -> list[tuple[Array, Array | None]]:
        """Each parameter with its gradient, which is None before the first `backward`."""
        return [
            (getattr(layer, name), getattr(layer, f"grad_{name}", None))
            for layer, name in parameter_slots(self)
        ]

    @property
    def n_parameters(self) -> int:
        return sum(np.size(value) for value, _ in self.parameters())

    def __call__(self, x: ArrayLike) -> Array:
        """The output for `x`, as when predicting."""
        with Mode(list(walk(self)), training=False):
            return self.forward(np.asarray(x))

    def __repr__(self) -> str:
        defaults = arguments_of(type(self))
        shown = [
            getattr(value, "__name__", repr(value))
            if defaults[name].default is inspect.Parameter.empty
            else f"{name}={getattr(value, '__name__', repr(value))}"
            for name, value in settings(self).items()
            if not np.array_equal(value, defaults[name].default)
        ]
        return f"{type(self).__name__}({', '.join(shown)})"


class Parameter:
    """An attribute such as `weight`. It accepts lists, and refuses an array of the wrong shape.

    Its first values are drawn only when they are first needed, so that a network's seed can
    choose them.
    """

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, layer: None, owner: type) -> Self: ...
    @overload
    def __get__(self, layer: Layer, owner: type) -> Array: ...
    def __get__(self, layer: Layer | None, owner: type) -> Any:
        if layer is None:
            return self
        try:
            return layer.__dict__[self.name]
        except KeyError:
            layer.initialise(np.random.default_rng())
            return layer.__dict__[self.name]

    def __set__(self, layer: Any, value: ArrayLike) -> None:
        array, shape = np.asarray(value), layer.shapes[self.name]
        if array.shape != shape:
            advice = ": transpose it" if array.shape == shape[::-1] else ""
            raise ShapeError(f"{layer}.{self.name} has shape {shape}, not {array.shape}{advice}")
        layer.__dict__[self.name] = array if array.dtype.kind == "f" else array.astype(np.float32)


class Mode:
    """`with Mode(layers, training=False):` sets the flag on each, and puts it back afterwards."""

    def __init__(self, layers: Sequence[Any], training: bool) -> None:
        self.flipped = [layer for layer in layers if getattr(layer, "training", True) != training]
        self.training = training

    def __enter__(self) -> None:
        for layer in self.flipped:
            layer.training = self.training

    def __exit__(self, *exception: object) -> None:
        for layer in self.flipped:
            layer.training = not self.training


def walk(layer: Any) -> Iterator[Any]:
    """`layer`, and every layer inside it, in the order that they run."""
    yield layer
    for inner in getattr(layer, "layers", ()):
        yield from walk(inner)


def parameter_slots(network: Any) -> list[tuple[Any, str]]:
    """Where every parameter is: its layer and its name."""
    return [
        (layer, name)
        for layer in walk(network)
        for name in getattr(layer, "parameter_names", None)
        or [name for name in ("weight", "bias") if getattr(layer, name, None) is not None]
    ]


def array_slots(network: Any) -> list[tuple[Any, str]]:
    """Where everything is that a network has learned: its parameters and its other state."""
    states = [(one, name) for one in walk(network) for name in getattr(one, "state_names", ())]
    return parameter_slots(network) + states


def initialise(network: Any, seed: int | np.random.Generator | None) -> None:
    rng = np.random.default_rng(seed)
    for layer in walk(network):
        if hasattr(layer, "initialise"):
            layer.initialise(rng)


def arguments_of(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    """Its annotations may name things that were never imported, so they are not worked out."""
    return inspect.signature(function, annotation_format=Format.FORWARDREF).parameters


def settings(layer: Any) -> dict[str, Any]:
    """The arguments that would make this layer again, if it keeps each under its own name."""
    names = arguments_of(type(layer))
    return {name: vars(layer)[name] for name in names if name in vars(layer)}


def whole_number(value: int, name: str, least: int = 1) -> int:
    if not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}")
    return int(value)
