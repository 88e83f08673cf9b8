"""Which layers can leave annlab."""

from typing import Any

import numpy as np

from annlab import nn
from annlab.models import Autoencoder, Predictor

NETWORKS = nn.Sequential, nn.Residual, Autoencoder
LAYERS = (
    *(nn.Dense, nn.Conv2D, nn.BatchNorm, nn.Dropout, nn.Noise, nn.Flatten, nn.Reshape),
    *(nn.MaxPool2D, nn.AvgPool2D, nn.GlobalAvgPool2D, nn.Upsample2D),
    *(nn.Identity, nn.Step, nn.Sigmoid, nn.BipolarSigmoid, nn.Tanh),
    *(nn.ReLU, nn.LeakyReLU, nn.Softmax),
)
FUNCTIONS: dict[Any, Any] = {
    nn.sigmoid: nn.Sigmoid,
    nn.bipolar_sigmoid: nn.BipolarSigmoid,
    nn.tanh: nn.Tanh,
    np.tanh: nn.Tanh,
    nn.relu: nn.ReLU,
    nn.leaky_relu: nn.LeakyReLU,
}


def portable(layer: Any, destination: str, place: str = "net") -> Any:
    """`layer`, with each `Activation` of a known function as that function's own layer.

    Types must match exactly, because a subclass may compute anything.
    """
    kind = type(layer)
    if kind in LAYERS:
        return layer
    if kind in NETWORKS:
        inner = (portable(one, destination, f"{place}[{i}]") for i, one in enumerate(layer))
        return kind(*inner)
    if kind is nn.Activation and layer.function in FUNCTIONS:
        return FUNCTIONS[layer.function]()
    if kind is Predictor:
        raise TypeError(
            f"only a Predictor's network can go to {destination}: give model.net, and make its "
            "inputs with model.preparation(new_samples)"
        )
    name = repr(layer) if kind is nn.Activation else kind.__name__
    raise TypeError(
        f"{place}, {name}, can't be converted to {destination}. Replace it, or write that part "
        f"there yourself. These can: {', '.join(one.__name__ for one in (*NETWORKS, *LAYERS))}"
    )
