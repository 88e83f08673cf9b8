"""Panels for lesson 15: a memory that repairs itself, and queens that find their own places."""

from functools import cache

import ipywidgets
import numpy as np

from annlab import datasets
from annlab.arrays import Array
from annlab.models import Hopfield, flip_some, queen_attacks, queens_solved
from annlab.plots.chart import BLUE, GREEN, GREY, RED, Chart, Picture, greys, number, span
from annlab.plots.chess import board_chart
from annlab.plots.pictures import framed
from annlab.widgets.controls import menu, slider
from annlab.widgets.handwriting import SIDE, inked
from annlab.widgets.panel import NEW_ROW, Panel, Pointer

RULES = {"Hebb": "hebb", "Projection": "projection"}


@cache
def memories(kind: str) -> Array:
    if kind == "Emblems":
        return datasets.emblems()
    data = datasets.mnist()
    firsts = [np.argmax(data.y_train == digit) for digit in range(6)]
    return np.where(data.x_train[firsts, 0] > 0.5, 1.0, -1.0)


@cache
def remembering(kind: str, rule: str) -> Hopfield:
    return Hopfield(SIDE * SIDE).store(memories(kind), RULES[rule])


class Recall(Panel):
    """Damage one of six stored pictures, with noise or a pen, and let the network settle."""

    TURNS_A_STEP, TURNS_A_SECOND = 49, 500

    def __init__(self) -> None:
        self.kind, self.rule = menu("Memories", ["Emblems", "Digits"]), menu("Rule", RULES)
        self.start = menu("Start from", range(6))
        self.flipped = slider("Pixels flipped", 0, 1, 0.2, 0.05)
        self.pen = menu("Pen", ["Black", "White"])
        super().__init__(self.kind, self.rule, self.start, NEW_ROW, self.flipped, self.pen)

    @property
    def net(self) -> Hopfield:
        return remembering(self.kind.value, self.rule.value)

    def restart(self) -> None:
        self.rng, self.last = np.random.default_rng(0), (0.0, 0.0)
        chosen = memories(self.kind.value)[[self.start.index]]
        self.begin(flip_some(chosen, self.flipped.value))

    def begin(self, state: Array) -> None:
        self.state, self.waiting = state, np.zeros(0, int)
        self.turns, self.energies = [0], [self.net.energy(state)[0]]

    def changed(self, control: ipywidgets.ValueWidget) -> None:
        if control is not self.pen:
            self.restart()

    def point(self, pointer: Pointer) -> None:
        at = pointer.x, -pointer.y
        if pointer.chart == 1:
            self.start.index = int(np.clip(pointer.x, 0, 5))
            self.restart()
        elif pointer.kind != "up":
            stroke = [at if pointer.kind == "down" else self.last, at]
            self.last, ink = at, 1.0 if self.pen.index else -1.0
            self.begin(np.where(inked([stroke], pen=4) > 0.5, ink, self.state))

    def advance(self, turns: int) -> None:
        if self.net.restless(self.state).any():
            if not len(self.waiting):
                self.waiting = self.rng.permutation(self.net.units)
            order, self.waiting = np.split(self.waiting, [turns])
            self.state = self.net.update(self.state, order)
            self.turns.append(self.turns[-1] + len(order))
            self.energies.append(self.net.energy(self.state)[0])
        else:
            self.pause()

    def step(self) -> None:
        self.advance(self.TURNS_A_STEP)

    def tick(self, seconds: float) -> None:
        self.advance(max(1, round(self.TURNS_A_SECOND * seconds)))

    def overlaps_chart(self, overlaps: Array) -> Chart:
        chart = Chart("Memories", "", "overlap with the state", (0, 6), (-1.05, 1.6), grid=False)
        chart.pointer = "Click a memory to start from it."
        chart.xticks = [(i + 0.5, str(i)) for i in range(6)]
        chart.yticks = [(at, number(at)) for at in (-1, -0.5, 0, 0.5, 1)]
        for i, memory in enumerate(memories(self.kind.value)):
            chart.image(greys(memory), (i + 0.05, i + 0.95), (1.1, 1.55), smooth=True)
            chart.bars(i + 0.5, overlaps[i], GREEN if abs(overlaps[i]) == 1 else BLUE)
        chart.line([0, 6], [0, 0], GREY, 1)
        return chart

    def draw(self) -> Picture:
        stored = memories(self.kind.value)
        overlaps = np.mean(stored * self.state, axis=(1, 2))
        pad = framed(greys(self.state[0]), "State", 1.05)
        pad.pointer, pad.follows = "Drag to scribble on the picture.", "stroke"

        sweeps, floor = np.divide(self.turns, self.net.units), self.net.energy(stored)
        energy = Chart("", "sweeps", "energy", (-0.05, max(2, sweeps[-1] + 0.05)))
        energy.ylim = span([0, *floor, *self.energies])
        level = floor[self.start.index]
        energy.line(energy.limits()[0], level, GREY, 1.5, True, label=f"memory {self.start.value}")
        energy.line(sweeps, self.energies, RED, label="state")
        energy.dots(sweeps[-1], self.energies[-1], RED)

        best, restless = np.abs(overlaps).argmax(), self.net.restless(self.state).sum()
        if restless:
            caption = f"Units that disagree with their fields: {restless}. Scribble, or press Play."
        elif abs(overlaps[best]) == 1:
            caption = f"It is at rest in {'the negative of ' * bool(overlaps[best] < 0)}"
            caption += f"memory {best}."
        else:
            caption = "It is at rest in a spurious state: one that was never stored."
        alt = "A damaged picture, its overlap with each of six memories, and its energy over time."
        return Picture([pad, self.overlaps_chart(overlaps), energy], alt, caption, 300)


