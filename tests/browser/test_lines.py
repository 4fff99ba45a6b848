"""The lines that the player writes, against the numbers that they stand for."""

import re

import numpy as np
import pytest
from contourpy import contour_generator

CODE = """
import numpy as np
from nnlab_site.precompute import charts
from nnlab_site.precompute.leaves import Field

SPAN = (0, 400)
X, Y = np.meshgrid(*[np.linspace(-2, 2, 65)] * 2)

def view(trace, span=SPAN):
    return charts.view("Line", [trace], *[charts.axis("", span, ticks={})] * 2)

def waves(seed):
    a, b, c = np.random.default_rng(seed).uniform(1, 4, 3)
    z = np.sin(a * X + c) * np.cos(b * Y) + 0.2 * X
    return view(charts.contour(Field(z[None], "logistic"), SPAN, SPAN, 0.55))

def hinge(lift):
    z = np.sign(0.5 - lift) * np.maximum(X + 0.6 * Y, 0) + lift / 50
    return view(charts.contour(Field(z[None], "logistic"), SPAN, SPAN, 0.5))

def stroke(reach):
    turn = np.linspace(0, 3, 3000)
    x = np.concatenate([200 + 150 * np.cos(turn), [np.nan, 9, 9, 9]])
    y = np.concatenate([200 + 150 * np.sin(turn), [np.nan, 10, 90, 50]])
    return view(charts.line(x, y), (0, reach))
"""
CONTROLS = {"waves": "seed: 0..5", "hinge": "lift: [0, 1]", "stroke": "reach: [400, 800]"}
PAGE = "\n\n".join(
    f"```nnlab\nid: {name}\ncall: own.py:{name}\ncontrols: {{{control}}}\n```"
    for name, control in CONTROLS.items()
)


@pytest.fixture(scope="module")
def site(make_site):
    return make_site({"index.md": PAGE, "own.py": CODE}).build()


@pytest.fixture
def drawn(site, open_figures):
    """`drawn(figure, **state)` gives the strokes, as x + iy with y upward, and their trace."""
    page = open_figures(site.url())

    def draw(name, **state):
        figure = page.locator(f"#{name}")
        trace = figure.evaluate(
            "({ nnlab }, state) => nnlab.set(state).then(() => nnlab.figure().data[0])", state
        )
        strokes = figure.locator("path[data-trace]").get_attribute("d").split("M")[1:]
        numbers = [np.array(re.split("[L ]", stroke), float) for stroke in strokes]
        return [it[::2] + 1j * (400 - it[1::2]) for it in numbers], trace

    return draw


def farthest(points, strokes):
    starts = np.concatenate([stroke[:-1] for stroke in strokes])
    steps = np.concatenate([np.diff(stroke) for stroke in strokes]) + 1e-9
    offsets = points[:, None] - starts
    return np.abs(offsets - (offsets / steps).real.clip(0, 1) * steps).min(axis=1).max()


def test_contours_are_those_of_contourpy(drawn):
    for seed in range(6):
        ours, trace = drawn("waves", seed=seed)
        lines = contour_generator(trace["x"], trace["y"], trace["z"]).lines(0.55)
        theirs = [line @ [1, 1j] for line in lines]
        # The player has twice the samples, which shows only near a saddle.
        assert farthest(np.concatenate(theirs), ours) < 3
        assert farthest(np.concatenate(ours), theirs) < 3


@pytest.mark.parametrize("lift", [0, 1])
def test_a_plateau_at_the_level_has_one_clean_edge(drawn, lift):
    [stroke], _ = drawn("hinge", lift=lift)
    assert np.abs(stroke.real - 200 + 0.6 * (stroke.imag - 200)).max() < 10


def test_a_line_keeps_its_shape_and_its_turns_with_fewer_points(drawn):
    (arc, spike), _ = drawn("stroke")
    assert len(arc) < 100
    assert farthest(200 + 200j + 150 * np.exp(1j * np.linspace(0, 3, 500)), [arc]) < 0.3
    assert spike.tolist() == [9 + 10j, 9 + 90j, 9 + 50j]


def test_axes_without_ticks_follow_their_range(drawn):
    (_, spike), _ = drawn("stroke", reach=800)
    assert spike[1] == 4.5 + 45j
