"""A grid's results outside any page: a CSV row and, on request, a saved file for each run."""

import csv
from pathlib import Path
from typing import TextIO

import numpy as np

import nnlab
from nnlab_site.errors import InputError
from nnlab_site.experiment.grid import Grid
from nnlab_site.experiment.overview import METRICS
from nnlab_site.experiment.runs import plan, trained
from nnlab_site.precompute.cache import Cache
from nnlab_site.precompute.downloads import inert
from nnlab_site.precompute.workers import Workers


def export(
    grid: Grid, cache: Cache | None, workers: Workers, save: Path | None, out: TextIO
) -> list[str]:
    """Write the table to `out`, and return what else the author should hear."""
    planned = plan(grid)
    results: dict[int, list[object]] = {}
    diverged: dict[int, int] = {}
    for row, run in trained(planned, cache, workers):
        results[row] = [getattr(run, name)[-1] for name in METRICS]
        if run.diverged_at is not None:
            diverged[row] = run.diverged_at
        if save:
            _save(save / f"{row}.npz", planned[row].sample.data, run)

    table = csv.writer(out, lineterminator="\n")
    table.writerow([*grid.varying, *METRICS])
    texts = [control.texts for control in grid.controls if not control.scrubs]
    for row, position in enumerate(grid.positions()):
        settings = [inert(values[index]) for values, index in zip(texts, position, strict=True)]
        table.writerow([*settings, *map(str, results[row])])
    return [f"Row {row} diverged at step {step}." for row, step in sorted(diverged.items())]


def _save(file: Path, data: nnlab.Dataset, run: nnlab.Run) -> None:
    arrays = {
        name: getattr(data, name) for name in ("x_train", "y_train", "x_heldout", "y_heldout")
    }
    arrays["steps"] = run.steps
    for layer, (weights, biases) in enumerate(zip(run.weights, run.biases, strict=True)):
        arrays |= {f"w{layer}": weights, f"b{layer}": biases}
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        np.savez(file, **arrays)
    except OSError as error:
        raise InputError(
            f"cannot write {file}: {error.strerror}. Choose another folder."
        ) from error
