"""The fully connected layer, and the reshaping that lets images into it and out again."""

import math
from functools import partial

import numpy as np

from annlab.arrays import Array
from annlab.nn.initialisers import INITIALISERS, known_initialiser
from annlab.nn.layer import Layer, Parameter, ShapeError, whole_number
from annlab.nn.layout import flattened, ordered_like
from annlab.nn.speed import add_to_rows, column_sums, product
from annlab.nn.steps import each_step


class Dense(Layer):
    """x @ weight + bias, from (n, inputs) to (n, outputs). `init` is "xavier" or "he".

    A weight's gradient is its input times its output's gradient, summed over the samples. An
    input's gradient is that of each output that it feeds, times the weight between them.

    In sequences, (n, steps, inputs), every step is treated as a sample of its own.
    """

    parameter_names = ("weight", "bias")
    weight = Parameter()
    bias = Parameter()

    def __init__(self, inputs: int, outputs: int, init: str = "xavier") -> None:
        self.inputs = whole_number(inputs, "inputs")
        self.outputs = whole_number(outputs, "outputs")
        self.init = known_initialiser(init)
        self.shapes = {"weight": (self.inputs, self.outputs), "bias": (self.outputs,)}
        self.bias = np.zeros(outputs, dtype=np.float32)

    def initialise(self, rng: np.random.Generator) -> None:
        if "weight" not in vars(self):
            draw = INITIALISERS[self.init]
            self.weight = draw(self.shapes["weight"], self.inputs, self.outputs, rng)

    def forward(self, x: Array) -> Array:
        self._x = x = np.asarray(x)
        if x.shape[1:] != (self.inputs,):
            if x.shape[2:] != (self.inputs,):
                raise ShapeError(self.complaint(x.shape))
            return each_step(partial(Dense.forward, self), x)
        return add_to_rows(product(x, self.weight), self.bias)

    def backward(self, grad_out: Array) -> Array:
        grad_out = np.asarray(grad_out)
        if grad_out.ndim == 3:
            return each_step(partial(Dense.backward, self), grad_out)
        if self.parameter_gradients_needed:
            self.grad_weight = product(self._x.T, grad_out, self.gradient_space.get("weight"))
            self.grad_bias = column_sums(grad_out, self.gradient_space.get("bias"))
        return product(grad_out, self.weight.T) if self.input_gradient_needed else grad_out

    def complaint(self, shape: tuple[int, ...]) -> str:
        if len(shape) > 2:
            remedy, features = "put Flatten() before it", np.prod(shape[1:])
            remedy += f", and give it {features} inputs" * bool(features != self.inputs)
            if len(shape) == 3:
                remedy += f". For each step of a sequence, use Dense({shape[2]}, {self.outputs})"
        elif len(shape) < 2:
            remedy = f"give it one sample in each row, with x.reshape(-1, {self.inputs})"
        else:
            remedy = f"make it Dense({shape[1]}, {self.outputs})"
            remedy += ", or transpose the data" * (shape[0] == self.inputs)
        return f"{self} takes {self.inputs} features but got shape {shape}: {remedy}"


class Flatten(Layer):
    """Lay each sample out in one row: (n, channels, height, width) becomes (n, features)."""

    def forward(self, x: Array) -> Array:
        self._x = np.asarray(x)
        return flattened(self._x)

    def backward(self, grad_out: Array) -> Array:
        return ordered_like(self._x, np.asarray(grad_out).reshape(self._x.shape))


class Reshape(Flatten):
    """Give each sample this `shape`: Reshape(1, 28, 28) turns rows of 784 back into images."""

    def __init__(self, *shape: int) -> None:
        sizes = shape[0] if len(shape) == 1 and isinstance(shape[0], tuple | list) else shape
        self.shape = tuple(whole_number(size, "each size of one sample") for size in sizes)
        if not self.shape:
            raise ValueError("Reshape needs the shape of one sample, such as Reshape(1, 28, 28)")

    def forward(self, x: Array) -> Array:
        rows = super().forward(x)
        if rows.shape[1] != math.prod(self.shape):
            raise ShapeError(
                f"{self} takes {math.prod(self.shape)} values for each sample, but shape "
                f"{self._x.shape} has {rows.shape[1]}: change it, or the layer before it"
            )
        return rows.reshape(len(rows), *self.shape)

    def __repr__(self) -> str:
        return f"Reshape({', '.join(map(str, self.shape))})"
