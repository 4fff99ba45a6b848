"""What is written down while a batch trains: its checkpoints, and which runs diverged."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nnlab.architecture import Architecture
from nnlab.arrays import Array, may_have_overflowed
from nnlab.data import Dataset
from nnlab.objective import MeanLoss, Objective
from nnlab.points import Points
from nnlab.recipe import Recipe
from nnlab.run import Run


@dataclass(frozen=True)
class Record:
    """A batch's runs, as a few arrays with a leading axis of runs. `Run` describes them."""

    architecture: Architecture
    steps: Array
    snapshots: Array
    metrics: Array
    diverged_at: dict[int, int]

    def run(self, index: int, recipe: Recipe) -> Run:
        # Copies, so that keeping one run does not keep its whole batch in memory.
        arrays = self.steps.copy(), self.snapshots[index].copy(), self.metrics[index].copy()
        return Run(recipe, self.architecture, *arrays, self.diverged_at.get(index))


class History:
    def __init__(self, jobs: Sequence[tuple[Dataset, Recipe]], objective: Objective) -> None:
        self._architecture, self._parameters = objective.architecture, objective.parameters
        self.measure_on([data for data, _ in jobs])

        steps = jobs[0][1].recorded_steps
        self._checkpoints = {step: index for index, step in enumerate(steps)}
        runs, parameters = self._parameters.shape
        self._snapshots = np.empty((runs, len(steps), parameters), self._parameters.dtype)
        self._metrics = np.empty((runs, 4, len(steps)))
        self.diverged_at: dict[int, int] = {}

    def measure_on(self, datasets: Sequence[Dataset]) -> None:
        """Metrics cover all of each set, in evaluation mode, however the steps are taken."""
        self._train = self._mean_loss([(data.x_train, data.y_train) for data in datasets])
        self._heldout = self._mean_loss([(data.x_heldout, data.y_heldout) for data in datasets])

    def _mean_loss(self, samples: Sequence[tuple[Array, Array]]) -> MeanLoss:
        points = Points.of(self._architecture, samples)
        loss = MeanLoss(self._architecture, self._parameters, points.size)
        loss.load(points)
        return loss

    def check(self, step: int, gradient: Array) -> None:
        """Call at every step, before the update."""
        # Every overflow shows in the gradient. A parameter's gets there through the penalty, even
        # when l2 is 0, because 0 * inf is NaN.
        if may_have_overflowed(gradient):
            for run in np.flatnonzero(~np.isfinite(gradient).all(axis=1)).tolist():
                self.diverged_at.setdefault(run, step)
                # Its record will be blanked; zeros keep it from raising this alarm at every step.
                self._parameters[run] = gradient[run] = 0

    def record(self, step: int) -> None:
        """Call at every step, before the forward pass moves any running statistics."""
        if step in self._checkpoints:
            index = self._checkpoints[step]
            self._snapshots[:, index] = self._parameters
            losses, accuracies = zip(self._train.metrics(), self._heldout.metrics(), strict=True)
            self._metrics[:, :, index] = np.transpose([*losses, *accuracies])

    def finish(self) -> Record:
        steps = np.array(list(self._checkpoints))
        for run, step in self.diverged_at.items():
            self._snapshots[run, steps >= step] = self._metrics[run, :, steps >= step] = np.nan
        return Record(self._architecture, steps, self._snapshots, self._metrics, self.diverged_at)
