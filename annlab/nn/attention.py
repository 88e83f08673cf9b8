"""Attention, in which each step of a sequence chooses which steps to read, and the transformer."""

import math
from functools import lru_cache

import numpy as np

from annlab.arrays import Floats
from annlab.nn.activations import ReLU, Softmax
from annlab.nn.dense import Dense
from annlab.nn.layer import Layer, whole_number
from annlab.nn.normalisation import LayerNorm
from annlab.nn.sequential import Residual, Sequential
from annlab.nn.steps import as_sequences, step_rows


class SelfAttention(Layer):
    """softmax(q @ k.T / √d) @ v, for each head. The shape stays (n, steps, features).

    The dense layer `project` makes every step's query, key and value, side by side in that order.
    Each head takes d = features / heads columns of each, and `combine` mixes what the heads read.
    With `causal`, a step reads only itself and the steps before it.

    After a forward pass, `attention[i, head, t, s]` is how much step t of sequence i read step s.
    """

    temporal = True

    def __init__(self, features: int, heads: int = 1, causal: bool = False) -> None:
        self.features, self.heads = whole_number(features, "features"), whole_number(heads, "heads")
        if features % heads:
            raise ValueError(
                f"{heads} heads can't share {features} features equally: make features a multiple "
                "of heads"
            )
        self.causal, self.scale = bool(causal), 1 / math.sqrt(features // heads)
        self.project, self.combine = Dense(features, 3 * features), Dense(features, features)
        self.layers, self._softmax = (self.project, self.combine), Softmax()

    def by_head(self, x: Floats) -> Floats:
        """A view of (n, steps, parts × features) as (parts, n, heads, steps, d)."""
        columns = x.reshape(*x.shape[:2], -1, self.heads, self.features // self.heads)
        return columns.transpose(2, 0, 3, 1, 4)

    def forward(self, x: Floats) -> Floats:
        x = as_sequences(x, self, self.features)
        self._qkv = self.project.forward(x)
        self._qkv[..., : self.features] *= self.scale  # the queries, which are fewer than scores
        q, k, v = self.by_head(self._qkv)
        scores = all_pairs(q, k)
        if self.causal:
            scores += future_penalty(x.shape[1])
        self.attention = self._softmax.forward(step_rows(scores)).reshape(scores.shape)
        read = np.empty(x.shape, v.dtype)
        np.matmul(self.attention, v, out=self.by_head(read)[0])
        return self.combine.forward(read)

    def backward(self, grad_out: Floats) -> Floats:
        q, k, v = self.by_head(self._qkv)
        (grad_read,) = self.by_head(self.combine.backward(grad_out))
        grad_attention = all_pairs(grad_read, v)
        grad_scores = self._softmax.backward(step_rows(grad_attention))
        grad_scores = grad_scores.reshape(self.attention.shape)
        grad_qkv = np.empty_like(self._qkv)
        grad_q, grad_k, grad_v = self.by_head(grad_qkv)
        np.matmul(grad_scores, k, out=grad_q)
        np.matmul(grad_scores.mT, q, out=grad_k)
        np.matmul(self.attention.mT, grad_read, out=grad_v)
        grad_qkv[..., : self.features] *= self.scale
        return self.project.backward(grad_qkv)


def all_pairs(a: Floats, b: Floats) -> Floats:
    """a @ b.T, for stacks of matrices. NumPy is slow along short rows, so store those across."""
    *stack, steps, _ = a.shape
    if steps > 32:
        pairs: Floats = a @ np.ascontiguousarray(b.mT)
        return pairs
    across = np.empty((steps, *stack, steps), np.result_type(a, b)).transpose(1, 2, 3, 0)
    np.matmul(b, np.ascontiguousarray(a.mT), out=across.mT)
    return across


@lru_cache(maxsize=16)
def future_penalty(steps: int) -> Floats:
    """Minus infinity where the column is later than the row, which softmax turns into exactly 0."""
    return np.where(np.tri(steps, dtype=bool), np.float32(0), np.float32(-np.inf))


class TransformerBlock(Sequential):
    """x + attention(norm(x)), in which the steps talk, and then x + mlp(norm(x)) on each alone.

    The MLP has `hidden` units, or else four for each feature.
    """

    def __init__(
        self, features: int, heads: int = 1, hidden: int | None = None, causal: bool = False
    ) -> None:
        self.features, self.heads, self.hidden, self.causal = features, heads, hidden, causal
        self.self_attention = SelfAttention(features, heads, causal)
        width = 4 * features if hidden is None else whole_number(hidden, "hidden")
        mlp = Dense(features, width), ReLU(), Dense(width, features)
        super().__init__(
            Residual(LayerNorm(features), self.self_attention), Residual(LayerNorm(features), *mlp)
        )

    def __repr__(self) -> str:
        return Layer.__repr__(self)
