"""A trained network together with the preparation of its data: raw samples in, answers out."""

from typing import TYPE_CHECKING, Any

import numpy as np

from annlab.arrays import Array
from annlab.nn.activations import Sigmoid, Softmax
from annlab.nn.functions import sigmoid, softmax
from annlab.nn.layer import walk

if TYPE_CHECKING:
    from annlab.datasets.dataset import Preparation


class Predictor:
    """`net`, behind the `preparation` of the data set that it was trained on. Save them as one."""

    state_names = ()

    def __init__(self, net: Any, preparation: "Preparation") -> None:
        if not (hasattr(net, "forward") and callable(net) and hasattr(preparation, "answers")):
            raise TypeError(
                "give a network, and then the preparation of a data set that from_table or "
                "from_images made: Predictor(net, data.preparation)"
            )
        self.net, self.preparation = net, preparation

    @property
    def class_names(self) -> tuple[str, ...]:
        return self.preparation.class_names

    def predict(self, source: Any) -> Array:
        """For each new row or image, the name of its class, or its quantity in its own units."""
        y = self.probabilities(source).argmax(axis=1) if self.class_names else self.outputs(source)
        return self.preparation.answers(y)

    def probabilities(self, source: Any) -> Array:
        """A row for each sample, with a column for each of the `class_names`."""
        if not self.class_names:
            raise ValueError("a quantity has no classes to give probabilities for: use predict")
        outputs, last = self.outputs(source), [*walk(self.net)][-1]
        if outputs.shape[1] == 1:
            p = outputs if isinstance(last, Sigmoid) else sigmoid(outputs)
            return np.hstack([1 - p, p])
        if isinstance(last, Sigmoid | Softmax):
            shares: Array = outputs / outputs.sum(axis=1, keepdims=True).clip(1e-30)
            return shares
        return softmax(outputs)

    def outputs(self, source: Any) -> Array:
        outputs: Array = self.net(self.preparation(source))
        needed = len(self.class_names) or 1
        if outputs.shape[1:] not in ((needed,), (1 if needed == 2 else needed,)):
            raise ValueError(
                f"the network gives outputs of shape {outputs.shape}, but this data needs {needed} "
                "for each sample. Use the network that was trained on it"
            )
        return outputs

    def __repr__(self) -> str:
        return f"Predictor({self.net!r}, {self.preparation!r})"
