"""The convolutional layer: one small set of weights, used at every place in the image."""

import math

import numpy as np

from annlab.arrays import Floats, as_floats
from annlab.nn.initialisers import INITIALISERS, known_initialiser
from annlab.nn.layer import Layer, Parameter, ShapeError, whole_number
from annlab.nn.layout import from_rows, to_rows
from annlab.nn.windows import Size, Windows, as_images, checked_size, pair


class Conv2D(Layer):
    """A Dense layer for one patch, applied to every patch."""

    parameter_names = ("weight", "bias")
    weight = Parameter()
    bias = Parameter()

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Size,
        stride: Size = 1,
        padding: Size = 0,
        init: str = "he",
    ) -> None:
        self.in_channels = whole_number(in_channels, "in_channels")
        self.out_channels = whole_number(out_channels, "out_channels")
        self.kernel_size = checked_size(kernel_size, "kernel_size")
        self.stride = checked_size(stride, "stride")
        self.padding = checked_size(padding, "padding", least=0)
        self.init = known_initialiser(init)
        kernels = self.out_channels, self.in_channels, *pair(self.kernel_size)
        self.shapes = {"weight": kernels, "bias": (self.out_channels,)}
        self.bias = np.zeros(out_channels, dtype=np.float32)

    def initialise(self, rng: np.random.Generator) -> None:
        if "weight" not in vars(self):
            draw, area = INITIALISERS[self.init], math.prod(pair(self.kernel_size))
            fans = self.in_channels * area, self.out_channels * area
            self.weight = draw(self.shapes["weight"], *fans, rng)

    def forward(self, x: Floats) -> Floats:
        x = as_images(x, self)
        if x.shape[1] != self.in_channels:
            raise ShapeError(self.complaint(x.shape))
        self._windows = w = Windows(self, x.shape, self.kernel_size, self.stride, self.padding)
        cells = [to_rows(cell) for cell in w.cells(w.pad(x))]
        self._patches = np.stack(cells, axis=2).reshape(w.rows, -1, w.columns * len(x))
        y = self.weight.reshape(self.out_channels, -1) @ self._patches + self.bias[:, None]
        return from_rows(y.reshape(w.rows, -1, w.columns, len(x)))

    def backward(self, grad_out: Floats) -> Floats:
        w = self._windows
        grad = to_rows(as_floats(grad_out)).reshape(w.rows, self.out_channels, -1)
        self.grad_weight = (grad @ self._patches.mT).sum(axis=0).reshape(self.weight.shape)
        self.grad_bias = grad.sum(axis=(0, 2))
        if not self.input_gradient_needed:
            return grad_out
        shares = self.weight.reshape(self.out_channels, -1).T @ grad
        shares = shares.reshape(w.rows, self.in_channels, -1, w.columns, w.shape[0])
        grad_in = w.canvas(shares.dtype)
        for k, cell in enumerate(w.cells(grad_in)):
            cell += from_rows(shares[:, :, k])
        return w.crop(grad_in)

    def complaint(self, shape: tuple[int, ...]) -> str:
        remedy = f"give it in_channels={shape[1]}"
        if shape[3] == self.in_channels:
            remedy += ", or move the channels to axis 1 with x.transpose(0, 3, 1, 2)"
        return f"{self} takes {self.in_channels} channels but got shape {shape}: {remedy}"
