"""The checks for an assignment of your own. Students never get this file.

Each exercise's `id` is the name of its answer in solutions.ipynb. There is one of each kind here:
change them, and run `annlab validate` on this folder.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from annlab.arrays import Array
from annlab.checks import ByHand, Choice, Function, Goal, Mistake, Run, Trial, Written


def hinge_loss(scores: Array, labels: Array) -> float:
    return float(np.maximum(0, 1 - labels * scores).mean())


def scores_and_labels(rng: np.random.Generator) -> Iterator[tuple[Array, Array]]:
    """Draw from `rng`: the handout checks one draw, and grading uses another that is secret."""
    yield np.array([2.0, 0.5]), np.array([1, -1])  # a small case makes the feedback easy to read
    for n in 1, 3, 4, 7, 20:
        yield rng.normal(0, 2, n).round(1), rng.choice([-1, 1], n)


# A function must agree with its reference. A mistake is a wrong answer that you expect: a student
# whose answer behaves like it is given its explanation, and is counted under its name.
HINGE_LOSS = Function(
    id="hinge_loss",
    reference=hinge_loss,
    inputs=scores_and_labels,
    points=2,
    mistakes=[
        Mistake(
            "summed",
            "You add up the samples' losses. The task asks for their mean.",
            lambda scores, labels: np.maximum(0, 1 - labels * scores).sum(),
        ),
        Mistake(
            "no-floor",
            "A sample that is far on the right side lowers your loss. It should just cost nothing.",
            lambda scores, labels: (1 - labels * scores).mean(),
        ),
    ],
    hints=["Work out `labels * scores` first. Where is it large?"],
)

# A number or an array that is worked out on paper.
HINGE_BY_HAND = ByHand(
    id="hinge_by_hand",
    reference=1.25,
    mistakes=[Mistake("label-ignored", "The label is -1, so a positive score is bad news.", 0.75)],
    hints=["Multiply the score by the label."],
)

# Every wrong letter needs a mistake that explains it.
HINGE_SLOPE = Choice(
    id="hinge_slope",
    reference="b",
    mistakes=[
        Mistake(
            "every-sample", "Look at the loss where the margin is above 1. Is it sloping?", "a"
        ),
        Mistake("errors-only", "A sample can be on the right side and still have a loss.", "c"),
    ],
    hints=["Sketch the loss against `label * score`."],
)


def fit_line(x: Array, labels: Array) -> Array:
    w: Array = x[labels == 1].mean(axis=0) - x[labels == -1].mean(axis=0)
    return w


def two_clouds(rng: np.random.Generator) -> Iterator[Trial]:
    """The answer is given 100 points. The other 300 are kept back, to judge it on."""
    for _ in range(3):
        labels, angle = rng.choice([-1, 1], 400), rng.uniform(0, 2 * np.pi)
        x = rng.normal(size=(400, 2)) + 2 * np.outer(labels, [np.cos(angle), np.sin(angle)])
        yield Trial((x[:100], labels[:100]), shapes=((2,),), truth=(x[100:], labels[100:]))


def accuracy(runs: Sequence[Run]) -> float:
    return float(np.mean([np.sign(run.truth[0] @ run.values[0]) == run.truth[1] for run in runs]))


def accurate(runs: Sequence[Run]) -> tuple[bool, str]:
    return accuracy(runs) >= 0.93, f"You get {accuracy(runs):.1%} right; 93% is needed."


# A goal has many right answers, so `measure` judges how well one works. It goes into the handout,
# with whatever it calls, and so do the symptoms. None of them may call the reference.
FIT_LINE = Goal(
    id="fit_line",
    reference=fit_line,
    trials=two_clouds,
    measure=accurate,
    points=3,
    mistakes=[
        Mistake(
            "backwards",
            "Your weights point the wrong way. Check the sign of your step.",
            lambda x, labels: -fit_line(x, labels),
            symptom=lambda runs: accuracy(runs) < 0.1,
        )
    ],
    hints=["Start from zeros, and step down the slope of the hinge loss."],
)

# You mark this one yourself, in the marks.csv that `annlab grade` writes.
WHY_MARGIN = Written(id="why_margin", points=3)

EXERCISES = [HINGE_LOSS, HINGE_BY_HAND, HINGE_SLOPE, FIT_LINE, WHY_MARGIN]
