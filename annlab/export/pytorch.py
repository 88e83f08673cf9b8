"""Each of annlab's layers as a PyTorch module."""

from collections import OrderedDict
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from annlab import nn
from annlab.export import modules
from annlab.models import Autoencoder
from annlab.nn.layer import walk
from annlab.nn.windows import pair

IMAGE_LAYERS = nn.Conv2D, nn.MaxPool2D, nn.AvgPool2D, nn.Upsample2D


def convert(net: Any) -> Any:
    with torch.random.fork_rng(devices=[]):  # new modules draw weights, which we then replace
        return module_for(net, list(walk(net)))


def module_for(layer: Any, order: Sequence[Any]) -> Any:
    """`order` lists all the layers of the whole network, as they run."""
    inner = [module_for(one, order) for one in layer.layers]
    match layer:
        case nn.Residual():
            return modules.Residual(*inner)
        case Autoencoder():
            return torch.nn.Sequential(OrderedDict(encoder=inner[0], decoder=inner[1]))
        case nn.Sequential():
            return torch.nn.Sequential(*inner)
        case nn.Dense():  # PyTorch keeps a row of weights for each output, and we keep a column
            linear = torch.nn.Linear(layer.inputs, layer.outputs)
            return filled(linear, weight=layer.weight.T, bias=layer.bias)
        case nn.Conv2D():
            sizes = layer.kernel_size, layer.stride, layer.padding
            conv = torch.nn.Conv2d(layer.in_channels, layer.out_channels, *sizes)
            return filled(conv, weight=layer.weight, bias=layer.bias)
        case nn.BatchNorm():
            norm = batch_norm_after(order[: order.index(layer)])
            arrays = {name: getattr(layer, name) for name in layer.shapes}
            return filled(norm(layer.features, layer.eps, layer.momentum), **arrays)
        case nn.MaxPool2D():
            return max_pool(layer)
        case nn.AvgPool2D():
            return torch.nn.AvgPool2d(layer.size, layer.stride)
        case nn.GlobalAvgPool2D():
            return torch.nn.Sequential(torch.nn.AdaptiveAvgPool2d(1), torch.nn.Flatten())
        case nn.Upsample2D():
            return torch.nn.Upsample(scale_factor=pair(layer.factor), mode="nearest")
        case nn.Reshape():
            return modules.Reshape(layer.shape)
        case nn.Dropout():
            return torch.nn.Dropout(layer.rate)
        case nn.Noise():
            return modules.Noise(layer.std, layer.clip)
        case nn.LeakyReLU():
            return torch.nn.LeakyReLU(layer.slope)
        case nn.Softmax():
            return torch.nn.Softmax(dim=-1)
        case nn.Step() | nn.BipolarSigmoid():
            return getattr(modules, type(layer).__name__)()
    return getattr(torch.nn, type(layer).__name__)()  # ReLU, Sigmoid, Tanh, Identity and Flatten


def filled(module: Any, **arrays: Any) -> Any:
    with torch.no_grad():
        for name, array in arrays.items():
            getattr(module, name).copy_(torch.from_numpy(np.array(array, np.float32, order="C")))
    return module


def batch_norm_after(earlier: Sequence[Any]) -> Any:
    """PyTorch has one class for rows and another for images. The layers before it tell which."""
    for layer in reversed(earlier):
        if isinstance(layer, nn.Reshape):
            return torch.nn.BatchNorm2d if len(layer.shape) == 3 else torch.nn.BatchNorm1d
        if isinstance(layer, IMAGE_LAYERS):
            return torch.nn.BatchNorm2d
        if isinstance(layer, nn.Dense | nn.Flatten | nn.GlobalAvgPool2D):
            return torch.nn.BatchNorm1d
    return modules.BatchNorm


def max_pool(layer: nn.MaxPool2D) -> Any:
    (height, width), (top, left) = pair(layer.size), pair(layer.padding)
    if 2 * top <= height and 2 * left <= width:
        return torch.nn.MaxPool2d(layer.size, layer.stride, layer.padding)
    pad = torch.nn.ConstantPad2d((left, left, top, top), -np.inf)  # more than its pooling allows
    return torch.nn.Sequential(pad, torch.nn.MaxPool2d(layer.size, layer.stride))
