"""A trained network together with the preparation of its data: raw samples in, answers out."""

from typing import TYPE_CHECKING, Any

import numpy as np

from annlab.arrays import Array
from annlab.models.rbf_network import RBFNetwork
from annlab.nn.activations import Sigmoid, Softmax
from annlab.nn.functions import sigmoid, softmax
from annlab.nn.layer import walk

if TYPE_CHECKING:
    from annlab.datasets.dataset import Preparation


class Predictor:
    """`net`, behind the `preparation` of the data set that it was trained on. Save them as one."""

    state_names = ()

    def __init__(self, net: Any, preparation: Preparation) -> None:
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
        # Least squares aims an RBF network's outputs at 0 and 1, so they are no logits either.
        logits = not (isinstance(last, Sigmoid | Softmax) or isinstance(self.net, RBFNetwork))
        if outputs.shape[1] == 1:
            p = sigmoid(outputs) if logits else outputs.clip(0, 1)
            return np.hstack([1 - p, p])
        scores = outputs.clip(1e-30)
        return softmax(outputs) if logits else scores / scores.sum(axis=1, keepdims=True)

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
