"""The record of a training run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np


class Record(Protocol):
    """The history of any kind of training, which can sum up its latest entry in a line."""

    def latest(self) -> str: ...


@dataclass(repr=False)
class History:
    """One entry for each epoch. `ann.plots.history(history)` draws it.

    `loss` and `accuracy` are means over the epoch's batches, taken while the network was still
    changing. The `val_` lists are measured on the validation data at the epoch's end.
    """

    loss: list[float] = field(default_factory=list)
    accuracy: list[float] = field(default_factory=list)
    val_loss: list[float] = field(default_factory=list)
    val_accuracy: list[float] = field(default_factory=list)
    stopped_by: str = "epochs"  # or "target_loss", "patience" or "callback"

    @property
    def epochs(self) -> int:
        return len(self.loss)

    @property
    def best_epoch(self) -> int:
        """The epoch with the least validation loss, or else training loss, counting from 1."""
        losses = self.val_loss or self.loss
        return losses.index(min(losses)) + 1

    def latest(self) -> str:
        names = "loss", "accuracy", "val_loss", "val_accuracy"
        return ", ".join(
            f"{name} {values[-1]:{'.1%' if 'accuracy' in name else '.3g'}}"
            for name in names
            if (values := getattr(self, name))
        )

    def __repr__(self) -> str:
        return f"History({self.epochs} epochs: {self.latest()})"


def asked_to_stop(callbacks: Sequence[Callable[..., object]], net: object, history: Record) -> bool:
    """Call every one of the callbacks. Did any return True, as opposed to some other value?"""
    answers = [callback(net, history) for callback in callbacks]
    return any(answer is True or answer is np.True_ for answer in answers)
