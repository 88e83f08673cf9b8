"""Exercises for lesson 18."""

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
from annlab.checks.observe import Args
from annlab.models import train_gan
from annlab.models.contest import Contest

LIBRARY_LOSSES = [nn.BinaryCrossEntropy, nn.binary_cross_entropy]
SIGMOID_TWICE = "You multiply by the sigmoid's slope, but p − 1 is already the slope for the logit."


def discriminator_loss(real_logits: Array, fake_logits: Array) -> float:
    labels = np.repeat([1.0, 0.0], len(real_logits))
    return nn.BinaryCrossEntropy().value(np.append(real_logits, fake_logits), labels)


def faulty_judging(real_logits: Array, fake_logits: Array, **slip: Any) -> Any:
    squash, log = slip.get("squash", nn.sigmoid), slip.get("log", np.log)
    real, fake = slip.get("surprises", lambda p, q: (p, 1 - q))(
        squash(real_logits), squash(fake_logits)
    )
    combine = slip.get("combine", np.mean)
    real_share, fake_share = slip.get("shares", (0.5, 0.5))
    return -real_share * combine(log(real)) - fake_share * combine(log(fake))


DISCRIMINATOR_LOSS = Function(
    id="discriminator_loss",
    reference=discriminator_loss,
    off_limits=LIBRARY_LOSSES,
    inputs=lambda rng: [
        *((quarters(rng, n), quarters(rng, n)) for n in (1, 2, 3, 4, 7, 12)),
        tuple(rng.integers(1, 8, (2, 3)) / 8),  # logits that could pass for probabilities
    ],
    mistakes=variations(
        faulty_judging,
        (
            "labels-swapped",
            "You give the real samples the label 0 and the fakes 1. It is the other way round.",
            {"surprises": lambda p, q: (1 - p, q)},
        ),
        (
            "fakes-called-real",
            "You use −ln p for the fakes too. Their label is 0, so theirs is −ln(1 − p).",
            {"surprises": lambda p, q: (p, q)},
        ),
        *either(
            "one-minus-outside",
            "For the fakes you have 1 − ln p. The subtraction goes inside: ln(1 − p).",
            "surprises",
            lambda p, q: (p, np.e / q),
            lambda p, q: (p, q / np.e),
        ),
        (
            "one-minus-the-logit",
            "For the fakes you take the logit from 1. It is the probability that is taken from 1, "
            "so the sigmoid comes first.",
            {"surprises": lambda p, q: (p, nn.sigmoid(1 - np.log(q / (1 - q))))},
        ),
        (
            "mean-before-log",
            "You average the probabilities, and then take the logarithm. Find each sample's loss "
            "first, and average those.",
            {"log": lambda p: np.log(p.mean())},
        ),
        *either(
            "one-sign-lost",
            "One group's loss has lost its minus sign. Both −ln p and −ln(1 − p) are positive: "
            "check your brackets.",
            "shares",
            *((0.5, -0.5), (-0.5, 0.5), (1, -1)),
        ),
        *either(
            "one-group-halved",
            "You halve only one group's mean. Put brackets round the sum of the two.",
            "shares",
            *((1, 0.5), (0.5, 1)),
        ),
        (
            "no-sigmoid",
            "You take logarithms of the logits. Turn them into probabilities first.",
            {"squash": np.asarray},
        ),
        (
            "means-added",
            "You add the two groups' means, as many texts do. Here the loss is the mean over all "
            "the samples, which is half of that.",
            {"shares": (1, 1)},
        ),
        ("sum-for-mean", "You add up the samples' losses. Take their mean.", {"combine": np.sum}),
        *either("wrong-base", "Use the natural logarithm, `np.log`.", "log", np.log2, np.log10),
    ),
    hints=[
        "`ann.sigmoid` turns a logit into p. A real sample costs −ln p, and a fake −ln(1 − p).",
        "If both logits are 0, the result should be ln 2, about 0.693.",
    ],
)


