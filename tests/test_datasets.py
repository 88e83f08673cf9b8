import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from annlab import datasets


def test_penguins_match_the_published_counts_and_means():
    data = datasets.penguins(test_fraction=0)
    assert np.bincount(data.y_train).tolist() == [151, 68, 123]
    assert_allclose(data.x_train.mean(axis=0), [43.92, 17.15, 200.92, 4201.75], atol=0.01)
    assert "Gorman" in data.credit and data.licence == "CC0"


def test_a_split_is_repeatable_balanced_and_loses_nothing():
    data, whole = datasets.penguins(), datasets.penguins(test_fraction=0)
    assert_array_equal(data.x_test, datasets.penguins().x_test)
    assert not np.array_equal(data.x_test, datasets.penguins(seed=1).x_test)
    assert np.bincount(data.y_test).tolist() == [38, 17, 31]
    assert sorted([*data.x_train.tolist(), *data.x_test.tolist()]) == sorted(whole.x_train.tolist())


def test_labels_follow_the_order_asked_for_in_any_spelling():
    data = datasets.penguins(["gentoo", " Adélie"], "Body_Mass")
    assert data.class_names == ("Gentoo", "Adelie") and data.feature_names == ("body mass (g)",)
    assert data.x_train[data.y_train == 0].mean() > 5000


def test_standardising_measures_the_training_rows_only_and_spares_constant_columns():
    train, test = datasets.standardise([[1, 0.1], [3, 0.1], [2, 0.1]], [[2, 1.1]])
    assert_allclose(train.std(axis=0), [1, 0], atol=1e-12)
    assert_allclose(test, [[0, 1]])


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda: datasets.penguins(["Emperor"]), "choose from Adelie"),
        (lambda: datasets.penguins(["Adelie", "adelie"]), "only once"),
        (lambda: datasets.penguins(test_fraction=25), "below 1"),
        (lambda: datasets.logic_gate("maybe"), "choose from AND"),
    ],
)
def test_bad_requests_are_named(action, cause):
    with pytest.raises(ValueError, match=cause):
        action()


@pytest.mark.parametrize(
    ("load", "train", "test", "shape"),
    [
        (datasets.mnist, 10_000, 2000, (1, 28, 28)),
        (datasets.fashion_mnist, 6000, 1000, (1, 28, 28)),
        (datasets.digits, 1347, 450, (1, 8, 8)),
        (datasets.iris, 114, 36, (4,)),
        (datasets.breast_cancer, 427, 142, (30,)),
    ],
)
def test_shipped_sets_have_their_size_and_credit(load, train, test, shape):
    data = load()
    assert (data.x_train.shape, data.x_test.shape) == ((train, *shape), (test, *shape))
    assert data.x_train.dtype == np.float32 and data.credit and data.licence
    assert set(data.y_test) == set(range(len(data.class_names)))
    if len(shape) == 3:
        assert (data.x_train.min(), data.x_train.max()) == (0, 1)
    else:
        assert len(data.feature_names) == shape[0]


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("make", [datasets.xor, datasets.circles, datasets.moons, datasets.spirals])
def test_toy_classes_are_apart_when_there_is_no_noise(make, classes):
    data = make(2000, noise=0, classes=classes)
    nearest = np.linalg.norm(data.x_test[:, None] - data.x_train, axis=2).argmin(axis=1)
    assert np.mean(data.y_train[nearest] == data.y_test) > 0.98
    assert len(data.class_names) == classes and np.abs(data.x_train).max() < 2.2
