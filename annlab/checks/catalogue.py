"""The course's lessons and exercises, in order."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from annlab.checks.exercise import Exercise
from annlab.checks.lessons import (
    activations,
    adversarial,
    artificial_neuron,
    attention,
    autoencoders,
    backpropagation,
    biological_neuron,
    convolution,
    convolutional_networks,
    hopfield,
    losses,
    multilayer,
    perceptron,
    project,
    radial_basis,
    recurrent,
    self_organising,
    training,
    warm_up,
    wide_and_deep,
)
from annlab.checks.verdict import Verdict


@dataclass(frozen=True)
class Lesson:
    """`stem` is the name of its notebook in each of lessons/, exercises/ and solutions/."""

    stem: str
    title: str
    exercises: Sequence[Exercise]

    @property
    def number(self) -> str:
        return self.stem[:2]


LESSONS: Sequence[Lesson] = (
    Lesson("00_warm_up", "Warm-up", warm_up.EXERCISES),
    Lesson("01_biological_neuron", "The biological neuron", biological_neuron.EXERCISES),
    Lesson("02_artificial_neuron", "The artificial neuron", artificial_neuron.EXERCISES),
    Lesson("03_perceptron", "The perceptron", perceptron.EXERCISES),
    Lesson("04_activations", "Activations", activations.EXERCISES),
    Lesson("05_multilayer_perceptron", "The multilayer perceptron", multilayer.EXERCISES),
    Lesson("06_softmax_and_loss", "Softmax and loss", losses.EXERCISES),
    Lesson("07_backpropagation", "Backpropagation", backpropagation.EXERCISES),
    Lesson("08_training_well", "Training well", training.EXERCISES),
    Lesson("09_wide_against_deep", "Wide against deep", wide_and_deep.EXERCISES),
    Lesson("10_convolution", "Convolution and pooling", convolution.EXERCISES),
    Lesson("11_convolutional_networks", "Convolutional networks", convolutional_networks.EXERCISES),
    Lesson("12_autoencoders", "Autoencoders", autoencoders.EXERCISES),
    Lesson("13_radial_basis_functions", "Radial basis functions", radial_basis.EXERCISES),
    Lesson("14_self_organising_maps", "Self-organising maps", self_organising.EXERCISES),
    Lesson("15_hopfield_networks", "Hopfield networks", hopfield.EXERCISES),
    Lesson("16_recurrent_networks", "Recurrent networks", recurrent.EXERCISES),
    Lesson("17_attention", "Attention", attention.EXERCISES),
    Lesson("18_adversarial_networks", "Adversarial networks", adversarial.EXERCISES),
    Lesson("19_your_own_project", "Your own project", project.EXERCISES),
)

EXERCISES = {exercise.id: exercise for lesson in LESSONS for exercise in lesson.exercises}
EXERCISES[warm_up.DEMONSTRATION.id] = warm_up.DEMONSTRATION


def find(id: str) -> Exercise:
    """The course's exercise called `id`."""
    if not isinstance(id, str):
        raise TypeError('the exercise\'s name comes first, in quotation marks: ("step", step)')
    if id not in EXERCISES:
        close = difflib.get_close_matches(id, EXERCISES, n=1)
        suggestion = f" Did you mean {close[0]!r}?" if close else ""
        suggestion += " In a teacher's handout, run the first cell first."
        raise ValueError(f"There is no exercise called {id!r}.{suggestion}")
    return EXERCISES[id]


def evaluate(id: str, answer: Any) -> Verdict:
    """The verdict on `answer` to the exercise `id`, without showing or recording it."""
    return find(id).evaluate(answer)
