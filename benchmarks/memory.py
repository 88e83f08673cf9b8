"""The peak memory of predicting 60,000 images, above the data. It runs on Linux.

    python -m benchmarks.memory

Each network gets a new process, and the figure is the growth of that process's peak resident size.
"""

import multiprocessing
import resource

import numpy as np

import annlab as ann
from benchmarks.cnn_accuracy import larger, small


def wide():
    return ann.Sequential(
        *(ann.Conv2D(1, 32, 3, padding=1), ann.ReLU()),
        *(ann.Conv2D(32, 32, 3, padding=1), ann.ReLU(), ann.MaxPool2D(2)),
        *(ann.Conv2D(32, 64, 3, padding=1), ann.ReLU(), ann.GlobalAvgPool2D(), ann.Dense(64, 10)),
    )


def detector():
    encoder = [ann.Conv2D(1, 8, 3, stride=2, padding=1), ann.ReLU()]
    decoder = [ann.Upsample2D(2), ann.Conv2D(8, 1, 3, padding=1)]
    return ann.AnomalyDetector(ann.Autoencoder(encoder, decoder)).score


PREDICTORS = {
    "8@5×5, pool, 16@5×5, pool": lambda: small(seed=0),
    "the Fashion-MNIST network": lambda: larger(3, padding=1, side=7),
    "3×3 padded: 32, 32, pool, 64": wide,
    "anomaly scores, convolutional autoencoder": detector,
}


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


def measure(name):
    x = np.random.default_rng(0).random((60_000, 1, 28, 28), np.float32)
    before = peak_megabytes()
    PREDICTORS[name]()(x)
    print(f"| {name} | {peak_megabytes() - before:.0f} |", flush=True)


if __name__ == "__main__":
    print("| Network | MB above the data |", flush=True)
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        pool.map(measure, PREDICTORS, chunksize=1)
