"""Whole epochs through `ann.train`, beside PyTorch eager and scikit-learn.

    python -m benchmarks.training [course | sweep | inference] ...

All three get the same data, batch size, optimiser and threads. They take turns, and each one's best
round counts. PyTorch gets tensors that are ready in memory, with no DataLoader.
"""

import functools
import itertools
import sys
import time
import warnings

import numpy as np
import torch
from sklearn.neural_network import MLPClassifier

import annlab as ann
from annlab.nn.layer import walk

TORCH_LAYERS = {
    ann.Dense: lambda layer: torch.nn.Linear(layer.inputs, layer.outputs),
    ann.Conv2D: lambda layer: torch.nn.Conv2d(
        layer.in_channels, layer.out_channels, layer.kernel_size, layer.stride, layer.padding
    ),
    ann.MaxPool2D: lambda layer: torch.nn.MaxPool2d(layer.size, layer.stride, layer.padding),
    ann.Upsample2D: lambda layer: torch.nn.Upsample(scale_factor=layer.factor),
    ann.Dropout: lambda layer: torch.nn.Dropout(layer.rate),
}


def to_torch(net, x):
    def convert(layer):
        if isinstance(layer, ann.BatchNorm):
            return (torch.nn.BatchNorm2d if x.ndim == 4 else torch.nn.BatchNorm1d)(layer.features)
        same_name = getattr(torch.nn, type(layer).__name__, None)
        return TORCH_LAYERS.get(type(layer), lambda _: same_name())(layer)

    return torch.nn.Sequential(*(convert(layer) for layer in walk(net) if not layer.layers))


def mlp(sizes, activation=ann.ReLU, extra=lambda width: []):
    layers = []
    for inputs, outputs in itertools.pairwise(sizes[:-1]):
        layers += [ann.Dense(inputs, outputs), activation(), *extra(outputs)]
    return ann.Sequential(*layers, ann.Dense(*sizes[-2:]), seed=0)


@functools.cache
def data_for(features):
    load = {2: lambda: ann.datasets.spirals(4000), 64: ann.datasets.digits, 784: ann.datasets.mnist}
    data = load[features]()
    return data.x_train.reshape(len(data.x_train), -1), data.y_train


def race(*runners, rounds=4):
    """The best time of each, in seconds."""
    times = [[] for _ in runners]
    for _ in range(rounds):
        for runner, record in zip(runners, times, strict=True):
            time.sleep(0.15)  # the last library's threads keep spinning for a while
            start = time.perf_counter()
            runner()
            record.append(time.perf_counter() - start)
    return [min(record) for record in times]


def epoch_runners(net, x, y, batch, adam, epochs, convert=to_torch, clip=None):
    """Class labels for `y` mean cross-entropy; anything else means mean squared error."""
    classify = y.dtype.kind == "i"
    optimizer = ann.Adam(1e-3, clip=clip) if adam else ann.SGD(0.01, clip=clip)
    options = {"optimizer": optimizer, "epochs": epochs, "batch_size": batch, "progress": False}
    loss = ann.CrossEntropy() if classify else ann.MSE()

    model, inputs, targets = convert(net, x), torch.from_numpy(x), torch.from_numpy(y)
    stepper = (torch.optim.Adam if adam else torch.optim.SGD)(model.parameters(), lr=optimizer.lr)
    criterion = torch.nn.CrossEntropyLoss(ignore_index=-1) if classify else torch.nn.MSELoss()
    if classify and y.ndim == 2:  # a label for each step, which PyTorch takes fastest as a table
        criterion.register_forward_pre_hook(lambda _, pair: tuple(a.flatten(0, 1) for a in pair))

    def with_torch():
        for _ in range(epochs):
            for rows in torch.randperm(len(x)).split(batch):
                stepper.zero_grad()
                criterion(model(inputs[rows]), targets[rows]).backward()
                if clip:
                    torch.nn.utils.clip_grad_norm_(model.parameters(), clip)
                stepper.step()

    return lambda: ann.train(net, x, y, loss=loss, **options), with_torch


