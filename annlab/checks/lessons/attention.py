"""Exercises for lesson 17."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from annlab import nn
from annlab.arrays import Array
from annlab.checks.by_hand import ByHand, Choice
from annlab.checks.exercise import Mistake, spellings, variations
from annlab.checks.function import Function
from annlab.checks.goal import Goal, Run, Trial
from annlab.checks.inputs import distinct, quarters
from annlab.checks.lessons.convolution import either
from annlab.checks.lessons.recurrent import LOGITS_FOR_CLASSES, accurate_enough, fraction_right
from annlab.checks.observe import Args


def by_columns(scores: Array) -> Array:
    return nn.softmax(scores.T).T


def all_at_once(scores: Array) -> Array:
    return nn.softmax(scores.ravel()).reshape(scores.shape)


def faulty_attention(q: Array, k: Array, v: Array, **slip: Any) -> Any:
    divisor = slip.get("divisor", lambda q, k, v: np.sqrt(k.shape[1]))(q, k, v)
    scores = slip.get("score", lambda q, k: q @ k.T)(q, k)
    before, after = (1, divisor) if slip.get("late") else (divisor, 1)
    if slip.get("read_first"):
        return nn.softmax(scores / divisor @ v)
    weights = slip.get("weigh", nn.softmax)(scores / before) / after
    return slip.get("read", lambda weights, k, v: weights @ v)(weights, k, v)


def dot_attention(q: Array, k: Array, v: Array) -> Array:
    return np.asarray(faulty_attention(q, k, v))


SCORING_SLIPS: list[tuple[str, str, dict[str, Any]]] = [
    ("not-scaled", "You don't divide the scores by √d.", {"divisor": lambda q, k, v: 1}),
    (
        "no-root",
        "You divide the scores by d. Divide by its square root.",
        {"divisor": lambda q, k, v: k.shape[1]},
    ),
    (
        "scaled-by-steps",
        "You take d to be the number of keys. It is how many numbers each key has.",
        {"divisor": lambda q, k, v: np.sqrt(len(k))},
    ),
    (
        "scaled-too-late",
        "You divide by √d after the softmax, so the weights don't add up to 1. Divide the scores.",
        {"late": True},
    ),
    (
        "no-softmax",
        "You use the scores themselves as weights. Put them through softmax first.",
        {"weigh": np.asarray},
    ),
]

QUERY, KEYS = np.array([[1, 0, 2, -1]]), np.array([[2, 5, 0, 0], [1, 1, 0, 1], [0, 3, 1, -2]])


def one_lookup(**slip: Any) -> float:
    return float(faulty_attention(QUERY, KEYS, np.array([[4], [-2], [10]]), **slip)[0, 0])


LOOKUP_BY_HAND = ByHand(
    id="lookup_by_hand",
    reference=one_lookup(),
    within=0.06,
    mistakes=[
        *(Mistake(name, text, one_lookup(**slip)) for name, text, slip in SCORING_SLIPS),
        *spellings(
            "sign-lost",
            "A minus sign has gone astray in your dot products. Check the last pair of each.",
            one_lookup(score=lambda q, k: np.abs(q) @ k.T),
            one_lookup(score=lambda q, k: q @ np.abs(k).T),
            one_lookup(score=lambda q, k: np.abs(q) @ np.abs(k).T),
        ),
        Mistake(
            "map-returned",
            "Those are the weights. Go on, and use them to take a mean of the values.",
            nn.softmax(QUERY @ KEYS.T / 2)[0],
        ),
        Mistake(
            "best-key-only",
            "That is the value of the best key alone. Attention takes a weighted mean of them all.",
            10,
        ),
        Mistake(
            "no-exp",
            "You divide the scores by their sum. Softmax takes exp of each first.",
            one_lookup(weigh=lambda scores: scores / scores.sum()),
        ),
        Mistake(
            "divided-again",
            "You divide by the number of values. The weights already add up to 1, so only add.",
            one_lookup() / 3,
        ),
    ],
    hints=[
        "Four steps: three dot products, divide each by √d, softmax, and a weighted sum.",
        "Each key has four numbers, so d is 4. For softmax, e⁰ = 1, e¹ ≈ 2.718 and e² ≈ 7.389.",
    ],
)


def queries_keys_values(rng: np.random.Generator) -> Iterator[Args]:
    sizes = (1, 2, 4, 1), (2, 2, 2, 2), (3, 3, 2, 2), (3, 3, 3, 3), (2, 5, 3, 4), (6, 4, 5, 2)
    for queries, keys, d, width in sizes:
        q, k = quarters(rng, (queries, d), 2), quarters(rng, (keys, d), 1)
        yield q, k, distinct(rng, (keys, width))


DOT_ATTENTION = Function(
    id="dot_attention",
    reference=dot_attention,
    off_limits=[nn.SelfAttention],
    inputs=queries_keys_values,
    mistakes=variations(
        faulty_attention,
        *SCORING_SLIPS,
        (
            "scaled-by-queries",
            "You take d to be the number of queries. It is how many numbers each one has.",
            {"divisor": lambda q, k, v: np.sqrt(len(q))},
        ),
        (
            "scaled-by-values",
            "You take d from the values. It is the length of a key, since those make the scores.",
            {"divisor": lambda q, k, v: np.sqrt(v.shape[1])},
        ),
        (
            "multiplied-by-root",
            "You multiply the scores by √d. Divide them.",
            {"divisor": lambda q, k, v: 1 / np.sqrt(k.shape[1])},
        ),
        *either(
            "half-without-brackets",
            "`d ** 1/2` is d to the power of 1, and then halved. Use `np.sqrt(d)`.",
            "divisor",
            lambda q, k, v: k.shape[1] * 2,
            lambda q, k, v: k.shape[1] / 2,
        ),
        (
            "keys-not-transposed",
            "You multiply `q` by `k` as it is. To pair rows with rows, transpose `k`.",
            {"score": np.matmul},
        ),
        (
            "roles-swapped",
            "Your table of scores has a row for each key. It needs a row for each query.",
            {"score": lambda q, k: k @ q.T},
        ),
        (
            "wrong-axis",
            "Your weights add up to 1 down each column. Each query has a row, so the rows should.",
            {"weigh": by_columns},
        ),
        (
            "one-softmax-for-all",
            "Your weights add up to 1 over the whole table. Each row should, by itself.",
            {"weigh": all_at_once},
        ),
        (
            "map-returned",
            "You return the attention map. Go on, and use it to take means of the values.",
            {"read": lambda weights, k, v: weights},
        ),
        (
            "values-inside-softmax",
            "The values are inside your softmax. It takes the scores alone, and its result then "
            "multiplies `v`.",
            {"read_first": True},
        ),
        (
            "elementwise",
            "You multiply the weights and the values element by element. A weighted mean adds "
            "over the keys too: use @.",
            {"read": lambda weights, k, v: weights * v},
        ),
        (
            "keys-read",
            "You take means of the keys. Keys are for finding, and what is read is the values.",
            {"read": lambda weights, k, v: weights @ k},
        ),
    ),
    hints=[
        "Follow the shapes: the scores are (queries, keys), and so are the weights.",
        "d is `k.shape[1]`. `ann.softmax` works on each row, which is what you need.",
    ],
)


def faulty_mask(scores: Array, **slip: Any) -> Any:
    allowed = slip.get("allowed", np.tri)(len(scores)).astype(bool)
    if slip.get("hide") == "after":
        return slip.get("weigh", nn.softmax)(scores) * allowed
    hide = slip.get("hide", lambda scores, allowed: np.where(allowed, scores, -np.inf))
    return slip.get("weigh", nn.softmax)(hide(scores, allowed))


def causal_map(scores: Array) -> Array:
    return np.asarray(faulty_mask(scores))


def score_tables(rng: np.random.Generator) -> Iterator[Args]:
    yield (np.array([[1.0, 2.0], [0.0, 1.0]]),)
    yield (np.array([[1.0, 2.0, 0.5], [0.0, 1.0, 3.0], [2.0, 0.0, -1.0]]),)
    for steps in 1, 3, 4, 7:
        yield (quarters(rng, (steps, steps), 2),)


CAUSAL_MAP = Function(
    id="causal_map",
    reference=causal_map,
    off_limits=[nn.SelfAttention],
    inputs=score_tables,
    mistakes=variations(
        faulty_mask,
        (
            "no-mask",
            "Nothing is hidden: each step still reads the later ones.",
            {"allowed": lambda n: np.ones((n, n))},
        ),
        (
            "past-hidden",
            "You hide the past and leave the future. Row t may read the columns up to t.",
            {"allowed": lambda n: np.tri(n).T},
        ),
        (
            "mask-inverted",
            "You hide just the scores that should stay, and keep those of the later steps.",
            {"allowed": lambda n: 1 - np.tri(n)},
        ),
        (
            "self-hidden",
            "You hide each step from itself, which leaves the first with nothing to read. The "
            "diagonal stays.",
            {"allowed": partial(np.tri, k=-1)},
        ),
        (
            "one-step-ahead",
            "Each step can still read the next one, which is the very letter it must predict.",
            {"allowed": partial(np.tri, k=1)},
        ),
        (
            "always-four-steps",
            "Your mask is always for four steps. Take its size from `scores`.",
            {"allowed": lambda n: np.tri(4)},
        ),
        (
            "plus-infinity",
            "You set the later scores to plus infinity, which gives NaN. For a weight of 0, a "
            "score must be minus infinity.",
            {"hide": lambda scores, allowed: np.where(allowed, scores, np.inf)},
        ),
        (
            "scaled-again",
            "You divide the scores by a root. They are already scaled.",
            {"weigh": lambda scores: nn.softmax(scores / np.sqrt(len(scores)))},
        ),
        (
            "scores-zeroed",
            "You set the later scores to 0, but exp(0) is 1, so they still get some weight.",
            {"hide": np.multiply},
        ),
        (
            "zero-scores-hidden",
            "You hide every score that is 0, but an earlier step may really score 0. Go by the "
            "position, not the value.",
            {"hide": lambda scores, allowed: np.where(scores * allowed, scores, -np.inf)},
        ),
        (
            "nan",
            "You get NaN. If you multiply a mask by infinity, that is why: 0 times infinity has "
            "no value. Choose with `np.where` instead.",
            {"hide": lambda scores, allowed: scores + ~allowed * -np.inf},
        ),
        (
            "masked-too-late",
            "You zero the weights after the softmax. The rows no longer add up to 1, and what is "
            "left still depends on the future. Mask the scores first.",
            {"hide": "after"},
        ),
        (
            "wrong-axis",
            "Your columns add up to 1. Each query has a row, so the rows should.",
            {"weigh": by_columns},
        ),
        (
            "no-softmax",
            "You return the masked scores. Put them through softmax.",
            {"weigh": np.asarray},
        ),
    ),
    hints=[
        "Print `np.tri(4)`. Its ones are where a step is allowed to read.",
        "`np.where(allowed, scores, -np.inf)` keeps some scores and hides the others.",
    ],
)


def faulty_table(tokens: Array, grad_out: Array, n_tokens: int, **slip: Any) -> Any:
    tokens, grad_out = slip.get("take", lambda *pair: pair)(tokens, grad_out)
    table = np.zeros((slip.get("rows", lambda x, n: n)(tokens, n_tokens), grad_out.shape[2]))
    for token in np.unique(tokens):
        sequences, steps = np.nonzero(tokens == token)
        collect = slip.get("collect", lambda rows, sequences: rows.sum(axis=0))
        table[token] = collect(grad_out[sequences, steps], sequences)
    return table[np.unique(tokens)] if slip.get("only_used") else table


def embedding_gradient(tokens: Array, grad_out: Array, n_tokens: int) -> Array:
    return np.asarray(faulty_table(tokens, grad_out, n_tokens))


def tokens_and_gradients(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([[1, 0, 1]]), np.array([[[1.0], [2.0], [4.0]]]), 3
    yield np.array([[3, 0], [2, 3]]), distinct(rng, (2, 2, 1)), 4  # a gap among the tokens
    for n, steps, features, kinds in (2, 2, 2, 3), (2, 3, 1, 2), (3, 4, 2, 5), (4, 5, 3, 6):
        yield rng.integers(0, kinds, (n, steps)), distinct(rng, (n, steps, features)), kinds


EMBEDDING_GRADIENT = Function(
    id="embedding_gradient",
    reference=embedding_gradient,
    off_limits=[nn.Embedding],
    inputs=tokens_and_gradients,
    mistakes=variations(
        faulty_table,
        *either(
            "overwritten",
            "A token that is used more than once loses some of its gradients. They must add up. "
            "Even `table[tokens] += ...` adds only once for a repeated token: take one at a time.",
            "collect",
            lambda rows, sequences: rows[-1],
            lambda rows, sequences: sum(dict(zip(sequences, rows, strict=True)).values()),
        ),
        (
            "averaged",
            "You average the gradients of a token's uses. Where a value is used more than once, "
            "they add.",
            {"collect": lambda rows, sequences: rows.mean(axis=0)},
        ),
        (
            "features-merged",
            "You add the features together too. Each column of the table has its own gradient.",
            {"collect": lambda rows, sequences: rows.sum()},
        ),
        (
            "first-sequence-only",
            "You use only the first sequence. Every sequence of the batch shares the one table.",
            {"take": lambda tokens, grad: (tokens[:1], grad[:1])},
        ),
        (
            "divided-by-samples",
            "You divide by the number of sequences. The loss has done the averaging already.",
            {"take": lambda tokens, grad: (tokens, grad / len(grad))},
        ),
        (
            "token-0-skipped",
            "Row 0 gets no gradient. Token 0 is looked up like any other, and where it is only "
            "padding, the loss has already seen to that.",
            {"take": lambda tokens, grad: (tokens, grad * (tokens > 0)[..., None])},
        ),
        (
            "only-used-rows",
            "Your table has rows only for the tokens that appear. The others need theirs too, "
            "filled with zeros.",
            {"only_used": True},
        ),
        (
            "unused-rows-missing",
            "Your table stops at the highest token that was used. It needs all `n_tokens` rows.",
            {"rows": lambda tokens, n: tokens.max() + 1},
        ),
    ),
    hints=[
        "Start from zeros, in the shape of the table: `(n_tokens, features)`.",
        "Step t of sequence i was a copy of row `tokens[i, t]`, so that row gets `grad_out[i, t]`.",
    ],
)


def faulty_norm(x: Array, gamma: Array, beta: Array, **slip: Any) -> Any:
    over = {"axis": slip.get("axis", 2), "keepdims": slip.get("keepdims", True)}
    centred = x - slip.get("centre", 1) * x.mean(**over)
    spread = slip.get("spread", lambda var: np.sqrt(var + 1e-5))
    variance = x.var() if slip.get("one_variance") else x.var(ddof=slip.get("ddof", 0), **over)
    standard = centred / spread(variance)
    return slip.get("finish", lambda z, gamma, beta: gamma * z + beta)(standard, gamma, beta)


def layer_norm(x: Array, gamma: Array, beta: Array) -> Array:
    return np.asarray(faulty_norm(x, gamma, beta))


def steps_to_normalise(rng: np.random.Generator) -> Iterator[Args]:
    for shape in (1, 2, 3), (2, 2, 2), (3, 3, 3), (2, 4, 3), (3, 2, 5):
        x = distinct(rng, shape)
        x[-1, -1] = x[-1, -1] if shape[2] < 5 else 3  # a step with no spread at all
        yield x, quarters(rng, shape[2]) + 0.125, quarters(rng, shape[2])
    # So small a spread that the size of the tiny number matters.
    yield distinct(rng, (1, 2, 4)) / 1000, quarters(rng, 4), quarters(rng, 4)


LAYER_NORM = Function(
    id="layer_norm",
    reference=layer_norm,
    off_limits=[nn.LayerNorm],
    inputs=steps_to_normalise,
    mistakes=variations(
        faulty_norm,
        *either(
            "over-the-batch",
            "You standardise each feature over the samples, which is batch normalisation. Work "
            "along the features, which are the last axis.",
            "axis",
            0,
            (0, 1),
        ),
        *either(
            "over-the-steps",
            "Your mean and variance take in other steps, so each step learns of the future. Work "
            "along the features alone, which are the last axis.",
            "axis",
            1,
            (1, 2),
            None,
        ),
        (
            "no-keepdims",
            "Your means have lost an axis, so they line up with the wrong ones of `x`. Use "
            "`keepdims=True`.",
            {"keepdims": False},
        ),
        ("not-centred", "You don't subtract the mean.", {"centre": 0}),
        (
            "no-root",
            "You divide by the variance. Divide by its square root.",
            {"spread": lambda var: var + 1e-5},
        ),
        (
            "root-twice",
            "You take the root of the standard deviation, which is a root already. Use `x.var`.",
            {"spread": lambda var: np.sqrt(np.sqrt(var) + 1e-5)},
        ),
        (
            "one-variance-for-all",
            "You take one variance of the whole array. Each step needs its own, like its mean.",
            {"one_variance": True},
        ),
        (
            "no-epsilon",
            "A step whose features are all equal has a variance of 0. Add 1e-5 under the root.",
            {"spread": np.sqrt},
        ),
        *either(
            "wrong-epsilon",
            "Your tiny number is not the formula's. It is `1e-5`, and goes under the root.",
            "spread",
            lambda var: np.sqrt(var + 10e-5),
            lambda var: np.sqrt(var + 1e-8),
            lambda var: np.sqrt(var) + 1e-5,
        ),
        (
            "sample-variance",
            "Your variance divides by one less than the number of features. Use the plain mean "
            "of the squares.",
            {"ddof": 1},
        ),
        *either(
            "not-scaled-and-shifted",
            "After standardising, multiply by `gamma` and then add `beta`.",
            "finish",
            lambda z, gamma, beta: z,
            lambda z, gamma, beta: gamma * z,
            lambda z, gamma, beta: gamma * (z + beta),
            lambda z, gamma, beta: beta * z + gamma,
        ),
    ),
    hints=["`x.mean(axis=2, keepdims=True)` has one mean for each step, and `x.var` works alike."],
)


def split_heads(x: Array, heads: int) -> Array:
    return np.array(np.split(x, heads, axis=1))


SPLIT_HEADS = Function(
    id="split_heads",
    reference=split_heads,
    given=lambda x, heads: x.reshape(heads, len(x), -1),
    inputs=lambda rng: [
        (distinct(rng, (steps, heads * d)), heads)
        for steps, heads, d in [(2, 2, 2), (3, 2, 2), (3, 3, 3), (4, 2, 3), (5, 1, 4), (2, 4, 3)]
    ],
    mistakes=[
        Mistake(
            "steps-first",
            "Each step keeps its own numbers now, but the steps come first and the heads second. "
            "Swap those two axes.",
            lambda x, heads: x.reshape(len(x), heads, -1),
        ),
        Mistake(
            "columns-dealt-out",
            "You deal the columns out to the heads in turn, like cards. Each head takes a block "
            "of neighbouring columns.",
            lambda x, heads: np.array([x[:, head::heads] for head in range(heads)]),
        ),
        Mistake(
            "heads-overlap",
            "Each head starts just one column after the last, so they overlap. It should start "
            "`d` columns after.",
            lambda x, heads: np.array([x[:, i : i + x.shape[1] // heads] for i in range(heads)]),
        ),
        *spellings(
            "wrong-axes-swapped",
            "You cut the columns correctly, but the axes end up in the wrong order. It should be "
            "heads, steps, d.",
            lambda x, heads: x.reshape(len(x), heads, -1).T,
            lambda x, heads: x.reshape(len(x), heads, -1).swapaxes(1, 2),
            lambda x, heads: x.T.reshape(heads, -1, len(x)),
        ),
        Mistake(
            "still-reshaped",
            "The steps are still mixed up. `reshape` keeps the numbers in their reading order, so "
            "it can cut an axis in two, but never swap two axes.",
            lambda x, heads: x.T.reshape(heads, len(x), -1),
        ),
    ],
    hints=[
        "Try it on `np.arange(8).reshape(2, 4)` with two heads. Which numbers belong to step 0, "
        "and where do they end up?",
        "`x[:, 0:d]` is the first head's part. Or reshape to (steps, heads, d), and then use "
        "`.swapaxes(0, 1)`.",
    ],
)

FUTURE_LEAKS = Choice(
    id="future_leaks",
    reference="bde",
    mistakes=[
        Mistake(
            "positions-leak",
            "In (a), a position's vector is the same for every name, so it says nothing about "
            "the letters of this one.",
            "a",
        ),
        Mistake(
            "stacking-leaks",
            "In (c), the second block reads only earlier steps, and each of those has read only "
            "steps that are earlier still.",
            "c",
        ),
        Mistake(
            "recurrence-leaks",
            "In (f), a recurrent state is made from the steps so far, and from no others.",
            "f",
        ),
    ],
    hints=[
        "For each, imagine changing only the last letter. Can any number at the first step move?",
        "Look for anything that adds up over all the steps. A softmax has a sum in it too.",
    ],
)

SYMBOLS, PLACES = 10, 6


def shuffled_trials(rng: np.random.Generator) -> Iterator[Trial]:
    """One place stays put, and the others go round a cycle, so some must look ahead, some back."""
    cycle, sources = rng.permutation(PLACES)[1:], np.arange(PLACES)
    sources[cycle] = np.roll(cycle, 1)
    x = rng.integers(0, SYMBOLS, (1800, PLACES))
    swaps = np.array([rng.permutation(SYMBOLS) for _ in range(PLACES)])
    y = swaps[np.arange(PLACES), x[:, sources]]
    yield Trial((x[:1500], y[:1500], x[1500:]), shapes=(y[1500:].shape,), truth=y[1500:])


def crack_code(
    x_train: Array,
    y_train: Array,
    x_test: Array,
    middle: Callable[[], list[Any]] = lambda: [
        nn.Positions(PLACES, 32),
        nn.TransformerBlock(32, 4),
    ],
) -> Array:
    net = nn.Sequential(nn.Embedding(SYMBOLS, 32), *middle(), nn.Dense(32, SYMBOLS), seed=0)
    loss, adam = nn.CrossEntropy(), nn.Adam(0.01, clip=1)
    nn.train(net, x_train, y_train, loss=loss, optimizer=adam, epochs=6, progress=False)
    return net.predict(x_test)


def right_by_source(runs: Sequence[Run]) -> tuple[Array, Array, Array]:
    """The accuracies of the places whose digit comes from earlier, from there, and from later."""
    (x, y, _), (answers,), truth = runs[0]
    pairs = SYMBOLS * x[:, None, :] + y[:, :, None]
    # A place and its source show the fewest different pairs of tokens.
    kinds = np.count_nonzero(np.diff(np.sort(pairs, axis=0), axis=0), axis=0)
    ahead, right = kinds.argmin(axis=1) - np.arange(PLACES), np.mean(answers == truth, axis=0)
    return right[ahead < 0], right[ahead == 0], right[ahead > 0]


def only_looks_back(runs: Sequence[Run]) -> bool:
    earlier, _, later = right_by_source(runs)
    return bool(earlier.max() > 0.3 and later.max() < 0.2)


def only_looks_at_itself(runs: Sequence[Run]) -> bool:
    earlier, own, later = right_by_source(runs)
    return bool(own.min() > 0.98 and max(*earlier, *later) < 0.2)


CRACK_CODE = Goal(
    id="crack_code",
    reference=crack_code,
    trials=shuffled_trials,
    measure=accurate_enough,
    seconds=60,
    points=3,
    mistakes=[
        Mistake(
            "wrong-shape",
            f"There should be one number for each token of `x_test`. {LOGITS_FOR_CLASSES}",
            lambda x_train, y_train, x_test: np.zeros((*x_test.shape, SYMBOLS)),
            lambda runs: False,
        ),
        Mistake(
            "cannot-look-ahead",
            "You beat guessing only at the places whose digit comes from no further on. A "
            "causal mask or a recurrent layer can't look ahead, and here the whole row is given.",
            partial(
                crack_code,
                middle=lambda: [nn.Positions(PLACES, 32), nn.TransformerBlock(32, 4, causal=True)],
            ),
            only_looks_back,
        ),
        Mistake(
            "steps-apart",
            "You get right only one place. The others need a token from elsewhere in the row, so "
            "the steps must read one another: check that there is attention, and train for longer.",
            partial(crack_code, middle=lambda: [nn.Positions(PLACES, 32), nn.Dense(32, 32)]),
            only_looks_at_itself,
        ),
        Mistake(
            "no-learning",
            "That is no better than guessing. Check that the network you train is the one that "
            "predicts, and try a learning rate near 0.01.",
            lambda x_train, y_train, x_test: np.zeros_like(x_test),
            lambda runs: fraction_right(runs) < 0.13,
        ),
        Mistake(
            "no-positions",
            "You beat guessing, but not by much, as attention does when it can't tell the places "
            "apart. Check that `Positions` come before the attention, and train for longer.",
            partial(crack_code, middle=lambda: [nn.SelfAttention(32)]),
            lambda runs: fraction_right(runs) < 0.35,
        ),
        Mistake(
            "fetched-but-not-swapped",
            "You are part of the way there. One head can fetch a digit, but the swap depends on "
            "the digit and the place together, which is work for an MLP. Use a whole transformer "
            "block, and if you have one, train for longer.",
            partial(crack_code, middle=lambda: [nn.Positions(PLACES, 32), nn.SelfAttention(32)]),
            lambda runs: fraction_right(runs) >= 0.35,
        ),
    ],
    hints=[
        "Each step has two jobs: to fetch a digit from another place, and to swap it in its own "
        "way. Which part of a transformer does which? Must a step be able to look ahead?",
        "Use an embedding of the 10 tokens, positions for the 6 steps, a transformer block with "
        "no mask, and a dense layer with 10 outputs. Try `ann.Adam(0.01)` and six epochs.",
    ],
)

EXERCISES = (
    LOOKUP_BY_HAND,
    DOT_ATTENTION,
    CAUSAL_MAP,
    EMBEDDING_GRADIENT,
    LAYER_NORM,
    SPLIT_HEADS,
    FUTURE_LEAKS,
    CRACK_CODE,
)
