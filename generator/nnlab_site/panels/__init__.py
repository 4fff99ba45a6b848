"""The views that `show:` composes. Each turns one run into plotly JSON for all its frames.

A panel is a module in this folder that defines `PANEL`, and takes the module's name.
"""

import importlib
import pkgutil
from collections.abc import Container

from nnlab_site.panels.shared.scene import Panel

PANEL_NAMES = tuple(module.name for module in pkgutil.iter_modules(__path__) if not module.ispkg)

_PICTURES, _CURVES = ("field", "fit", "confusion"), ("loss", "accuracy")
USUAL_PANELS = (*_PICTURES, *_CURVES)


def panel(name: str) -> Panel:
    found: Panel = importlib.import_module(f"{__name__}.{name}").PANEL
    return found


def usual_panels(unsuited: Container[str]) -> tuple[str, ...]:
    """For a block with no `show:`, the best picture that suits its data, and then its curves."""
    pictures = [name for name in _PICTURES if name not in unsuited]
    return (*pictures[:1], *(name for name in _CURVES if name not in unsuited))