def sklearn_runner(sizes, activation, x, y, batch, adam, epochs):
    model = MLPClassifier(
        sizes[1:-1],
        activation=activation.__name__.lower(),
        solver="adam" if adam else "sgd",
        learning_rate_init=1e-3 if adam else 0.01,
        batch_size=batch,
        max_iter=epochs,
        n_iter_no_change=epochs,
        momentum=0,
        alpha=0,
    )
    return lambda: model.fit(x, y)


def training_row(sizes, activation, batch, adam, steps, extra=None, with_sklearn=False):
    x, y = data_for(sizes[0])
    rows = min(len(x) // batch, steps) * batch
    x, y, epochs = x[:rows], y[:rows], max(1, steps * batch // rows)
    net = mlp(sizes, activation, *[extra] * bool(extra))
    runners = epoch_runners(net, x, y, batch, adam, epochs)
    if with_sklearn:
        runners += (sklearn_runner(sizes, activation, x, y, batch, adam, epochs),)
    ours, *theirs = (1e6 * t * batch / (rows * epochs) for t in race(*runners))
    name = (
        "-".join(map(str, sizes))
        + f" {activation.__name__}"
        + " + BatchNorm, Dropout" * bool(extra)
    )
    others = " | ".join(f"{t:,.0f} | {t / ours:.1f}x" for t in theirs)
    print(f"| {name}, {'Adam' if adam else 'SGD'} | {batch} | {ours:,.0f} | {others} |", flush=True)


def course():
    print("| Network | Batch | annlab, µs a step | PyTorch | Ratio | scikit-learn | Ratio |")
    training_row((2, 8, 8, 2), ann.Tanh, 10, False, 3000, with_sklearn=True)
    training_row((784, 30, 10), ann.Tanh, 10, False, 3000, with_sklearn=True)
    training_row((64, 64, 10), ann.ReLU, 32, True, 2000, with_sklearn=True)
    training_row((784, 256, 10), ann.ReLU, 128, True, 500, with_sklearn=True)


SWEEP = [(2, 32, 2), (64, *[32] * 8, 10), (784, 100, 10), (784, 512, 512, 10), (784, 2048, 10)]


def sweep():
    print("| Network | Batch | annlab, µs a step | PyTorch | Ratio |")
    for sizes, batch, adam in itertools.product(SWEEP, (1, 32, 1024), (False, True)):
        work = mlp(sizes).n_parameters * (batch + 50) + 3e6
        training_row(sizes, ann.ReLU, batch, adam, steps=max(8, int(2e9 / work)))
    for batch in 32, 1024:

        def extra(width):
            return [ann.BatchNorm(width), ann.Dropout(0.2)]

        training_row((784, 256, 256, 10), ann.Sigmoid, batch, True, 8000 // batch + 20, extra)


def inference_times(net, x, calls):
    model, tensor = to_torch(net, x).eval(), torch.from_numpy(x)

    def with_annlab():
        for _ in range(calls):
            net(x)

    def with_torch():
        with torch.inference_mode():
            for _ in range(calls):
                model(tensor)

    return [1e6 * t / calls for t in race(with_annlab, with_torch)]


def inference():
    print("| Network | Rows | annlab, µs | PyTorch | Ratio |")
    for sizes, rows in itertools.product(SWEEP, (1, 32, 1024, 10_000)):
        net, x = mlp(sizes), np.resize(data_for(sizes[0])[0], (rows, sizes[0]))
        calls = max(1, int(2e9 / (net.n_parameters * (rows + 20) + 1e6)))
        ours, theirs = inference_times(net, x, calls)
        name = "-".join(map(str, sizes))
        print(
            f"| {name} | {rows} | {ours:,.0f} | {theirs:,.0f} | {theirs / ours:.1f}x |", flush=True
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # scikit-learn objects to being stopped early
    for part in sys.argv[1:] or ["course", "sweep", "inference"]:
        {"course": course, "sweep": sweep, "inference": inference}[part]()
