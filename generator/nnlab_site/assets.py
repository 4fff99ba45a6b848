"""The files that a site's figures need: the player, its styles and the data."""

import shutil
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

FOLDER = "assets/nnlab"
PLAYER = f"{FOLDER}/player.js"
STYLES = f"{FOLDER}/player.css"
WORKER_SHIM = f"{FOLDER}/iframe-worker.js"

STATIC = Path(__file__).with_name("static")

# The bundle exports itself to `module` if there is one, but also claims the page's globals.
_PRIVATE_PLOTLY = (
    b"""{
const { Plotly: theirs, PlotlyLocales: locales } = window;
const module = { exports: {} };
""",
    b"""
document.currentScript.plotly = module.exports;
if (theirs) window.Plotly = theirs;
else delete window.Plotly;
if (locales) window.PlotlyLocales = locales;
}
""",
)


def _joined(pattern: str) -> str:
    # The entry point goes last, when the classes that it uses exist.
    parts = sorted(STATIC.glob(pattern), key=lambda file: (file.stem == "element", file.name))
    return "\n".join(part.read_text(encoding="utf-8") for part in parts)


def script(pattern: str) -> str:
    """The static files that match, as one script in which they share a private scope."""
    return f'(() => {{\n"use strict";\n{_joined(pattern)}}})();\n'


def _publish_plotly(site_dir: Path) -> None:
    """plotly.js from the plotly wheel, wrapped so that a site's own copy is left alone."""
    bundle = files("plotly").joinpath("package_data/plotly.min.js").read_bytes()
    (site_dir / FOLDER / "plotly.js").write_bytes(bundle.join(_PRIVATE_PLOTLY))


def _publish_font(folder: Path, font: Path) -> str:
    """Returns the styles that use it."""
    from nnlab_site.font_subset import common_part, lacking

    common = common_part(font)
    (folder / "maths-common.ttf").write_bytes(common)
    shutil.copyfile(font, folder / "maths.ttf")
    return _joined("maths.css").replace("U+0-10FFFF", lacking(common))


def publish(
    site_dir: Path, data_files: Iterable[Path], needs_plotly: bool, maths_font: Path | None
) -> None:
    """Write everything under `FOLDER`, and remove data that no figure uses any more."""
    folder = site_dir / FOLDER
    (folder / "data").mkdir(parents=True, exist_ok=True)
    (site_dir / PLAYER).write_text(script("player/*.js"), encoding="utf-8")
    styles = _joined("styles/*.css") + (_publish_font(folder, maths_font) if maths_font else "")
    (site_dir / STYLES).write_text(styles, encoding="utf-8")
    shutil.copyfile(STATIC / "iframe-worker.js", site_dir / WORKER_SHIM)
    if needs_plotly:
        _publish_plotly(site_dir)
    data = {f"data/{file.name}": file for file in data_files}
    for name, source in data.items():
        shutil.copyfile(source, folder / name)
    for file in (folder / "data").iterdir():
        if f"data/{file.name}" not in data:
            file.unlink()
