"""The layers that PyTorch lacks. A module needs only `forward`: autograd does the rest."""

from typing import Any

import torch


class Residual(torch.nn.Sequential):
    def forward(self, x: Any) -> Any:
        return x + super().forward(x)


class Reshape(torch.nn.Module):
    def __init__(self, shape: tuple[int, ...]) -> None:
        super().__init__()
        self.shape = shape

    def forward(self, x: Any) -> Any:
        return x.reshape(-1, *self.shape)

    def extra_repr(self) -> str:
        return ", ".join(map(str, self.shape))


class Step(torch.nn.Module):
    def forward(self, x: Any) -> Any:
        return (torch.sign(x) + 1).clamp(max=1)  # unlike x >= 0, this passes back its slope of 0


class BipolarSigmoid(torch.nn.Module):
    def forward(self, x: Any) -> Any:
        return torch.tanh(x / 2)


class Noise(torch.nn.Module):
    def __init__(self, std: float, clip: tuple[float, float] | None) -> None:
        super().__init__()
        self.std, self.clip = std, clip

    def forward(self, x: Any) -> Any:
        if not self.training:
            return x
        noisy = x + self.std * torch.randn_like(x)
        return noisy.clamp(*self.clip) if self.clip else noisy


class BatchNorm(torch.nn.BatchNorm1d):
    """For the start of a network, where either rows or images may come."""

    def forward(self, x: Any) -> Any:
        return super().forward(x.reshape(x.shape[0], x.shape[1], -1)).reshape(x.shape)
