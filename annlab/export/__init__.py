"""Taking a trained network elsewhere. PyTorch and ONNX are optional, and load only when needed."""

import os
from importlib import import_module
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from annlab.export.layers import portable
from annlab.files import write_whole

__all__ = ["to_onnx", "to_torch"]


def to_torch(net: Any) -> Any:
    """A `torch.nn.Module` with a copy of the weights, set to predict. Call `.train()` to go on."""
    net = portable(net, "PyTorch")
    require("torch", "to_torch")
    from annlab.export.pytorch import convert

    return convert(net).eval()


def to_onnx(net: Any, path: str | os.PathLike[str], x: ArrayLike) -> None:
    """Write what `net(x)` computes as an ONNX file, for any number of samples shaped like `x`'s."""
    net = portable(net, "ONNX")
    require("onnx", "to_onnx")
    from annlab.export.graph import convert

    write_whole(Path(path).expanduser(), convert(net, x).SerializeToString())


def require(package: str, purpose: str) -> None:
    try:
        import_module(package)
    except ModuleNotFoundError as error:
        if error.name != package:
            raise
        raise ModuleNotFoundError(
            f"{purpose} needs the package {package}, which is optional. Run `%pip install "
            f"{package}` in a notebook, or install annlab with its extra, annlab[{package}]",
            name=package,
        ) from None
