"""How well convolutional networks classify, and how long they take to learn it.

    python -m benchmarks.cnn_accuracy subset [FOLDER]
    python -m benchmarks.cnn_accuracy mnist FOLDER
    python -m benchmarks.cnn_accuracy fashion FOLDER

FOLDER holds the full set's four files. The test images are scored once, after the last epoch.
"""

import argparse
import time

import annlab as ann


def small(seed):
    return ann.Sequential(
        *(ann.Conv2D(1, 8, 5), ann.ReLU(), ann.MaxPool2D(2)),
        *(ann.Conv2D(8, 16, 5), ann.ReLU(), ann.MaxPool2D(2)),
        *(ann.Flatten(), ann.Dense(16 * 4 * 4, 10)),
        seed=seed,
    )


def larger(size, padding, side):
    return ann.Sequential(
        *(
            ann.Conv2D(1, 16, size, padding=padding),
            ann.MaxPool2D(2),
            ann.BatchNorm(16),
            ann.ReLU(),
        ),
        *(
            ann.Conv2D(16, 32, size, padding=padding),
            ann.MaxPool2D(2),
            ann.BatchNorm(32),
            ann.ReLU(),
        ),
        *(ann.Flatten(), ann.Dropout(0.25), ann.Dense(32 * side * side, 128, "he"), ann.ReLU()),
        ann.Dense(128, 10),
        seed=0,
    )


def run(name, net, data, epochs, lr, tests, seed=0):
    start = time.perf_counter()
    ann.train(
        net,
        data.x_train,
        data.y_train,
        loss=ann.CrossEntropy(),
        optimizer=ann.Adam(lr),
        schedule=ann.cosine_decay,
        epochs=epochs,
        batch_size=64,
        seed=seed,
        progress=False,
    )
    seconds = time.perf_counter() - start
    scores = (f"{ann.accuracy(net(t.x_test), t.y_test):.2%} of {len(t.y_test):,}" for t in tests)
    print(f"| {name} | {net.n_parameters:,} | {epochs} | {seconds:.1f} | {'; '.join(scores)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["subset", "mnist", "fashion"])
    parser.add_argument("folder", nargs="?")
    asked = parser.parse_args()
    if asked.part != "subset" and not asked.folder:
        parser.error(f"{asked.part} needs the folder that holds the full set")
    load = ann.datasets.fashion_mnist if asked.part == "fashion" else ann.datasets.mnist
    full = [load(folder=asked.folder)] if asked.folder else []
    print("| Trained on | Parameters | Epochs | Seconds | Test accuracy |")
    if asked.part == "subset":
        data = load()
        for seed in range(3):
            run(f"MNIST subset, seed {seed}", small(seed), data, 10, 0.01, [data, *full], seed)
    elif asked.part == "mnist":
        run("MNIST", larger(5, padding=0, side=4), full[0], 8, 0.003, full)
    else:
        run("Fashion-MNIST", larger(3, padding=1, side=7), full[0], 8, 0.003, full)


if __name__ == "__main__":
    main()
