"""Compressing, denoising and finding anomalies, each beside PCA.

    python -m benchmarks.autoencoders [MNIST_FOLDER]

Training uses the shipped 10,000 digits. Given the full set's folder, all of its 10,000 test images
are scored, and otherwise the shipped 2,000.
"""

import itertools
import sys
import time

import numpy as np

import annlab as ann
from annlab.datasets.dataset import standardise


def for_digits(code, *first):
    encoder = [*first, ann.Flatten(), ann.Dense(784, 256, "he"), ann.ReLU(), ann.Dense(256, code)]
    decoder = [ann.Dense(code, 256, "he"), ann.ReLU(), ann.Dense(256, 784), ann.Sigmoid()]
    return ann.Autoencoder(encoder, [*decoder, ann.Reshape(1, 28, 28)], seed=0)


def for_biopsies(code, seed):
    encoder = [ann.Dense(30, 16), ann.Tanh(), ann.Dense(16, code)]
    return ann.Autoencoder(encoder, [ann.Dense(code, 16), ann.Tanh(), ann.Dense(16, 30)], seed)


def convolutional(*first):
    encoder = [ann.Conv2D(1, 16, 4, 2, 1), ann.ReLU(), ann.Conv2D(16, 16, 4, 2, 1), ann.ReLU()]
    decoder = [ann.Upsample2D(2), ann.Conv2D(16, 8, 3, padding=1), ann.ReLU()]
    decoder += [ann.Upsample2D(2), ann.Conv2D(8, 1, 5, padding=2)]
    return ann.Autoencoder([*first, *encoder], decoder, seed=0)


def trained(model, x, epochs=0, batch_size=128):
    """The model, and the seconds that it took."""
    start = time.perf_counter()
    if isinstance(model, ann.PCA):
        model.fit(x)
    else:
        options = {"optimizer": ann.Adam(0.003), "schedule": ann.cosine_decay, "progress": False}
        ann.train(model, x, x, loss=ann.MSE(), epochs=epochs, batch_size=batch_size, **options)
    return model, time.perf_counter() - start


def compressing(x, test):
    print("| Code of 8 | Seconds | Test MSE |")
    for name, model in ("784-256-8-256-784", for_digits(8)), ("PCA", ann.PCA(8)):
        model, seconds = trained(model, x, epochs=30)
        print(f"| {name} | {seconds:.1f} | {ann.mse(model.reconstruct(test), test):.4f} |")


def denoising(x, test):
    print("| Clipped noise of 0.4 | Seconds | dB gained |")
    noisy = ann.add_noise(test, 0.4, seed=1)
    for name, model, epochs in [
        ("784-256-64-256-784", for_digits(64, ann.Noise(0.4, clip=(0, 1))), 20),
        ("convolutional", convolutional(ann.Noise(0.4, clip=(0, 1))), 5),
        ("PCA, 64 components", ann.PCA(64), 0),
    ]:
        model, seconds = trained(model, x, epochs)
        gain = ann.mse(noisy, test) / ann.mse(model.reconstruct(noisy).clip(0, 1), test)
        print(f"| {name} | {seconds:.1f} | {10 * np.log10(gain):.1f} |")


def detecting(model, seed):
    """Of 250 benign tumours, 200 train the model and 50 set its threshold. The rest test it."""
    data = ann.datasets.breast_cancer()
    x, y = np.vstack([data.x_train, data.x_test]), np.append(data.y_train, data.y_test)
    malignant = y == data.class_names.index("malignant")
    seen = np.random.default_rng(seed).permutation(np.flatnonzero(~malignant))[:250]
    _, x = standardise(x[seen[:200]], x)
    trained(model, x[seen[:200]], epochs=100, batch_size=32)
    detector = ann.AnomalyDetector(model).calibrate(x[seen[200:]], false_alarm_rate=0.05)
    test, truth = np.delete(x, seen, axis=0), np.delete(malignant, seen)
    flags, auc = detector.predict(test), ann.roc_auc(detector.score(test), truth)
    return auc, flags[~truth].mean(), ann.precision(flags, truth), ann.recall(flags, truth)


def anomalies():
    print(
        "| Breast cancer, mean of 10 splits | ROC AUC (range) | False alarms | Precision | Recall |"
    )
    models = {"30-16-{}-16-30": for_biopsies, "PCA, {}": lambda code, seed: ann.PCA(code)}
    for code, (name, make) in itertools.product((1, 3), models.items()):
        auc, *rates = np.transpose([detecting(make(code, seed), seed) for seed in range(10)])
        shown = " | ".join(f"{rate.mean():.1%}" for rate in rates)
        areas = f"{auc.mean():.3f} ({auc.min():.3f} to {auc.max():.3f})"
        print(f"| {name.format(code)} | {areas} | {shown} |")


if __name__ == "__main__":
    digits = ann.datasets.mnist()
    test_images = (ann.datasets.mnist(folder=sys.argv[1]) if sys.argv[1:] else digits).x_test
    compressing(digits.x_train, test_images)
    denoising(digits.x_train, test_images)
    anomalies()
