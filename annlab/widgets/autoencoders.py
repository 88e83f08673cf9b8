"""Panels for lesson 12: the space of an autoencoder's codes, and a denoiser under more noise."""

from functools import cache
from itertools import cycle

import numpy as np
from numpy.typing import ArrayLike

from annlab import datasets, nn
from annlab.arrays import Array, as_samples, one_per_sample
from annlab.models import PCA, Autoencoder
from annlab.plots.chart import (
    GREY,
    INK,
    PALETTE,
    RED,
    Chart,
    Picture,
    greys,
    number,
    span,
)
from annlab.plots.data import grid_points
from annlab.plots.pictures import framed, mosaic, rows_chart, stack_of
from annlab.widgets.controls import menu, slider
from annlab.widgets.panel import Panel, Pointer

Model = Autoencoder | PCA


@cache
def quick_autoencoder(code: int, noise: float = 0) -> Autoencoder:
    x = datasets.mnist().x_train
    noisy = [nn.Noise(noise, clip=(0, 1))] if noise else []
    model = Autoencoder(
        [
            *noisy,
            nn.Flatten(),
            nn.Dense(784, 64),
            nn.ReLU(),
            nn.Dense(64, code),
            nn.BatchNorm(code),
        ],
        [nn.Dense(code, 64), nn.ReLU(), nn.Dense(64, 784), nn.Sigmoid(), nn.Reshape(1, 28, 28)],
        seed=0,
    )
    nn.train(model, x, x, loss=nn.MSE(), optimizer=nn.Adam(0.003), epochs=4, progress=False)
    return model


def checked(model: Model) -> Model:
    if not isinstance(model, Model):
        raise TypeError(
            f"the model must be an Autoencoder or a PCA, not a {type(model).__name__}: build it "
            "with ann.Autoencoder(encoder, decoder)"
        )
    return model


class CodeMap(Panel):
    """Decode any point of the plane. `model` is an Autoencoder or a PCA with a code of 2.

    The pictures `x` are drawn at their codes, by their `labels`. They default to MNIST's test set.
    """

    TILES = 12

    def __init__(
        self,
        model: Model | None = None,
        x: ArrayLike | None = None,
        labels: ArrayLike | None = None,
    ) -> None:
        self.model = quick_autoencoder(2) if model is None else checked(model)
        if x is None:
            data = datasets.mnist()
            x, labels = data.x_test, data.y_test
        x = as_samples(x)
        labels = np.full(len(x), "") if labels is None else one_per_sample(labels, len(x))
        codes = self.model.encode(x[:1000])
        if codes.shape[1:] != (2,):
            raise ValueError(
                f"a map has room for a code of 2 numbers, but the codes have shape {codes.shape}: "
                "end the encoder with Dense(..., 2)"
            )
        names, classes = np.unique(labels[:1000], return_inverse=True)
        self.groups = {str(name): codes[classes == i] for i, name in enumerate(names)}
        self.xlim, self.ylim = (span(np.percentile(axis, [0.5, 99.5]), 0.1) for axis in codes.T)
        grid = grid_points(Chart(xlim=self.xlim, ylim=self.ylim), self.TILES)
        self.atlas = mosaic(greys(self.decoded(grid)), self.TILES)

        self.show = menu("Show", ["Where samples land", "What codes decode to"])
        self.code = []
        for axis, (low, high) in enumerate([self.xlim, self.ylim]):
            step = float(10 ** np.floor(np.log10((high - low) / 80)))
            ends = step * np.floor(low / step), step * np.ceil(high / step)
            self.code.append(slider(f"Code {axis + 1}", *ends, ends[0], step))
            self.code[-1].snap(float(np.median(self.groups[str(names[0])][:, axis])))
        super().__init__(self.show, *self.code)

    def decoded(self, codes: ArrayLike) -> Array:
        return stack_of(self.model.decode(codes), "what the decoder gives")

    def point(self, pointer: Pointer) -> None:
        self.code[0].snap(pointer.x)
        self.code[1].snap(pointer.y)

    def draw(self) -> Picture:
        plane = Chart("", "code 1", "code 2", self.xlim, self.ylim, width=1.7, grid=False)
        plane.pointer, plane.follows = "Point anywhere to decode that code.", "hover"
        first, second = (control.value for control in self.code)
        if self.show.index:
            plane.image(self.atlas, self.xlim, self.ylim, smooth=True)
        else:
            for i, ((name, codes), colour) in enumerate(zip(self.groups.items(), cycle(PALETTE))):
                if i < len(PALETTE):
                    plane.dots(codes[:, 0], codes[:, 1], colour, 2.5, label=name)
                else:  # the colours have run out
                    plane.dots(codes[:, 0], codes[:, 1], colour, 5, "triangle", None, name)
            for name, codes in self.groups.items():
                across, up = np.median(codes, axis=0)
                plane.text(across, up, name, size=14, boxed=bool(name))
        plane.dots(first, second, RED if self.show.index else INK, 24, fill=None)
        decoded = framed(greys(self.decoded([[first, second]])[0]), "Decoded", 0.9)
        caption = f"This is what the decoder makes of the code ({number(first)}, {number(second)})."
        alt = "Samples placed at their two-number codes, and the picture that one code decodes to."
        return Picture([plane, decoded], alt, caption, height=380)


class Denoising(Panel):
    """Add noise to (n, 1, 28, 28) pictures, and let a `model` and a `baseline` clean them."""

    LEVELS = np.linspace(0, 1, 11)

    def __init__(self, model: Model | None = None, baseline: Model | None = None) -> None:
        self.models = {"network": quick_autoencoder(32, 0.4) if model is None else checked(model)}
        if baseline is not None:
            self.models["PCA" if isinstance(baseline, PCA) else "baseline"] = checked(baseline)
        self.samples = {
            "Digits": datasets.mnist().x_test[:60].copy(),
            "Clothes": datasets.fashion_mnist().x_test[:60].copy(),
        }
        self.errors: dict[str, dict[str, list[float]]] = {kind: {} for kind in self.samples}
        for kind, clean in self.samples.items():
            for level in self.LEVELS:
                for name, result in self.versions(clean, level).items():
                    self.errors[kind].setdefault(name, []).append(nn.mse(result, clean))
        self.noise = slider("Noise", 0, 1, 0.4, 0.05)
        self.kind = menu("Pictures", self.samples)
        super().__init__(self.noise, self.kind)

    def versions(self, clean: Array, level: float) -> dict[str, Array]:
        noisy = nn.add_noise(clean, level, seed=0)
        cleaned = {name: model.reconstruct(noisy).clip(0, 1) for name, model in self.models.items()}
        return {"noisy": noisy} | cleaned

    def draw(self) -> Picture:
        clean, errors = self.samples[self.kind.value], self.errors[self.kind.value]
        rows = rows_chart({"clean": clean[:7]} | self.versions(clean[:7], self.noise.value), 1.3)
        chart = Chart("", "noise (standard deviation)", "mean squared error", (0, 1), (0, 0.12))
        now = {name: np.interp(self.noise.value, self.LEVELS, e) for name, e in errors.items()}
        for name, colour in zip(errors, (GREY, *PALETTE), strict=False):
            chart.line(self.LEVELS, errors[name], colour, label=name)
            chart.dots(self.noise.value, now[name], colour, 9)
        listed = ", ".join(f"{name} {error:.3f}" for name, error in now.items())
        caption = (
            f"Mean squared error from the clean pictures, over {len(clean)} of them: {listed}."
        )
        alt = "Clean, noisy and cleaned pictures, and how each one's error grows with the noise."
        return Picture([rows, chart], alt, caption, height=340)
