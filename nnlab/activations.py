"""The bend in a hidden unit, and its derivative.

Both rules work in place, because allocating an array would take longer than the arithmetic.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nnlab.arrays import Array

# numpy converts a Python number on every call, which doubles the cost for a small network.
ZERO, HALF, ONE, INFINITY = (np.array(number, np.float32) for number in (0, 0.5, 1, np.inf))


@dataclass(frozen=True)
class Activation:
    forward: Callable[[Array], None]
    """Turns weighted sums z into values h."""
    backward: Callable[[Array, Array], None]
    """Given h and dloss/dh, turns the latter into dloss/dz. It may use h as scratch space."""


def tanh(z: Array) -> None:
    np.tanh(z, out=z)


def tanh_backward(h: Array, delta: Array) -> None:
    """The slope is 1 - h²."""
    h *= h
    delta *= np.subtract(ONE, h, out=h)


def relu(z: Array) -> None:
    z.clip(ZERO, INFINITY, out=z)  # three times as fast as np.maximum(z, 0)


def relu_backward(h: Array, delta: Array) -> None:
    """The slope is 1 where the unit is on, and 0 elsewhere."""
    delta *= np.greater(h, ZERO, out=h)


def sigmoid(z: Array) -> None:
    """1 / (1 + exp(-z)), computed as (1 + tanh(z / 2)) / 2, which cannot overflow."""
    z *= HALF
    np.tanh(z, out=z)
    z += ONE
    z *= HALF


def sigmoid_backward(h: Array, delta: Array) -> None:
    """The slope is h (1 - h)."""
    delta *= h
    delta *= np.subtract(ONE, h, out=h)


def linear(z: Array) -> None:
    """No bend at all."""


def linear_backward(h: Array, delta: Array) -> None:
    """The slope is 1."""


ACTIVATIONS = {
    "tanh": Activation(tanh, tanh_backward),
    "relu": Activation(relu, relu_backward),
    "sigmoid": Activation(sigmoid, sigmoid_backward),
    "linear": Activation(linear, linear_backward),
}
