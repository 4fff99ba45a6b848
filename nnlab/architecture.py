"""The shape of a network, and how its parameters are stored and first chosen.

A run's parameters are one flat vector, so that an update takes a few numpy calls however deep the
network is. Each layer's part of it reads as an (in + 1, out) matrix whose last row is the biases.
The numbers of batch normalisation, if any, follow the last layer's.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter

import numpy as np

from nnlab.arrays import Array
from nnlab.data import Classes, Dataset
from nnlab.randomness import Stream, generator
from nnlab.recipe import Layers, Recipe
from nnlab.tasks import Tasks, head_name

# Scale, shift, running mean and running variance, as they start.
FRESH_NORM = np.array([[1], [0], [0], [1]])


@dataclass(frozen=True)
class Architecture:
    sizes: tuple[int, ...]
    """Features, then each hidden width, then outputs."""
    activation: str
    head: str
    dtype: str
    classes: Classes = 2
    head_weights: tuple[float, ...] | None = None
    batch_norm: bool = False

    @staticmethod
    def of(data: Dataset, recipe: Recipe) -> "Architecture":
        return _architecture(data.features, data.classes, *_shaping(recipe))

    @property
    def tasks(self) -> Tasks:
        return _tasks(self.head, self.classes, self.head_weights)

    @property
    def parameter_count(self) -> int:
        """Weights and biases."""
        return sum((fan_in + 1) * fan_out for fan_in, fan_out in pairwise(self.sizes))

    @property
    def stored_count(self) -> int:
        """The length of the flat vector."""
        return self.parameter_count + self.batch_norm * len(FRESH_NORM) * sum(self.sizes[1:-1])

    def norms(self, parameters: Array) -> list[Array]:
        """Views of (..., parameter) as (..., 4, unit) for each normalised layer: see FRESH_NORM."""
        if not self.batch_norm:
            return []
        hidden = self.sizes[1:-1]
        shape = (*parameters.shape[:-1], len(FRESH_NORM), sum(hidden))
        units = parameters[..., self.parameter_count :].reshape(shape)
        return np.split(units, np.cumsum(hidden, dtype=int), axis=-1)[:-1]

    def matrices(self, parameters: Array) -> list[Array]:
        """Views of (..., parameter) as one (..., in + 1, out) matrix for each layer."""
        views, start = [], 0
        for fan_in, fan_out in pairwise(self.sizes):
            stop = start + (fan_in + 1) * fan_out
            shape = (*parameters.shape[:-1], fan_in + 1, fan_out)
            views.append(parameters[..., start:stop].reshape(shape))
            start = stop
        return views

    def unpack(self, parameters: Array) -> list[tuple[Array, Array]]:
        """Views of (..., parameter) as each layer's weights and biases."""
        return [(matrix[..., :-1, :], matrix[..., -1, :]) for matrix in self.matrices(parameters)]

    def pack(self, layers: Layers) -> Array:
        """The reverse of `unpack`: a new flat vector."""
        parameters = np.empty(self.stored_count, self.dtype)
        for norm in self.norms(parameters):
            norm[...] = FRESH_NORM
        views = self.unpack(parameters)
        wanted = [(weights.shape, biases.shape) for weights, biases in views]
        given = [(np.shape(weights), np.shape(biases)) for weights, biases in layers]
        if given != wanted:
            raise ValueError(
                f"A {self} network needs weights and biases with shapes {wanted}, not {given}. "
                "Change the given weights, or the hidden layers to match them."
            )
        for view, layer in zip(views, layers, strict=True):
            view[0][...], view[1][...] = layer
        return parameters

    def initial_parameters(self, recipe: Recipe) -> Array:
        if recipe.initial is not None:
            return self.pack(recipe.initial)
        parameters = _random_parameters(self, recipe.seed).copy()
        if recipe.init == "zero":
            parameters[: self.parameter_count] = 0
        return parameters

    def __str__(self) -> str:
        return "-".join(map(str, self.sizes))


_tasks = lru_cache(maxsize=16)(Tasks)
_shaping = attrgetter("hidden", "activation", "head", "dtype", "head_weights", "batch_norm")


@lru_cache(maxsize=256)  # a grid's runs have few shapes between them
def _architecture(
    features: int,
    classes: Classes,
    hidden: tuple[int, ...],
    activation: str,
    head: str | tuple[str, ...] | None,
    dtype: str,
    weights: tuple[float, ...] | None,
    batch_norm: bool,
) -> Architecture:
    name = head_name(head, classes)
    sizes = (features, *hidden, _tasks(name, classes, weights).outputs)
    return Architecture(sizes, activation, name, dtype, classes, weights, batch_norm)


@lru_cache(maxsize=16)  # most runs of a grid start from the same weights
def _random_parameters(architecture: Architecture, seed: int) -> Array:
    """Zero biases, and Glorot's uniform weights, which keep every layer's signal in scale."""
    layers = []
    for layer, (fan_in, fan_out) in enumerate(pairwise(architecture.sizes)):
        # Drawn unit by unit, so that widening the first layer keeps its units' directions.
        draws = generator(seed, Stream.WEIGHTS, layer).uniform(-1, 1, (fan_out, fan_in))
        layers.append((draws.T * np.sqrt(6 / (fan_in + fan_out)), np.zeros(fan_out)))
    return architecture.pack(layers)
