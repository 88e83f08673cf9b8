"""Backpropagation at its smallest: single numbers that remember how they were made."""

import math
from collections.abc import Iterable


class Value:
    """A number in a calculation. After `loss.backward()`, `grad` is the loss's slope for it.

    Each operation records its `inputs`, each with the slope of the result for that input.
    """

    def __init__(
        self,
        data: float,
        name: str = "",
        op: str = "",
        inputs: Iterable[tuple[Value, float]] = (),
    ) -> None:
        self.data, self.name, self.op, self.inputs = float(data), name, op, tuple(inputs)
        self.grad = 0.0

    def named(self, name: str) -> Value:
        self.name = name
        return self

    def __add__(self, other: Value | float) -> Value:
        other = lift(other)
        return Value(self.data + other.data, op="+", inputs=[(self, 1), (other, 1)])

    def __sub__(self, other: Value | float) -> Value:
        other = lift(other)
        return Value(self.data - other.data, op="−", inputs=[(self, 1), (other, -1)])

    def __mul__(self, other: Value | float) -> Value:
        other = lift(other)
        slopes = [(self, other.data), (other, self.data)]
        return Value(self.data * other.data, op="×", inputs=slopes)

    def __truediv__(self, other: Value | float) -> Value:
        other = lift(other)
        slopes = [(self, 1 / other.data), (other, -self.data / other.data**2)]
        return Value(self.data / other.data, op="÷", inputs=slopes)

    def __pow__(self, power: float) -> Value:
        slope = power * self.data ** (power - 1) if power else 0
        return Value(self.data**power, op=f"**{power:g}", inputs=[(self, slope)])

    def exp(self) -> Value:
        y = math.exp(self.data)
        return Value(y, op="exp", inputs=[(self, y)])

    def log(self) -> Value:
        return Value(math.log(self.data), op="log", inputs=[(self, 1 / self.data)])

    def tanh(self) -> Value:
        y = math.tanh(self.data)
        return Value(y, op="tanh", inputs=[(self, 1 - y**2)])

    def sigmoid(self) -> Value:
        y = (1 + math.tanh(self.data / 2)) / 2
        return Value(y, op="sigmoid", inputs=[(self, y * (1 - y))])

    def relu(self) -> Value:
        return Value(max(self.data, 0), op="relu", inputs=[(self, self.data > 0)])

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: float) -> Value:
        return lift(other) - self

    def __rtruediv__(self, other: float) -> Value:
        return lift(other) / self

    def __neg__(self) -> Value:
        return self * -1

    def ancestry(self) -> list[Value]:
        """Every value that this one was made from, each after its own inputs, then this one."""
        order: dict[Value, None] = {}
        pending = [self]
        while pending:
            waiting = [value for value, _ in pending[-1].inputs if value not in order]
            if waiting:
                pending.extend(reversed(waiting))
            else:
                order[pending.pop()] = None
        return list(order)

    def backward(self) -> None:
        """The chain rule. A value that is used twice gets a share from each use, so they add."""
        values = self.ancestry()
        for value in values:
            value.grad = 0.0
        self.grad = 1.0
        for value in reversed(values):
            for source, slope in value.inputs:
                source.grad += slope * value.grad

    def __repr__(self) -> str:
        return f"Value({self.name + ' = ' if self.name else ''}{self.data:g}, grad={self.grad:g})"


def lift(number: Value | float) -> Value:
    return number if isinstance(number, Value) else Value(number)
