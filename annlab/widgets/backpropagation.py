"""The panel for lesson 07: forward and back through a 2-2-1 network, with every number shown."""

import numpy as np

from annlab.plots.chart import BLUE, GREY, INK, PAPER, RED, Chart, Picture, number
from annlab.widgets.controls import slider
from annlab.widgets.panel import Panel

STAGES = (
    "start",
    "sums",
    "hidden",
    "output",
    "loss",
    "d output",
    "d w2",
    "d hidden",
    "d sums",
    "d w1",
)
ROWS = 1, -1  # the heights of the upper and the lower neuron


def show(value: float) -> str:
    return number(round(value, 3))


def term(value: float) -> str:
    return f"({show(value)})" if value < 0 else show(value)


class Backpropagation(Panel):
    """Each Step does one stage of the forward pass, of the backward pass, or the update."""

    LR = 0.02

    def __init__(self) -> None:
        self.x1, self.x2 = slider("x₁", -2, 2, 1, 0.5), slider("x₂", -2, 2, 2, 0.5)
        self.target = slider("Target", -2, 4, 1, 0.5)
        super().__init__(self.x1, self.x2, self.target)

    def restart(self) -> None:
        self.w1, self.w2 = np.array([[1.0, -1.0], [0.25, 1.0]]), np.array([2.0, -0.5])
        self.stage, self.updates, self.owed = 0, 0, 0.0

    def work_out(self) -> None:
        """The whole of backpropagation. The stages only decide how much of it is shown."""
        self.x = np.array([self.x1.value, self.x2.value])
        self.z = self.x @ self.w1
        self.h = np.maximum(self.z, 0)
        self.y = self.h @ self.w2
        self.loss = (self.y - self.target.value) ** 2
        self.grad_y = 2 * (self.y - self.target.value)
        self.grad_w2 = self.h * self.grad_y
        self.grad_h = self.w2 * self.grad_y
        self.grad_z = self.grad_h * (self.z > 0)
        self.grad_w1 = np.outer(self.x, self.grad_z)

    def step(self) -> None:
        self.stage = (self.stage + 1) % len(STAGES)
        if self.stage == 0:
            self.work_out()
            self.w1, self.w2 = self.w1 - self.LR * self.grad_w1, self.w2 - self.LR * self.grad_w2
            self.updates += 1

    def tick(self, seconds: float) -> None:
        steps, self.owed = divmod(self.owed + 5 * seconds, 1)
        for _ in range(int(steps)):
            self.step()

    def narration(self) -> str:
        x, z, h, w1, w2, y, g = self.x, self.z, self.h, self.w1, self.w2, self.y, self.grad_y
        t, gz = self.target.value, self.grad_z
        start = f"Update {self.updates}: each weight has moved by −{self.LR} × its gradient."
        return [
            start if self.updates else "The numbers on the lines are the weights. Press Step.",
            f"Forward. The upper sum is {term(x[0])} × {term(w1[0, 0])} + {term(x[1])} × "
            f"{term(w1[1, 0])} = {show(z[0])}, and the lower one likewise.",
            "Forward. Each ReLU keeps its sum if that is positive, and otherwise gives 0.",
            f"Forward. The output is {term(h[0])} × {term(w2[0])} + {term(h[1])} × {term(w2[1])} "
            f"= {show(y)}.",
            f"The loss is (output − target)² = ({show(y)} − {term(t)})² = {show(self.loss)}.",
            f"Backward. The output's gradient is 2 × (output − target) = {show(g)}.",
            f"Backward. A weight gets its input × its output's gradient: {term(h[0])} × {term(g)} "
            f"= {show(self.grad_w2[0])} for the upper one.",
            f"Backward. A hidden unit gets its weight × the output's gradient: {term(w2[0])} × "
            f"{term(g)} = {show(self.grad_h[0])} for the upper one.",
            "Backward. A ReLU that was on hands its gradient back unchanged. One that was off "
            "hands back 0.",
            f"Backward. Again, input × gradient: {term(x[0])} × {term(gz[0])} = "
            f"{show(self.grad_w1[0, 0])} for the top weight. The next Step updates them all.",
        ][self.stage]

    def draw(self) -> Picture:
        self.work_out()
        chart = Chart(xlim=(-0.6, 10.2), ylim=(-1.9, 1.9), bare=True, width=2.2)

        def label(x: float, y: float, value: float, stage: str, gradient: bool = False) -> None:
            if STAGES.index(stage) <= self.stage:
                if gradient:
                    xs = x + np.array([-0.45, 0.45, 0.45, -0.45])
                    for colour, opacity in (
                        (PAPER, 1),
                        (RED, 0.6 if STAGES[self.stage] == stage else 0.22),
                    ):
                        chart.area(xs, y + np.array([-0.13, -0.13, 0.13, 0.13]), colour, opacity)
                chart.text(x, y, show(value), boxed=stage == "start" and not gradient)

        nodes = [(7.6, 0, "output", self.y, "output", self.grad_y, "d output")]
        nodes.append((9.5, 0, "loss", self.loss, "loss", 1.0, "d output"))
        edges = []
        for i, row in enumerate(ROWS):
            nodes.append((0, row, "x₁x₂"[2 * i : 2 * i + 2], self.x[i], "start", 0.0, ""))
            nodes.append((3.6, row, "sum", self.z[i], "sums", self.grad_z[i], "d sums"))
            nodes.append((5, row, "ReLU", self.h[i], "hidden", self.grad_h[i], "d hidden"))
            chart.line([3.6, 5, 7.6, 9.5], [row, row, 0, 0], GREY, 1.5)
            edges.append((6.3, row * 0.62, self.w2[i], self.grad_w2[i], "d w2"))
            for j, other in enumerate(ROWS):
                chart.line([0, 3.6], [row, other], GREY, 1.5)
                x, y = (2.2, row * 1.12) if i == j else (1.05, row * 0.42 + 0.14)
                edges.append((x, y, self.w1[i, j], self.grad_w1[i, j], "d w1"))
        for x, y, weight, gradient, stage in edges:
            label(x, y, weight, "start")
            label(x, y - 0.28, gradient, stage, gradient=True)
        for x, y, name, value, stage, gradient, back in nodes:
            chart.dots(x, y, BLUE if STAGES[self.stage] == stage else INK, 46, fill=PAPER)
            chart.text(x, y + 0.48, name, size=12)
            label(x, y, value, stage)
            if back:
                label(x, y - 0.5, gradient, back, gradient=True)
        chart.dots([], [], RED, marker="square", label="gradients are shaded")
        alt = "A small network as a graph, with each value and, beneath it, its gradient."
        return Picture([chart], alt, self.narration(), height=320)
