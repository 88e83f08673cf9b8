"""Neurons that learn to tell two classes apart. `fit` and `predict` follow scikit-learn."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_numbers, as_table, one_per_sample
from annlab.neurons.rules import delta_update, hebb_weights, perceptron_update
from annlab.neurons.threshold import Neuron


class Learner(ABC):
    """Any two labels will do: the neuron fires for the one that sorts last, `classes[1]`."""

    weight: Array
    bias: float
    classes: Array
    parameter_names, state_names = ("weight", "bias"), ("classes",)  # what `ann.save` keeps

    @abstractmethod
    def learn(self, x: Array, y: Array) -> tuple[Array, float]:
        """Find weights and a bias, starting from zero, for labels `y` that are 0 or 1."""

    def fit(self, x: ArrayLike, y: ArrayLike) -> Self:
        """Learn from the samples `x`, shape (n, features), and their n labels `y`."""
        x = as_table(x)
        y = one_per_sample(y, len(x))
        if y.dtype.kind == "f":
            as_numbers(y, "y")
        classes, y = np.unique(y, return_inverse=True)
        if len(classes) != 2:
            raise ValueError(f"one neuron tells two classes apart, but y has {len(classes)}")
        self.weight, self.bias = self.learn(x, y)
        self.classes = np.array(classes.tolist())  # pandas holds text as objects
        return self

    @property
    def neuron(self) -> Neuron:
        """The threshold unit that was learned."""
        if not hasattr(self, "classes"):
            raise RuntimeError(f"this {type(self).__name__} has not learned yet: call fit(x, y)")
        return Neuron(self.weight, self.bias)

    def predict(self, x: ArrayLike) -> Array:
        """A label for each row of `x`."""
        fires = self.neuron(x)
        labels: Array = self.classes[fires]
        return labels

    def score(self, x: ArrayLike, y: ArrayLike) -> float:
        """The accuracy: the fraction of the rows of `x` that get their label in `y`."""
        predictions = self.predict(as_table(x))
        return float(np.mean(predictions == one_per_sample(y, len(predictions))))


def require_schedule(lr: float, epochs: int) -> None:
    if not 0 < lr < np.inf:
        raise ValueError(f"the learning rate lr must be a positive number, not {lr}")
    if not isinstance(epochs, int | np.integer) or epochs < 1:
        raise ValueError(f"epochs must be a whole number, 1 or more, not {epochs!r}")


@dataclass(eq=False)
class Hebb(Learner):
    """One pass of Hebb's rule. It never looks at its own output. Give it inputs of -1 and +1."""

    def learn(self, x: Array, y: Array) -> tuple[Array, float]:
        return hebb_weights(x, 2 * y - 1)


@dataclass(eq=False)
class Perceptron(Learner):
    """Rosenblatt's rule: visit the samples in turn, until a whole epoch passes without a mistake.

    `mistakes` counts those of each epoch. A `seed` shuffles the samples before every epoch.
    """

    lr: float = 1.0
    epochs: int = 100
    margin: float = 0.0
    seed: int | np.random.Generator | None = None

    def learn(self, x: Array, y: Array) -> tuple[Array, float]:
        require_schedule(self.lr, self.epochs)
        rng = np.random.default_rng(self.seed)
        samples = list(zip(x, y.tolist(), strict=True))
        w, b = np.zeros(x.shape[1]), 0.0
        self.mistakes: list[int] = []
        for _ in range(self.epochs):
            if self.seed is not None:
                rng.shuffle(samples)
            self.mistakes.append(0)
            for sample, label in samples:
                w, new_b = perceptron_update(w, b, sample, label, self.lr, self.margin)
                self.mistakes[-1] += new_b != b  # the bias moves on every mistake, and only then
                b = new_b
            if self.mistakes[-1] == 0:
                break
        return w, b


@dataclass(eq=False)
class Adaline(Learner):
    """Widrow and Hoff's rule: bring the weighted sum close to -1 for one class, +1 for the other.

    An epoch is one step of the delta rule on all the samples. `losses` holds the mean squared
    error after each.
    """

    lr: float = 0.1
    epochs: int = 200

    def learn(self, x: Array, y: Array) -> tuple[Array, float]:
        require_schedule(self.lr, self.epochs)
        t = 2.0 * y - 1
        w, b = np.zeros(x.shape[1]), 0.0
        self.losses: list[float] = []
        for epoch in range(1, self.epochs + 1):
            w, b = delta_update(w, b, x, t, self.lr)
            error = t - (x @ w + b)
            self.losses.append(float(error @ error) / len(x))
            if not self.losses[-1] < 1.001:  # zero weights score 1, and safe steps only go down
                raise ValueError(
                    f"the error grew to {self.losses[-1]:.3g} in epoch {epoch}: the steps "
                    f"overshoot. Standardise the inputs, or use a smaller lr than {self.lr}"
                )
        return w, b
