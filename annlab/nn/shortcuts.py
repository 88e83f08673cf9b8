"""The forward and backward pass of one training step, without the work that nothing needs.

None of this changes a gradient, beyond rounding. To see what training does, read epoch.py.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from annlab.arrays import Array
from annlab.nn.activations import ReLU
from annlab.nn.flat import FlatParameters
from annlab.nn.layer import Layer, Mode, parameter_slots, walk
from annlab.nn.losses import Loss
from annlab.nn.normalisation import BatchNorm
from annlab.nn.pooling import MaxPool2D
from annlab.nn.sequential import IMAGES_AT_ONCE, Sequential

Passes = Callable[[Array, Array], Array]  # from inputs and targets to outputs, leaving gradients


def is_ours(thing: object) -> bool:
    return type(thing).__module__.startswith(("annlab.nn.", "annlab.models."))


def running_order(net: Any) -> list[Any]:
    """The layers in one row, with networks inside networks opened up, and pooling before ReLU.

    The ReLU of the largest value is the largest of the ReLUs, so the order makes no difference,
    but after pooling there are far fewer values to visit.
    """
    if (type(net).forward, type(net).backward) != (Sequential.forward, Sequential.backward):
        return [net]
    row = [layer for part in net for layer in running_order(part)]
    for i in range(len(row) - 1):
        if type(row[i]) is ReLU and type(row[i + 1]) is MaxPool2D:
            row[i], row[i + 1] = row[i + 1], row[i]
    return row


def in_pieces(passes: Passes, flat: FlatParameters) -> Passes:
    """Take a large batch in pieces whose feature maps fit the processor's cache.

    The loss is a mean over the samples, so its gradient is the mean of the pieces' gradients.
    """

    def piece_by_piece(x: Array, t: Array) -> Array:
        if len(x) < 2 * IMAGES_AT_ONCE:
            return passes(x, t)
        outputs, mean = [], np.zeros_like(flat.gradients)
        for start in range(0, len(x), IMAGES_AT_ONCE):
            piece = slice(start, start + IMAGES_AT_ONCE)
            outputs.append(passes(x[piece], t[piece]))
            flat.collect()
            mean += flat.gradients * (len(outputs[-1]) / len(x))
        flat.set_gradients(mean)
        return np.concatenate(outputs)

    return piece_by_piece


@contextmanager
def shortcuts(net: Sequential, loss: Loss, flat: FlatParameters) -> Iterator[Passes]:
    """Put `net` in training mode, and give a function that makes both passes for a batch."""
    layers, row = list(walk(net)), running_order(net)
    learners = row[next(i for i, layer in enumerate(row) if parameter_slots(layer)) :]
    forward, backward, slope = Sequential(row).forward, Sequential(learners).backward, loss.slope

    def passes(x: Array, t: Array) -> Array:
        outputs = forward(x)
        backward(slope(outputs, t))
        return outputs

    # The shortcuts need float32 throughout, and a backward that expects them: our own layers.
    all_ours = all(map(is_ours, layers))
    separable = all_ours and is_ours(loss) and not any(type(one) is BatchNorm for one in layers)
    lent: list[Layer] = []
    try:
        if all_ours:
            for layer, name, _, _, space in flat.slots:
                lent.append(layer)
                layer.gradient_space = {**layer.gradient_space, name: space}
                vars(layer)[name] = np.asarray(getattr(layer, name), np.float32)
        if is_ours(learners[0]):
            lent.append(learners[0])
            learners[0].input_gradient_needed = False
        with Mode(layers, training=True), np.errstate(all="ignore"):  # the caller watches the loss
            yield in_pieces(passes, flat) if net.spatial and separable else passes
    finally:
        for layer in lent:
            vars(layer).pop("gradient_space", None)
            vars(layer).pop("input_gradient_needed", None)
