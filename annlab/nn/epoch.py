"""The inner loop of training: for each batch, forward, slope of the loss, backward, step."""

import math
from collections.abc import Callable, Generator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_numbers, as_samples
from annlab.nn.layer import walk, whole_number
from annlab.nn.losses import MSE, Loss
from annlab.nn.optimisers import Optimizer
from annlab.nn.sequential import Sequential
from annlab.nn.shortcuts import is_ours, shortcuts


class Score(NamedTuple):
    """The mean loss and accuracy over some number of `rows`."""

    rows: int
    loss: float
    accuracy: float | None


def combined(scores: list[Score]) -> Score:
    rows = sum(score.rows for score in scores)
    loss = sum(score.rows * score.loss for score in scores) / rows
    right = sum(score.rows * (score.accuracy or 0) for score in scores)
    return Score(rows, loss, None if scores[0].accuracy is None else right / rows)


class Task:
    """A network, a loss and some data, checked once to fit one another."""

    def __init__(self, net: Sequential, x: ArrayLike, y: ArrayLike, loss: Loss) -> None:
        self.net, self.loss = net, loss
        self.x = as_numbers(as_samples(x), "x", dtype=None)
        if np.shape(y)[:1] != (len(self.x),):
            raise ValueError(f"x has {len(self.x)} samples, but y has shape {np.shape(y)}")
        if type(list(walk(net))[-1]).__name__ == loss.includes:
            raise ValueError(
                f"the network ends in {loss.includes}, but {loss} takes logits and applies "
                f"{loss.includes.lower()} itself. Remove that last layer"
            )
        self.shape = len(self.x), *net(self.x[:2]).shape[1:]
        # An autoencoder's targets are its inputs, which our own layers never change: fetch once.
        self.copying = (
            y is x
            and type(loss) is MSE
            and self.shape == self.x.shape
            and all(map(is_ours, walk(net)))
        )
        self.y = self.x if self.copying else loss.checked(y, self.shape)

    def take(self, rows: Array) -> tuple[Array, Array]:
        x = self.x.take(rows, axis=0).astype(np.float32, copy=False)
        if self.copying:
            return x, x
        t = self.loss.targets(self.y.take(rows, axis=0), self.shape)
        return x, t.astype(np.float32, copy=False)

    def score(self, outputs: Array, t: Array) -> Score:
        return Score(len(t), self.loss.value(outputs, t), self.loss.accuracy(outputs, t))

    def evaluate(self, limit: int | None = None) -> Score:
        """How well the network predicts the data as it stands, or its first `limit` rows."""
        rows = np.arange(len(self.x))[:limit]
        parts = map(self.take, np.split(rows, range(1024, len(rows), 1024)))
        return combined([self.score(self.net(x), t) for x, t in parts])

    def learn(
        self,
        order: Array,
        batch_size: int,
        optimizer: Optimizer,
        lr_factor: Callable[[], float] = lambda: 1.0,
    ) -> Generator[Score]:
        """Train on the rows in `order`, and report every so often on the batches just done.

        Rows are fetched and scored for many small batches at once, which leaves the loop itself
        with only the work that can't be put off.
        """
        batch_size = whole_number(batch_size, "batch_size")
        numbers = batch_size * (self.x[0].size + 4 * math.prod(self.shape[1:]))
        batches = min(100, max(1, 2**19 // numbers))
        net, step = self.net, optimizer.step
        with shortcuts(net, self.loss, optimizer.attach(net, np.float32)) as forward_and_backward:
            for first in range(0, len(order), batches * batch_size):
                x, t = self.take(order[first : first + batches * batch_size])
                outputs = []
                for start in range(0, len(x), batch_size):
                    batch = slice(start, start + batch_size)
                    outputs.append(forward_and_backward(x[batch], t[batch]))
                    step(net, lr_factor())
                yield self.score(np.concatenate(outputs) if batches > 1 else outputs[0], t)
