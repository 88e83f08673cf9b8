"""`train`: epoch after epoch, with validation, the ways to stop, and a watch for divergence."""

import itertools
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array
from annlab.nn.embedding import Embedding
from annlab.nn.epoch import Score, Task, combined
from annlab.nn.history import History, Record, asked_to_stop
from annlab.nn.layer import array_slots, initialise, walk, whole_number
from annlab.nn.losses import Loss
from annlab.nn.optimisers import Adam, Optimizer
from annlab.nn.sequential import Sequential


class Diverged(FloatingPointError, ValueError):
    """The loss exploded."""


def train(
    net: Any,
    x: ArrayLike,
    y: ArrayLike,
    *,
    loss: Loss,
    optimizer: Optimizer | None = None,
    epochs: int = 10,
    batch_size: int = 32,
    validation: tuple[ArrayLike, ArrayLike] | float | None = None,
    patience: int | None = None,
    target_loss: float | None = None,
    schedule: Callable[[float], float] | None = None,
    callbacks: Sequence[Callable[[Any, History], object]] = (),
    seed: int | np.random.Generator | None = 0,
    progress: bool = True,
) -> History:
    """Train `net` in place on shuffled batches, carrying on from the weights that it has.

    validation   data to score after each epoch, or the fraction of (x, y) to hold back for that
    patience     stop after this many epochs with no new best validation loss; keep the best weights
    target_loss  stop once an epoch's loss is this low
    schedule     turns the fraction of the run that is done into a factor for the learning rate
    callbacks    each is called with (net, history) after every epoch, and may return True to stop
    seed         decides the shuffling, the dropout, and any weights that haven't been drawn yet
    """
    optimizer = Adam() if optimizer is None else optimizer
    for name, value, kind in ("loss", loss, Loss), ("optimizer", optimizer, Optimizer):
        if not isinstance(value, kind):
            example = "CrossEntropy()" if kind is Loss else "Adam()"
            raise TypeError(f"{name} must be something like ann.{example}, not {value!r}")
    if patience is not None and whole_number(patience, "patience") and validation is None:
        raise ValueError("patience watches the validation loss: give validation=0.1, or some data")
    weights_rng, rng = np.random.default_rng(seed).spawn(2)
    network = net if isinstance(net, Sequential) else Sequential(net)
    initialise(network, weights_rng)
    task, held_out = make_tasks(network, x, y, loss, validation, rng)

    rows = len(task.x)
    steps = whole_number(epochs, "epochs") * -(-rows // whole_number(batch_size, "batch_size"))
    done = itertools.count()
    lr_factor = (lambda: float(schedule(next(done) / steps))) if schedule else (lambda: 1.0)
    limit = 1000 * max(1, task.evaluate(limit=64).loss)
    history, first = History(), Snapshot(network)
    best = first

    with progress_bar(progress, epochs * rows) as show:
        for epoch in range(1, epochs + 1):
            scores = []
            with closing(
                task.learn(rng.permutation(rows), batch_size, optimizer, lr_factor)
            ) as run:
                for score in run:
                    scores.append(score)
                    show(score.rows, f"epoch {epoch}/{epochs}", history)
                    if not score.loss <= limit:
                        break
            last = task.evaluate(limit=64) if epoch == epochs else score  # sees the final step
            if not (score.loss <= limit and last.loss <= limit):
                first.restore()
                optimizer.flat = None
                raise Diverged(diagnosis(task, optimizer, epoch))
            record(history, combined(scores), held_out.evaluate() if held_out else None)
            if patience and history.best_epoch == epoch:
                best = Snapshot(network)
            reasons = {
                "target_loss": target_loss is not None and history.loss[-1] <= target_loss,
                "patience": patience and epoch - history.best_epoch >= patience,
                "callback": asked_to_stop(callbacks, net, history),
            }
            show(0, f"epoch {epoch}/{epochs}", history)
            if reason := next((name for name, applies in reasons.items() if applies), None):
                history.stopped_by = reason
                break
    if patience:
        best.restore()
    return history


def make_tasks(
    net: Sequential,
    x: ArrayLike,
    y: ArrayLike,
    loss: Loss,
    validation: tuple[ArrayLike, ArrayLike] | float | None,
    rng: np.random.Generator,
) -> tuple[Task, Task | None]:
    task = Task(net, x, y, loss)
    if validation is None:
        return task, None
    if isinstance(validation, tuple | list):
        try:
            return task, Task(net, *validation, loss)
        except ValueError as error:
            raise ValueError(f"in the validation data: {error}") from None
    if not 1 <= round(validation * len(task.x)) < len(task.x):
        raise ValueError(
            f"validation={validation} must leave some of {len(task.x)} rows on each side"
        )
    held, kept = np.split(rng.permutation(len(task.x)), [round(validation * len(task.x))])
    return Task(net, task.x[kept], task.y[kept], loss), Task(net, task.x[held], task.y[held], loss)


def record(history: History, training: Score, validation: Score | None) -> None:
    for prefix, score in ("", training), ("val_", validation):
        for name in "loss", "accuracy":
            if getattr(score, name, None) is not None:
                getattr(history, prefix + name).append(getattr(score, name))


class Snapshot:
    """A copy of all that a network has learned."""

    def __init__(self, net: Any) -> None:
        self.copies = [(*slot, np.array(getattr(*slot))) for slot in array_slots(net)]

    def restore(self) -> None:
        for layer, name, value in self.copies:
            setattr(layer, name, value)


def diagnosis(task: Task, optimizer: Optimizer, epoch: int) -> str:
    def size(values: Array) -> float:
        return max(float(values.max()), -float(values.min()))

    smaller = f"a learning rate below {optimizer.lr:g}, such as {optimizer.lr / 10:g}"
    tokens = any(isinstance(layer, Embedding) for layer in walk(task.net))
    if task.net.temporal and not optimizer.clip:
        smaller += ", or give the optimiser clip=1"
    if size(task.x) > 20 and not tokens:
        advice = f"The inputs reach {size(task.x):.4g}: scale them to about 1, or try {smaller}"
    elif task.y.dtype.kind == "f" and size(task.y) > 20:
        advice = f"The targets reach {size(task.y):.4g}: scale them to about 1, or try {smaller}"
    else:
        advice = f"Try {smaller}"
    return (
        f"training diverged in epoch {epoch}: the loss exploded. {advice}. The network has been "
        "put back as it was before this run"
    )


@contextmanager
def progress_bar(wanted: bool, total: int) -> Iterator[Callable[[int, str, Record], None]]:
    if not wanted:
        yield lambda rows, label, history: None
        return
    from tqdm import tqdm

    layout = "{desc} |{bar:16}| {elapsed}<{remaining}{postfix}"
    with tqdm(total=total, file=sys.stdout, bar_format=layout, mininterval=0.2) as bar:

        def show(rows: int, label: str, history: Record) -> None:
            bar.set_description_str(label, refresh=False)
            if not rows:
                bar.set_postfix_str(history.latest(), refresh=False)
            bar.update(rows)

        yield show