def generator_loss(fake_logits: Array) -> tuple[float, Array]:
    loss, labels = nn.BinaryCrossEntropy(), np.ones_like(fake_logits)
    return loss.value(fake_logits, labels), loss.slope(fake_logits, labels)


def faulty_forging(fake_logits: Array, **slip: Any) -> tuple[Any, Array]:
    p = fake_logits if slip.get("raw") else nn.sigmoid(fake_logits)
    losses, slopes = (
        slip.get("loss", lambda p: -np.log(p))(p),
        slip.get("slope", lambda p: p - 1)(p),
    )
    return slip.get("combine", np.mean)(losses), slopes / slip.get("count", len)(p)


GENERATOR_LOSS = Function(
    id="generator_loss",
    reference=generator_loss,
    off_limits=LIBRARY_LOSSES,
    returns=("loss", "grad_logits"),
    inputs=lambda rng: [(quarters(rng, n),) for n in (1, 2, 3, 4, 7, 12)],
    mistakes=[
        Mistake(
            "saturating",
            "That is the saturating loss, whose slope vanishes for bad fakes. Use −ln p.",
            lambda z: faulty_forging(z, loss=lambda p: np.log(1 - p), slope=np.negative),
        ),
        Mistake(
            "helps-the-discriminator",
            "You give the fakes the label 0, so the generator would learn to be caught. In its "
            "own step, their label is 1.",
            lambda z: faulty_forging(z, loss=lambda p: -np.log(1 - p), slope=np.asarray),
        ),
        Mistake(
            "slopes-averaged",
            "You return one slope, the mean of them all. Each logit needs its own: divide by "
            "their number, but don't add them up.",
            lambda z: (generator_loss(z)[0], generator_loss(z)[1].sum()),
        ),
        *variations(
            faulty_forging,
            (
                "gradient-not-averaged",
                "The loss is a mean, so each logit's slope must be divided by their number.",
                {"count": lambda p: 1},
            ),
            ("no-sigmoid", "You use the logits as p. Put them through the sigmoid.", {"raw": True}),
            ("sum-for-mean", "You add up the fakes' losses. Take their mean.", {"combine": np.sum}),
            (
                "loss-sign",
                "Your loss is ln p, which is lowest for the worst fakes. It needs a minus sign.",
                {"loss": np.log},
            ),
            (
                "gradient-sign",
                "Raising a fake's logit lowers this loss, so the slope is negative: p minus 1.",
                {"slope": lambda p: 1 - p},
            ),
            (
                "slope-for-p",
                "−1 / p is the slope for the probability. Go on through the sigmoid, to the logit.",
                {"slope": lambda p: -1 / p},
            ),
            (
                "no-brackets",
                "You divide only the 1 by the number of fakes. Put brackets round p − 1.",
                {"slope": lambda p: len(p) * p - 1},
            ),
            (
                "sigmoid-twice",
                SIGMOID_TWICE,
                {"slope": lambda p: (p - 1) * p * (1 - p)},
            ),
            (
                "slope-for-label-zero",
                "Your slope is p, which is that for a label of 0. In the generator's step the "
                "label is 1, and the slope is p minus the label.",
                {"slope": np.asarray},
            ),
            (
                "saturating-slope",
                "−p is the slope of the saturating loss. This one's is p minus the label.",
                {"slope": np.negative},
            ),
        ),
    ],
    hints=[
        "It is the binary cross-entropy, with a label of 1 for every fake.",
        "For one sample, the slope for the logit is p minus the label. What does a mean do to it?",
    ],
)

REAL, FAKE = np.array([50, 30, 20, 0]), np.array([20, 60, 100, 20])

