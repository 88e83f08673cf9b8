"""The autoencoder: a network that learns to copy its input through a narrow code."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_numbers, as_samples
from annlab.nn.sequential import Sequential


class Autoencoder(Sequential):
    """An `encoder` and then a `decoder`. Each is a network, a layer or a list of layers.

    Train it with `ann.train(ae, x, x, loss=ann.MSE())`. With `Noise` first in the encoder, the same
    call teaches it to remove noise.
    """

    def __init__(
        self, encoder: Any, decoder: Any, seed: int | np.random.Generator | None = None
    ) -> None:
        halves = (h if isinstance(h, Sequential) else Sequential(h) for h in (encoder, decoder))
        super().__init__(*halves, seed=seed)
        self.encoder: Sequential = self.layers[0]
        self.decoder: Sequential = self.layers[1]

    def encode(self, x: ArrayLike) -> Array:
        """The code of each sample."""
        return self.encoder(x)

    def decode(self, code: ArrayLike) -> Array:
        """The sample that each code stands for."""
        return self.decoder(code)

    def reconstruct(self, x: ArrayLike) -> Array:
        """decode(encode(x))."""
        return self(x)


def reconstruction_error(x: ArrayLike, x_hat: ArrayLike) -> Array:
    """The mean squared error of each sample: shape (n,)."""
    x, x_hat = as_numbers(as_samples(x), "x", dtype=None), as_numbers(x_hat, "x_hat", dtype=None)
    if x.shape != x_hat.shape:
        raise ValueError(
            f"x has shape {x.shape}, but its reconstruction {x_hat.shape}. End the decoder with "
            f"layers that give the shape of x, such as Reshape({str(x.shape[1:]).strip('(,)')})"
        )
    errors = np.subtract(x, x_hat, dtype=np.result_type(x, x_hat, np.float32)).reshape(len(x), -1)
    means: Array = np.square(errors, out=errors).mean(axis=1)
    return means
