"""Lessons 16 and 17: training steps beside PyTorch eager, and the results on five seeds.

    python -m benchmarks.sequences [course | sweep | seeds] ...

PyTorch uses its own nn.RNN, nn.GRU and nn.TransformerEncoderLayer, of the same sizes. Both sides
use Adam, and clip only where the lesson does. `seeds` reruns the lessons' own cells, and is left
out unless you ask for it. Each part takes up to about a minute.
"""

import collections
import contextlib
import io
import sys

import numpy as np
import torch

import annlab as ann
from benchmarks.training import TORCH_LAYERS, epoch_runners, race
from tests.cells import code_cells, run_cell
from tests.test_lessons_sequences import RESULTS


class Adapted(torch.nn.Module):
    """A PyTorch `module`, used as `call(module, x)`."""

    def __init__(self, module, call):
        super().__init__()
        self.module, self.call = module, call

    def forward(self, x):
        return self.call(self.module, x)


def recurrent(layer):
    cell = getattr(torch.nn, type(layer).__name__)(layer.inputs, layer.hidden, batch_first=True)
    return Adapted(cell, lambda module, x: module(x)[0])


def attention(layer):
    module = torch.nn.MultiheadAttention(layer.features, layer.heads, batch_first=True)
    return Adapted(module, lambda module, x: module(x, x, x, need_weights=False)[0])


def block(layer, steps):
    width = layer.hidden or 4 * layer.features
    options = {"dropout": 0, "batch_first": True, "norm_first": True}
    module = torch.nn.TransformerEncoderLayer(layer.features, layer.heads, width, **options)
    mask = torch.nn.Transformer.generate_square_subsequent_mask(steps) if layer.causal else None
    return Adapted(module, lambda module, x: module(x, mask, is_causal=layer.causal))


def to_torch(net, x):
    layers = TORCH_LAYERS | {
        ann.Embedding: lambda layer: torch.nn.Embedding(layer.tokens, layer.features),
        ann.Positions: lambda layer: Adapted(
            torch.nn.Embedding(layer.steps, layer.features), lambda table, x: x + table.weight
        ),
        ann.RNN: recurrent,
        ann.GRU: recurrent,
        ann.LastStep: lambda layer: Adapted(None, lambda _, x: x[:, -1]),
        ann.SelfAttention: attention,
        ann.TransformerBlock: lambda layer: block(layer, x.shape[1]),
    }
    return torch.nn.Sequential(*(layers[type(layer)](layer) for layer in net))


def reader(cell, tokens, features, hidden, last=False):
    top = [ann.LastStep()] * last + [ann.Dense(hidden, tokens)]
    return ann.Sequential(ann.Embedding(tokens, features), cell(features, hidden), *top, seed=0)


def transformer(tokens, steps, features, heads):
    bottom = ann.Embedding(tokens, features), ann.Positions(steps, features)
    middle = ann.TransformerBlock(features, heads, causal=True)
    return ann.Sequential(*bottom, middle, ann.Dense(features, tokens), seed=0)


def row(name, net, x, y, batch, clip=None):
    runners = epoch_runners(net, x, y, batch, adam=True, epochs=1, convert=to_torch, clip=clip)
    ours, theirs = (1e6 * t / -(-len(x) // batch) for t in race(*runners, rounds=3))
    print(
        f"| {name} | {batch} × {x.shape[1]} | {ours:,.0f} | {theirs:,.0f} | {theirs / ours:.1f}x |",
        flush=True,
    )


HEADING = "| Network | Batch × steps | annlab, µs a step | PyTorch | Ratio |\n|-|-|-|-|-|"


def course():
    print(HEADING)
    names, gap = ann.datasets.first_names(), ann.datasets.first_letter(60)
    for cell in ann.RNN, ann.GRU:
        net = reader(cell, 27, 16, 64)
        row(f"Names, {cell.__name__} 64", net, names.x_train, names.y_train, 32, clip=1)
        net = reader(cell, 4, 8, 16, last=True)
        row(f"First letter, {cell.__name__} 16", net, gap.x_train, gap.y_train, 32, clip=1)
    net = transformer(27, 12, 32, 4)
    row("Names, transformer 32, 4 heads", net, names.x_train, names.y_train, 32, clip=1)
    puzzle = ann.datasets.letters_reversed()
    layers = ann.Embedding(27, 32), ann.Positions(8, 32), ann.SelfAttention(32), ann.Dense(32, 27)
    net = ann.Sequential(layers, seed=0)
    row("Reversal, attention 32", net, puzzle.x_train, puzzle.y_train, 32, clip=1)


# Tokens, batch, steps, width, and the number of batches to time.
SWEEP = [
    (10, 1, 5, 8, 200),
    (50, 8, 100, 32, 60),
    (27, 256, 12, 64, 10),
    (1000, 32, 32, 128, 20),
    (100, 16, 256, 64, 12),
    (100, 64, 64, 256, 4),
]


def sweep():
    print(HEADING)
    for tokens, batch, steps, width, batches in SWEEP:
        x, y = np.random.default_rng(0).integers(0, tokens, (2, batches * batch, steps))
        nets = {cell.__name__: reader(cell, tokens, width, width) for cell in (ann.RNN, ann.GRU)}
        nets["Transformer"] = transformer(tokens, steps, width, 4)
        for name, net in nets.items():
            row(f"{name} {width}, {tokens} tokens", net, x, y, batch)


def reseeded(stem, seed):
    """The lesson's variables, with other first weights and another shuffle."""
    namespace = {}
    for source in code_cells("lessons", stem):
        source = source.replace("seed=0", f"seed={seed}")
        with contextlib.redirect_stdout(io.StringIO()):
            run_cell(source.replace('"progress"', f'"seed": {seed}, "progress"'), namespace)
    return namespace


def seeds():
    table = collections.defaultdict(list)
    for seed in range(5):
        for stem, results in RESULTS.items():
            for name, figure in results(reseeded(stem, seed)).items():
                table[name].append(figure)
    print("| Result | Seeds 0 to 4 | Required |\n|-|-|-|")
    for name, figures in table.items():
        values = ", ".join(f"{figure.value:.3f}" for figure in figures)
        verdict = "" if all(figure.holds for figure in figures) else ": NOT MET"
        print(f"| {name} | {values} | {figures[0].low:g} to {figures[0].high:g}{verdict} |")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["course", "sweep"]:
        {"course": course, "sweep": sweep, "seeds": seeds}[part]()
