"""Exercises for lesson 01."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from annlab.arrays import Array
from annlab.checks.by_hand import ByHand, Choice
from annlab.checks.exercise import Mistake, spellings, variations
from annlab.checks.function import Function
from annlab.checks.goal import Goal, Run, Trial
from annlab.checks.inputs import quarter
from annlab.checks.observe import Args
from annlab.neurons import count_spikes, euler_step
from annlab.neurons.spiking import upward_crossings


def membranes(rng: np.random.Generator) -> Iterator[Args]:
    yield -60.0, 3.0, 2.0, 10.0, -65.0, 5.0
    yield -70.0, 0.0, 0.5, 4.0, -70.0, 10.0
    for _ in range(12):
        v, v_rest = rng.integers(-80, -45, 2).tolist()
        dt, tau = float(rng.choice([0.25, 0.5, 2])), float(rng.choice([4, 5, 8, 20]))
        yield float(v), quarter(rng), dt, tau, float(v_rest), float(rng.integers(2, 40))


def faulty_euler(
    v: float, current: float, dt: float, tau: float, v_rest: float, resistance: float, **slip: float
) -> float:
    leak = slip.get("leak", -1) * (v - slip.get("rest", 1) * v_rest)
    drive = slip.get("drive", 1) * resistance ** slip.get("resistance_power", 1) * current
    change = (leak + drive) * dt ** slip.get("dt_power", 1) * tau ** slip.get("tau_power", -1)
    return float(slip.get("start", 1) * v + slip.get("direction", 1) * change)


EULER_STEP = Function(
    id="euler_step",
    reference=euler_step,
    inputs=membranes,
    mistakes=[
        *variations(
            faulty_euler,
            (
                "change-only",
                "You return the change in the voltage. Add it to the old voltage.",
                {"start": 0},
            ),
            (
                "no-dt",
                "You use the slope as it is. That is the change per ms: multiply it by `dt`.",
                {"dt_power": 0},
            ),
            ("divided-by-dt", "You divide the slope by `dt`. Multiply.", {"dt_power": -1}),
            (
                "no-tau",
                "The equation gives tau times the slope. Divide by `tau` to get the slope.",
                {"tau_power": 0},
            ),
            (
                "times-tau",
                "You multiply by `tau`. A large tau means a slow neuron, so divide.",
                {"tau_power": 1},
            ),
            (
                "leak-sign",
                "Your leak pushes the voltage away from rest. It should pull it back.",
                {"leak": 1},
            ),
            ("no-leak", "The leak is missing: nothing pulls the voltage to rest.", {"leak": 0}),
            (
                "leaks-to-zero",
                "Your leak pulls the voltage towards 0 mV. It should pull towards `v_rest`.",
                {"rest": 0},
            ),
            (
                "rest-sign",
                "`v_rest` has the wrong sign in your leak. It is already negative, and the "
                "leak depends on the difference between the two voltages.",
                {"rest": -1},
            ),
            (
                "no-resistance",
                "You add a current to a voltage. Multiply it by the resistance first.",
                {"resistance_power": 0},
            ),
            (
                "divided-by-resistance",
                "You divide the current by the resistance. Ohm's law multiplies: V = R I.",
                {"resistance_power": -1},
            ),
            (
                "current-sign",
                "A positive current should raise the voltage, and yours lowers it. Is it "
                "inside the brackets that have a minus sign in front?",
                {"drive": -1},
            ),
            ("no-current", "The injected current is missing from your slope.", {"drive": 0}),
            (
                "backwards",
                "You subtract the change from the voltage. Add it.",
                {"direction": -1},
            ),
        ),
        *spellings(
            "brackets",
            "The leak and the current must be scaled together. Put brackets around their sum "
            "before you divide by `tau` and multiply by `dt`.",
            lambda v, i, dt, tau, rest, r: v + dt * (rest - v + r * i / tau),
            lambda v, i, dt, tau, rest, r: v + dt * (rest - v) + r * i / tau,
            lambda v, i, dt, tau, rest, r: v + dt * ((rest - v) / tau + r * i),
            lambda v, i, dt, tau, rest, r: v + dt / tau * (rest - v) + r * i,
            lambda v, i, dt, tau, rest, r: v + (rest - v) + r * i * dt / tau,
        ),
        Mistake(
            "starts-from-rest",
            "You add the change to `v_rest`. The step starts from where the voltage is now.",
            lambda v, i, dt, tau, rest, r: euler_step(v, i, dt, tau, rest, r) - v + rest,
        ),
        Mistake(
            "lesson-numbers",
            "You use the lesson's tau, resting voltage and resistance. Use the parameters.",
            lambda v, i, dt, *_: euler_step(v, i, dt, 10, -65, 10),
        ),
        Mistake(
            "rest-fixed",
            "You use a resting voltage of -65 mV, whatever `v_rest` is.",
            lambda v, i, dt, tau, rest, r: euler_step(v, i, dt, tau, -65, r),
        ),
        Mistake(
            "exact-solution",
            "That is the exact solution of the equation. The exercise asks for one Euler step, "
            "which follows a straight line.",
            lambda v, i, dt, tau, rest, r: v - (rest + r * i - v) * np.expm1(-dt / tau),
        ),
    ],
    hints=[
        "First find the slope, in mV per ms: divide both sides of the equation by tau.",
        "The new voltage is the old one plus `dt` times that slope.",
    ],
)


def traces(rng: np.random.Generator) -> Iterator[Args]:
    for voltage in (
        [-65, 20],
        [-65, 0],
        [20, -65],
        [-65, 0, -70],
        [-65, 0, 20],
        [-65, 20, 30, -70],
        [20, -70, 30, 10],
        [-65, 20, 0, 20, -65],
        [-65, -40, -65, 30, 10, 20, -70],
    ):
        yield np.array(voltage, dtype=float), 0.0
    for n in 6, 7, 8, 10, 12, 15, 20, 30, 60, 300:
        yield 10.0 * rng.integers(-7, 4, n), float(rng.choice([-40, -20, 10]))


def faulty_count(voltage: Array, threshold: float, strict: bool = False, edge: str = "up") -> int:
    above = voltage > threshold if strict else voltage >= threshold
    before, after = above[:-1], above[1:]
    events = {
        "up": after & ~before,
        "down": before & ~after,
        "both": before != after,
        "none": above,
        "start": np.append(above[0], after & ~before),
        "wrap": above & ~np.roll(above, 1),
        "short": (after & ~before)[:-1],
        "late": (after & ~before)[1:],
    }
    return int(events[edge].sum())


COUNT_SPIKES = Function(
    id="count_spikes",
    reference=count_spikes,
    off_limits=[upward_crossings],
    inputs=traces,
    mistakes=[
        Mistake(
            "strict-threshold",
            "A voltage that is exactly at the threshold has reached it: look at your `>`.",
            partial(faulty_count, strict=True),
        ),
        *(
            Mistake(name, explanation, partial(faulty_count, edge=edge))
            for edge, name, explanation in [
                (
                    "none",
                    "counts-samples",
                    "You count every sample that is high, but one spike can last for several. "
                    "Count a sample only if the one before it was below the threshold.",
                ),
                (
                    "both",
                    "counts-both-ways",
                    "You count the crossings on the way down too, so a spike counts twice.",
                ),
                (
                    "down",
                    "counts-falls",
                    "You count crossings on the way down. Count them on the way up.",
                ),
                (
                    "start",
                    "counts-the-start",
                    "You count a recording that starts high. That spike began before the "
                    "recording did: there is no crossing to see.",
                ),
                (
                    "wrap",
                    "wrapped-around",
                    "You compare the first sample with the last, because position -1 means the "
                    "last. Start from the second sample.",
                ),
                ("short", "misses-the-end", "You stop one sample early, and miss a last spike."),
                ("late", "misses-the-start", "You start one sample late, and miss a first spike."),
            ]
        ),
        *spellings(
            "skips-equality",
            "You mishandle a sample that is exactly at the threshold. The one before must be "
            "below it (`<`), and this one at or above it (`>=`).",
            lambda v, t: np.sum((v[:-1] < t) & (v[1:] > t)),
            lambda v, t: np.sum((v[:-1] <= t) & (v[1:] >= t)),
        ),
        Mistake(
            "halved-crossings",
            "Halving the number of crossings works only if the recording starts and ends low. "
            "Count just those on the way up.",
            lambda v, t: faulty_count(v, t, edge="both") // 2,
        ),
        Mistake(
            "counts-rises",
            "You count every high sample that is still rising. The sample before has to be below "
            "the threshold, not just lower.",
            lambda v, t: np.sum((v[1:] >= t) & (v[1:] > v[:-1])),
        ),
        Mistake(
            "counts-peaks",
            "You count peaks, but one spike can have several, or be cut off before its peak. "
            "Count upward crossings.",
            lambda v, t: np.sum((v[1:-1] >= t) & (v[1:-1] > v[:-2]) & (v[1:-1] > v[2:])),
        ),
        Mistake(
            "fixed-threshold",
            "You compare with 0 mV, whatever `threshold` is.",
            lambda v, t: count_spikes(v, 0),
        ),
        Mistake(
            "stops-at-first",
            "You never count more than one spike. Is your `return` inside the loop, or is the "
            "count set to 1 when it should grow by 1?",
            lambda v, t: min(1, count_spikes(v, t)),
        ),
        Mistake(
            "not-counted",
            "You have found where the spikes start. Now count the True ones, with `.sum()`.",
            lambda v, t: (v[:-1] < t) & (v[1:] >= t),
        ),
        Mistake(
            "counts-pairs",
            "You return how many pairs of samples there are. `len` counts the False ones too: "
            "add them up with `.sum()`.",
            lambda v, t: len(v) - 1,
        ),
    ],
    hints=[
        "Look at each sample together with the one before it.",
        "`voltage[:-1] < threshold` says which samples are low. What says that the next is high?",
        "Join the two with `&`, each in its own brackets. `.sum()` counts the True ones.",
    ],
)

THRESHOLD_CURRENT = ByHand(
    id="threshold_current",
    reference=0.4,
    within=0.005,
    mistakes=[
        Mistake("voltage-gap", "That is the voltage to be climbed. What current gives it?", 16),
        Mistake("times-resistance", "V = R I, so to find I you divide by the resistance.", 640),
        Mistake("upside-down", "You divided the resistance by the voltage. Turn it over.", 2.5),
        *spellings(
            "not-from-rest",
            "The current only has to lift the voltage from rest to the threshold. Use the "
            "difference between the two.",
            1.35,
            -1.35,
            1.75,
            -1.75,
            3.1,
            -3.1,
        ),
        *spellings(
            "uses-tau",
            "Tau sets how quickly the voltage levels off, but not where. It isn't needed.",
            8,
            0.02,
            0.8,
        ),
        *spellings(
            "lesson-numbers", "You used a number from the lesson's neuron.", 1.5, 1.6, 0.375, 0.275
        ),
    ],
    hints=[
        "The voltage levels off where its slope is 0. Set the left side of the equation to 0.",
        "That gives V = V_rest + R I. Put the threshold in for V, and solve for I.",
    ],
)

STRONGER_INPUT = Choice(
    id="stronger_input",
    reference="c",
    mistakes=[
        Mistake(
            "taller-spikes",
            "A spike is all or nothing. The cell makes it from its own stored energy, so the "
            "input doesn't set its height.",
            "a",
        ),
        Mistake(
            "more-outputs",
            "A neuron has one output. Its axon carries every spike down all of its branches.",
            "b",
        ),
        Mistake(
            "faster-spikes",
            "How fast a spike travels depends on the axon's width and insulation, not the input.",
            "d",
        ),
    ],
    hints=["Raise the current in the lesson's panel. What changes, and what stays the same?"],
)


class Integrator:
    def __init__(self, keep: float, threshold: float, **slip: str) -> None:
        self.keep, self.threshold, self.v = keep, threshold, 0.0
        self.slip = slip

    def receive(self, pulse: float) -> bool:
        v, keep = self.v, self.keep
        self.v = {
            "first": keep * v + pulse,
            "last": keep * (v + pulse),
            "never": v + pulse,
            "opposite": (1 - keep) * v + pulse,
            "forgets": pulse,
            "grows": v + keep * v + pulse,
            "subtracts": v - keep + pulse,
            "on the pulse": v + keep * pulse,
        }[self.slip.get("leak", "first")]
        fired = self.v > self.threshold if "strict" in self.slip else self.v >= self.threshold
        if fired:
            resets = {"zero": 0.0, "never": self.v, "subtract": self.v - self.threshold}
            self.v = resets[self.slip.get("reset", "zero")]
        return fired


class Unstored(Integrator):
    def receive(self, pulse: float) -> bool:
        return pulse >= self.threshold


class ResetLost(Integrator):
    def receive(self, pulse: float) -> bool:
        super().receive(pulse)
        return self.v >= self.threshold


class ChecksFirst(Integrator):
    def receive(self, pulse: float) -> bool:
        fired = self.v >= self.threshold
        self.v = 0.0 if fired else self.keep * self.v + pulse
        return fired


class AlwaysResets(Integrator):
    def receive(self, pulse: float) -> bool:
        fired = super().receive(pulse)
        self.v = 0.0
        return fired


class EqualsOnly(Integrator):
    def receive(self, pulse: float) -> bool:
        self.v = self.keep * self.v + pulse
        fired = self.v == self.threshold
        self.v = 0.0 if fired else self.v
        return fired


class NeverSaysNo(Integrator):
    def receive(self, pulse: float) -> Any:
        return super().receive(pulse) or None


def send_pulses(cell_class: Any, keep: float, threshold: float, pulses: Array) -> tuple[Any, Any]:
    cell, neighbour = cell_class(keep, threshold), cell_class(0.5, 100.0)
    fired, v = [], []
    for pulse in pulses.tolist():
        neighbour.receive(1.0)  # two cells must not share a voltage
        fired.append(cell.receive(pulse))
        v.append(cell.v)
    return fired, v


def pulse_trains(rng: np.random.Generator) -> Iterator[Args]:
    yield 0.75, 2.0, np.array([1.0, 1.0])
    yield 0.75, 2.0, np.array([3.0, 1.0])
    yield 0.25, 2.0, np.array([2.0, 1.0])
    for n in 3, 3, 4, 5, 6, 8, 8, 10:
        keep = float(rng.choice([0.25, 0.5, 0.75]))
        yield keep, float(rng.integers(2, 5)), rng.integers(-2, 8, n) / 2


INTEGRATOR = Function(
    id="Integrator",
    reference=Integrator,
    use=send_pulses,
    returns=("fired", "v"),
    inputs=pulse_trains,
    mistakes=[
        *variations(
            Integrator,
            (
                "leaks-last",
                "You add the pulse and then leak. Leak first, so the new pulse counts in full.",
                {"leak": "last"},
            ),
            ("no-leak", "Your cell never leaks: multiply `v` by `keep`.", {"leak": "never"}),
            (
                "keeps-the-rest",
                "`keep` is the fraction that stays, and you take it as the fraction that goes.",
                {"leak": "opposite"},
            ),
            (
                "forgets",
                "Each pulse replaces the voltage. Add it to what is left of the old one.",
                {"leak": "forgets"},
            ),
            (
                "added-twice",
                "You add the leaked voltage on top of the old one. It should replace it: "
                "look for a `+=` that should be `=`.",
                {"leak": "grows"},
            ),
            (
                "subtracts-keep",
                "You subtract `keep`. It is a fraction: multiply the voltage by it.",
                {"leak": "subtracts"},
            ),
            (
                "leaks-the-pulse",
                "You multiply the pulse by `keep`. It is the old voltage that leaks.",
                {"leak": "on the pulse"},
            ),
            (
                "strict-threshold",
                "A voltage that is exactly at the threshold has reached it: look at your `>`.",
                {"strict": ""},
            ),
            (
                "no-reset",
                "Your cell stays charged after it fires. Set `self.v` to 0 before returning.",
                {"reset": "never"},
            ),
            (
                "partial-reset",
                "You subtract the threshold after a spike. This cell goes all the way to 0.",
                {"reset": "subtract"},
            ),
        ),
        *spellings(
            "not-stored",
            "`self.v` is 0 after every pulse. Either you reset it even without a spike, or "
            "you store the voltage in a plain `v`, which is lost when the method ends.",
            Unstored,
            AlwaysResets,
        ),
        Mistake(
            "tested-after-reset",
            "The voltage is right, but you never return True. Once it is reset, it no longer "
            "shows that the cell fired.",
            ResetLost,
        ),
        Mistake(
            "fires-late",
            "You test the threshold before adding the pulse, so the cell fires one pulse late.",
            ChecksFirst,
        ),
        Mistake(
            "equals-only",
            "You fire only exactly at the threshold. A voltage above it has reached it too.",
            EqualsOnly,
        ),
        Mistake(
            "no-return",
            "`receive` can end without reaching a `return`, and then gives None. It must return "
            "True when the cell fires, and False when it doesn't.",
            NeverSaysNo,
        ),
    ],
    hints=[
        "Anything that must last from one call to the next belongs on `self`: use `self.v`.",
        "One line updates `self.v`. Then an `if` compares it with `self.threshold`, resets it and "
        "returns True. Otherwise return False.",
    ],
)


def firing_rate(spike_times: Array, spare: int = 1, per_second: float = 1000) -> float:
    return float(per_second * (len(spike_times) - spare) / (spike_times[-1] - spike_times[0]))


def spike_trains(rng: np.random.Generator) -> Iterator[Args]:
    yield (np.array([10.0, 30.0]),)
    yield (np.array([5, 15, 45]),)
    for n in 3, 4, 5, 8, 20, 100:
        yield (np.cumsum(rng.integers(8, 200, n) / 4),)


FIRING_RATE = Function(
    id="firing_rate",
    reference=firing_rate,
    given=partial(firing_rate, spare=0, per_second=1),
    inputs=spike_trains,
    tolerance=2e-5,
    mistakes=[
        Mistake(
            "spikes-for-gaps",
            "The units are right now. But count the gaps: how many lie between 2 spikes, or 3?",
            partial(firing_rate, spare=0),
        ),
        Mistake(
            "per-millisecond",
            "You count the gaps correctly now, but that is a rate per millisecond, not per second.",
            partial(firing_rate, per_second=1),
        ),
        *(
            Mistake(
                "converted-backwards",
                "You convert the wrong way. A second is longer than a millisecond, so it holds "
                "more spikes, not fewer.",
                partial(firing_rate, per_second=1e-3, spare=spare),
            )
            for spare in (0, 1)
        ),
        Mistake(
            "brackets",
            "Python divides before it subtracts. Put brackets around the number of gaps.",
            lambda times: len(times) - 1000 / (times[-1] - times[0]),
        ),
        Mistake(
            "gap-for-rate",
            "That is the mean gap, in ms. The rate is how many such gaps fit into a second.",
            lambda times: np.diff(times).mean(),
        ),
        Mistake(
            "mean-of-rates",
            "You turn each gap into a rate and average those, which favours the short gaps. "
            "Average the gaps first.",
            lambda times: np.mean(1000 / np.diff(times)),
        ),
        *spellings(
            "from-time-zero",
            "You measure the time from 0. Measure it from the first spike.",
            lambda times: 1000 * len(times) / times[-1],
            lambda times: 1000 * (len(times) - 1) / times[-1],
        ),
        Mistake(
            "first-gap-only",
            "You use only the first gap. The spikes aren't always evenly spaced.",
            lambda times: firing_rate(times[:2]),
        ),
    ],
    hints=[
        "Work out spikes at 10 and 30 ms by hand: one gap of 20 ms. How many fit into a second?",
        "One fault is in the units. The other is in what is counted: spikes, or gaps?",
    ],
)

TRIES, PRECISION = 20, 0.001


class OutOfTries(Exception):
    """Ends a search that might otherwise go on for hours."""


def experiment(search: Callable[..., Any], threshold: float) -> tuple[Any, ...]:
    """Returns the estimate of `search`, its tries, whether it just scanned, and how it began."""
    tried: list[float] = []

    def fires(current: float) -> bool:
        tried.extend(np.ravel(current))
        if len(tried) > 1000:
            raise OutOfTries
        return current > threshold

    try:
        estimate = search(fires)
    except OutOfTries:
        estimate = 0
    gaps = np.diff(tried)
    scanned = len(gaps) > 3 and gaps[0] != 0 and np.allclose(gaps, gaps[0])
    return estimate, len(tried), scanned, np.resize(np.nan_to_num(tried), 2)


def find_threshold(
    fires: Callable[[float], bool],
    rounds: int = 16,
    high: float = 10,
    wanted: bool = True,
    share: float = 1,
) -> float:
    low = 0.0
    for _ in range(rounds):
        middle = (high + share * low) / 2
        low, high = (low, middle) if fires(middle) == wanted else (middle, high)
    return (low + high) / 2


def hidden_neurons(rng: np.random.Generator) -> Iterator[Trial]:
    for threshold in *rng.uniform(0.5, 9.5, 10), rng.uniform(0.02, 0.1), rng.uniform(9.9, 9.98):
        yield Trial((float(threshold),), shapes=((), (), (), (2,)))


def estimates(runs: Sequence[Run]) -> Array:
    return np.array([run.values[0] for run in runs])


def misses(runs: Sequence[Run]) -> Array:
    distances: Array = np.abs(estimates(runs) - [run.args[0] for run in runs])
    return distances


def most_tries(runs: Sequence[Run]) -> int:
    return max(int(run.values[1]) for run in runs)


def after_silence(second: float, runs: Sequence[Run]) -> bool:
    """Does the search begin well, except that it tries `second` if 5 nA was too weak?"""
    return all(np.allclose(r.values[3], [5, 2.5 if r.args[0] < 5 else second]) for r in runs)


def precise_and_quick(runs: Sequence[Run]) -> tuple[bool, str]:
    tries, miss = most_tries(runs), misses(runs).max()
    if tries > 1000:
        return False, f"You tried more than 1,000 currents on one neuron; {TRIES} are allowed."
    return tries <= TRIES and miss <= PRECISION, (
        f"On {len(runs)} neurons, you were off by at most {miss:.2g} nA ({PRECISION} is allowed) "
        f"and tried at most {tries} currents ({TRIES} are allowed)."
    )


FIND_THRESHOLD = Goal(
    id="find_threshold",
    reference=find_threshold,
    use=experiment,
    returns=("estimate", "tries", "scanned", "opening"),
    trials=hidden_neurons,
    measure=precise_and_quick,
    points=2,
    mistakes=[
        Mistake(
            "never-asks",
            "You never call `fires`, and it is the only way to learn about the neuron.",
            lambda fires: 1.5,
            lambda runs: most_tries(runs) == 0,
        ),
        Mistake(
            "width-for-middle",
            "You try half the width of the range. Its middle is the mean of its two ends.",
            partial(find_threshold, share=-1),
            partial(after_silence, 2.5),
        ),
        Mistake(
            "brackets",
            "Python divides before it adds. Put brackets around the sum of the two ends.",
            partial(find_threshold, share=2),
            partial(after_silence, 10),
        ),
        Mistake(
            "scans",
            "You try evenly spaced currents, so each try rules out only a little. A try in the "
            "middle of the range that is left rules out half of it.",
            lambda fires: next(i for i in np.linspace(0, 10, 20) if fires(i)),
            lambda runs: sum(run.values[2] for run in runs) > len(runs) / 3,
        ),
        Mistake(
            "keeps-wrong-half",
            "Your search runs off to one end of the range. If the neuron fires, its threshold "
            "lies below the current that you tried.",
            partial(find_threshold, wanted=False),
            lambda runs: (
                most_tries(runs) < 1000
                and all(abs(r.values[0] - (10 if r.args[0] < 5 else 0)) < 0.1 for r in runs)
            ),
        ),
        Mistake(
            "stops-at-first-spike",
            "You return the first current that makes the cell fire, but a weaker one may do so "
            "too. Make it the top of your range, and go on.",
            lambda fires: next(i for i in 10 - 10 / 2 ** np.arange(1, 20) if fires(i)),
        ),
        Mistake(
            "asks-too-often",
            "Your estimates are good, but take too many tries. Make each call to `fires` rule out "
            "half of the range that is left, and stop as soon as that is narrow enough.",
            partial(find_threshold, rounds=30),
            lambda runs: misses(runs).max() <= PRECISION and most_tries(runs) <= 120,
        ),
        Mistake(
            "never-narrows",
            "Your search doesn't close in. Check that every try falls in the middle of the range "
            "that is left, and then replaces one end of it.",
            lambda fires: sum(fires(5) for _ in range(2000)),
            lambda runs: most_tries(runs) > 120,
        ),
        Mistake(
            "stops-early",
            "You stop too soon. To narrow 10 nA down to 0.001 takes about 14 halvings.",
            partial(find_threshold, rounds=8),
            lambda runs: most_tries(runs) < 14 and misses(runs).max() <= 20 / 2 ** most_tries(runs),
        ),
        Mistake(
            "narrow-range",
            "You find the low thresholds but not the high ones. Search all the way to 10 nA.",
            partial(find_threshold, high=5),
            lambda runs: (
                all(
                    (miss <= PRECISION) == (run.args[0] <= estimates(runs).max() + PRECISION)
                    for run, miss in zip(runs, misses(runs), strict=True)
                )
                and misses(runs).min() <= PRECISION < misses(runs).max()
            ),
        ),
        Mistake(
            "rounded",
            "Your estimates have too few decimals. Look for `round`, `int` or `//`.",
            lambda fires: round(find_threshold(fires), 2),
            lambda runs: (
                np.allclose(estimates(runs), estimates(runs).round(2)) and misses(runs).max() < 1
            ),
        ),
    ],
    hints=[
        "Try 5 nA first. Whatever happens, half of the range is ruled out.",
        "Keep two numbers: `low`, a current that is too weak, and `high`, one that is enough.",
        "In each round, try the middle and let it replace `low` or `high`. Repeat 15 times.",
    ],
)

EXERCISES = (
    EULER_STEP,
    COUNT_SPIKES,
    THRESHOLD_CURRENT,
    STRONGER_INPUT,
    INTEGRATOR,
    FIRING_RATE,
    FIND_THRESHOLD,
)
