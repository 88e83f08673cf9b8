"""A backward pass through a network that is not the one being trained."""

from typing import Any

from annlab.nn.layer import walk
from annlab.nn.shortcuts import is_ours


class PassingThrough:
    """Inside `with PassingThrough(net):`, backward is wanted for the input's gradient alone.

    That is the one gradient which training skips, and the parameters' can be skipped in its place.
    """

    def __init__(self, net: Any) -> None:
        self.usual = [(one, one.input_gradient_needed) for one in walk(net) if is_ours(one)]

    def __enter__(self) -> None:
        for layer, _ in self.usual:
            layer.input_gradient_needed, layer.parameter_gradients_needed = True, False

    def __exit__(self, *exception: object) -> None:
        for layer, needed in self.usual:
            del layer.input_gradient_needed, layer.parameter_gradients_needed
            if not needed:
                layer.input_gradient_needed = False
