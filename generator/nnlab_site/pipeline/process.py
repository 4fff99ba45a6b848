"""Suits Python's habits to a process that does one job and ends."""

import atexit
import gc


def collect_seldom() -> None:
    """Imports and parsers make many objects and little garbage, and none matters at the end.

    Searching them all would take a tenth of a rebuild or of a short command.
    """
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
