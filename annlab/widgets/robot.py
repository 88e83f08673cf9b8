"""A panel for lesson 13: an arm, held in place by cancelling what a model says will pull on it."""

from collections import deque
from collections.abc import Callable, Mapping

import numpy as np

from annlab.arrays import Array
from annlab.datasets import Arm
from annlab.models import RBFNetwork, least_squares
from annlab.plots.chart import BLUE, GREY, INK, RED, Chart, Picture
from annlab.widgets.controls import menu, slider
from annlab.widgets.panel import Panel, Pointer

Model = Callable[[Array], Array | float]


def learned_models(seed: int = 0) -> dict[str, Model]:
    """Let an arm go from 400 states, and fit its acceleration as a noisy sensor measures it."""
    rng = np.random.default_rng(seed)
    arms = Arm(rng.uniform(-1, 4, 400), rng.uniform(-4, 4, 400))
    states = arms.state
    arms.step(0)
    drift = (arms.speed - states[:, 1]) / Arm.DT + rng.normal(0, 0.5, 400)
    return {
        "RBF network": RBFNetwork(2, 60, 1).fit(states, drift, width=1, seed=seed),
        "linear model": least_squares(states, drift),
        "no model": lambda states: 0,
    }


def steer(arm: Arm, target: Array | float, model: Model) -> None:
    """One step: ask for a damped spring's acceleration, less what the arm will do by itself."""
    wanted = 9 * (target - arm.angle) - 6 * arm.speed
    arm.step(wanted - np.ravel(model(arm.state)))


class RobotArm(Panel):
    """Choose a target for the arm. Each of the named `models` turns states into accelerations."""

    SECONDS = 8  # of history

    def __init__(self, models: Mapping[str, Model] | None = None) -> None:
        if models is not None and not (isinstance(models, Mapping) and models):
            raise TypeError('give the models by name, such as RobotArm({"mine": net})')
        self.models = learned_models() if models is None else models
        self.model = menu("Model", self.models)
        self.target = slider("Target (degrees)", -180, 180, 110, 5)
        super().__init__(self.model, self.target, self.button("Shove", self.shove))

    def restart(self) -> None:
        self.arm, self.time, self.owed = Arm(), 0.0, 0.0
        self.past = deque([(0.0, 0.0, self.target.value)], round(self.SECONDS / Arm.DT))

    def shove(self) -> None:
        self.arm.speed = np.maximum(self.arm.speed - 4, -8)
        self.step()

    def point(self, pointer: Pointer) -> None:
        self.target.snap(np.degrees(np.arctan2(pointer.x, -pointer.y)))

    def advance(self, steps: float) -> None:
        for _ in range(int(steps)):
            steer(self.arm, np.radians(self.target.value), self.models[self.model.value])
            self.time += Arm.DT
            self.past.append((self.time, float(np.degrees(self.arm.angle)), self.target.value))

    def step(self) -> None:
        self.advance(5)

    def tick(self, seconds: float) -> None:
        steps, self.owed = divmod(self.owed + seconds / Arm.DT, 1)
        self.advance(steps)

    def draw(self) -> Picture:
        room = Chart(xlim=(-1.2, 1.2), ylim=(-1.2, 1.2), equal=True, bare=True)
        room.pointer = "Click to choose the target."
        angles = np.append(np.linspace(-1, 4, 60), [np.radians(self.target.value), self.arm.angle])
        x, y = np.sin(angles), -np.cos(angles)
        room.line(x[:-2], y[:-2], GREY, 1.5, dashed=True, label="angles in the training data")
        room.dots(x[-2], y[-2], RED, 30, fill=None)
        room.line([0, x[-1]], [0, y[-1]], BLUE, 6)
        room.dots(x[-1], y[-1], BLUE, 18)
        room.dots(0, 0, INK, 12)

        times, reached, targets = np.transpose(self.past)
        xlim = times[0], times[0] + self.SECONDS
        record = Chart("", "time (s)", "angle (degrees)", xlim, (-230, 230), width=1.4)
        record.yticks = [(angle, str(angle).replace("-", "−")) for angle in range(-180, 181, 90)]
        record.line(
            [*times, xlim[1]], [*targets, self.target.value], RED, 1.5, True, label="target"
        )
        record.line(times, reached, BLUE, label="arm")
        record.dots(times[-1], reached[-1], BLUE)
        caption = f"The arm is {abs(reached[-1] - self.target.value):.0f}° from its target."
        alt = "An arm on a pivot with a ring for its target, and its angle over time."
        return Picture([room, record], alt, caption, height=310)
