"""A Hopfield network's recall, its capacity, and its rate of valid boards, each on five seeds.

python -m benchmarks.hopfield
"""

import time

import numpy as np

import annlab as ann

SEEDS = range(5)


def spread(values):
    return f"{np.mean(values):.1%} ({min(values):.0%} to {max(values):.0%})"


def recall():
    data = ann.datasets.mnist()
    digits = np.array([data.x_train[data.y_train == digit][0] for digit in range(10)])
    digits, fractions = np.where(digits > 0.5, 1, -1), (0.1, 0.2, 0.3, 0.4, 0.45)
    print("| Recalled exactly | " + " | ".join(f"{f:.0%} flipped" for f in fractions) + " |")
    for name, patterns, rule in [
        ("6 emblems", ann.datasets.emblems(), "hebb"),
        ("10 digits", digits, "hebb"),
        ("10 digits", digits, "projection"),
    ]:
        net, wanted, cells = ann.Hopfield(784).store(patterns, rule), np.vstack([patterns] * 5), []
        for fraction in fractions:
            rested = (net.recall(ann.flip_some(wanted, fraction, seed), seed) for seed in SEEDS)
            cells.append(f"{np.mean([ann.overlap(states, wanted) == 1 for states in rested]):.0%}")
        print(f"| {name}, {rule} | {' | '.join(cells)} |", flush=True)


def share_kept(units, load, seed):
    patterns = np.random.default_rng(seed).choice([-1, 1], (round(load * units), units))
    rested = ann.Hopfield(units).store(patterns).recall(patterns[:20], seed)
    return np.mean(ann.overlap(rested, patterns[:20]) > 0.9)


def capacity():
    loads = 0.1, 0.12, 0.138, 0.15, 0.16, 0.18, 0.2
    print("| Memories kept, units | " + " | ".join(map(str, loads)) + " |")
    for units in 200, 500, 2000:
        kept = (np.mean([share_kept(units, load, seed) for seed in SEEDS]) for load in loads)
        print(f"| {units} | " + " | ".join(f"{share:.0%}" for share in kept) + " |", flush=True)


def queens():
    print("| Queens | Sweeps | Valid, of 200 starts (range over seeds) | Seconds |")
    for n, sweeps in (8, 0), (8, 30), (8, 100), (8, 300), (8, 1000), (12, 0), (12, 1000):
        net, rates = ann.Hopfield.from_costs(ann.queen_attacks(n), -0.9), []
        start = time.perf_counter()
        for seed in SEEDS:
            starts = np.random.default_rng(seed).choice([-1, 1], (200, n, n))
            boards = net.anneal(starts, np.linspace(0.25, 0.1, sweeps), seed)
            rates.append(ann.queens_solved(boards).mean())
        seconds = (time.perf_counter() - start) / len(SEEDS)
        print(f"| {n} | {sweeps} | {spread(rates)} | {seconds:.2f} |", flush=True)


if __name__ == "__main__":
    recall()
    capacity()
    queens()
