"""Test accuracy of dense networks on full MNIST, over three seeds.

    python -m benchmarks.mlp_accuracy [FOLDER WITH THE FOUR MNIST FILES]

With no folder, the data is downloaded.
"""

import sys
import time

import annlab as ann


def nielsen(data, seed):
    """The first network of Nielsen's book: sigmoids, squared error, 50,000 pictures, rate 3.

    His loss is half the sum over the ten outputs, and ours is their mean, so our rate is 5 × 3.
    """
    layers = ann.Dense(784, 30), ann.Sigmoid(), ann.Dense(30, 10), ann.Sigmoid()
    net = ann.Sequential(ann.Flatten(), *layers, seed=seed)
    x, t = data.x_train[:50_000], ann.one_hot(data.y_train[:50_000], 10)
    options = {"epochs": 30, "batch_size": 10, "seed": seed, "progress": False}
    ann.train(net, x, t, loss=ann.MSE(), optimizer=ann.SGD(15), **options)
    return net


def modern(data, seed):
    layers = ann.Dense(784, 256, "he"), ann.ReLU(), ann.Dropout(0.2), ann.Dense(256, 10)
    net = ann.Sequential(ann.Flatten(), *layers, seed=seed)
    options = {"epochs": 15, "batch_size": 128, "seed": seed, "progress": False}
    options |= {"optimizer": ann.Adam(0.003), "schedule": ann.cosine_decay}
    ann.train(net, data.x_train, data.y_train, loss=ann.CrossEntropy(), **options)
    return net


if __name__ == "__main__":
    data = ann.datasets.mnist(full=True, folder=sys.argv[1] if sys.argv[1:] else None)
    print("| Network | Test accuracy, seeds 0 to 2 | Seconds a run |\n|-|-|-|")
    for name, make in ("784-30-10, as Nielsen's", nielsen), ("784-256-10 with dropout", modern):
        start = time.perf_counter()
        scores = [ann.accuracy(make(data, seed)(data.x_test), data.y_test) for seed in range(3)]
        seconds = (time.perf_counter() - start) / 3
        print(f"| {name} | {', '.join(f'{s:.2%}' for s in scores)} | {seconds:.0f} |", flush=True)
