"""A simulated robot arm with one joint: something to hold under control."""

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array


class Arm:
    """Its `angle` is in radians from hanging straight down, and its `speed` in radians a second.

    Torques are in units that give an acceleration of one radian a second, each second.
    """

    DT = 0.02  # seconds in one step
    STRONGEST = 25.0  # the most torque that the motor has

    def __init__(self, angle: ArrayLike = 0.0, speed: ArrayLike = 0.0) -> None:
        """Arrays of angles and speeds make many arms, which move independently."""
        both = np.broadcast_arrays(np.array(angle, dtype=float), np.array(speed, dtype=float))
        self.angle: Array = both[0]
        self.speed: Array = both[1]

    @property
    def state(self) -> Array:
        """A row of (angle, speed) for each arm, as a network takes it."""
        return np.column_stack([self.angle.ravel(), self.speed.ravel()])

    def step(self, torque: ArrayLike) -> None:
        """One Euler step, under the motor, gravity, friction and a cable that snags near 1."""
        motor = np.clip(torque, -self.STRONGEST, self.STRONGEST)
        if np.size(motor) not in (1, self.angle.size):
            raise ValueError(
                f"give one torque, or one for each of the {self.angle.size} arms, not an array of "
                f"shape {np.shape(motor)}"
            )
        motor = np.resize(motor, self.angle.shape)
        gravity = -10 * np.sin(self.angle)
        friction = -0.5 * self.speed
        cable = -3 * np.exp(-2 * (self.angle - 1) ** 2)
        self.speed = self.speed + self.DT * (motor + gravity + friction + cable)
        self.angle = self.angle + self.DT * self.speed

    def __repr__(self) -> str:
        return f"Arm(angle={np.round(self.angle, 2)}, speed={np.round(self.speed, 2)})"