BEST_DISCRIMINATOR = ByHand(
    id="best_discriminator",
    reference=(REAL / 100) / (REAL / 100 + FAKE / 200),
    within=0.006,
    mistakes=[
        Mistake(
            "counts-for-shares",
            "The table has twice as many fakes as real samples, but training shows equally many "
            "of each. Turn each row into shares first.",
            REAL / (REAL + FAKE),
        ),
        *spellings(
            "probability-of-fake",
            "Those are probabilities of being fake. The discriminator gives that of being real.",
            FAKE / (2 * REAL + FAKE),
            FAKE / (REAL + FAKE),
        ),
        *spellings(
            "odds",
            "You divide the real by the fake. Divide by the real and the fake together.",
            2 * REAL / FAKE,
            REAL / FAKE,
        ),
        Mistake(
            "scaled-the-wrong-way",
            "You make the fakes count for still more. There are twice as many already, so halve "
            "their row.",
            REAL / (REAL + 2 * FAKE),
        ),
        *spellings(
            "percentages",
            "Those are percentages. Give probabilities, between 0 and 1.",
            *(np.round(100 * REAL / (REAL + FAKE / 2), digits) for digits in (0, 1, 2)),
        ),
        Mistake(
            "fakes-ignored",
            "Those are the shares of the real data. The answer depends on the fakes too.",
            REAL / 100,
        ),
    ],
    hints=[
        "Suppose that it is shown 100 real samples and 100 fakes. How many of each land on A?",
        "Of all that land on A, what fraction is real?",
    ],
)


def generator_gradients(z: Array, w: Array, b: Array, v: Array, c: float) -> tuple[Array, Array]:
    _, grad_logits = generator_loss((z @ w + b) @ v + c)
    grad_fake = np.outer(grad_logits, v)
    return z.T @ grad_fake, grad_fake.sum(axis=0)


def faulty_gradients(
    z: Array, w: Array, b: Array, v: Array, c: float, **slip: Any
) -> tuple[Array, Array]:
    fake = z @ w + slip.get("b_factor", 1) * b
    _, grad_logits = faulty_forging(fake @ v + slip.get("c_factor", 1) * c, **slip)
    grad_fake = np.outer(grad_logits, slip.get("through", np.asarray)(v))
    return z.T @ grad_fake, slip.get("gather", np.sum)(grad_fake, axis=0)


def two_players(rng: np.random.Generator) -> Iterator[Args]:
    for n, noise, features in (1, 1, 2), (2, 1, 2), (2, 2, 2), (3, 2, 4), (4, 3, 2), (5, 3, 3):
        shapes = (n, noise), (noise, features), features, features, 1
        *arrays, c = (quarters(rng, shape, 1) for shape in shapes)
        yield *arrays, float(c[0])


GENERATOR_GRADIENTS = Function(
    id="generator_gradients",
    reference=generator_gradients,
    returns=("grad_w", "grad_b"),
    inputs=two_players,
    points=2,
    mistakes=variations(
        faulty_gradients,
        (
            "discriminator-skipped",
            "Your gradient jumps over the discriminator. On the way from a logit back to a "
            "feature of the fake, it is multiplied by that feature's weight in `v`.",
            {"through": np.ones_like},
        ),
        (
            "helps-the-discriminator",
            "You give the fakes the label 0. In the generator's step, their label is 1.",
            {"slope": np.asarray},
        ),
        (
            "saturating",
            "You start from −p, the slope of the saturating loss. Start from p − 1.",
            {"slope": np.negative},
        ),
        (
            "gradient-sign",
            "Your gradients point the other way. The slope for a logit is p − 1, not 1 − p.",
            {"slope": lambda p: 1 - p},
        ),
        (
            "sigmoid-twice",
            SIGMOID_TWICE,
            {"slope": lambda p: (p - 1) * p * (1 - p)},
        ),
        (
            "not-averaged",
            "The loss is a mean over the fakes, so divide by their number.",
            {"count": lambda p: 1},
        ),
        (
            "bias-averaged-twice",
            "You divide `grad_b` by the number of fakes twice. Add up its rows.",
            {"gather": np.mean},
        ),
        (
            "only-bias-averaged",
            "`grad_b` is right, but `grad_w` is a sum over the fakes. Divide it by their number.",
            {"count": lambda p: 1, "gather": np.mean},
        ),
        (
            "no-sigmoid",
            "You take 1 from the logit itself. The slope is p − 1, where p is the logit's sigmoid.",
            {"slope": lambda p: np.log(p / (1 - p)) - 1},
        ),
        ("no-b", "You leave `b` out of the forward pass.", {"b_factor": 0}),
        ("no-c", "You leave `c` out of the forward pass.", {"c_factor": 0}),
    ),
    hints=[
        "Go forward to p. Then find the gradient for the logits, shape (n,), and from it the "
        "gradient for the fakes, shape (n, features).",
        "`np.outer(grad_logits, v)` is the fakes' gradient. The rest is the backward pass of a "
        "dense layer, from lesson 07.",
    ],
)


