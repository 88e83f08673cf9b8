"""RBF networks, and self-organising maps beside MiniSom (pip install minisom).

    python -m benchmarks.prototypes maps [MNIST_FOLDER]
    python -m benchmarks.prototypes digits [MNIST_FOLDER]
    python -m benchmarks.prototypes lessons

Given the full set's folder, all 60,000 + 10,000 digits are used, and otherwise the shipped subset.
"""

import sys
import time

import numpy as np

import annlab as ann
from annlab.datasets.dataset import standardise
from annlab.widgets.robot import learned_models, steer

SEEDS = range(5)


def spread(values, form):
    return f"{np.mean(values):{form}} ({np.min(values):{form}} to {np.max(values):{form}})"


def timed(work, *args):
    start = time.perf_counter()
    return work(*args), time.perf_counter() - start


def digits(folder=None):
    data = ann.datasets.mnist(folder=folder)
    print(f"| 1,000 bells on {len(data.x_train):,} digits | Seconds | Test accuracy |")
    for seed in SEEDS:
        net = ann.RBFNetwork(784, 1000, 10)
        _, seconds = timed(net.fit, data.x_train, data.y_train, None, 1e-3, seed)
        score = ann.accuracy(net.predict(data.x_test), data.y_test)
        print(f"| seed {seed} | {seconds:.1f} | {score:.2%} |", flush=True)


def sunspots():
    print("| Sunspots, trained to 1920: RMS error | 1921-1955 | 1956-2008 |")
    for past in 4, 9:
        x, y, year = ann.datasets.sunspots().windows(past)
        seen = x[year <= 1920], y[year <= 1920]
        nets = [ann.RBFNetwork(past, 30, 1).fit(*seen, seed=seed) for seed in SEEDS]
        for name, forecasts in [
            (f"RBF network, {past} years", [net(x)[:, 0] for net in nets]),
            (f"linear, {past} years", [ann.least_squares(*seen)(x)[:, 0]]),
            ("persistence", [x[:, -1]]),
        ]:
            periods = (year > 1920) & (year <= 1955), year > 1955
            errors = ([ann.mse(f[p], y[p]) ** 0.5 for f in forecasts] for p in periods)
            print(f"| {name} | {' | '.join(spread(e, '.1f') for e in errors)} |")


def arm():
    print("| Arm, targets from 0° to 180° | Worst miss after 6 s, in degrees |")
    targets, misses = np.radians(np.arange(0, 181, 5)), {}
    for seed in SEEDS:
        for name, model in learned_models(seed).items():
            arms = ann.datasets.Arm(np.zeros(len(targets)))
            for _ in range(300):
                steer(arms, targets, model)
            misses.setdefault(name, []).append(np.degrees(np.abs(arms.angle - targets).max()))
    for name, worst in misses.items():
        print(f"| {name} | {spread(worst, '.1f')} |")


def digit_maps():
    print("| 15 × 15 map of digits: radius | Quantisation | Topographic | Read by the winner |")
    data = ann.datasets.mnist()
    for radius in 0, 0.5, 1, 2:
        scores = []
        for seed in SEEDS:
            som = ann.SOM(784, 15, 15).fit(data.x_train, radius, seed=seed)
            votes = ann.confusion_matrix(som.predict(data.x_train), data.y_train)
            read = ann.accuracy(votes.argmax(axis=0)[som.predict(data.x_test)], data.y_test)
            errors = som.quantisation_error(data.x_test), som.topographic_error(data.x_test)
            scores.append((*errors, read))
        shown = map(spread, np.transpose(scores), (".2f", ".1%", ".1%"), strict=True)
        print(f"| {radius} | {' | '.join(shown)} |", flush=True)


def lessons():
    sunspots()
    arm()
    digit_maps()


def minisom_map(x, side, steps, seed, options):
    from minisom import MiniSom

    som = MiniSom(side, side, x.shape[1], random_seed=seed, **options)
    x = x[np.random.default_rng(seed).permutation(len(x))[:steps]]  # it reads only the first rows
    som.pca_weights_init(x[:1000])
    som.train(x, steps, random_order=True)
    return som.get_weights()


def fitted_map(x, side, seed, radius):
    return ann.SOM(x.shape[1], side, side).fit(x, radius, seed=seed).grid


def taught_map(x, side, steps, seed):
    """Kohonen's rule, with the schedule of MiniSom's ordered run."""
    som, rng = ann.SOM(x.shape[1], side, side), np.random.default_rng(seed)
    som.centres, left = som.flat_sheet(x[:1000]), np.linspace(1, 0, steps, endpoint=False)
    rows = rng.permutation(np.resize(rng.permutation(len(x)), steps))
    return som.learn(x[rows], 0.5 * left, 1 + (side / 3 - 1) * left).grid


def compare(name, x, side, steps, seeds):
    """Both libraries' maps are scored by the same code, on the data that they were made from."""
    ordered = {
        "sigma": side / 3,
        "decay_function": "linear_decay_to_zero",
        "sigma_decay_function": "linear_decay_to_one",
    }
    makers = {
        "MiniSom, sigma 1 (default)": lambda seed: minisom_map(x, side, steps, seed, {}),
        "fit, radius 0.3": lambda seed: fitted_map(x, side, seed, 0.3),
        "MiniSom, sigma falling to 1": lambda seed: minisom_map(x, side, steps, seed, ordered),
        "fit, radius 1 (default)": lambda seed: fitted_map(x, side, seed, 1),
        "fit, radius 1.25": lambda seed: fitted_map(x, side, seed, 1.25),
        "fit, radius 1.75": lambda seed: fitted_map(x, side, seed, 1.75),
        "learn, radius falling to 1": lambda seed: taught_map(x, side, steps, seed),
    }
    print(
        f"| {name} {x.shape}, {side} × {side}, {steps} steps | Seconds | Quantisation | "
        "Topographic |"
    )
    judge = ann.SOM(x.shape[1], side, side)
    for label, make in makers.items():
        scores = []
        for seed in range(seeds):
            grid, seconds = timed(make, seed)
            judge.centres = grid.reshape(side * side, -1).astype(np.float32)
            scores.append((seconds, judge.quantisation_error(x), judge.topographic_error(x)))
        seconds, quantisation, topographic = np.transpose(scores)
        errors = f"{quantisation.mean():.4g} | {topographic.mean():.2%}"
        print(f"| {label} | {np.median(seconds):.3f} | {errors} |", flush=True)


def maps(folder=None):
    penguins = ann.datasets.penguins(test_fraction=0).x_train
    compare("Penguins", standardise(penguins, penguins)[0], 8, 3000, seeds=5)
    compare("Small digits", ann.datasets.digits(0).x_train.reshape(-1, 64), 15, 9000, seeds=5)
    cube = np.random.default_rng(0).random((100_000, 3), dtype=np.float32)
    compare("Random colours", cube, 30, 30_000, seeds=3)
    compare(
        "MNIST", ann.datasets.mnist(folder=folder).x_train.reshape(-1, 784), 20, 20_000, seeds=1
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (maps, digits, lessons)}
    if not sys.argv[1:] or sys.argv[1] not in parts:
        sys.exit(__doc__)
    parts[sys.argv[1]](*sys.argv[2:])
