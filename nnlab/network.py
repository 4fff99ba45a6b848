"""The forward pass and the backward pass, for many networks of one shape at once.

A toy network is so small that calling numpy costs more than the arithmetic. So every array has an
axis of runs, and one call advances them all. `np.matmul` does a separate product for each run,
which is why a run gives the same bits in any batch, or alone.

Every layer's input has one extra unit, held at 1, whose weights are the biases. One product then
computes "weights times inputs plus bias", and one product gives the gradients of both.
"""

from itertools import pairwise

import numpy as np

from nnlab.activations import ACTIVATIONS
from nnlab.architecture import Architecture
from nnlab.arrays import Array, aligned_empty
from nnlab.modes import BatchNorm, Dropout, Training
from nnlab.units import Units


def as_inputs(x: Array, dtype: str) -> Array:
    """Points (run, point, feature) as a network reads them: (run, feature + 1, point)."""
    runs, points, features = x.shape
    inputs = aligned_empty((runs, features + 1, points), dtype)
    inputs[:, :-1], inputs[:, -1] = x.mT, 1.0
    return inputs


class Layer:
    """One affine map, with room for what the passes compute, so that they allocate nothing."""

    def __init__(self, weights: Array, gradient: Array, points: int) -> None:
        runs, rows, units = weights.shape
        dtype = weights.dtype.name
        self.values = Units(runs, units, points, dtype, constant=1)
        self.delta = Units(runs, units, points, dtype, constant=0)  # dloss/d(weighted sum)
        self.norm: BatchNorm | None = None
        self.dropout: Dropout | None = None

        # Making a view takes as long as a small product, so the passes' views are made here.
        self._weights_t, self._gradient = weights.mT, gradient  # the latter is (run, in + 1, out)
        self._delta_t = self.delta.by_run.mT
        self._unbiased = weights[:, :-1]
        self._padded = np.zeros((runs, 2, rows - 1), dtype).mT if units == 1 else None

    def weigh(self, inputs: Array) -> None:
        """values = weightsᵀ @ inputs"""
        np.matmul(self._weights_t, inputs, out=self.values.by_run)

    def find_gradient(self, inputs: Array) -> None:
        """gradient = inputs @ deltaᵀ: each weight's input times its unit's delta, over points."""
        np.matmul(inputs, self._delta_t, out=self._gradient)

    def send_back(self, below: Units) -> None:
        """below = weights @ delta: a unit answers for the units it feeds, by their weights."""
        if self._padded is None:
            np.matmul(self._unbiased, self.delta.by_run, out=below.by_run)
        else:  # numpy has no fast product over an axis of length 1, so zeros pad both sides
            self._padded[..., :1] = self._unbiased
            np.matmul(self._padded, self.delta.with_constant, out=below.by_run)


class Network:
    """Both passes over a fixed number of points.

    It holds views of `parameters` (run, parameter), so it follows updates made in place.
    """

    def __init__(
        self,
        architecture: Architecture,
        parameters: Array,
        points: int,
        training: Training | None = None,
    ) -> None:
        self.activation = ACTIVATIONS[architecture.activation]
        self._features = architecture.sizes[0]
        self.gradient = np.zeros_like(parameters)
        matrices = architecture.matrices(parameters), architecture.matrices(self.gradient)
        self.layers = [Layer(*pair, points) for pair in zip(*matrices, strict=True)]
        *self.hidden, self.output = self.layers
        self._downwards = list(pairwise(reversed(self.layers)))

        norms = architecture.norms(parameters), architecture.norms(self.gradient)
        for layer, state, gradient in zip(self.hidden, *norms, strict=False):
            layer.norm = BatchNorm(layer.values, layer.delta, state, gradient, bool(training))
        if training and training.dropout:
            for layer in self.hidden:
                layer.dropout = Dropout(layer.values, layer.delta, training)

    def forward(self, inputs: Array) -> Array:
        """The raw outputs (run, output, point). Every layer keeps its values."""
        for layer in self.hidden:
            layer.weigh(inputs)
            if layer.norm:
                layer.norm.forward()
            self.activation.forward(layer.values.rows)
            if layer.dropout:
                layer.dropout.forward()
            inputs = layer.values.with_constant
        self.output.weigh(inputs)
        return self.output.values.by_run

    def backward(self, inputs: Array) -> Array:
        """The gradient (run, parameter) of the loss summed over points. Uses up the values.

        Call `forward(inputs)` first, and write dloss/doutputs to `output.delta`.
        """
        for layer, below in self._downwards:
            layer.find_gradient(below.values.with_constant)
            layer.send_back(below.delta)
            if below.dropout:
                below.dropout.backward()
            self.activation.backward(below.values.rows, below.delta.rows)
            if below.norm:
                below.norm.backward()
        self.layers[0].find_gradient(inputs)
        return self.gradient

    def input_gradient(self) -> Array:
        """After `backward`, one step further down: dloss/dinputs (run, feature, point)."""
        runs, _, points = self.output.values.by_run.shape
        inputs = Units(runs, self._features, points, self.gradient.dtype.name, constant=0)
        self.layers[0].send_back(inputs)
        return inputs.by_run


def bytes_per_point(architecture: Architecture) -> int:
    """Roughly the memory that the two passes touch for one point of one run."""
    return 2 * sum(architecture.sizes) * np.dtype(architecture.dtype).itemsize
