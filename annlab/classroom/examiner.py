"""Deciding whether an answer earns its points, on inputs that the student has not seen."""

from collections.abc import Callable
from dataclasses import replace

from annlab.checks import Exercise, Function, Goal, Verdict
from annlab.checks.exercise import CodeExercise
from annlab.runner.question import Question
from annlab.runner.sitting import STOPS

PUBLIC = 0  # the seed of `ann.check`
SECOND_CHANCES = 4


class Examiner:
    """Everyone in a class is asked the same questions."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.questions: dict[tuple[str, int], Question] = {}

    def question(self, exercise: Exercise, seed: int) -> Question:
        if (exercise.id, seed) not in self.questions:
            self.questions[exercise.id, seed] = Question(exercise, seed)
        return self.questions[exercise.id, seed]

    def __call__(self, exercise: Exercise, put: Callable[[Question], Verdict]) -> Verdict:
        """The secret inputs decide. The evidence comes from the public ones, so none leaks.

        A function has to be right for both, in case the secret ones happen to miss its mistake.
        """
        secret = put(self.question(exercise, self.seed))
        if not isinstance(exercise, CodeExercise):
            return secret
        stopped = secret.mistake in (finding.name for finding in STOPS.values())
        if (
            (secret.passed and not isinstance(exercise, Function))
            or stopped
            or not secret.attempted
        ):
            return replace(secret, evidence=())
        public = put(self.question(exercise, PUBLIC))
        if not public.passed:
            shown = tuple(row for row in public.evidence if not row[0].startswith("expected"))
            return replace(public, evidence=shown)
        if secret.passed:
            return replace(secret, evidence=())
        # It reached the goal at home. One unlucky draw of the data is no reason to fail it.
        for chance in range(1, SECOND_CHANCES + 1) if isinstance(exercise, Goal) else ():
            if (another := put(self.question(exercise, self.seed + chance))).passed:
                return another
        named = secret.explanation if secret.mistake or isinstance(exercise, Goal) else ""
        explanation = "It is right for the inputs that `ann.check` tries, but not for new ones."
        return Verdict(exercise.id, False, "visible-cases-only", f"{explanation} {named}".strip())
