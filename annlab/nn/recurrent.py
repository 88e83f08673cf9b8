"""Recurrent layers, which read a sequence one step at a time and carry a state along.

Only the state has to wait for the step before. Everything else is done for all the steps at once,
outside the loops, where NumPy is quick. In here the steps come first: h[t] is (n, hidden).
"""

import math

import numpy as np

from annlab.arrays import Floats, as_floats
from annlab.nn.functions import sigmoid
from annlab.nn.initialisers import xavier
from annlab.nn.layer import Layer, Parameter, whole_number
from annlab.nn.speed import ones
from annlab.nn.steps import as_sequences, step_rows


class Recurrent(Layer):
    """From (n, steps, inputs) to the state after each step, (n, steps, hidden). It starts at 0.

    A cell has sums of two kinds: `x @ weight + bias` from the input, and `h @ recurrent_weight`
    from the state before. This class keeps their books, and a subclass says how they combine.
    """

    temporal = True
    parameter_names = ("weight", "recurrent_weight", "bias")
    weight = Parameter()
    recurrent_weight = Parameter()
    bias = Parameter()
    stack: tuple[int, ...] = ()  # (3,) for a cell that has three of each matrix

    def __init__(self, inputs: int, hidden: int) -> None:
        self.inputs, self.hidden = whole_number(inputs, "inputs"), whole_number(hidden, "hidden")
        self.shapes = {
            "weight": (*self.stack, self.inputs, self.hidden),
            "recurrent_weight": (*self.stack, self.hidden, self.hidden),
            "bias": (math.prod(self.stack) * self.hidden,),
        }
        self.bias = np.zeros(self.shapes["bias"], np.float32)

    def initialise(self, rng: np.random.Generator) -> None:
        for name in "weight", "recurrent_weight":
            if name not in vars(self):
                shape = self.shapes[name]
                setattr(self, name, xavier(shape, shape[-2], shape[-1], rng))

    def begin(self, x: Floats) -> tuple[Floats, Floats]:
        """The input's sums for every step, and room for the states: h[t] goes into step t."""
        x = as_sequences(x, self, self.inputs)
        n, steps, _ = x.shape
        self._x = step_rows(x.swapaxes(0, 1))
        sums = self._x @ self.weight
        sums += self.bias.reshape(*self.stack, 1, self.hidden)
        self._h: Floats = np.empty((steps + 1, n, self.hidden), sums.dtype)
        self._h[0] = 0
        return sums.reshape(*self.stack, steps, n, self.hidden), self._h

    def back_from_state_sums(self, grad: Floats) -> None:
        """The same weights served at every step, so their gradient adds up over the steps."""
        rows = grad.reshape(*self.stack, -1, self.hidden)
        self.grad_recurrent_weight = step_rows(self._h[:-1]).T @ rows

    def back_from_input_sums(self, grad: Floats) -> Floats:
        """As in a dense layer. It returns the gradient of x."""
        rows = grad.reshape(*self.stack, -1, self.hidden)
        self.grad_weight = self._x.T @ rows
        self.grad_bias = (ones(len(self._x), rows.dtype) @ rows).ravel()
        grad_x: Floats = rows @ transposed(self.weight)
        grad_x = grad_x.sum(axis=0) if self.stack else grad_x
        return grad_x.reshape(*grad.shape[-3:-1], self.inputs).swapaxes(0, 1)


def transposed(weight: Floats) -> Floats:
    """weight.T, for each matrix of a stack. Small products are quicker with a copy than a view."""
    return np.ascontiguousarray(weight.mT)


