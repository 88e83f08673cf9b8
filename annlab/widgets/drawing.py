"""The panel for lesson 11: draw a digit, and watch a network read it."""

import copy
from functools import cache
from itertools import pairwise

import ipywidgets
import numpy as np

from annlab import datasets, nn
from annlab.arrays import Array
from annlab.plots.chart import BLUE, GREY, INK, RED, Chart, Picture
from annlab.plots.pictures import mosaic, shaded, stacked
from annlab.widgets.controls import slider
from annlab.widgets.handwriting import SIDE, inked, like_mnist
from annlab.widgets.panel import Panel, Pointer

EXAMPLE = [(4, 4), (6, 2.6), (8.6, 2.8), (9.6, 4.8), (8.4, 7.6), (4, 12), (7, 11.8), (11, 12)]


@cache
def quick_reader() -> nn.Sequential:
    data = datasets.mnist()
    net = nn.Sequential(
        *(nn.Conv2D(1, 8, 5), nn.ReLU(), nn.MaxPool2D(2)),
        *(nn.Conv2D(8, 16, 5), nn.ReLU(), nn.MaxPool2D(2)),
        *(nn.Flatten(), nn.Dense(256, 10)),
        seed=0,
    )
    nn.train(
        net,
        data.x_train,
        data.y_train,
        loss=nn.CrossEntropy(),
        optimizer=nn.Adam(0.01),
        epochs=2,
        schedule=nn.cosine_decay,
        progress=False,
    )
    return net


def stages(net: nn.Sequential) -> list[nn.Sequential]:
    """`net` in pieces. Each but the last ends with a convolution and whatever activates it."""
    kinds = nn.Conv2D, nn.MaxPool2D, nn.AvgPool2D, nn.GlobalAvgPool2D, nn.Flatten
    marks = [position for position, layer in enumerate(net) if isinstance(layer, kinds)]
    ends = [end for start, end in pairwise(marks) if isinstance(net[start], nn.Conv2D)]
    return [net[start:end] for start, end in pairwise([0, *ends, len(net)])]


class DrawingPad(Panel):
    """`net` is any network that turns pictures of shape (n, 1, 28, 28) into ten scores each."""

    MAX_POINTS = 3000

    def __init__(self, net: nn.Sequential | None = None) -> None:
        net = quick_reader() if net is None else net
        wanted = f"the pad needs a Sequential that turns shape (n, 1, {SIDE}, {SIDE}) into (n, 10)"
        if not isinstance(net, nn.Sequential):
            raise TypeError(f"{wanted}, not a {type(net).__name__}")
        try:
            shape = net(np.zeros((1, 1, SIDE, SIDE))).shape
        except nn.ShapeError as error:
            raise nn.ShapeError(f"{wanted}. In this one, {error}") from None
        if shape != (1, 10):
            raise nn.ShapeError(f"{wanted}, but for one picture this one gives shape {shape}")
        self.stages = stages(copy.deepcopy(net))
        self.squashed = isinstance(net[-1], nn.Softmax)
        self.tidy = ipywidgets.Checkbox(True, description="Centre and scale", indent=False)
        self.pen = slider("Pen width", 1, 6, 2.5, 0.5)
        super().__init__(self.pen, self.tidy, self.button("Clear", self.clear))

    def restart(self) -> None:
        self.strokes: list[list[tuple[float, float]]] = [list(EXAMPLE)]
        self.is_example = True

    def clear(self) -> None:
        self.strokes, self.is_example = [], False

    def point(self, pointer: Pointer) -> None:
        if self.is_example:
            self.clear()
        if sum(map(len, self.strokes)) >= self.MAX_POINTS:
            return
        at = pointer.x, -pointer.y
        if pointer.kind == "down" or not self.strokes:
            self.strokes.append([at])
        elif at != self.strokes[-1][-1]:
            self.strokes[-1].append(at)

    def picture(self) -> Array:
        """What the network is given."""
        return (like_mnist if self.tidy.value else inked)(self.strokes, self.pen.value)

    def pad(self) -> Chart:
        pad = Chart("Draw here", xlim=(0, SIDE), ylim=(-SIDE, 0), equal=True, bare=True, width=1.05)
        pad.pointer, pad.follows = "Drag to draw a digit.", "stroke"
        pad.area([0, SIDE, SIDE, 0], [0, 0, -SIDE, -SIDE], GREY, 0.2)
        colour, width = GREY if self.is_example else INK, 2.5 * self.pen.value
        for stroke in self.strokes:
            across, down = np.transpose(stroke)
            pad.line(across, -down, colour, width)
            pad.dots(across[[0, -1]], -down[[0, -1]], colour, width - 1.5)
        return pad

    def draw(self) -> Picture:
        x = self.picture()[None, None]
        strips = {"input": mosaic(shaded(x[0]), 6)}
        for depth, stage in enumerate(self.stages[:-1], start=1):
            x = stage(x)
            _, n, rows, columns = x.shape
            name = f"convolution {depth}: {n} maps of {rows} × {columns}"
            strips[name] = mosaic(shaded(x[0]), max(8, -(-n // 2)))
        scores = self.stages[-1](x)
        p = (scores if self.squashed else nn.softmax(scores))[0]
        best, second = np.argsort(-p)[:2]

        bars = Chart("", "probability", "digit", (0, 1), (-9.6, 0.6), width=0.7, grid=False)
        bars.xticks = [(0, "0"), (0.5, "0.5"), (1, "1")]
        bars.yticks = [(-digit, str(digit)) for digit in range(10)]
        caption = "The pad is empty. Drag on it to draw a digit."
        if self.strokes:
            for digit, length in enumerate(p):
                heights = np.array([0.38, 0.38, -0.38, -0.38]) - digit
                bars.area([0, length, length, 0], heights, RED if digit == best else BLUE, 0.9)
            caption = (
                f"The network reads {best}, with probability {p[best]:.2f}. Its second choice is "
                f"{second}, with {p[second]:.2f}. "
            )
            caption += "Drag to draw your own." if self.is_example else "Clear to start again."
        alt = "A drawn digit, the feature maps that it causes, and the probability of each class."
        return Picture([self.pad(), stacked(strips, 1.45), bars], alt, caption, 300)
