"""The panel for lesson 10: a kernel that you can edit, sliding over a picture."""

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike

from annlab import datasets
from annlab.arrays import Array
from annlab.nn import Conv2D
from annlab.plots.chart import GREEN, GREY, Chart, Picture, greys, number, sign_colour
from annlab.plots.data import draw_cell
from annlab.plots.pictures import framed, one_picture, shaded
from annlab.widgets.controls import menu, slider
from annlab.widgets.panel import Panel, Pointer

KERNELS = {
    "Upright edges": [[-1, 0, 1], [-1, 0, 1], [-1, 0, 1]],
    "Level edges": [[-1, -1, -1], [0, 0, 0], [1, 1, 1]],
    "Copy": [[0, 0, 0], [0, 1, 0], [0, 0, 0]],
    "Blur": [[1, 1, 1], [1, 1, 1], [1, 1, 1]],
    "Spots": [[-1, -1, -1], [-1, 8, -1], [-1, -1, -1]],
}
INPUT, NUMBERS, OUTPUT = range(3)  # the charts


def outline(chart: Chart, row: float, column: float, side: float) -> None:
    x, y = column + side * np.array([0, 1, 1, 0, 0]), -row - side * np.array([0, 0, 1, 1, 0])
    chart.line(x, y, GREEN, 2.5)


class ConvolutionExplorer(Panel):
    """Edit a 3 × 3 kernel, and point at any output to see the sum that made it.

    `picture` is a grey picture of your own, from 0 to 1, of up to 256 × 256 pixels.
    """

    def __init__(self, picture: ArrayLike | None = None) -> None:
        pictures = {
            "Camera": datasets.photograph("camera", 64),
            "Bricks": datasets.photograph("brick")[:64, :64],
            "Square": np.pad(np.ones((6, 6)), 3),
        }
        if picture is not None:
            pictures = {"Yours": one_picture(picture, "picture")} | pictures
            if not all(3 <= side <= 256 for side in pictures["Yours"].shape):
                raise ValueError(
                    f"the picture's sides must be from 3 to 256, not {pictures['Yours'].shape}: "
                    "crop it, or take every other pixel with picture[::2, ::2]"
                )
        # With only two decimals, the numbers on show add up exactly.
        self.pictures = {name: values.astype(float).round(2) for name, values in pictures.items()}
        self.picture = menu("Picture", self.pictures)
        self.preset = menu("Start from", KERNELS)
        self.stride = slider("Stride", 1, 4, 1, 1)
        self.padding = slider("Padding", 0, 3, 0, 1)
        super().__init__(self.picture, self.preset, self.stride, self.padding)

    def restart(self) -> None:
        self.kernel = np.array(KERNELS[self.preset.value], dtype=float)
        self.focus = 0.36, 0.07  # how far down and across the output

    def changed(self, control: ipywidgets.ValueWidget) -> None:
        if control is self.preset:
            self.kernel = np.array(KERNELS[self.preset.value], dtype=float)

    def padded(self) -> Array:
        return np.pad(self.pictures[self.picture.value], int(self.padding.value))

    def output(self) -> Array:
        layer = Conv2D(1, 1, 3, stride=int(self.stride.value))
        layer.weight = self.kernel[None, None]
        output: Array = layer(self.padded()[None, None])[0, 0]
        return output

    def position(self, shape: tuple[int, ...]) -> tuple[int, int]:
        row, column = (
            int(np.clip(f * n, 0, n - 1)) for f, n in zip(self.focus, shape, strict=True)
        )
        return row, column

    def point(self, pointer: Pointer) -> None:
        at = np.array([-pointer.y, pointer.x])
        if pointer.chart == OUTPUT:
            self.focus = tuple(at / self.output().shape)
        elif pointer.chart == INPUT:  # the window whose centre is nearest
            self.focus = tuple(((at - 1.5) / self.stride.value + 0.5) / self.output().shape)
        elif pointer.kind == "down" and np.all((at >= 0) & (at < 3)):
            cell, change = tuple(at.astype(int)), 1 if at[0] % 1 < 0.5 else -1
            self.kernel[cell] = np.clip(self.kernel[cell] + change, -9, 9)

    def numbers(self, window: Array) -> Chart:
        chart = Chart("Kernel", xlim=(0, 3), ylim=(-6.7, 0), equal=True, bare=True, width=0.62)
        chart.pointer = (
            "Click the top half of a weight to raise it, or the bottom half to lower it."
        )
        chart.text(1.5, -3.4, "Window", size=13)
        for (row, column), weight in np.ndenumerate(self.kernel):
            draw_cell(chart, row, column, sign_colour(weight), 0.1 + min(abs(weight), 4) / 10)
            chart.text(column + 0.5, -row - 0.5, number(weight), size=14)
            draw_cell(chart, row + 3.7, column, GREEN, 0.2)
            chart.text(column + 0.5, -row - 4.2, f"{window[row, column]:.2f}")
        x, y = np.indices((3, 3)).reshape(2, -1, 1) + 0.5
        for way in 1, -1:  # small arrowheads, above and below each weight
            heights = way * np.array([0.29, 0.39, 0.29, np.nan]) - y
            chart.line((x + np.array([-0.11, 0, 0.11, 0])).ravel(), heights.ravel(), GREY, 1.5)
        return chart

    def draw(self) -> Picture:
        padded, output = self.padded(), self.output()
        stride, padding = int(self.stride.value), int(self.padding.value)
        height, width = self.pictures[self.picture.value].shape
        row, column = self.position(output.shape)
        window = padded[row * stride :, column * stride :][:3, :3]

        title = f"Picture: {height} × {width}" + f", padded by {padding}" * (padding > 0)
        source = framed(greys(padded), title, 1.3)
        outline(source, row * stride, column * stride, 3)
        result = framed(shaded(output), "Output: {} × {}".format(*output.shape), 1.3)
        outline(result, row, column, 1)
        if max(output.shape) > 24:  # one pixel is too small to find
            result.dots(column + 0.5, -row - 0.5, GREEN, 22, fill=None)
        for chart in source, result:
            chart.pointer, chart.follows = (
                "Point at a pixel to see its window and its sum.",
                "hover",
            )

        terms = [
            f"{'−' if weight < 0 else '+'} {abs(weight):g}×{pixel:.2f}"
            for weight, pixel in zip(self.kernel.flat, window.flat, strict=True)
            if weight
        ]
        total = " ".join(terms)
        total = total[2:] if total.startswith("+") else total.replace(" ", "", 1)
        value = number(round(output[row, column], 2), 5)
        caption = (
            f"The output in row {row}, column {column} is "
            f"{total or 0} = {value}. "
            f"The map's width is ({width} + 2×{padding} − 3) // {stride} + 1 = {output.shape[1]}."
        )
        alt = "A picture with one window marked, a kernel's weights, and the output they make."
        return Picture([source, self.numbers(window), result], alt, caption, height=340)
