"""Networks of layers, and how they learn. Start reading at layer.py, dense.py and epoch.py.

For images, go on to convolution.py and pooling.py. For sequences, recurrent.py and attention.py.
"""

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
from annlab.nn.attention import SelfAttention, TransformerBlock
from annlab.nn.autograd import Value
from annlab.nn.convolution import Conv2D
from annlab.nn.dense import Dense, Flatten, Reshape
from annlab.nn.detection import precision, recall, roc_auc, roc_curve
from annlab.nn.distances import Distances
from annlab.nn.dropout import Dropout
from annlab.nn.embedding import Embedding, Positions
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
from annlab.nn.noise import Noise, add_noise
from annlab.nn.normalisation import BatchNorm, LayerNorm
from annlab.nn.optimisers import SGD, Adam, Optimizer, cosine_decay
from annlab.nn.pooling import AvgPool2D, GlobalAvgPool2D, MaxPool2D, Upsample2D
from annlab.nn.radial import RBF, rbf_features
from annlab.nn.recurrent import GRU, RNN, LastStep
from annlab.nn.sequential import Residual, Sequential
from annlab.nn.training import Diverged, train
from annlab.nn.windows import conv_output_size

__all__ = [
    "GRU",
    "MSE",
    "RBF",
    "RNN",
    "SGD",
    "Activation",
    "Adam",
    "AvgPool2D",
    "BatchNorm",
    "BinaryCrossEntropy",
    "BipolarSigmoid",
    "Conv2D",
    "CrossEntropy",
    "Dense",
    "Distances",
    "Diverged",
    "Dropout",
    "Embedding",
    "Flatten",
    "GlobalAvgPool2D",
    "History",
    "Identity",
    "LastStep",
    "Layer",
    "LayerNorm",
    "LeakyReLU",
    "Loss",
    "MaxPool2D",
    "Noise",
    "Optimizer",
    "Positions",
    "ReLU",
    "Reshape",
    "Residual",
    "SelfAttention",
    "Sequential",
    "ShapeError",
    "Sigmoid",
    "Softmax",
    "Step",
    "Tanh",
    "TransformerBlock",
    "Upsample2D",
    "Value",
    "accuracy",
    "add_noise",
    "binary_cross_entropy",
    "bipolar_sigmoid",
    "confusion_matrix",
    "conv_output_size",
    "cosine_decay",
    "cross_entropy",
    "gradient_check",
    "leaky_relu",
    "mse",
    "one_hot",
    "precision",
    "rbf_features",
    "recall",
    "relu",
    "roc_auc",
    "roc_curve",
    "sigmoid",
    "sigmoid_grad",
    "softmax",
    "tanh",
    "train",
]
