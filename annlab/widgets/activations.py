"""The panel for lesson 04, and the menu of activations that other panels share."""

import copy
from typing import Any

import numpy as np

from annlab import nn
from annlab.arrays import Array
from annlab.plots.chart import BLUE, GREY, RED, Chart, Picture, number, span
from annlab.widgets.controls import menu, slider
from annlab.widgets.panel import Panel, Pointer

BUILT_IN: dict[str, Any] = {
    "sigmoid": nn.Sigmoid(),
    "bipolar sigmoid": nn.BipolarSigmoid(),
    "tanh": nn.Tanh(),
    "ReLU": nn.ReLU(),
    "leaky ReLU (0.1)": nn.LeakyReLU(0.1),
    "identity": nn.Identity(),
    "step": nn.Step(),
}


class ActivationMenu:
    """A choice of activation. `own`, which may be a function, a layer or its class, comes first."""

    def __init__(self, usual: str, own: Any = None) -> None:
        self.layers = dict(BUILT_IN)
        if own is not None:
            usual = f"your {getattr(own, '__name__', type(own).__name__)}"
            layer = own() if isinstance(own, type) else own
            if not (callable(layer) or hasattr(layer, "forward")):
                raise TypeError(f"give the activation itself, a function or a layer, not {own!r}")
            layer = layer if hasattr(layer, "forward") else nn.Activation(layer)
            self.layers = {usual: layer} | self.layers
        self.control = menu("Activation", self.layers, usual)

    def new(self) -> Any:
        return copy.deepcopy(self.layers[self.control.value])


def values_and_slopes(layer: Any, z: Array) -> tuple[Array, Array]:
    net = nn.Sequential(layer)
    values = net.forward(z.reshape(-1, 1))
    return values.ravel(), net.backward(np.ones_like(values)).ravel()


class Activations(Panel):
    """Each activation with its tangent, beside its slope. Give it one of your own, if you like."""

    def __init__(self, own: Any = None) -> None:
        self.activation = ActivationMenu("sigmoid", own)
        self.z = slider("Weighted sum z", -6, 6, 1, 0.1)
        super().__init__(self.activation.control, self.z)

    def point(self, pointer: Pointer) -> None:
        self.z.snap(pointer.x)

    def draw(self) -> Picture:
        z, zs = round(self.z.value, 6), np.linspace(-6, 6, 400)
        (*values, value), (*slopes, slope) = values_and_slopes(
            self.activation.new(), np.append(zs, z)
        )
        curve = Chart("The activation", "z", "output", (-6, 6), span([*values, -1, 1], 0.08))
        steepness = Chart("Its slope", "z", "slope", (-6, 6), span([*slopes, 0, 1], 0.08))
        for chart, heights in (curve, values), (steepness, slopes):
            chart.pointer = "Click or drag to move z."
            chart.line([-6, 6], 0, GREY, 1)
            chart.line(zs, heights, BLUE, 2.5, label=self.activation.control.value)
        reach = np.array([-2.5, 2.5])
        curve.line(z + reach, value + slope * reach, RED, 1.5, label="tangent")
        curve.dots(z, value, RED, 9)
        steepness.dots(z, slope, RED, 9)
        caption = (
            f"At z = {number(z)}, the output is {number(value)} and the slope is {number(slope)}."
        )
        alt = "An activation function with its tangent at one point, beside a plot of its slope."
        return Picture([curve, steepness], alt, caption)
