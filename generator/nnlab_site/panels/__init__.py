"""The views that `show:` composes. Each turns one run into plotly JSON for all its frames.

A panel is a module in this folder that defines `PANEL`, and takes the module's name.
"""

import importlib
import pkgutil
from collections.abc import Callable

from nnlab_site.panels.shared.scene import Panel

PANEL_NAMES = tuple(module.name for module in pkgutil.iter_modules(__path__) if not module.ispkg)


def panel(name: str) -> Panel:
    found: Panel = importlib.import_module(f"{__name__}.{name}").PANEL
    return found


def usual_panels(suits: Callable[[str], bool]) -> tuple[str, ...]:
    """For a block with no `show:`, the best picture that suits its data, and then its curves."""
    picture = next(filter(suits, ("field", "fit", "confusion")), None)
    return tuple(name for name in (picture, "loss", "accuracy") if name and suits(name))
