"""What the playground trains, and the code that would do the same in a notebook."""

import copy
import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from annlab import datasets, nn
from annlab.arrays import Array
from annlab.nn.epoch import Task
from annlab.nn.layer import initialise
from annlab.nn.sequential import describe

CLASSIFICATION = "circles", "xor", "moons", "spirals", "clouds"
REGRESSION = "ramp", "hills"
OWN = "only my points"
POINTS = 300

# Each input feature, and the code for it.
FEATURES: dict[str, tuple[str, Callable[[Array, Array], Array]]] = {
    "x₁": ("x1", lambda x1, x2: x1),
    "x₂": ("x2", lambda x1, x2: x2),
    "x₁²": ("x1**2", lambda x1, x2: x1**2),
    "x₂²": ("x2**2", lambda x1, x2: x2**2),
    "x₁x₂": ("x1 * x2", lambda x1, x2: x1 * x2),
    "sin 2x₁": ("np.sin(2 * x1)", lambda x1, x2: np.sin(2 * x1)),
    "sin 2x₂": ("np.sin(2 * x2)", lambda x1, x2: np.sin(2 * x2)),
}
OPTIMISERS: dict[str, tuple[Any, dict[str, float]]] = {
    "SGD": (nn.SGD, {}),
    "momentum": (nn.SGD, {"momentum": 0.9}),
    "Adam": (nn.Adam, {}),
}
PENALTIES = {"none": "", "L1": "l1", "L2": "weight_decay"}


def as_arguments(options: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in options.items())


@dataclass(frozen=True)
class Problem:
    """A generated data set, and any points drawn on top of it as (x1, x2, class)."""

    name: str
    classes: int
    noise: float
    test_fraction: float
    seed: int
    drawn: tuple[tuple[float, float, int], ...] = ()

    @property
    def regression(self) -> bool:
        return self.name in REGRESSION

    @property
    def outputs(self) -> int:
        return 1 if self.regression else max([self.classes, *(c + 1 for *_, c in self.drawn)])

    @property
    def options(self) -> dict[str, Any]:
        classes = {} if self.regression else {"classes": self.classes}
        return {
            "noise": self.noise,
            "test_fraction": self.test_fraction,
            "seed": self.seed,
        } | classes

    def drawn_points(self) -> tuple[Array, Array]:
        """For regression, class 0 stands for a height of -1 and the others for +1."""
        table = np.reshape(self.drawn, (-1, 3))
        y = np.where(table[:, 2] > 0, 1.0, -1.0) if self.regression else table[:, 2].astype(int)
        return table[:, :2], y

    def data(self) -> datasets.Dataset:
        x, y = self.drawn_points()
        if self.name == OWN:
            return datasets.Dataset(OWN, x, y, x[:0], y[:0])
        data: datasets.Dataset = getattr(datasets, self.name)(POINTS, **self.options)
        return replace(
            data, x_train=np.vstack([data.x_train, x]), y_train=np.append(data.y_train, y)
        )

    def code(self) -> list[str]:
        x, y = (points.tolist() for points in self.drawn_points())
        if self.name == OWN:
            return [f"x, y = np.array({x}), np.array({y})"]
        lines = [f"data = ann.datasets.{self.name}({POINTS}, {as_arguments(self.options)})"]
        lines.append("x, y = data.x_train, data.y_train")
        return lines + [f"x, y = np.vstack([x, {x}]), np.append(y, {y})"] * bool(x)


@dataclass(frozen=True)
class Recipe:
    """How to train. It can change in the middle of a run."""

    optimiser: str
    lr: float
    batch_size: int
    penalty: str
    strength: float

    def optimiser_call(self) -> tuple[Any, dict[str, float]]:
        kind, options = OPTIMISERS[self.optimiser]
        penalty = {PENALTIES[self.penalty]: self.strength} if PENALTIES[self.penalty] else {}
        return kind, {"lr": self.lr} | options | penalty


class Experiment:
    """One network, from its first weights onwards. It trains just as `ann.train` would."""

    def __init__(
        self, features: list[str], widths: list[int], activation: Any, outputs: int, seed: int
    ) -> None:
        self.features, self.seed = features, seed
        sizes = [len(features), *widths]
        hidden = [
            (nn.Dense(*pair), copy.deepcopy(activation)) for pair in itertools.pairwise(sizes)
        ]
        self.net = nn.Sequential(*itertools.chain(*hidden), nn.Dense(sizes[-1], outputs))
        weights_rng, self.rng = np.random.default_rng(seed).spawn(2)
        initialise(self.net, weights_rng)
        self.dense = self.net.layers[::2]
        self.epochs, self.diverged = 0, False
        self.log: list[tuple[int, float, float]] = []  # the epoch, and the training and test loss

    def inputs(self, x: Array) -> Array:
        columns = [FEATURES[name][1](x[:, 0], x[:, 1]) for name in self.features]
        return np.column_stack(columns).astype(np.float32)

    def face(self, problem: Problem) -> None:
        self.problem, self.data = problem, problem.data()
        self.loss = nn.MSE() if problem.regression else nn.CrossEntropy()
        parts = (self.data.x_train, self.data.y_train), (self.data.x_test, self.data.y_test)
        self.train, self.test = (
            Task(self.net, self.inputs(x), y, self.loss) if len(x) else None for x, y in parts
        )
        self.measure()

    def follow(self, recipe: Recipe) -> None:
        kind, options = recipe.optimiser_call()
        self.recipe, self.optimizer = recipe, kind(**options)

    def measure(self) -> None:
        with np.errstate(all="ignore"):
            self.scores = [task.evaluate() if task else None for task in (self.train, self.test)]
        training, test = (score.loss if score else np.nan for score in self.scores)
        self.diverged = bool(self.train) and not training < 1e6
        if self.log and self.log[-1][0] == self.epochs:
            self.log.pop()
        self.log.append((self.epochs, training, test))
        if len(self.log) > 600:  # keep the plot, and the memory, from growing for ever
            del self.log[1:-1:2]

    def run(self, epochs: int) -> None:
        if self.train and not self.diverged:
            order = [self.rng.permutation(len(self.train.x)) for _ in range(epochs)]
            for rows in order:
                list(self.train.learn(rows, self.recipe.batch_size, self.optimizer))
            self.epochs += epochs
            self.measure()

    def gradient_sizes(self) -> list[float]:
        """The root mean square of each layer's gradient, over all the training points."""
        if not self.train:
            return [0.0] * len(self.dense)
        x, t = self.train.take(np.arange(len(self.train.x)))
        self.net.backward(self.loss.slope(self.net.forward(x), t))
        return [float(np.sqrt(np.mean(layer.grad_weight**2))) for layer in self.dense]

    def code(self) -> str:
        kind, options = self.recipe.optimiser_call()
        layers = [
            f"    {'ann.' * type(layer).__module__.startswith('annlab.')}{describe(layer)},"
            for layer in self.net
        ]
        columns = ", ".join(FEATURES[name][0] for name in self.features)
        run = {
            "epochs": self.epochs or 100,
            "batch_size": self.recipe.batch_size,
            "seed": self.seed,
        }
        return "\n".join(
            [
                *self.problem.code(),
                "x1, x2 = x.T",
                f"inputs = np.column_stack([{columns}])",
                "net = ann.Sequential(",
                *layers,
                ")",
                f"options = dict({as_arguments(run)})",
                f"loss, optimizer = ann.{self.loss}, ann.{kind.__name__}({as_arguments(options)})",
                "history = ann.train(net, inputs, y, loss=loss, optimizer=optimizer, **options)",
            ]
        )
