"""The generative adversarial network: one network makes samples, and another judges them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, Floats, as_table, one_per_sample
from annlab.nn.layer import whole_number
from annlab.nn.losses import BinaryCrossEntropy
from annlab.nn.sequential import Sequential

Seed = int | np.random.Generator | None


class GAN(Sequential):
    """A `generator` and then a `discriminator`. Each is a network, a layer or a list of layers.

    The generator turns `noise_size` random numbers into a sample. The discriminator turns a sample
    into one logit, which is high if it looks real. Train them with `ann.train_gan(gan, x)`.
    """

    def __init__(
        self, generator: Any, discriminator: Any, noise_size: int, seed: Seed = None
    ) -> None:
        players = generator, discriminator
        super().__init__(
            *(p if isinstance(p, Sequential) else Sequential(p) for p in players), seed=seed
        )
        self.generator: Sequential = self.layers[0]
        self.discriminator: Sequential = self.layers[1]
        self.noise_size = whole_number(noise_size, "noise_size")

    def noise(self, n: int, seed: Seed = 0) -> Array:
        """Input for the generator: `n` rows of random numbers, with a spread of 1 about 0."""
        shape = whole_number(n, "n"), self.noise_size
        return np.random.default_rng(seed).standard_normal(shape, np.float32)

    def sample(self, n: int, seed: Seed = 0) -> Array:
        """`n` new samples."""
        return self.generator(self.noise(n, seed))


class SaturatingLoss(BinaryCrossEntropy):
    """Minus the cross-entropy of the opposite label: for t = 1, log(1 - p) in place of -log(p).

    A generator with this loss wins exactly what the discriminator loses. But the slope is -p,
    which vanishes just when the fakes are at their worst.
    """

    def value(self, outputs: Floats, t: Floats) -> float:
        return -super().value(outputs, 1 - t)

    def slope(self, outputs: Floats, t: Floats) -> Floats:
        return -super().slope(outputs, 1 - t)


def mode_shares(samples: ArrayLike, x: ArrayLike, labels: ArrayLike) -> Array:
    """The fraction of the `samples` on each round cluster of the data `x`, by the `labels`' order.

    A sample is on the cluster with the nearest mean, if it is within 3 standard deviations of it.
    """
    samples, x = as_table(samples), as_table(x)
    if samples.shape[1] != x.shape[1]:
        raise ValueError(f"the samples have {samples.shape[1]} features, but x has {x.shape[1]}")
    labels = one_per_sample(labels, len(x))
    clusters = [x[labels == label] for label in np.unique(labels)]
    centres = np.array([cluster.mean(axis=0) for cluster in clusters])
    reach = np.array([3 * np.sqrt(cluster.var(axis=0).mean()) for cluster in clusters])
    distances = np.linalg.norm(samples[:, None] - centres, axis=2)
    nearest = distances.argmin(axis=1)
    on_one = distances.min(axis=1) <= reach[nearest]
    return np.bincount(nearest[on_one], minlength=len(centres)) / len(samples)
