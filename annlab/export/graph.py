"""Each of annlab's layers as nodes of an ONNX graph, which describes prediction only."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from onnx import TensorProto, checker, helper, numpy_helper

from annlab import nn
from annlab.arrays import as_samples
from annlab.nn.windows import Size, pair

OPSET, IR_VERSION = 17, 8  # those of ONNX 1.12, so that older runtimes can read the file
PLAIN = {nn.ReLU: "Relu", nn.Sigmoid: "Sigmoid", nn.Tanh: "Tanh", nn.Flatten: "Flatten"}


class Graph:
    """Nodes pass values to one another by name. Each method returns the name of its result."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def constant(self, values: ArrayLike, dtype: type = np.float32) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values, dtype), name))
        return name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], name, **attributes))
        return name

    def layer(self, layer: Any, x: str) -> str:
        match layer:
            case nn.Sequential():
                y = x
                for inner in layer:
                    y = self.layer(inner, y)
                return self.node("Add", x, y) if isinstance(layer, nn.Residual) else y
            case nn.Dense():
                weight, bias = self.arrays(layer)
                return self.node("Add", self.node("MatMul", x, weight), bias)
            case nn.Conv2D():
                geometry = window(layer.kernel_size, layer.stride, layer.padding)
                return self.node("Conv", x, *self.arrays(layer), **geometry)
            case nn.BatchNorm():
                return self.node("BatchNormalization", x, *self.arrays(layer), epsilon=layer.eps)
            case nn.MaxPool2D():
                return self.node("MaxPool", x, **window(layer.size, layer.stride, layer.padding))
            case nn.AvgPool2D():
                return self.node("AveragePool", x, **window(layer.size, layer.stride, 0))
            case nn.GlobalAvgPool2D():
                return self.node("Flatten", self.node("GlobalAveragePool", x))
            case nn.Upsample2D():
                scales = self.constant([1, 1, *pair(layer.factor)])
                return self.node("Resize", x, "", scales, mode="nearest")
            case nn.Reshape():  # a 0 keeps the number of samples as it is
                return self.node("Reshape", x, self.constant([0, *layer.shape], np.int64))
            case nn.LeakyReLU():
                return self.node("LeakyRelu", x, alpha=layer.slope)
            case nn.Softmax():
                return self.node("Softmax", x, axis=-1)
            case nn.BipolarSigmoid():
                return self.node("Tanh", self.node("Mul", x, self.constant(0.5)))
            case nn.Step():
                fires = self.node("GreaterOrEqual", x, self.constant(0))
                return self.node("Cast", fires, to=TensorProto.FLOAT)
            case nn.Identity() | nn.Dropout() | nn.Noise():
                return x
        return self.node(PLAIN[type(layer)], x)

    def arrays(self, layer: Any) -> list[str]:
        """The weight, the bias and any running averages, which is ONNX's order too."""
        names = *layer.parameter_names, *layer.state_names
        return [self.constant(getattr(layer, name)) for name in names]


def window(size: Size, stride: Size | None, padding: Size) -> dict[str, tuple[int, ...]]:
    """`pads` is top, left, bottom, right."""
    return {"kernel_shape": pair(size), "strides": pair(stride or size), "pads": 2 * pair(padding)}


def convert(net: Any, x: ArrayLike) -> Any:
    sample, graph = as_samples(x)[:1], Graph()
    ends = [
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["n", *array.shape[1:]])]
        for name, array in (("x", sample), ("y", nn.Sequential(net)(sample)))
    ]
    last = graph.layer(net, "x")
    nodes = [*graph.nodes, helper.make_node("Identity", [last], ["y"])]
    model = helper.make_model(
        helper.make_graph(nodes, type(net).__name__, *ends, graph.constants),
        producer_name="annlab",
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
    )
    checker.check_model(model, full_check=True)
    return model