def judging_batch(real: Array, fake: Array, order: Array) -> tuple[Array, Array]:
    return np.vstack([real, fake])[order], np.repeat([1, 0], [len(real), len(fake)])[order]


def faulty_batch(real: Array, fake: Array, order: Array, **slip: Any) -> tuple[Array, Array]:
    labels = np.repeat(slip.get("labels", [1, 0]), [len(real), len(fake)])
    shuffled = slip.get("shuffled", "samples labels")
    samples = np.vstack([real, fake])[order if "samples" in shuffled else slice(None)]
    places = slip.get("places", np.asarray)(order)
    return samples, labels[places if "labels" in shuffled else slice(None)]


def batches(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([[1.0, 2.0]]), np.array([[7.0, 8.0]]), np.array([1, 0])
    yield *np.split(distinct(rng, (4, 2)), 2), np.array([1, 2, 3, 0])  # not its own undoing
    for n, features in (2, 1), (2, 3), (3, 2), (6, 2), (8, 3):
        yield *np.split(distinct(rng, (2 * n, features)), 2), rng.permutation(2 * n)


JUDGING_BATCH = Function(
    id="judging_batch",
    reference=judging_batch,
    given=partial(faulty_batch, shuffled="samples"),
    returns=("samples", "labels"),
    inputs=batches,
    mistakes=variations(
        faulty_batch,
        (
            "not-shuffled",
            "The labels match now, but only because nothing is shuffled. Put both in `order`.",
            {"shuffled": ""},
        ),
        (
            "only-labels-shuffled",
            "Now the labels are shuffled, and the samples are not. They must move together.",
            {"shuffled": "labels"},
        ),
        (
            "labels-swapped",
            "Your real samples have the label 0 and your fakes 1. It is the other way round.",
            {"labels": [0, 1]},
        ),
        (
            "swapped-and-unshuffled",
            "The labels were the right way round: real 1 and fake 0. Follow one real sample "
            "through the function, and see which label it ends up beside.",
            {"labels": [0, 1], "shuffled": "samples"},
        ),
        (
            "order-undone",
            "Assigning to `labels[order]` sends each label to a place, whereas the samples are "
            "fetched from those places. Reorder both in the same way.",
            {"places": np.argsort},
        ),
    ),
    hints=[
        "Follow one real sample through the function. Which label does it end up beside?",
        "Whatever reorders the samples must reorder the labels in the same way.",
    ],
)

SIGNS_OF_COLLAPSE = Choice(
    id="signs_of_collapse",
    reference="bd",
    mistakes=[
        Mistake(
            "quality-for-variety",
            "In (a), a generator that draws one perfect 7 every time scores 100%, and so does a "
            "perfect generator. The score can't tell them apart.",
            "a",
        ),
        Mistake(
            "balance-for-collapse",
            "A collapsed GAN can have the losses in (c), as the lesson's panel does. But so does "
            "a perfect one, so they are no evidence either way.",
            "c",
        ),
        Mistake(
            "generator-is-a-function",
            "Every generator does (e). It is a function, and all its variety comes from the noise.",
            "e",
        ),
    ],
    hints=[
        "Collapse is a lack of variety, and not of quality.",
        "For each one, ask whether a perfect generator would show it too.",
    ],
)

HIDDEN, ON_CIRCLE_NEEDED, LEAST_SHARE = 32, 0.6, 0.05


def train_forger(x: Array, **slip: Any) -> tuple[Array, ...]:
    """The loop as a learner would write it, from layers and optimisers."""
    rng, loss, n = np.random.default_rng(0), nn.BinaryCrossEntropy(), 64
    generator = nn.Sequential(nn.Dense(2, HIDDEN), nn.ReLU(), nn.Dense(HIDDEN, 2), seed=0)
    inner = nn.Dense(2, 32), nn.ReLU(), nn.Dense(32, 32), nn.ReLU(), nn.Dense(32, 1)
    discriminator = nn.Sequential(*inner, seed=1)
    g_optimizer, d_optimizer = nn.Adam(0.01, beta1=0.5), nn.Adam(0.01, beta1=0.5)
    labels, steps = np.repeat([[1.0], [0.0]], n, axis=0), slip.get("steps", 2000)
    for step in range(steps):
        fake = generator.forward(rng.normal(size=(n, 2)))
        both = np.vstack([x[rng.integers(len(x), size=n)], fake])
        discriminator.backward(loss.slope(discriminator.forward(both), labels))
        d_optimizer.step(discriminator, nn.cosine_decay(step / steps))
        slope = loss.slope(discriminator.forward(fake), np.full((n, 1), slip.get("label", 1.0)))
        generator.backward(discriminator.backward(slope))
        g_optimizer.step(generator, nn.cosine_decay(step / steps))
    return tuple(value for value, _ in generator.parameters())


def circles(rng: np.random.Generator) -> Iterator[Trial]:
    """Thin and varied, so that weights learnt by heart miss. Larger ones invite collapse."""
    shapes = (2, HIDDEN), (HIDDEN,), (HIDDEN, 2), (2,)
    for _ in range(3):
        centre, radius = complex(*rng.uniform(-0.25, 0.25, 2)), rng.uniform(0.7, 1.5)
        points = centre + rng.normal(radius, 0.05, 1500) * np.exp(2j * np.pi * rng.random(1500))
        x = np.column_stack([points.real, points.imag])
        yield Trial((x,), shapes, truth=(centre, radius, rng.normal(size=(2000, 2))))


def fakes_of(run: Run) -> Array:
    """As complex numbers, measured from the circle's centre."""
    _, (w1, b1, w2, b2), (centre, _, noise) = run
    fakes: Array = (nn.relu(noise @ w1 + b1) @ w2 + b2) @ [1, 1j] - centre
    return fakes


def quarters_covered(run: Run) -> Array:
    """The fraction of the fakes that lies on each quarter of the circle."""
    fakes = fakes_of(run)
    on_circle = fakes[np.abs(np.abs(fakes) - run.truth[1]) < 0.15]
    counts: Array = np.histogram(np.angle(on_circle), 4, (-np.pi, np.pi))[0]
    return counts / len(fakes)


def standing(shares: Array) -> float:
    """1 or more if both goals are reached."""
    return float(min(shares.sum() / ON_CIRCLE_NEEDED, shares.min() / LEAST_SHARE))


def middle(runs: Sequence[Run]) -> Run:
    """Even a sound loop loses a game now and then, so the worst of the three doesn't count."""
    return sorted(runs, key=lambda run: standing(quarters_covered(run)))[1]


def shares_of(runs: Sequence[Run]) -> Array:
    return quarters_covered(middle(runs))


def convincing(runs: Sequence[Run]) -> tuple[bool, str]:
    shares = shares_of(runs)
    return standing(shares) >= 1, (
        f"In your second-best run, {shares.sum():.0%} of your fakes are on the circle, and "
        f"{shares.min():.0%} on its emptiest quarter; {ON_CIRCLE_NEEDED:.0%} and "
        f"{LEAST_SHARE:.0%} are needed."
    )


def fixed_generator(spread: float, centre: Array) -> tuple[Array, ...]:
    """Weights for centre + spread × noise. A large bias keeps the ReLUs from cutting anything."""
    w1 = np.eye(2, HIDDEN)
    return w1, np.full(HIDDEN, 10.0), spread * w1.T, centre - 10 * spread


def lost_game(
    name: str, explanation: str, symptom: Callable[[Sequence[Run]], Any], **slip: Any
) -> Mistake:
    return Mistake(name, explanation, partial(train_forger, **slip), symptom)


ONE_BATCH = (
    "A second `backward` replaces the gradients of the first, so give the discriminator its real "
    "samples and its fakes in one batch."
)

TRAIN_FORGER = Goal(
    id="train_forger",
    reference=train_forger,
    off_limits=[train_gan, Contest],
    returns=("w1", "b1", "w2", "b2"),
    trials=circles,
    measure=convincing,
    seconds=60,
    points=3,
    mistakes=[
        lost_game(
            "generator-untrained",
            "Your generator's biases are still 0, so it has not taken a step. After its backward "
            "pass, call its own optimiser's `step`.",
            lambda runs: not runs[0].values[1].any(),
            steps=0,
        ),
        lost_game(
            "no-pull",
            "Hardly any of your fakes are on the circle, so nothing is drawing them there. Check "
            "the labels: real 1 and fake 0 in the discriminator's step, and fake 1 in the "
            "generator's. Check too that the discriminator takes its own step, and that it has a "
            f"hidden layer, since no straight line can pick out a circle. {ONE_BATCH}",
            lambda runs: shares_of(runs).sum() < 0.05,
            label=0.0,
            steps=300,
        ),
        Mistake(
            "collapsed",
            "Your fakes have collapsed onto a part of the circle. Draw fresh noise for every step, "
            "and keep the players in balance: try a rate of 0.01 for both.",
            lambda x: fixed_generator(0.02, x[np.argsort(np.hypot(*(x - x.mean(0)).T))[750]]),
            lambda runs: (
                shares_of(runs).sum() >= ON_CIRCLE_NEEDED or fakes_of(middle(runs)).std() < 0.3
            ),
        ),
        Mistake(
            "too-scattered",
            "Your fakes are spread out, but have not gathered on the circle. Check both steps "
            "against the lesson's table, that your noise is `rng.normal`, and that the "
            "discriminator has a hidden layer. Then try more steps, with a `factor` that glides "
            f"to 0. {ONE_BATCH}",
            lambda x: fixed_generator(1, x.mean(axis=0)),
            lambda runs: shares_of(runs).sum() < ON_CIRCLE_NEEDED,
        ),
    ],
    hints=[
        "Step 1 is ordinary training: `logits = discriminator.forward(both)`, then "
        "`discriminator.backward(loss.gradient(logits, labels))`, then its optimiser's `step`.",
        "In step 2, run the discriminator forward on the fakes alone, with labels of 1. Its "
        "`backward` returns the fakes' gradient: hand that to `generator.backward`.",
        "2,000 steps of 64 real samples and 64 fakes are enough, with a discriminator of "
        "2-32-32-1, and rates that glide to 0: `ann.cosine_decay(step / 2000)` is the factor.",
    ],
)

EXERCISES = (
    DISCRIMINATOR_LOSS,
    GENERATOR_LOSS,
    BEST_DISCRIMINATOR,
    GENERATOR_GRADIENTS,
    JUDGING_BATCH,
    SIGNS_OF_COLLAPSE,
    TRAIN_FORGER,
)
