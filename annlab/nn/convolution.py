"""The convolutional layer: one small set of weights, used at every place in the image."""

import math

import numpy as np

from annlab.arrays import Floats, as_floats
from annlab.nn.initialisers import INITIALISERS, known_initialiser
from annlab.nn.layer import Layer, Parameter, ShapeError, whole_number
from annlab.nn.layout import channel_sums, in_row_order, per_channel
from annlab.nn.patches import Patches
from annlab.nn.windows import Size, as_images, checked_size, pair, windows_for


class Conv2D(Layer):
    """A Dense layer for one patch, applied to every patch of the image.

        y[n, k, i, j] = sum(weight[k] * the patch of x[n] at place (i, j)) + bias[k]

    `weight` has shape (out_channels, in_channels, height, width), and the padding is zeros. A
    kernel is used at every place, so its gradient is the sum of all the patches, each times its
    output's gradient. A pixel lies in several patches, and gets a share from each of their outputs.
    """

    spatial = True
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
        windows = windows_for(self, x, self.kernel_size, self.stride, self.padding)
        self._patches = Patches(x, windows)
        y = self._patches.times(self.weight)
        y += per_channel(self.bias, y)
        return y

    def backward(self, grad_out: Floats) -> Floats:
        grad = in_row_order(as_floats(grad_out))
        self.grad_weight = self._patches.weighted_sum(grad)
        self.grad_bias = channel_sums(grad)
        return self._patches.spread(grad, self.weight) if self.input_gradient_needed else grad

    def complaint(self, shape: tuple[int, ...]) -> str:
        remedy = f"give it in_channels={shape[1]}"
        if shape[3] == self.in_channels:
            remedy += ", or move the channels to axis 1 with x.transpose(0, 3, 1, 2)"
        return f"{self} takes {self.in_channels} channels but got shape {shape}: {remedy}"
