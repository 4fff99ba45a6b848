"""Hand-made features and position noise."""

import numpy as np
import pytest

from nnlab import DATASETS, dataset, expand, train


def test_all_seven_features():
    x1, x2 = (x := dataset("xor").x_train).T
    expected = [x1, x2, x1**2, x2**2, x1 * x2, np.sin(x1), np.sin(x2)]
    np.testing.assert_array_equal(expand(x, "all").T, expected)


@pytest.mark.parametrize(
    "typed",
    [
        "x1 + x2^2 + x1*x2 + sin(x1)",
        "sin x1, X2*X1, x2**2, x1",
        "x₁ x₂² x₁·x₂ sin x₁",
        ["x_1", "x2 * x2", "x1x2", "sin( x1 )"],
    ],
)
def test_spellings(typed):
    assert expand([[2, 3]], typed).tolist() == [[2, 9, 6, np.sin(2)]]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("x1^3", "not a feature"),
        ("x0", "not a feature"),
        ("x1*x2 + x2*x1", "named twice"),
        ("sin x3", "needs column 3, but the data has 2"),
        ("+", "empty"),
    ],
)
def test_mistakes_are_explained(typed, message):
    with pytest.raises(ValueError, match=message):
        expand([[2, 3]], typed)


@pytest.mark.parametrize(("name", "features"), [("xor", "x1*x2"), ("circle", "x1^2 + x2^2")])
def test_the_right_features_need_no_hidden_layer(name, features):
    assert train(dataset(name), width=0).heldout_accuracy[-1] < 0.75
    assert train(dataset(name).with_features(features), width=0).heldout_accuracy[-1] >= 0.95


@pytest.mark.parametrize("name", DATASETS)
def test_jitter_moves_the_points_and_nothing_else(name):
    still, moved = dataset(name), dataset(name, jitter=3)
    low, high = DATASETS[name].span
    for before, after in [(still.x_train, moved.x_train), (still.x_heldout, moved.x_heldout)]:
        assert ((after != before) & (low < after) & (after < high)).all()
    assert np.array_equal(moved.y_train, still.y_train)
    assert np.array_equal(dataset(name, jitter=3, train=99).x_train[:80], moved.x_train)


def test_jitter_is_a_standard_deviation_and_keeps_the_flips():
    still, moved = (dataset("moons", train=5000, noise=0.2, jitter=size) for size in (0, 0.1))
    assert (moved.x_train - still.x_train).std() == pytest.approx(0.1, rel=0.03)
    assert np.array_equal(moved.flipped, still.flipped)


def test_the_plane_is_flat_and_the_bumps_are_not():
    assert train(dataset("plane"), width=0, lr=0.1).heldout_loss[-1] < 1e-8
    bumps = dataset("bumps", train=300)
    flat = train(bumps, width=0, lr=0.1).heldout_loss[-1]
    assert train(bumps, width=8, depth=2, optimizer="adam", lr=0.03).heldout_loss[-1] < flat / 10