class RNN(Recurrent):
    """The plain cell: h = tanh(x @ weight + h @ recurrent_weight + bias).

    Each state is used twice, as an output and by the next step, so two gradients add up in it.
    """

    def forward(self, x: Floats) -> Floats:
        sums, h = self.begin(x)
        recurrent_weight = self.recurrent_weight
        for t, z in enumerate(sums):
            z += h[t].dot(recurrent_weight)
            np.tanh(z, out=h[t + 1])
        return h[1:].swapaxes(0, 1)

    def backward(self, grad_out: Floats) -> Floats:
        grad_h, back = as_floats(grad_out).swapaxes(0, 1), transposed(self.recurrent_weight)
        grad_z = 1 - self._h[1:] ** 2  # so far, only the slope of tanh
        from_later = self._h[0]  # zeros
        for t in reversed(range(len(grad_z))):
            grad_z[t] *= grad_h[t] + from_later
            from_later = grad_z[t].dot(back)
        self.back_from_state_sums(grad_z)
        return self.back_from_input_sums(grad_z)


class GRU(Recurrent):
    """The gated recurrent unit. With W for `weight`, U for `recurrent_weight` and b for `bias`:

        keep = sigmoid(x @ W[0] + h @ U[0] + b[0])       how much of the state stays as it is
        read = sigmoid(x @ W[1] + h @ U[1] + b[1])       how much the state shapes the proposal
        new  = tanh(x @ W[2] + read * (h @ U[2]) + b[2])
        h    = keep * h + (1 - keep) * new

    `bias` holds b[0], b[1] and b[2] end to end. b[0] starts evenly spread between 0 and
    `keep_bias`, so that some units begin with a short memory and some with a long one.
    """

    stack = (3,)

    def __init__(self, inputs: int, hidden: int, keep_bias: float = 0.0) -> None:
        super().__init__(inputs, hidden)
        self.keep_bias = float(keep_bias)
        if not math.isfinite(self.keep_bias):
            raise ValueError(f"keep_bias must be a finite number, such as 5, not {keep_bias}")
        self.bias[:hidden] = np.linspace(0, keep_bias, hidden)

    def forward(self, x: Floats) -> Floats:
        sums, h = self.begin(x)
        recurrent_weight = self.recurrent_weight
        # Each step's three sums make way for its three results, which `backward` needs.
        keep, read, new = self._results = sums
        self._recalled = recalled = np.empty_like(new)
        for t in range(len(new)):
            from_state = h[t] @ recurrent_weight
            sums[:2, t] = sigmoid(sums[:2, t] + from_state[:2])
            np.multiply(read[t], from_state[2], out=recalled[t])
            np.tanh(new[t] + recalled[t], out=new[t])
            np.add(new[t], keep[t] * (h[t] - new[t]), out=h[t + 1])
        return h[1:].swapaxes(0, 1)

    def backward(self, grad_out: Floats) -> Floats:
        keep, read, new = self._results
        grad_h, back = as_floats(grad_out).swapaxes(0, 1), transposed(self.recurrent_weight)
        # How far the state moves with each of the three sums h @ U, and with the sum inside `new`.
        grads, let_in = np.empty_like(self._results), 1 - keep
        grad_new = let_in * (1 - new**2)
        np.multiply(let_in, self._h[1:] - new, out=grads[0])  # h - new is keep × (h before - new)
        np.multiply(grad_new * self._recalled, 1 - read, out=grads[1])
        np.multiply(grad_new, read, out=grads[2])
        from_later = self._h[0]  # zeros
        for t in reversed(range(len(new))):
            grad = grad_h[t] + from_later
            grads[:, t] *= grad
            grad_new[t] *= grad
            from_later = grad * keep[t]  # the way back that passes through no weights
            for through_weights in grads[:, t] @ back:
                from_later += through_weights
        self.back_from_state_sums(grads)
        grads[2] = grad_new  # the input's sum doesn't go through the read gate
        return self.back_from_input_sums(grads)


class LastStep(Layer):
    """Keep only the end of each sequence, to give one answer for it: (n, features)."""

    def forward(self, x: Floats) -> Floats:
        self._x = as_sequences(x, self)
        return self._x[:, -1].copy()

    def backward(self, grad_out: Floats) -> Floats:
        grad_in = np.zeros_like(self._x)
        grad_in[:, -1] = grad_out
        return grad_in
