"""Measures a run on many points a few frames at a time, so that memory stays bounded."""

from collections.abc import Callable

import numpy as np

import nnlab
from nnlab_site.precompute.leaves import Array

_VALUES_AT_ONCE = 2_000_000


def by_frames(run: nnlab.Run, points: int, measure: Callable[[nnlab.Run], Array]) -> Array:
    """`measure` gives a small result with frames on its first axis, as this does."""
    size = max(1, _VALUES_AT_ONCE // (points * max(run.architecture.sizes[1:])))
    starts = range(0, len(run.steps), size)
    return np.concatenate([measure(run.only(slice(at, at + size))) for at in starts])
