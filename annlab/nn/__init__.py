"""Networks of layers, and how they learn. Start reading at layer.py, dense.py and epoch.py."""

from annlab.nn.activations import (
    Activation,
    BipolarSigmoid,
    Identity,
    LeakyReLU,
    ReLU,
    Sigmoid,
    Softmax,
    Step,
    Tanh,
)
from annlab.nn.autograd import Value
from annlab.nn.dense import Dense, Flatten
from annlab.nn.dropout import Dropout
from annlab.nn.functions import (
    binary_cross_entropy,
    bipolar_sigmoid,
    cross_entropy,
    leaky_relu,
    mse,
    one_hot,
    relu,
    sigmoid,
    sigmoid_grad,
    softmax,
    tanh,
)
from annlab.nn.gradients import gradient_check
from annlab.nn.history import History
from annlab.nn.layer import Layer, ShapeError
from annlab.nn.losses import MSE, BinaryCrossEntropy, CrossEntropy, Loss
from annlab.nn.metrics import accuracy, confusion_matrix
from annlab.nn.normalisation import BatchNorm
from annlab.nn.optimisers import SGD, Adam, Optimizer, cosine_decay
from annlab.nn.sequential import Residual, Sequential
from annlab.nn.training import Diverged, train

__all__ = [
    "MSE",
    "SGD",
    "Activation",
    "Adam",
    "BatchNorm",
    "BinaryCrossEntropy",
    "BipolarSigmoid",
    "CrossEntropy",
    "Dense",
    "Diverged",
    "Dropout",
    "Flatten",
    "History",
    "Identity",
    "Layer",
    "LeakyReLU",
    "Loss",
    "Optimizer",
    "ReLU",
    "Residual",
    "Sequential",
    "ShapeError",
    "Sigmoid",
    "Softmax",
    "Step",
    "Tanh",
    "Value",
    "accuracy",
    "binary_cross_entropy",
    "bipolar_sigmoid",
    "confusion_matrix",
    "cosine_decay",
    "cross_entropy",
    "gradient_check",
    "leaky_relu",
    "mse",
    "one_hot",
    "relu",
    "sigmoid",
    "sigmoid_grad",
    "softmax",
    "tanh",
    "train",
]
