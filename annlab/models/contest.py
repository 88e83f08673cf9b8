"""Training a GAN: the discriminator and the generator take a step each, in turn."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_numbers, as_samples
from annlab.models.gan import GAN, Seed
from annlab.nn.history import asked_to_stop
from annlab.nn.layer import ShapeError, initialise, walk, whole_number
from annlab.nn.losses import BinaryCrossEntropy, Loss
from annlab.nn.normalisation import BatchNorm
from annlab.nn.optimisers import Adam, Optimizer, cosine_decay
from annlab.nn.passing import PassingThrough
from annlab.nn.shortcuts import shortcuts
from annlab.nn.training import Diverged, Snapshot, progress_bar

ROUND = 100  # steps for each entry in the history
EXPLODED = 1e6  # no loss comes near this unless the weights are running away


@dataclass(repr=False)
class GANHistory:
    """Each player's mean loss over each round of steps, and the `steps` done by the round's end."""

    steps: list[int] = field(default_factory=list)
    discriminator_loss: list[float] = field(default_factory=list)
    generator_loss: list[float] = field(default_factory=list)

    def latest(self) -> str:
        if not self.steps:
            return "no losses yet"
        losses = self.discriminator_loss[-1], self.generator_loss[-1]
        return "discriminator loss {:.3g}, generator loss {:.3g}".format(*losses)

    def __repr__(self) -> str:
        return f"GANHistory({max(self.steps, default=0)} steps: {self.latest()})"


class Contest:
    """A GAN, its data and its two optimisers, checked once to fit one another."""

    def __init__(
        self,
        gan: GAN,
        x: ArrayLike,
        generator_optimizer: Optimizer | None = None,
        discriminator_optimizer: Optimizer | None = None,
        generator_loss: Loss | None = None,
        seed: Seed = 0,
    ) -> None:
        if not isinstance(gan, GAN):
            raise TypeError("give a GAN first: ann.GAN(generator, discriminator, noise_size)")
        # Each player's target keeps moving, so less momentum than usual serves them better.
        self.generator_optimizer = generator_optimizer or Adam(0.003, beta1=0.5)
        self.discriminator_optimizer = discriminator_optimizer or Adam(0.005, beta1=0.5)
        self.generator_loss = generator_loss or BinaryCrossEntropy()
        self.discriminator_loss = BinaryCrossEntropy()
        self.gan, self.x = gan, as_numbers(as_samples(x), "x", np.float32)
        self.history = GANHistory()
        weights_rng, self.rng = np.random.default_rng(seed).spawn(2)
        initialise(gan, weights_rng)
        self.check_settings()
        self.check_players()

    def play(self, lr_factors: Iterable[float], batch_size: int) -> None:
        """One round: a step by each player for each of the factors for their learning rates."""
        generator, discriminator = self.gan.generator, self.gan.discriminator
        g_optimizer, d_optimizer = self.generator_optimizer, self.discriminator_optimizer
        g_loss, d_loss = self.generator_loss, self.discriminator_loss
        labels = np.repeat(
            np.array([[1], [0]], np.float32), batch_size, axis=0
        )  # the real, then the fake
        all_real, d_logits, g_logits = labels[:batch_size], [], []
        with (
            shortcuts(generator, g_loss, g_optimizer.attach(generator, np.float32)),
            shortcuts(discriminator, d_loss, d_optimizer.attach(discriminator, np.float32)) as both,
        ):
            only_passing_through = PassingThrough(discriminator)
            for factor in lr_factors:
                real = self.x.take(self.rng.integers(len(self.x), size=batch_size), axis=0)
                fake = generator.forward(self.gan.noise(batch_size, self.rng))

                d_logits.append(both(np.concatenate([real, fake]), labels))  # forward and backward
                d_optimizer.step(discriminator, factor)

                g_logits.append(discriminator.forward(fake))
                with only_passing_through:
                    grad_fake = discriminator.backward(g_loss.slope(g_logits[-1], all_real))
                generator.backward(grad_fake)
                g_optimizer.step(generator, factor)
            self.record(np.array(d_logits), np.array(g_logits), labels)

    def record(self, d_logits: Array, g_logits: Array, labels: Array) -> None:
        history, labels = self.history, np.broadcast_to(labels, d_logits.shape)
        history.steps.append(max(history.steps[-1:], default=0) + len(d_logits))
        history.discriminator_loss.append(self.discriminator_loss.value(d_logits, labels))
        history.generator_loss.append(self.generator_loss.value(g_logits, np.ones_like(g_logits)))

    def check_settings(self) -> None:
        for name in "generator_optimizer", "discriminator_optimizer", "generator_loss":
            kind, example = (Loss, "SaturatingLoss") if "loss" in name else (Optimizer, "Adam")
            if not isinstance(value := getattr(self, name), kind):
                raise TypeError(f"{name} must be something like ann.{example}(), not {value!r}")
        self.generator_loss.checked(np.ones((2, 1)), (2, 1))  # does it suit a single logit?
        if self.generator_optimizer is self.discriminator_optimizer:
            raise ValueError("an optimiser remembers one network: give each player its own")

    def check_players(self) -> None:
        try:
            fake = self.gan.sample(2)
        except ShapeError as error:
            size = self.gan.noise_size
            raise ShapeError(f"the generator is given noise_size={size} numbers: {error}") from None
        if fake.shape[1:] != self.x.shape[1:]:
            raise ShapeError(
                f"the generator makes samples of shape {fake.shape[1:]}, but those in x have shape "
                f"{self.x.shape[1:]}: change its last layers, or reshape x"
            )
        last = type(list(walk(self.gan.generator))[-1]).__name__
        low, high = {"Sigmoid": (0, 1), "Tanh": (-1, 1)}.get(last, (-np.inf, np.inf))
        if self.x.min() < low - 0.01 or self.x.max() > high + 0.01:
            raise ValueError(
                f"the generator ends in {last}, so it stays between {low} and {high}, but x runs "
                f"from {self.x.min():.3g} to {self.x.max():.3g}: scale x, or remove that layer"
            )
        layers, shape = list(walk(self.gan.discriminator)), self.gan.discriminator(fake).shape
        if shape != (2, 1) or type(layers[-1]).__name__ in ("Sigmoid", "Softmax"):
            raise ValueError(
                "the discriminator must give one logit for each sample: end it with Dense(..., 1), "
                "and no activation after that"
            )
        if any(isinstance(layer, BatchNorm) for layer in layers):
            raise ValueError(
                "with BatchNorm, the discriminator would judge a fake by the rest of its batch, "
                "which differs between the two players' steps: keep BatchNorm to the generator"
            )


def train_gan(
    gan: GAN,
    x: ArrayLike,
    *,
    steps: int = 3000,
    batch_size: int = 128,
    generator_optimizer: Optimizer | None = None,
    discriminator_optimizer: Optimizer | None = None,
    generator_loss: Loss | None = None,
    schedule: Callable[[float], float] | None = cosine_decay,
    callbacks: Sequence[Callable[[GAN, GANHistory], object]] = (),
    seed: Seed = 0,
    progress: bool = True,
) -> GANHistory:
    """Train `gan` in place to make samples like `x`, carrying on from the weights that it has.

    generator_loss  compares the fakes' logits with the label 1: BinaryCrossEntropy by default
    schedule        turns the fraction of the run that is done into a factor for both learning rates
    callbacks       each is called with (gan, history) every 100 steps, and may return True to stop
    seed            decides the batches, the noise, and any weights that haven't been drawn yet
    """
    steps, batch_size = whole_number(steps, "steps"), whole_number(batch_size, "batch_size")
    contest = Contest(gan, x, generator_optimizer, discriminator_optimizer, generator_loss, seed)
    history, first = contest.history, Snapshot(gan)
    with progress_bar(progress, steps) as show:
        for start in range(0, steps, ROUND):
            turns = range(start, min(start + ROUND, steps))
            contest.play([schedule(i / steps) if schedule else 1.0 for i in turns], batch_size)
            if not abs(history.discriminator_loss[-1]) + abs(history.generator_loss[-1]) < EXPLODED:
                first.restore()
                contest.generator_optimizer.flat = contest.discriminator_optimizer.flat = None
                raise Diverged(
                    f"training diverged within {turns.stop} steps: the losses exploded. Scale x to "
                    "about 1, or try smaller learning rates. The GAN has been put back as it was"
                )
            for done in 0, len(turns):
                show(done, f"step {turns.stop}/{steps}", history)
            if asked_to_stop(callbacks, gan, history):
                break
    return history
