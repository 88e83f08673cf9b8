"""Optimisers: ways to turn gradients into changes of the parameters."""

import math
from typing import Any

import numpy as np

from annlab.arrays import Array
from annlab.nn.flat import FlatParameters
from annlab.nn.speed import aligned_zeros, flush

# Work through the parameters in blocks that fit the processor's cache, so that each is fetched
# from memory once and not once for every line of the update.
BLOCK = 2**16


def shorten(vector: Array, limit: float) -> None:
    """Scale `vector` down, in place, to a length of `limit` at most."""
    if np.vdot(vector, vector) > limit**2:
        vector *= limit / np.linalg.norm(vector.astype(float))  # in float32, it may overflow


class Optimizer:
    """After `net.backward(...)`, call `optimizer.step(net)`.

    Each step also shrinks every weight (but no bias) by the fraction `lr * weight_decay`, and by
    the amount `lr * l1`. Given another network, an optimiser starts afresh.

    With `clip`, all the gradients are taken as one long vector. If its length is more than `clip`,
    it is first shortened to that, which leaves its direction as it was.
    """

    n_memories = 0  # how many arrays it keeps from step to step

    def __init__(
        self, lr: float, weight_decay: float = 0, l1: float = 0, clip: float | None = None
    ) -> None:
        if not 0 <= lr < math.inf:
            raise ValueError(f"the learning rate lr must be a positive number, not {lr}")
        if not (weight_decay >= 0 and l1 >= 0):
            raise ValueError("weight_decay and l1 can't be negative")
        if clip is not None and not clip > 0:
            raise ValueError(f"clip must be a length above 0, or None for no clipping, not {clip}")
        self.clip = clip
        self.lr, self.weight_decay, self.l1 = float(lr), float(weight_decay), float(l1)
        self.flat: FlatParameters | None = None

    def change(self, lr: float, grad: Array, out: Array, *memories: Array) -> Array:
        """What to subtract from a block of parameters. `out` is space to work in."""
        raise NotImplementedError

    def attach(self, network: Any, dtype: type | None = None) -> FlatParameters:
        flat = self.flat
        if flat is None or flat.network is not network or (dtype and flat.values.dtype != dtype):
            flat = self.flat = FlatParameters(network, dtype)
            self.steps = 0
            shape, kind = flat.values.shape, flat.values.dtype
            self.memories = [aligned_zeros(shape, kind) for _ in range(self.n_memories)]
            arrays, out = (flat.gradients, *self.memories), aligned_zeros((BLOCK,), kind)
            self.blocks = []
            for start in range(0, len(flat.values), BLOCK):
                grad, *memories = (array[start : start + BLOCK] for array in arrays)
                values = flat.values[start : start + BLOCK]
                self.blocks.append((values, (grad, out[: len(grad)], *memories)))
        return flat

    def step(self, network: Any, lr_factor: float = 1.0) -> None:
        """Change the parameters of `network`, by the gradients of its last backward pass."""
        flat = self.attach(network)
        flat.collect()
        if self.clip:
            shorten(flat.gradients, self.clip)
        self.steps += 1
        lr = self.lr * lr_factor
        if self.weight_decay:
            flat.values[: flat.n_weights] *= 1 - lr * self.weight_decay
        if self.l1:
            weights = flat.values[: flat.n_weights]
            weights -= np.clip(weights, -lr * self.l1, lr * self.l1)
        for values, arrays in self.blocks:
            values -= self.change(lr, *arrays)
        for memory in self.memories if self.steps % 200 == 0 else ():
            flush(memory)


class SGD(Optimizer):
    """Step against the gradient. With `momentum`, step along a fading sum of past gradients."""

    n_memories = 1

    def __init__(
        self,
        lr: float = 0.01,
        momentum: float = 0,
        weight_decay: float = 0,
        l1: float = 0,
        clip: float | None = None,
    ) -> None:
        super().__init__(lr, weight_decay, l1, clip)
        if not 0 <= momentum < 1:
            raise ValueError(f"momentum must be at least 0 and below 1, not {momentum}")
        self.momentum = float(momentum)

    def change(self, lr: float, grad: Array, out: Array, *memories: Array) -> Array:
        if self.momentum:
            (velocity,) = memories
            velocity *= self.momentum
            velocity += grad
            grad = velocity
        return np.multiply(grad, lr, out)

    def __repr__(self) -> str:
        return f"SGD(lr={self.lr:g}, momentum={self.momentum:g})"


class Adam(Optimizer):
    """Step along m / (√v + eps), where m and v are fading means of the gradient and its square.

    So every parameter moves by about `lr`, however large or small its gradients are.
    """

    n_memories = 2

    def __init__(
        self,
        lr: float = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        eps: float = 1e-8,
        weight_decay: float = 0,
        l1: float = 0,
        clip: float | None = None,
    ) -> None:
        super().__init__(lr, weight_decay, l1, clip)
        if not (0 <= beta1 < 1 and 0 <= beta2 < 1):
            raise ValueError("beta1 and beta2 must be at least 0 and below 1")
        self.beta1, self.beta2, self.eps = float(beta1), float(beta2), float(eps)

    def change(self, lr: float, grad: Array, out: Array, *memories: Array) -> Array:
        # We keep fading sums. Dividing each by the sum of its own fading factors makes it a mean,
        # bias correction included, and those two numbers can be folded into lr and eps.
        m, v = memories
        m_total = (1 - self.beta1**self.steps) / (1 - self.beta1)
        root_v_total = math.sqrt((1 - self.beta2**self.steps) / (1 - self.beta2))
        m *= self.beta1
        m += grad
        v *= self.beta2
        v += np.square(grad, out)
        np.sqrt(v, out)
        out += self.eps * root_v_total
        np.divide(m, out, out)
        out *= lr * root_v_total / m_total
        return out

    def __repr__(self) -> str:
        return f"Adam(lr={self.lr:g})"


def cosine_decay(progress: float) -> float:
    """A schedule: the learning rate's factor glides from 1 to 0 as `progress` goes from 0 to 1."""
    return (1 + math.cos(math.pi * progress)) / 2
