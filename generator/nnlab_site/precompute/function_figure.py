"""A figure whose states come from an author's function."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from nnlab_site import limits
from nnlab_site.errors import InputError, Place, Problems
from nnlab_site.precompute.assembly import Built, assemble
from nnlab_site.precompute.cache import Cache, digest
from nnlab_site.precompute.calling import Call, author_function, describe, installed_packages
from nnlab_site.precompute.charts import View
from nnlab_site.precompute.controls import Control, Value, cells, check_size, count_states
from nnlab_site.precompute.drawing import Drawing, Packed, for_sending
from nnlab_site.precompute.plotly_figures import SteadyAxes, pack_plotly
from nnlab_site.precompute.plotly_views.plain import is_figure_dict
from nnlab_site.precompute.readouts import Readout
from nnlab_site.precompute.workers import Workers
from nnlab_site.reading.block import Entry
from nnlab_site.reading.values import project_file, scalar, several

FUNCTION_KEYS = ("call", "controls", "labels")
_MOST_CALLS_PER_TASK = 50
# Typical of the course. Only calling the function would tell.
_BASE_BYTES, _STATE_BYTES = 5_000, 100

_State = dict[str, Value]


@dataclass(frozen=True)
class FunctionFigure:
    call: Call
    fixed: _State
    controls: tuple[Control, ...]

    def fingerprint(self) -> str:
        # The author's own files are in `Built.reads`; this covers every installed library.
        return digest(self.call, self.fixed, installed_packages())

    @property
    def runs(self) -> int:
        return 0

    @property
    def remarks(self) -> list[str]:
        return []

    def estimate(self, controls: Sequence[Control]) -> float:
        return _BASE_BYTES + _STATE_BYTES * count_states(controls)

    def rehearse(self, _readouts: Collection[str], workers: Workers, /) -> None:
        with author_function(self.call, workers.build):
            return

    def build(self, controls: Sequence[Control], cache: Cache, workers: Workers) -> Built:
        def state(position: Sequence[int]) -> _State:
            pairs = zip(controls, position, strict=True)
            return self.fixed | {control.name: control.values[index] for control, index in pairs}

        states = [state(position) for position in cells(controls)]
        size = min(math.ceil(len(states) / 2), _MOST_CALLS_PER_TASK)
        groups = [states[at : at + size] for at in range(0, len(states), size)]
        start = state([control.start for control in controls])
        draw = partial(_draw, self.call, workers.build, start)
        reads: dict[str, str] = {}

        def documents() -> Iterator[Packed]:
            # Never on a cluster: the function and whatever it reads are on this machine.
            sizes = [*map(len, groups)]
            calls = workers.map(draw, groups, sizes, "Calling", " states", local=True)
            for _, (packed, read) in calls:
                reads.update(read)
                yield from packed

        axes = SteadyAxes()
        built = axes.finish(assemble(controls, axes.watch(documents()), cache))
        return replace(built, reads=reads)


def _draw(
    call: Call, build: str, start: _State, states: list[_State]
) -> tuple[list[Packed], dict[str, str]]:
    documents = []
    with author_function(call, build) as (function, reads):
        for state in states:
            result = function(state)
            try:
                documents.append(_pack(result, is_start=state == start))
            except InputError as error:
                raise InputError(f"{describe(call, state)} {error}") from error
    return for_sending(documents), dict(reads)


def _pack(result: Any, is_start: bool) -> Packed:
    """`result` is a figure or a list of them, alone or in a pair with a dict of readouts."""
    is_pair = isinstance(result, tuple) and len(result) == 2
    has_readouts = is_pair and isinstance(result[1], dict) and not is_figure_dict(result[1])
    drawn, numbers = result if has_readouts else (result, {})
    figures = list(drawn) if isinstance(drawn, list | tuple) else [drawn]
    readouts = {name: _readout(name, value) for name, value in numbers.items()}
    views = sum(isinstance(figure, View) for figure in figures)
    if not figures:
        raise InputError("returned an empty list. Return at least one figure.")
    if 0 < views < len(figures):
        raise InputError("returned charts views mixed with other things. Return one kind only.")
    if views:
        packed = Drawing(figures).packed(0 if is_start else None)
    else:
        packed = pack_plotly(figures, readouts, is_start)
    return replace(packed, readouts=packed.readouts | readouts)


def _readout(name: str, value: Any) -> Readout:
    if not isinstance(name, str):
        raise InputError(f"returned a readout named {name!r}. Name it with text.")
    if isinstance(value, Readout):
        return value
    values = np.ravel(value if not isinstance(value, list | tuple) or len(value) == 1 else [])
    if values.size != 1 or values.dtype.kind not in "biufU":
        raise InputError(f'returned the readout "{name}", which is not one number or one text.')
    return Readout(values, ".3f" if values.dtype.kind == "f" else ",.0f")


def read_function_figure(fields: Mapping[str, Entry], place: Place, root: Path) -> FunctionFigure:
    problems = Problems()
    with problems.at(fields["call"].place, "call"):
        file, _, name = fields["call"].text().rpartition(":")
        if not file.endswith(".py") or not name.strip().isidentifier():
            raise InputError('name a file and a function in it, as in "figures.py:softmax".')
        call = Call(root, project_file(file, place, root), name.strip())

    options: dict[str, tuple[Value, ...]] = {}
    labels: dict[str, str] = {}
    if given := fields.get("controls"):
        with problems.at(given.place, "controls"):
            for name, entry in given.mapping().items():
                with problems.at(entry.place, name):
                    if not name.isidentifier():
                        raise InputError("a control is named like a Python argument. Rename it.")
                    options[name] = several(entry, scalar)
    problems.raise_any()
    if given := fields.get("labels"):
        with problems.at(given.place, "labels"):
            labels = {k: v.text() for k, v in given.fields(options, "control", problems).items()}
    controls = tuple(
        Control(name, labels.get(name, name.replace("_", " ")), values)
        for name, values in options.items()
        if len(values) > 1
    )
    with problems.at(place):
        check_size(controls, count_states(controls), limits.CALLS)
    problems.raise_any()
    fixed = {name: values[0] for name, values in options.items() if len(values) == 1}
    return FunctionFigure(replace(call, arguments=tuple(options)), fixed, controls)
