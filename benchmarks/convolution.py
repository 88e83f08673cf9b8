"""Convolutional networks and the autoencoder, beside PyTorch eager. The rules are training.py's.

    python -m benchmarks.convolution [course | sweep | inference | profile] ...

The colour images are MNIST digits, padded to 32 × 32 and stacked in threes: only their size counts.
"""

import collections
import functools
import itertools
import sys
import time

import numpy as np

import annlab as ann
from annlab.nn.layer import walk
from benchmarks.training import epoch_runners, inference_times, mlp, race


def block(inputs, outputs, size=3, stride=1, padding=1, norm=False):
    conv = ann.Conv2D(inputs, outputs, size, stride, padding)
    return [conv, *[ann.BatchNorm(outputs)] * norm, ann.ReLU()]


def classifier(*blocks, features):
    layers = itertools.chain(*blocks)
    return ann.Sequential(*layers, ann.Flatten(), ann.Dense(features, 10), seed=0)


def pool():
    return [ann.MaxPool2D(2)]


def two_stages():
    stages = block(1, 8, 5, padding=0), pool(), block(8, 16, 5, padding=0), pool()
    return classifier(*stages, features=256)


def padded_stack():
    first, second = block(1, 16) + block(16, 16), block(16, 32) + block(32, 32)
    return classifier(first, pool(), second, pool(), features=32 * 7 * 7)


def strided():
    return classifier(block(1, 16, stride=2), block(16, 32, stride=2), features=32 * 7 * 7)


def colour():
    stages = [block(*pair, norm=True) + pool() for pair in itertools.pairwise((3, 16, 32, 64))]
    return classifier(*stages, features=64 * 4 * 4)


def autoencoder():
    encoder, decoder = mlp((784, 128, 32)), mlp((32, 128, 784))
    return ann.Autoencoder(encoder, [*decoder, ann.Sigmoid()])


def conv_autoencoder():
    encoder = block(1, 8, stride=2) + block(8, 16, stride=2)
    decoder = [ann.Upsample2D(2), *block(16, 8), ann.Upsample2D(2), ann.Conv2D(8, 1, 3, padding=1)]
    return ann.Autoencoder(encoder, [*decoder, ann.Sigmoid()], seed=0)


NAMES = {
    two_stages: "8@5×5, pool, 16@5×5, pool",
    padded_stack: "3×3 padded: 16, 16, pool, 32, 32, pool",
    strided: "3×3 stride 2: 16, 32",
    colour: "32×32 colour: 16, 32, 64, BatchNorm, pools",
    conv_autoencoder: "convolutional autoencoder",
    autoencoder: "autoencoder 784-128-32-128-784",
}
CONVOLUTIONAL = [make for make in NAMES if make is not autoencoder]
mnist = functools.cache(ann.datasets.mnist)


def data_for(make, rows):
    x, y = mnist().x_train[:rows], mnist().y_train[:rows]
    if make is colour:
        x = np.pad(x, [(0, 0), (0, 0), (2, 2), (2, 2)])
        x = np.concatenate([x, x[::-1], np.roll(x, 1, axis=0)], axis=1)
    if make is autoencoder:
        x = x.reshape(len(x), -1)
    return x, (x if make in (autoencoder, conv_autoencoder) else y)


def report(make, batch, ours, theirs):
    print(
        f"| {NAMES[make]} | {batch} | {ours:,.0f} | {theirs:,.0f} | {theirs / ours:.1f}x |",
        flush=True,
    )


def training_row(make, batch, steps, rounds=3):
    runners = epoch_runners(make(), *data_for(make, steps * batch), batch, adam=True, epochs=1)
    report(make, batch, *(1e6 * t / steps for t in race(*runners, rounds=rounds)))


def course():
    print("| Network | Batch | annlab, µs a step | PyTorch | Ratio |")
    training_row(two_stages, 64, steps=156, rounds=8)
    training_row(autoencoder, 128, steps=78, rounds=8)


def sweep():
    print("| Network | Batch | annlab, µs a step | PyTorch | Ratio |")
    for make, batch in itertools.product(CONVOLUTIONAL, (1, 8, 64, 256)):
        training_row(make, batch, steps=1536 // (batch + 8) + 1)


def inference():
    print("| Network | Rows | annlab, µs | PyTorch | Ratio |")
    for make, rows in itertools.product(CONVOLUTIONAL, (1, 32, 1000)):
        x, _ = data_for(make, rows)
        report(make, rows, *inference_times(make(), x, calls=1000 // (rows + 4) + 1))


def multiply_adds(net, x):
    """In one step: three products for each layer, less the first layer's input gradient."""
    counts = []
    for layer in (one for one in walk(net) if not one.layers):
        x = layer(x)
        if isinstance(layer, ann.Conv2D | ann.Dense):
            counts.append(x.size * layer.weight.size // layer.bias.size)
    return 3 * sum(counts) - counts[0]


def profile_row(name, net, x, y, batch, optimizer, peak):
    """Where a step's time goes, in the best of five epochs. The stopwatches add a little."""
    spent = collections.Counter()

    def timed(function, label):
        def run(*arguments):
            start = time.perf_counter()
            result = function(*arguments)
            spent[label] += time.perf_counter() - start
            return result

        return run

    floor = 2e6 * multiply_adds(net, x[:batch]) / peak
    for layer, way in itertools.product(walk(net), ("forward", "backward")):
        if not layer.layers:
            setattr(layer, way, timed(getattr(layer, way), type(layer).__name__))
    optimizer.step = timed(optimizer.step, type(optimizer).__name__)
    loss, epochs = ann.CrossEntropy() if y.dtype.kind == "i" else ann.MSE(), []
    for _ in range(5):
        spent.clear()
        options = {"optimizer": optimizer, "epochs": 1, "batch_size": batch, "progress": False}
        timed(functools.partial(ann.train, net, x, y, loss=loss, **options), "all")()
        epochs.append({label: 1e6 * t * batch / len(x) for label, t in spent.most_common()})
    best = min(epochs, key=lambda epoch: epoch["all"])
    total = best.pop("all")
    best["loss and batching"] = total - sum(best.values())
    parts = ", ".join(f"{label} {t:,.0f}" for label, t in best.items())
    print(f"| {name} | {batch} | {total:,.0f} | {floor:,.0f} | {parts} |", flush=True)


def profile():
    square = np.ones((2048, 2048), np.float32)
    peak = 2 * 2048**3 / race(lambda: square @ square.copy())[0]
    print(f"The floor is the step's multiplications at this processor's {peak / 1e9:.0f} GFLOP/s.")
    print("| Network | Batch | µs a step | Floor | Of which |")
    for make, name in NAMES.items():
        batch = 128 if make is autoencoder else 64
        rows = 9984 if make in (two_stages, autoencoder) else 2560
        profile_row(name, make(), *data_for(make, rows), batch, ann.Adam(), peak)
    x, y = mnist().x_train.reshape(-1, 784), mnist().y_train
    for width, activation, batch, optimizer, rows in [
        (30, ann.Tanh, 10, ann.SGD(), 10_000),
        (256, ann.ReLU, 128, ann.Adam(), 9984),
        (2048, ann.ReLU, 1, ann.SGD(), 200),
    ]:
        net = mlp((784, width, 10), activation)
        profile_row(f"784-{width}-10", net, x[:rows], y[:rows], batch, optimizer, peak)


if __name__ == "__main__":
    parts = {"course": course, "sweep": sweep, "inference": inference, "profile": profile}
    for part in sys.argv[1:] or parts:
        parts[part]()
