"""Lesson 18's GANs: the training step beside PyTorch eager, and the results on five seeds.

    python -m benchmarks.gan [speed | ring | digits] ...

Both libraries make the same passes: one batch of fakes serves both players, and the generator's
step leaves out the gradients of the discriminator's parameters.
"""

import sys

import numpy as np
import torch

import annlab as ann
from annlab.widgets.adversaries import DATA
from annlab.widgets.autoencoders import quick_autoencoder
from annlab.widgets.drawing import quick_reader
from benchmarks.training import TORCH_LAYERS, race, to_torch

SEEDS = range(5)

TORCH_LAYERS[ann.LeakyReLU] = lambda layer: torch.nn.LeakyReLU(layer.slope)
TORCH_LAYERS[ann.Reshape] = lambda layer: torch.nn.Unflatten(1, layer.shape)


def for_points(noise, features, seed=0):
    def player(inputs, outputs):
        hidden = [ann.Dense(inputs, 64), ann.ReLU(), ann.Dense(64, 64), ann.ReLU()]
        return [*hidden, ann.Dense(64, outputs)]

    return ann.GAN(player(noise, features), player(features, 1), noise, seed)


def for_pixels(seed=0):
    generator = [ann.Dense(16, 64), ann.BatchNorm(64), ann.ReLU()]
    generator += [ann.Dense(64, 96), ann.BatchNorm(96), ann.ReLU()]
    generator += [ann.Dense(96, 784), ann.Sigmoid(), ann.Reshape(1, 28, 28)]
    discriminator = [ann.Flatten(), ann.Dense(784, 96), ann.LeakyReLU(0.2)]
    discriminator += [ann.Dense(96, 64), ann.LeakyReLU(0.2), ann.Dense(64, 1)]
    return ann.GAN(generator, discriminator, 16, seed)


def trained_coder(x, seed):
    encoder = [
        ann.Flatten(),
        ann.Dense(784, 200),
        ann.ReLU(),
        ann.Dense(200, 10),
        ann.BatchNorm(10),
    ]
    decoder = [ann.Dense(10, 200), ann.ReLU(), ann.Dense(200, 784), ann.Sigmoid()]
    coder = ann.Autoencoder(encoder, [*decoder, ann.Reshape(1, 28, 28)], seed)
    options = {"epochs": 12, "batch_size": 64, "schedule": ann.cosine_decay, "progress": False}
    ann.train(coder, x, x, loss=ann.MSE(), optimizer=ann.Adam(0.005), seed=seed, **options)
    return coder


def torch_runner(gan, x, batch, steps, fused):
    generator, discriminator = to_torch(gan.generator, gan.noise(1)), to_torch(gan.discriminator, x)
    g_parameters = list(generator.parameters())
    g_stepper, d_stepper = (
        torch.optim.Adam(net.parameters(), lr, betas=(0.5, 0.999), fused=fused)
        for net, lr in ((generator, 0.003), (discriminator, 0.005))
    )
    data, criterion = torch.from_numpy(x), torch.nn.BCEWithLogitsLoss()
    all_real = torch.ones(batch, 1)
    labels = torch.cat([all_real, 0 * all_real])

    def run():
        for _ in range(steps):
            real = data[torch.randint(len(x), (batch,))]
            fake = generator(torch.randn(batch, gan.noise_size))
            d_stepper.zero_grad()
            criterion(discriminator(torch.cat([real, fake.detach()])), labels).backward()
            d_stepper.step()
            g_stepper.zero_grad()
            criterion(discriminator(fake), all_real).backward(inputs=g_parameters)
            g_stepper.step()

    return run


def speed_row(name, gan, x, batch, steps):
    def with_annlab():
        ann.train_gan(gan, x, steps=steps, batch_size=batch, progress=False)

    rivals = (torch_runner(gan, x, batch, steps, fused) for fused in (None, True))
    ours, *theirs = (1e6 * t / steps for t in race(with_annlab, *rivals, rounds=3))
    others = " | ".join(f"{t:,.0f} | {t / ours:.1f}x" for t in theirs)
    print(f"| {name} | {batch} | {ours:,.0f} | {others} |", flush=True)


def speed():
    print("| GAN | Batch | annlab, µs a step | PyTorch | Ratio | With fused Adam | Ratio |")
    x = ann.datasets.mnist().x_train
    speed_row("Ring", for_points(2, 2), DATA["Ring"]().x_train, 128, 500)
    speed_row("Codes", for_points(16, 10), quick_autoencoder(10).encode(x), 128, 500)
    speed_row("Pixels", for_pixels(), x, 32, 500)


def ring():
    print("| Seed | Modes | Least share | On a mode | Modes with a slow discriminator, median |")
    data = DATA["Ring"]()

    def shares(gan):
        return ann.mode_shares(gan.sample(2000), data.x_train, data.y_train)

    for seed in SEEDS:
        gan, covered = for_points(2, 2, seed), []
        ann.train_gan(gan, data.x_train, seed=seed, progress=False)
        ann.train_gan(
            for_points(2, 2, seed),
            data.x_train,
            steps=2000,
            generator_optimizer=ann.Adam(0.02, beta1=0.5),
            discriminator_optimizer=ann.Adam(0.0002, beta1=0.5),
            schedule=None,
            callbacks=[lambda gan, _, out=covered: out.append(np.sum(shares(gan) >= 0.03))],
            seed=seed,
            progress=False,
        )
        fair = shares(gan)
        cells = f"{np.sum(fair >= 0.03)} | {fair.min():.1%} | {fair.sum():.1%}"
        print(f"| {seed} | {cells} | {np.median(covered):g} |", flush=True)


def digits():
    data, reader, scores = ann.datasets.mnist(), quick_reader(), {}
    x, flat = data.x_train, data.x_train.reshape(-1, 784)
    for seed in SEEDS:
        coder = trained_coder(x, seed)
        codes, on_pixels, on_codes = coder.encode(x), for_pixels(seed), for_points(16, 10, seed)
        ann.train_gan(on_pixels, x, steps=5000, batch_size=32, seed=seed, progress=False)
        ann.train_gan(on_codes, codes, steps=6000, seed=seed, progress=False)
        cloud = np.random.default_rng(seed).multivariate_normal(
            codes.mean(0), np.cov(codes.T), 2000
        )
        for name, pictures in {
            "Real test digits": data.x_test,
            "Test digits through the autoencoder": coder(data.x_test),
            "GAN on codes": coder.decode(on_codes.sample(2000)),
            "GAN on pixels": on_pixels.sample(2000),
            "Gaussian codes": coder.decode(cloud),
        }.items():
            p, some = ann.softmax(reader(pictures)), pictures[:200].reshape(-1, 784)
            shares = np.bincount(p.argmax(axis=1), minlength=10) / len(p)
            nearest = torch.cdist(torch.from_numpy(some), torch.from_numpy(flat)).min(dim=1).values
            row = 100 * np.mean(p.max(axis=1) > 0.9), 100 * shares.min(), float(nearest.median())
            scores.setdefault(name, []).append(row)
    print("| Samples | Read with p > 0.9, % | Rarest digit, % | Distance to the training set |")
    for name, rows in scores.items():
        ranges = (f"{min(column):.1f} to {max(column):.1f}" for column in zip(*rows, strict=True))
        print(f"| {name} | {' | '.join(ranges)} |")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["speed", "ring", "digits"]:
        {"speed": speed, "ring": ring, "digits": digits}[part]()