class Queens(Panel):
    """A network with a unit for each square, whose lowest states solve the queens puzzle."""

    REWARD, SHOWN = 0.9, 200

    def __init__(self) -> None:
        self.temperature = slider("Temperature", 0, 1, 0, 0.01)
        self.size = menu("Board", [4, 6, 8, 10, 12], 8)
        super().__init__(self.temperature, self.size, self.button("Scatter", self.scatter))

    def restart(self) -> None:
        self.rng = np.random.default_rng(0)
        self.net = Hopfield.from_costs(queen_attacks(self.size.value), -self.REWARD)
        self.scatter()

    def scatter(self) -> None:
        n = self.size.value
        self.board = np.where(self.rng.random((1, n, n)) < 1.3 / n, 1.0, -1.0)
        self.sweeps, self.costs = 0, [self.cost()]

    def cost(self) -> float:
        """The energy, measured from that of the empty board."""
        return float(np.diff(self.net.energy([-np.abs(self.board[0]), self.board[0]]))[0])

    def changed(self, control: ipywidgets.ValueWidget) -> None:
        if control is self.size:
            self.restart()

    def point(self, pointer: Pointer) -> None:
        if pointer.kind == "down":
            row, column = np.clip([-pointer.y, pointer.x], 0, self.size.value - 1).astype(int)
            self.board[0, row, column] *= -1
            self.costs[-1] = self.cost()

    def stuck(self) -> bool:
        return not (self.temperature.value or self.net.restless(self.board).any())

    def step(self) -> None:
        self.board = self.net.sweep(self.board, self.temperature.value, self.rng)
        self.sweeps, self.costs = self.sweeps + 1, [*self.costs[-self.SHOWN :], self.cost()]
        if queens_solved(self.board)[0] or self.stuck():
            self.pause()

    def draw(self) -> Picture:
        n, queens = self.size.value, np.ravel(self.board > 0)
        board = board_chart(self.board[0], width=1.1)
        board.pointer = "Click a square to add a queen, or to take one away."
        sweeps, best = np.arange(-len(self.costs), 0) + self.sweeps + 1, -self.REWARD * n
        xlim = sweeps[0] - 0.5, max(20, self.sweeps + 0.5)
        chart = Chart(
            "",
            "sweeps",
            "cost",
            xlim,
            span([best, 0, *self.costs[-max(1, self.sweeps) :]]),
            width=1.5,
        )
        chart.line(xlim, best, GREEN, 1.5, dashed=True, label="a solution")
        chart.line(sweeps, self.costs, RED, label="this board")
        chart.dots(self.sweeps, self.costs[-1], RED)

        attacks = int(queens @ queen_attacks(n) @ queens) // 2
        caption = f"Temperature {self.temperature.value:.2f}. Queens: {queens.sum()}. "
        caption += f"Attacks: {attacks}. Cost: {number(round(self.costs[-1], 6))}."
        if queens_solved(self.board)[0]:
            caption += " Solved."
        elif self.stuck():
            caption += " Stuck: every single flip would raise the cost."
        alt = "Queens on a chessboard, with lines for their attacks, and the cost after each sweep."
        return Picture([board, chart], alt, caption, 310)
