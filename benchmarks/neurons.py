"""`Perceptron.fit` and `Adaline.fit` on the penguins, beside the same rules in PyTorch.

python -m benchmarks.neurons
"""

import torch

import annlab as ann
from benchmarks.training import race

DATA = ann.datasets.penguins(
    ["Adelie", "Chinstrap"], ["bill length", "flipper length"]
).standardised()
X, Y = torch.from_numpy(DATA.x_train), torch.from_numpy(DATA.y_train)
EPOCHS = 100


def torch_perceptron():
    w, b, samples = torch.zeros(2), 0.0, list(zip(X, Y.tolist(), strict=True))
    for _ in range(EPOCHS):
        for x, y in samples:
            error = y - int(x @ w + b >= 0)
            w, b = w + error * x, b + error


def torch_adaline():
    w, b, t, losses = torch.zeros(2), 0.0, 2.0 * Y - 1, []
    for _ in range(EPOCHS):
        error = t - (X @ w + b)
        w, b = w + 0.1 * (error @ X) / len(X), b + 0.1 * error.mean()
        losses.append(float(((t - (X @ w + b)) ** 2).mean()))


if __name__ == "__main__":
    for kind, rival in (ann.Perceptron, torch_perceptron), (ann.Adaline, torch_adaline):
        ours, theirs = race(lambda k=kind: k(epochs=EPOCHS).fit(DATA.x_train, DATA.y_train), rival)
        times = f"{1000 * ours:.1f} ms, PyTorch {1000 * theirs:.1f} ms"
        print(f"{kind.__name__}: {times}, {theirs / ours:.1f}x")
