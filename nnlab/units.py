"""Memory for one layer's numbers: one for each unit, run and point."""

import numpy as np

from nnlab.arrays import CACHE_LINE_BYTES, aligned_empty


class Units:
    """Three views of one array, which has a row for each unit and then one row held at `constant`.

    A row holds the points of every run end to end, because numpy is fastest on one long stretch of
    memory. Matrix products read the same memory as one (unit, point) matrix for each run.
    """

    def __init__(self, runs: int, units: int, points: int, dtype: str, constant: float) -> None:
        # Rows always end in a gap. Without one, a lone run's matrix would be contiguous, and BLAS
        # would pick another routine for it than in a batch, and round differently.
        line = CACHE_LINE_BYTES // np.dtype(dtype).itemsize
        memory = aligned_empty((units + 1, (runs * points // line + 1) * line), dtype)
        memory[:, runs * points :], memory[-1] = 0, constant

        self.rows = memory[:-1]
        """(unit, every run's points): for arithmetic done number by number."""
        self.with_constant = memory[:, : runs * points].reshape(-1, runs, points).swapaxes(0, 1)
        """(run, unit + 1, point)"""
        self.by_run = self.with_constant[:, :-1]
        """(run, unit, point)"""
