"""A readout over some of a figure's states, and what can be done with one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from nnlab_site.errors import InputError
from nnlab_site.precompute.controls import Control, Value, value_text
from nnlab_site.precompute.leaves import Array
from nnlab_site.precompute.readouts import Readout, number_text


@dataclass(frozen=True)
class Quantity:
    values: Array
    """An axis for every control, so that two quantities pair up seed by seed."""
    style: str
    along: Mapping[int, Sequence[Value]] = field(default_factory=dict)
    """The control's values on each axis that holds several."""

    def texts(self) -> list[str]:
        return [number_text(value, self.style) for value in self.values.ravel().tolist()]

    def exact_texts(self) -> list[str]:
        return replace(self, style=".6g").texts()


def select(
    name: str, readout: Readout, controls: Sequence[Control], chosen: Sequence[list[int]]
) -> Quantity:
    values, along = readout.values, {}
    for axis, (control, indices) in enumerate(zip(controls, chosen, strict=True)):
        if values.shape[axis] == len(control.values):
            values = values.take(indices, axis)
        elif indices != [control.start]:
            raise InputError(
                f'{name} is only known where it is drawn. Take "{control.name}" out of "hide".'
            )
        if len(indices) > 1:
            along[axis] = [control.values[index] for index in indices]
    return Quantity(values, readout.style, along)


def combine(operator: Any, left: Quantity, right: Quantity) -> Quantity:
    style = left.style or right.style
    if operator is np.divide and right.style:
        style = ".2f"
    values = np.asarray(operator(left.values, right.values))
    return Quantity(values, style, {**left.along, **right.along})


@dataclass(frozen=True)
class Function:
    apply: Callable[[Quantity, int | None], Quantity]
    takes: Literal["control", "digits"] | None
    """What its optional second argument is, if it has one."""


def _summary(reducer: Any, style: str = "") -> Function:
    def apply(quantity: Quantity, axis: int | None) -> Quantity:
        values = np.asarray(reducer(quantity.values, axis=axis, keepdims=True))
        along = {kept: each for kept, each in quantity.along.items() if axis not in (None, kept)}
        return Quantity(values, style or quantity.style, along)

    return Function(apply, "control")


def _location(finder: Any) -> Function:
    def apply(quantity: Quantity, axis: int | None) -> Quantity:
        if axis is None and len(quantity.along) == 1:
            (axis,) = quantity.along
        if axis is None or axis not in quantity.along:
            raise InputError("name the control to search, as in argmin(heldout_loss(step=all)).")
        options = quantity.along[axis]
        words = any(isinstance(option, str | bool) for option in options)
        names = np.array([*map(value_text, options)] if words else options)
        along = {kept: each for kept, each in quantity.along.items() if kept != axis}
        return Quantity(names[finder(quantity.values, axis=axis, keepdims=True)], ",.10g", along)

    return Function(apply, "control")


def _styled(pattern: str) -> Function:
    return Function(lambda it, digits: replace(it, style=pattern.format(digits or 0)), "digits")


FUNCTIONS = {
    "min": _summary(np.min),
    "max": _summary(np.max),
    "mean": _summary(np.mean),
    "median": _summary(np.median),
    "count": _summary(np.count_nonzero, ",.0f"),
    "argmin": _location(np.nanargmin),
    "argmax": _location(np.nanargmax),
    "abs": Function(lambda it, _: replace(it, values=np.abs(it.values)), None),
    "decimals": _styled(",.{}f"),
    "percent": _styled(".{}%"),
}
