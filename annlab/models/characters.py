"""Networks that read characters, and can write by predicting one after another."""

import math
from typing import Any

import numpy as np

from annlab.arrays import Array
from annlab.datasets.words import ALPHABET, Words, decode, encode
from annlab.nn.attention import SelfAttention
from annlab.nn.embedding import Embedding, Positions
from annlab.nn.functions import softmax
from annlab.nn.layer import ShapeError, walk, whole_number
from annlab.nn.sequential import Sequential
from annlab.nn.targets import NO_TARGET


class CharacterModel(Sequential):
    """Layers that turn tokens, (n, steps), into a logit for each character at each step.

    A token is a position in `alphabet`, whose first character stands before a word and after it.
    """

    def __init__(
        self, *layers: Any, alphabet: str = ALPHABET, seed: int | np.random.Generator | None = None
    ) -> None:
        if not isinstance(alphabet, str) or not 1 < len(set(alphabet)) == len(alphabet):
            raise ValueError(f"alphabet must be a string of different characters, not {alphabet!r}")
        super().__init__(*layers, seed=seed)
        self.alphabet = alphabet

    @property
    def sees_ahead(self) -> bool:
        """Whether any attention in it has no mask. Then it can answer puzzles, but not write."""
        return any(isinstance(one, SelfAttention) and not one.causal for one in walk(self))

    @property
    def max_steps(self) -> int | None:
        """The most tokens that it can read at once, if it has a limit."""
        return min((one.steps for one in walk(self) if isinstance(one, Positions)), default=None)

    def encode(self, text: str) -> Array:
        """`text` as a batch of one sequence: shape (1, steps)."""
        if not isinstance(text, str):
            raise TypeError(
                f"this reads a string, not {type(text).__name__}. For rows of tokens, use "
                "model.predict(x)"
            )
        if not text:
            raise ValueError("there is nothing to read: give at least one character")
        return encode(text, self.alphabet)[None]

    def logits(self, tokens: Array) -> Array:
        outputs, wanted = self(tokens), (*tokens.shape, len(self.alphabet))
        if outputs.shape != wanted:
            raise ShapeError(
                f"a logit for each character at each step would have shape {wanted}, but the "
                f"layers give {outputs.shape}. End them with Dense(..., {wanted[2]}), or pass "
                "your data's own alphabet="
            )
        return outputs

    def answer(self, text: str) -> str:
        """The likeliest character at each step of `text`."""
        return decode(self.logits(self.encode(text))[0].argmax(axis=1), self.alphabet)

    def attention(self, text: str) -> Array:
        """How much each step of `text` reads each, in the first attention layer: (heads, t, s)."""
        layer = next((one for one in walk(self) if isinstance(one, SelfAttention)), None)
        if layer is None:
            raise ValueError("this model has no SelfAttention or TransformerBlock to look into")
        self(self.encode(text))
        return np.array(layer.attention[0])

    def next_probabilities(self, start: str = "", temperature: float = 1.0) -> Array:
        """The chance of each character coming next, in a word that begins with `start`."""
        return tempered(self.logits(self.encode(self.alphabet[0] + start))[0, -1], temperature)

    def sample(
        self,
        n: int = 10,
        temperature: float = 1.0,
        start: str = "",
        seed: int | np.random.Generator | None = 0,
        longest: int = 20,
    ) -> list[str]:
        """`n` words, drawn a character at a time. Each is cut off at `longest` or `max_steps`."""
        if self.sees_ahead:
            raise ValueError(
                "this model's attention sees later steps, so it has learned to copy the next "
                "character, not to predict it. Build it with causal=True, and train it again"
            )
        rng, end = np.random.default_rng(seed), self.alphabet[0]
        if end in start:
            raise ValueError(f"{end!r} ends a word, so leave it out of start={start!r}")
        tokens = self.encode(end + start).repeat(whole_number(n, "n"), axis=0)
        longest = min(whole_number(longest, "longest"), self.max_steps or longest)
        if len(start) > longest:
            raise ValueError(f"start={start!r} is longer than the {longest} characters that fit")
        for _ in range(longest - len(start)):
            p = tempered(self.logits(tokens)[:, -1], temperature)
            # Lay the chances end to end from 0 to 1, and see on which a random number falls.
            drawn = np.sum(p.cumsum(axis=1)[:, :-1] <= rng.random((n, 1)), axis=1)
            tokens = np.column_stack([tokens, drawn])
            if (tokens[:, 1:] == 0).any(axis=1).all():
                break
        return [decode(row[1:], self.alphabet).partition(end)[0] for row in tokens.tolist()]


def tempered(logits: Array, temperature: float) -> Array:
    """softmax(logits / temperature). Below 1 the favourites gain, and above 1 the outsiders."""
    if not 0 < temperature < math.inf:
        raise ValueError(
            f"temperature must be above 0, not {temperature}. For the favourite each time, use 0.01"
        )
    return softmax(logits.astype(float) / temperature)


def bigram_model(data: Words, smoothing: float = 0.1) -> CharacterModel:
    """The baseline that sees one character back: how often each followed each, in training.

    `smoothing` is added to every count, so that a pair that was never seen is still possible.
    """
    if not smoothing > 0:
        raise ValueError(f"smoothing must be above 0, not {smoothing}")
    size, counted = len(data.alphabet), data.y_train != NO_TARGET
    counts = np.full((size, size), float(smoothing))
    np.add.at(counts, (data.x_train[counted], data.y_train[counted]), 1)
    table = Embedding(size, size)
    table.weight = np.log(counts / counts.sum(axis=1, keepdims=True)).astype(np.float32)
    return CharacterModel(table, alphabet=data.alphabet)
