"""Words, laid out for predicting each letter from those before it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from annlab.arrays import Array
from annlab.datasets.dataset import FILES, Dataset, split

END = "."  # token 0, which stands before a word and after it
ALPHABET = END + "abcdefghijklmnopqrstuvwxyz"


def encode(text: str, alphabet: str) -> Array:
    """The position in `alphabet` of each character."""
    if unknown := sorted(set(text) - set(alphabet)):
        raise ValueError(f"{text!r} has {unknown[0]!r}, which is not in the alphabet {alphabet!r}")
    return np.array([alphabet.index(character) for character in text], dtype=np.intp)


def decode(tokens: Iterable[int], alphabet: Sequence[str]) -> str:
    """The characters that `tokens` stand for, without any that are -1."""
    return "".join(alphabet[token] for token in tokens if token >= 0)


@dataclass(frozen=True, repr=False, eq=False)
class Words(Dataset):
    """For "ada", a row of x is ".ada" and that of y is "ada.", as positions in `alphabet`.

    To make the rows equally long, x is padded with 0, and y with -1, which the loss leaves out.
    """

    @property
    def alphabet(self) -> str:
        return "".join(self.class_names)

    @property
    def train_words(self) -> list[str]:
        return [decode(row, self.class_names).removesuffix(END) for row in self.y_train.tolist()]

    @property
    def test_words(self) -> list[str]:
        return [decode(row, self.class_names).removesuffix(END) for row in self.y_test.tolist()]


def from_words(
    words: Iterable[str], test_fraction: float = 0.1, seed: int | np.random.Generator = 0
) -> Words:
    """Words of your own. Each is kept once, so that none is in both parts of the split."""
    listed = [] if isinstance(words, str) else list(words)
    if not listed or not all(isinstance(word, str) and word for word in listed):
        raise ValueError("give a list of words, none of them empty, such as text.split()")
    if dotted := [word for word in listed if END in word]:
        raise ValueError(f"{END!r} marks the end of a word, so take it out of {dotted[0]!r}")
    distinct = sorted(set(listed))
    alphabet = END + "".join(sorted(set("".join(distinct))))
    if len(alphabet) <= len(ALPHABET):  # a model for a to z would take these tokens, and misspell
        alphabet = ALPHABET + "".join(letter for letter in alphabet if letter not in ALPHABET)
    y = np.full((len(distinct), max(map(len, distinct)) + 1), -1)
    for row, word in zip(y, distinct, strict=True):
        row[: len(word) + 1] = encode(word + END, alphabet)
    y_train, _, y_test, _ = split(y, np.zeros(len(y)), test_fraction, seed)
    x_train, x_test = (np.roll(np.maximum(part, 0), 1, axis=1) for part in (y_train, y_test))
    return Words("Words", x_train, y_train, x_test, y_test, class_names=tuple(alphabet))


def first_names(test_fraction: float = 0.1, seed: int | np.random.Generator = 0) -> Words:
    """5,163 first names from the United States, of 2 to 11 letters, in lower case."""
    data = from_words((FILES / "first_names.txt").read_text("utf-8").split(), test_fraction, seed)
    credit = "US Census Bureau, 1990 census"
    return replace(data, name="First names", credit=credit, licence="public domain")
