import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nnlab import DATASETS, Dataset, Recipe, dataset, train, train_many

SAMPLED = ["xor", "rings", "circle", "blobs", "moons", "spiral", "triad"]


@pytest.mark.parametrize("name", DATASETS)
def test_the_table_describes_the_data(name):
    data, row = dataset(name, train=20_000), DATASETS[name]
    assert (data.features, data.classes) == (row.features, row.classes)
    assert row.span[0] <= data.x_train.min() <= data.x_train.max() <= row.span[1]
    if row.classes:
        assert np.ptp(np.bincount(data.y_train, minlength=row.classes)) <= 1
    elif row.truth:
        assert np.array_equal(data.y_train, row.truth(data.x_train[:, 0]))


@pytest.mark.parametrize("name", SAMPLED)
def test_each_setting_changes_one_thing(name):
    data, other = dataset(name), dataset(name, train=101, noise=0.3)
    assert np.array_equal(other.x_train[:80], data.x_train)
    assert np.array_equal(other.x_heldout, data.x_heldout)
    assert np.array_equal(other.y_heldout, data.y_heldout)
    assert not np.array_equal(data.x_train, data.x_heldout)
    assert not np.array_equal(data.x_train, dataset(name, seed=1).x_train)


@pytest.mark.parametrize("name", SAMPLED)
def test_each_problem_can_be_learned(name):
    run = train(dataset(name, train=200), width=16, depth=2, steps=1500, lr=0.2)
    assert run.heldout_accuracy[-1] >= 0.9


def test_the_wave_can_be_learned():
    run = train(dataset("wave"), width=16, depth=2, steps=4000, lr=0.05)
    assert run.heldout_loss[-1] < 0.25 * run.heldout_loss[0]


def test_straight_lines_do_not_part_the_triad():
    assert train(dataset("triad", train=300), width=0).train_accuracy[-1] < 0.8


def test_xor_labels():
    data = dataset("xor")
    assert np.array_equal(data.y_train, data.x_train.prod(axis=1) < 0)


def test_corners_ignore_the_sizes():
    data = dataset("corners", train=9, heldout=1)
    assert data.x_train.tolist() == data.x_heldout.tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert data.y_train.tolist() == data.y_heldout.tolist() == [0, 1, 1, 0]


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(1, 200), st.integers(2, 5), st.floats(0, 1), st.floats(0, 1), st.integers(0, 9))
def test_label_noise_is_exact_and_nested(count, classes, one, another, seed):
    x, y = np.zeros((count, 1)), np.arange(count) % classes
    clean, levels = Dataset(x, y, x, y, classes), sorted([one, another])
    low, high = (clean.with_label_noise(noise, seed) for noise in levels)
    for noisy, noise in zip((low, high), levels, strict=True):
        assert noisy.flipped.sum() == round(noise * count)
        assert np.array_equal(noisy.flipped, noisy.y_train != y)
        assert np.array_equal(noisy.y_heldout, y)
    assert np.array_equal(high.y_train[low.flipped], low.y_train[low.flipped])
    assert np.array_equal(clean.y_train, y)


def test_three_relu_units_close_the_rings():
    data = dataset("rings", train=120, heldout=60)
    recipes = [Recipe((width,) if width else (), "relu", steps=2000) for width in range(9)]
    ladder = [run.heldout_accuracy[-1] for run in train_many([(data, r) for r in recipes])]
    assert ladder[0] <= 0.65
    assert max(ladder[1:3]) < 0.9 <= ladder[3]
    assert min(ladder[4:]) >= 0.96


def test_spare_width_overfits_noisy_xor_and_a_penalty_cures_it():
    data = dataset("xor", noise=0.3)

    def median_loss(width, l2):
        jobs = [(data, Recipe((width,), lr=1, l2=l2, steps=2000, seed=seed)) for seed in range(6)]
        return np.median([run.heldout_loss[-1] for run in train_many(jobs)])

    assert median_loss(8, 0) > 0.1 + max(median_loss(2, 0), median_loss(8, 0.003))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dataset("square"), "Choose one of: xor, rings"),
        (lambda: dataset("xor", train=0), "train must be"),
        (lambda: dataset("xor", noise=30), "from 0 to 1"),
        (lambda: dataset("xor", noise=0.1).with_label_noise(0.1), "already noisy"),
        (lambda: Dataset([[0]], [0.5], [[0]], [0], 0).with_label_noise(0.1), "numeric"),
        (lambda: Dataset([[0]], [2], [[0]], [0], 2), "y_train holds 2"),
        (lambda: Dataset([[0]], [0], [[0]], [0.5], 2), "y_heldout holds 0.5"),
        (lambda: Dataset([[0]], ["cat"], [[0]], [0], 2), "y_train must be an array of numbers"),
        (lambda: Dataset([[0]], [0, 1], [[0]], [0], 2), "1 points but y_train has 2"),
        (lambda: Dataset([[0]], [0], [[0, 0]], [0], 2), "same columns"),
        (lambda: Dataset([[np.nan]], [0], [[0]], [0], 2), "missing or infinite"),
        (lambda: Dataset([[0]], [0], [[0]], [0], 1), "classes must be 2 or more"),
        (lambda: Dataset([[0]], [0], [[0]], [0], 2, [True, False]), "flipped must"),
    ],
)
def test_mistakes_are_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()
