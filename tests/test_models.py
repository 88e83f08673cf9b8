"""Autoencoders, noise, PCA, and finding anomalies."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import annlab as ann

DIGITS = ann.datasets.digits()
TRAIN, TEST = DIGITS.x_train, DIGITS.x_test


def dense_autoencoder(code, *first):
    encoder = [*first, ann.Flatten(), ann.Dense(64, 64), ann.ReLU(), ann.Dense(64, code)]
    decoder = [ann.Dense(code, 64), ann.ReLU(), ann.Dense(64, 64), ann.Sigmoid()]
    return ann.Autoencoder(encoder, [*decoder, ann.Reshape(1, 8, 8)], seed=0)


def convolutional_autoencoder():
    encoder = ann.Sequential(
        ann.Noise(0.1, clip=(0, 1)),
        ann.Conv2D(1, 4, (3, 5), padding=(1, 2)),
        ann.BatchNorm(4),
        ann.MaxPool2D(3, stride=1, padding=1),
        ann.AvgPool2D(2),
        ann.Flatten(),
    )
    decoder = [ann.Reshape(4, 4, 4), ann.Upsample2D(2), ann.Conv2D(4, 1, 3, padding=1)]
    return ann.Autoencoder(encoder, decoder, seed=0)


def fit(ae, epochs, y=TRAIN):
    options = {"optimizer": ann.Adam(5e-3), "epochs": epochs, "progress": False}
    return ann.train(ae, TRAIN, y, loss=ann.MSE(), **options)


def test_an_autoencoder_beats_pca_with_the_same_code():
    ae, pca = dense_autoencoder(3), ann.PCA(3).fit(TRAIN)
    fit(ae, 30)
    assert ae.encode(TEST).shape == pca.encode(TEST).shape == (len(TEST), 3)
    assert_allclose(ae.decode(ae.encode(TEST)), ae.reconstruct(TEST), atol=1e-6)
    assert ann.mse(ae.reconstruct(TEST), TEST) < 0.8 * ann.mse(pca.reconstruct(TEST), TEST)


def test_training_on_x_itself_is_training_on_a_copy_of_it():
    first, second = convolutional_autoencoder(), convolutional_autoencoder()
    history = fit(first, 2)
    assert history.loss == fit(second, 2, TRAIN.copy()).loss
    assert history.loss[1] < history.loss[0]


def test_training_with_noise_teaches_denoising():
    noisy = ann.add_noise(TEST, 0.4, seed=1)
    plain, denoiser = dense_autoencoder(16), dense_autoencoder(16, ann.Noise(0.4, clip=(0, 1)))
    for ae in plain, denoiser:
        fit(ae, 20)
    assert ann.mse(denoiser(noisy), TEST) < 0.8 * ann.mse(plain(noisy), TEST)
    assert ann.mse(denoiser(noisy), TEST) < 0.5 * ann.mse(noisy, TEST)


def test_noise_is_fresh_in_training_and_absent_in_prediction():
    noise, x = ann.Sequential(ann.Noise(0.3), seed=0), np.zeros((100, 100), np.float32)
    first, second = noise.forward(x), noise.forward(x)
    assert first.dtype == np.float32 and first.std() == pytest.approx(0.3, rel=0.03)
    assert abs(np.corrcoef(first.ravel(), second.ravel())[0, 1]) < 0.05
    assert not noise(x).any() and not x.any()
    assert ann.gradient_check(ann.Noise(0.5, clip=(0, 1)), TEST[:2])


def test_added_noise_follows_its_seed_and_its_limits():
    noisy = ann.add_noise(TEST, 0.4, 1)
    assert_array_equal(noisy, ann.add_noise(TEST, 0.4, 1))
    assert not np.array_equal(noisy, ann.add_noise(TEST, 0.4, 2))
    assert (noisy.min(), noisy.max()) == (0, 1) and ann.add_noise(TEST, 0.4, 1, None).min() < 0


def test_an_autoencoder_comes_back_from_its_file():
    ae = convolutional_autoencoder()
    fit(ae, 1)
    ann.save(ae, "ae.npz")
    loaded = ann.load("ae.npz")
    assert isinstance(loaded, ann.Autoencoder) and repr(loaded) == repr(ae)
    assert_array_equal(loaded.decode(loaded.encode(TEST)), ae.decode(ae.encode(TEST)))
    assert fit(loaded, 1).loss == fit(ae, 1).loss


@given(st.integers(4, 12), st.integers(3, 12), st.integers(1, 3), st.integers(0, 1000))
def test_pca_is_the_truncated_singular_value_decomposition(n, features, k, seed):
    x = np.random.default_rng(seed).normal(3, 2, (n, features))
    u, s, v = np.linalg.svd(x - x.mean(axis=0))
    pca = ann.PCA(k).fit(x)
    assert_allclose(pca.reconstruct(x), (u[:, :k] * s[:k]) @ v[:k] + x.mean(axis=0), atol=1e-8)
    assert_allclose(pca.explained, s[:k] ** 2 / np.sum(s**2), atol=1e-10)


def test_reconstruction_error_is_one_mean_for_each_sample_even_for_bytes():
    x = np.array([[[0, 0]], [[0, 200]]], np.uint8)
    assert ann.reconstruction_error(x, x[::-1] // 2).tolist() == [5000, 20000]


def test_the_false_alarm_rate_holds_on_new_data_even_from_few_samples():
    rng = np.random.default_rng(0)
    detector = ann.AnomalyDetector(ann.PCA(1).fit(rng.normal(size=(50, 4))))
    new = rng.normal(size=(2000, 4))
    rates = [
        detector.calibrate(rng.normal(size=(19, 4)), 0.1).predict(new).mean() for _ in range(400)
    ]
    assert np.mean(rates) == pytest.approx(0.1, abs=0.01)


def test_a_detector_finds_digits_that_it_was_not_shown():
    zeros, strange = TRAIN[DIGITS.y_train == 0], DIGITS.y_test != 0
    detector = ann.AnomalyDetector(ann.PCA(5).fit(zeros[:80])).calibrate(zeros[80:])
    flags = detector.predict(TEST)
    assert_array_equal(flags, detector.score(TEST) > detector.threshold)
    assert min(ann.precision(flags, strange), ann.recall(flags, strange)) > 0.95


@given(st.lists(st.integers(0, 4), min_size=1), st.lists(st.integers(0, 5), min_size=1))
def test_roc_is_right_under_ties(normal, anomalous):
    scores = np.array(normal + anomalous)
    truth = np.arange(len(scores)) >= len(normal)
    wins = [(a > b) + (a == b) / 2 for a in anomalous for b in normal]
    assert ann.roc_auc(scores, truth) == pytest.approx(np.mean(wins))
    curve = np.transpose(ann.roc_curve(scores, truth))
    assert curve[[0, -1], :2].tolist() == [[0, 0], [1, 1]]
    for false_alarms, hits, threshold in curve:
        assert false_alarms == pytest.approx(np.mean(np.array(normal) > threshold))
        assert hits == pytest.approx(ann.recall(scores > threshold, truth))


def test_precision_and_recall_by_hand():
    flags, truth = [1, 1, 1, 0, 0, 0], [[1], [0], [0], [1], [0], [0]]
    assert (ann.precision(flags, truth), ann.recall(flags, truth)) == (1 / 3, 1 / 2)
    assert (ann.precision([0, 0], [0, 1]), ann.recall([0, 0], [0, 1])) == (1, 0)


DETECTOR = ann.AnomalyDetector(ann.PCA(2).fit(TEST))


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda: ann.Noise(-1), "0 or more"),
        (lambda: ann.Noise(1, clip=True), "lowest, highest"),
        (lambda: ann.PCA(65).fit(TEST), "at most 64"),
        (lambda: ann.PCA(2).encode(TEST), r"call fit"),
        (lambda: DETECTOR.model.decode([1, 2]), r"shape \(n, 2\)"),
        (lambda: ann.reconstruction_error(TEST, TEST.reshape(-1, 64)), r"Reshape\(1, 8, 8\)"),
        (lambda: ann.AnomalyDetector(ann.Dense(2, 2)), "reconstruct"),
        (lambda: DETECTOR.predict(TEST), "calibrate"),
        (lambda: DETECTOR.calibrate(TEST, 5), "fraction"),
        (lambda: DETECTOR.calibrate(TEST[:98], 0.01), "at least 99"),
        (lambda: DETECTOR.score(TEST * np.nan), "NaN"),
        (lambda: ann.roc_auc([1, 2], [0, 0]), "both kinds"),
        (lambda: ann.roc_auc([1, 2, 3], [0, 1]), "3 samples"),
        (lambda: ann.precision([0.2, 0.9], [0, 1]), "scores > threshold"),
        (lambda: ann.recall([0, 1], [0, 0]), "some anomalies"),
    ],
)
def test_errors_teach(action, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        action()
