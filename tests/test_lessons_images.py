"""What lessons 10-12 say about their cells and panels, and the data and drawings behind them."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import annlab as ann
from annlab import widgets
from annlab.checks import find
from annlab.checks.lessons.convolution import conv2d, max_pool
from annlab.checks.lessons.convolutional_networks import conv2d_backward, max_pool_backward
from annlab.widgets.handwriting import centre_of_mass, inked, like_mnist
from tests.cells import point, press, run_lesson
from tests.strokes import DIGITS, placed
from tests.test_lessons import caption


@pytest.fixture(scope="module")
def eleven():
    return run_lesson("11")


@pytest.fixture(scope="module")
def twelve():
    return run_lesson("12")


def test_10():
    cell = run_lesson("10")
    assert cell["convolve"](cell["image"], cell["kernel"])[0].tolist() == [0, 3, 3, 0, -3, -3]
    pole = np.s_[175:215, 138:152]
    assert (
        np.abs(cell["maps"]["kernel"][pole]).mean()
        > 3 * np.abs(cell["maps"]["kernel.T"][pole]).mean()
    )
    assert cell["layer"].n_parameters == 608
    assert max(cell["upright"].max(), cell["level"].max()) == 3
    assert np.argwhere(cell["both"]).tolist() == [[1, 1]]  # the window centred on the corner
    shown = cell["rows"]
    dense, shared = (
        np.corrcoef(shown[name].ravel(), shown["target"].ravel())[0, 1] for name in cell["learners"]
    )
    assert min(cell["new"]) >= 20 and dense < 0.4 and shared > 0.99

    tiles, edges = cell["tiles"], cell["edges"]
    nothing = np.mean(edges[20:] ** 2)
    dense, shared = (ann.mse(net(tiles[20:]), edges[20:]) for net in cell["learners"].values())
    assert all(ann.mse(net(tiles[:20]), edges[:20]) < 5e-4 for net in cell["learners"].values())
    assert dense > 0.8 * nothing and shared < 0.001 * nothing
    assert cell["learned"] == approx(cell["kernel"], abs=0.04)

    overlaps = list(cell["overlap"].values())
    assert overlaps[0] == approx(0.5, abs=0.05) and overlaps == sorted(overlaps)
    assert overlaps[-1] > 0.9


def test_10_the_explorer():
    panel = widgets.ConvolutionExplorer()
    assert caption(panel, padding=1).endswith("= 64.")
    assert panel.output()[1:12, 0].min() > 2 and panel.output()[1:12, -1].max() < -2
    assert [caption(panel, stride=stride)[-3:] for stride in (2, 4)] == ["32.", "16."]

    caption(panel, stride=1, padding=0, picture="Square")
    assert not panel.output()[:, 4:6].any()
    caption(panel, preset="Copy")
    for across, down in (1.5, 0.8), (0.5, 1.8):
        for kind in "down", "drag", "up":
            point(panel, kind, across, -down, chart=1)
    assert np.argwhere(panel.output() == panel.output().max()).tolist() == [[2, 2]]


@given(
    st.integers(1, 4), st.integers(0, 3), st.floats(0, 1), st.floats(0, 1), st.sampled_from([0, 2])
)
def test_the_sum_on_show_adds_up_to_the_output_pointed_at(stride, padding, across, down, chart):
    panel = widgets.ConvolutionExplorer(np.random.default_rng(0).random((9, 14)))
    caption(panel, stride=stride, padding=padding, preset="Spots")
    (_, right), (bottom, _) = panel.draw().charts[chart].limits()
    point(panel, "drag", across * right, down * bottom, chart)
    text = caption(panel).replace("−", "-").replace("×", "*")
    row, column, terms, total = re.search(
        r"row (\d+), column (\d+) is (.*?) = (\S+)\. ", text
    ).groups()
    want = conv2d(panel.padded(), panel.kernel, stride)[int(row), int(column)]
    assert eval(terms) == approx(want) == float(total)
    panel.close()


def test_the_exercises_agree_with_the_layers():
    for image, kernel, stride, grad in find("conv2d_backward").inputs(np.random.default_rng(0)):
        layer = ann.Conv2D(1, 1, kernel.shape, stride)
        layer.weight = kernel[None, None]
        assert layer.forward(image[None, None])[0, 0] == approx(conv2d(image, kernel, stride))
        grad_image, grad_kernel = conv2d_backward(image, kernel, stride, grad)
        assert layer.backward(grad[None, None])[0, 0] == approx(grad_image)
        assert layer.grad_weight[0, 0] == approx(grad_kernel)
    for image, size, grad in find("max_pool_backward").inputs(np.random.default_rng(0)):
        layer = ann.MaxPool2D(size)
        assert layer.forward(image[None, None])[0, 0] == approx(max_pool(image, size))
        assert layer.backward(grad[None, None])[0, 0] == approx(
            max_pool_backward(image, size, grad)
        )


def field_of(*steps):
    """How many pixels wide the gradient of one unit reaches. A negative step is a pooling."""
    net = ann.Sequential(
        [ann.Conv2D(1, 1, f) if f > 0 else ann.AvgPool2D(-f) for f in steps], seed=0
    )
    grad = np.zeros(net.forward(np.ones((1, 1, 28, 28))).shape)
    grad[0, 0, 0, 0] = 1
    return np.count_nonzero(net.backward(grad)[0, 0].any(axis=0))


def test_11_receptive_fields():
    assert [field_of(*(5, -2, 5, -2)[:n]) for n in range(1, 5)] == [5, 6, 14, 16]
    workbook = tuple(field_of(*(3, 3, -2, 3, -2)[:n]) for n in range(1, 6))
    assert workbook == find("receptive_fields").reference


def test_11(eleven):
    cell = eleven
    assert cell["conv"].grad_weight.ravel() == approx(cell["grad_weights"])
    assert cell["grad_in"].ravel() == approx(cell["grad_pixels"])
    assert cell["grad_blocks"].tolist() == [[0, 10, 0, 20], [0, 0, 0, 0]]
    assert round(cell["mlp"].n_parameters / cell["cnn"].n_parameters) == 17

    mlp, cnn, mlp_augmented, cnn_augmented = map(np.array, cell["shifted"].values())
    assert mlp[0] == approx(0.96, abs=0.01) and 0.975 < cnn[0] < 0.99
    assert 0.3 < (1 - cnn[0]) / (1 - mlp[0]) < 0.65
    assert 0.65 < mlp[2] < 0.8 and cnn[2] > 0.88 and cnn[5] < 0.6
    assert min(mlp_augmented[:5]) > 0.88 and all(cnn_augmented > mlp_augmented)

    truth = cell["clothes"].y_test
    assert [ann.accuracy(g, truth) for g in cell["guesses"].values()] == approx(
        [0.85] * 2, abs=0.025
    )
    mistakes = ann.confusion_matrix(cell["guesses"]["CNN"], truth) * (1 - np.eye(10))
    assert mistakes[np.ix_([0, 2, 4, 6], [0, 2, 4, 6])].sum() > 0.45 * mistakes.sum()

    three = cell["saliency"][cell["labels"] == 3].mean(axis=0)[0]
    assert three[9:20, 4:12].mean() < min(0, three.mean())
    random, aimed = (ann.accuracy(cell["cnn"](x), cell["labels"]) for x in cell["altered"].values())
    assert random > 0.95 and aimed < 0.8


def test_11_the_fields_on_show(eleven):
    small, large = (np.sum(view > 0.5) for view in eleven["views"].values())
    ink = np.sum(eleven["mnist"].x_test[7] > 0.5)
    assert eleven["mnist"].y_test[7] == 3 and small < 0.15 * ink and large > 0.5 * ink


def test_11_a_kernels_favourite_patch_looks_like_it(eleven):
    patches = next(iter(eleven["favourites"].values()))
    for patch, kernel in zip(patches, eleven["cnn"][0].weight[:, 0], strict=True):
        assert np.corrcoef(patch.ravel(), kernel.ravel())[0, 1] > 0.4


def test_11_shuffled_pixels_hurt_only_the_cnn(eleven):
    data, order = eleven["mnist"], np.random.default_rng(0).permutation(784)
    x, x_test = (a.reshape(-1, 784)[:, order].reshape(a.shape) for a in (data.x_train, data.x_test))
    mlp, cnn = (
        ann.accuracy(eleven["fit"](eleven[new](), x, data.y_train)(x_test), data.y_test)
        for new in ("new_mlp", "new_cnn")
    )
    assert mlp > 0.95 and cnn < 0.94


def read(pad, strokes):
    press(pad, "Clear")
    for first, *rest in strokes:
        point(pad, "down", first[0], -first[1])
        pad.receive(
            {"type": "pointer", "view": 0, "kind": "drag", "chart": 0}
            | {"x": rest[-1][0], "y": -rest[-1][1], "earlier": [(x, -y) for x, y in rest[:-1]]}
        )
    return int(re.search(r"reads (\d)", caption(pad))[1])


def share_read(pad, heights):
    """Each digit several times, with a shaky hand, at any slant and anywhere on the pad."""
    rng, right = np.random.default_rng(0), []
    for digit, strokes in DIGITS * 8:
        height = rng.uniform(*heights)
        shaky = [np.array(s) + rng.normal(0, 0.015, np.shape(s)) for s in strokes]
        corner = rng.uniform(0, 28 - height, 2)
        right.append(read(pad, placed(shaky, *corner, height, rng.uniform(-0.1, 0.3))) == digit)
    return np.mean(right)


def test_11_handwriting_is_read_at_any_size_and_place_only_if_tidied(eleven):
    for pad in widgets.DrawingPad(eleven["cnn"]), widgets.DrawingPad():
        assert "reads 2" in caption(pad)
        assert share_read(pad, (4, 10)) > 0.92 and share_read(pad, (18, 27)) > 0.92
    pad.tidy.value = False
    assert share_read(pad, (4, 10)) < 0.35


@given(st.sampled_from(DIGITS), st.floats(0, 20), st.floats(0, 20), st.floats(2, 26))
def test_a_drawing_is_scaled_and_centred_as_mnist_is(digit, left, top, height):
    picture = like_mnist(placed(digit[1], left, top, height), pen=2.5)
    assert picture == approx(like_mnist(placed(digit[1], 0, 0, 20), pen=2.5), abs=0.02)
    assert picture.sum(axis=1).clip(max=1).sum() == approx(20, abs=1.5)
    assert centre_of_mass(picture) == approx([14.5, 14.5], abs=0.1)


def test_mnist_has_the_size_centre_and_ink_that_the_pad_aims_for():
    real = ann.datasets.mnist().x_test[:, 0]
    assert np.mean([centre_of_mass(p) for p in real], axis=0) == approx([14.5, 14.5], abs=0.05)
    assert np.median(real.any(axis=2).sum(axis=1)) == 20
    drawn = [like_mnist(placed(strokes, 0, 0, 5), pen=2.5) for _, strokes in DIGITS]
    assert np.mean(drawn) == approx(real.mean(), rel=0.2)


def test_dots_and_endless_scribbles_are_harmless():
    assert like_mnist([[(3, 3)]], pen=2.5).sum() == approx(5, abs=1.5)
    scribble = np.random.default_rng(0).uniform(2, 26, (4000, 2))
    assert inked([scribble], pen=2.5)[3:25, 3:25].min() == 1
    pad = widgets.DrawingPad(ann.Sequential(ann.Flatten(), ann.Dense(784, 10), seed=0))
    read(pad, [scribble])
    assert len(pad.strokes[0]) == pad.MAX_POINTS and not pad.error


def test_the_pad_shows_every_map_of_any_network():
    layers = [ann.Conv2D(1, 3, 3), ann.BatchNorm(3), ann.Tanh(), ann.Conv2D(3, 20, 3, stride=2)]
    net = ann.Sequential(*layers, ann.GlobalAvgPool2D(), ann.Dense(20, 10), ann.Softmax(), seed=0)
    pad = widgets.DrawingPad(net)
    names = [m.style["text"] for m in pad.draw().charts[1].marks if m.kind == "text"]
    assert names[1:] == ["convolution 1: 3 maps of 26 × 26", "convolution 2: 20 maps of 12 × 12"]
    assert f"probability {net(pad.picture()[None, None]).max():.2f}" in caption(pad)


def test_12_compression(twelve):
    errors = twelve["errors"]
    assert all(errors[size][0] < 0.9 * errors[size][1] for size in (2, 8, 32))
    assert errors[8][0] < 0.023 and errors[200][1] < 0.75 * errors[200][0]

    codes, labels = twelve["autoencoders"][2].encode(twelve["x_test"]), twelve["mnist"].y_test
    distances = np.linalg.norm(codes[:, None] - codes, axis=2) + np.diag([np.inf] * len(codes))
    neighbours = ann.confusion_matrix(labels[distances.argmin(axis=1)], labels)
    alike = neighbours.diagonal() / neighbours.sum(axis=1)
    assert min(alike[[0, 1]]) > 0.65 and alike[[4, 9, 3, 5, 8]].mean() < 0.55


def test_12_the_map_decodes_where_it_is_pointed(twelve):
    model = twelve["autoencoders"][2]
    panel = widgets.CodeMap(model)
    for digit in 0, 1:
        code = np.median(panel.groups[str(digit)], axis=0)
        point(panel, "drag", *code)
        shown = panel.draw().charts[1].marks[0].pixels[..., 0] / 255
        assert ann.mse(shown, model.decode([code])[0, 0]) < 0.001
        assert (shown[12:17, 12:17].mean() > 0.3) == (digit == 1)


def test_12_denoising(twelve):
    noisy, network, pca = (ann.mse(r, twelve["x_test"]) for r in twelve["results"].values())
    assert network < 0.2 * noisy and pca == approx(0.3 * noisy, rel=0.1)
    assert twelve["denoiser"].n_parameters < 1000

    digits, clothes = widgets.Denoising(twelve["denoiser"], twelve["pca"]).errors.values()
    assert digits["noisy"][0] == 0 < min(digits["network"][0], digits["PCA"][0])
    assert digits["network"][-1] > digits["PCA"][-1]
    assert all(clothes[name][4] > 1.5 * digits[name][4] for name in ("network", "PCA"))


def test_12_biopsies(twelve):
    scores, malignant, flagged = (twelve[name] for name in ("scores", "malignant", "flagged"))
    assert np.median(scores[malignant]) > 5 * np.median(scores[~malignant])
    assert len(twelve["held_out"]) == 64 and twelve["detector"].threshold == twelve["highest"][-3]
    assert 0.55 < flagged[malignant].mean() < 0.8 and flagged[~malignant].mean() < 0.09
    network, pca, mean = (ann.roc_auc(s, malignant) for s in twelve["rivals"].values())
    assert min(network, pca) > 0.9 and mean > max(network, pca) + 0.01

    panel = widgets.AnomalyThreshold(twelve["detector"], twelve["unknown"], malignant)
    assert f"flags {twelve['found']} of the 85" in caption(panel)
    rates = []
    for threshold in np.percentile(scores[malignant], 5), scores[~malignant].max() + 0.01:
        point(panel, "down", 0, np.log10(threshold))
        rates.append([int(percent) for percent in re.findall(r"(\d+)%", caption(panel))])
    assert 20 < rates[0][1] < 55 and rates[1][1:] == [0, 100] and rates[1][0] < 50


def test_12_typical_misses_and_a_threshold_set_on_the_training_data(twelve):
    benign, malignant = twelve["misses"].values()
    assert np.median(np.abs(benign)) < 0.5 and np.mean(malignant > 1) > 0.3
    trained_on, held_out, _ = map(np.array, twelve["alarms"].values())
    assert trained_on[0] > 0.05 > held_out[-1]
    assert 0.075 < held_out[np.argmax(trained_on <= 0.05)] < 0.13


def test_12_heartbeats(twelve):
    beats, (ours, pca, everything) = twelve["ecg"].beats, twelve["odd"].values()
    width = np.sum(beats > beats[:, 45:46] / 2, axis=1)
    assert width[twelve["calm"]].max() < 14 and np.mean(width[ours] > 14) > 0.75
    assert pca.sum() / ours.sum() == approx(0.77, abs=0.12) and np.mean(ours[pca]) > 0.97
    assert everything.sum() < 10

    panel = widgets.OddHeartbeats(twelve["heart"])
    ordinary, between, odd = np.histogram(panel.scores, [0.003, 0.01, 0.03, 0.1, 0.3])[0][[0, 2, 3]]
    assert min(ordinary, odd) > 2 * between
    point(panel, "drag", 160.5, 0)
    assert "160.5 s" in caption(panel) and "it is flagged" in caption(panel)
    point(panel, "drag", 161.2, 0)
    assert "it is passed" in caption(panel)
    assert "it is passed" in caption(panel, start=0)


def test_the_build_exercises_are_beyond_their_baselines():
    rng = np.random.default_rng(0)
    (((x, y, x_new), _, truth),) = find("read_scattered").trials(rng)
    mlp = ann.Sequential(ann.Flatten(), ann.Dense(196, 128), ann.ReLU(), ann.Dense(128, 10), seed=0)
    ann.train(
        mlp, x, y, loss=ann.CrossEntropy(), optimizer=ann.Adam(0.01), epochs=30, progress=False
    )
    assert ann.accuracy(mlp(x_new), truth) == approx(0.75, abs=0.07)

    (((clean, damaged), _, truth),) = find("mend_digits").trials(rng)
    assert ann.mse(damaged, truth) == approx(0.07, abs=0.005)
    best = min(ann.mse(ann.PCA(k).fit(clean).reconstruct(damaged), truth) for k in range(2, 20))
    assert best == approx(0.04, abs=0.003)


def test_the_ecg_is_cut_into_beats_around_their_peaks():
    ecg = ann.datasets.ecg()
    assert ecg.voltage.shape == ecg.time.shape == (300 * 360,) and ecg.beats.shape[1] == 128
    assert 480 < len(ecg.beats) == len(ecg.peaks) < 520 and "Moody" in repr(ecg)
    assert np.median(np.diff(ecg.time[ecg.peaks])) == approx(0.57, abs=0.03)
    assert np.mean(np.abs(ecg.beats.argmax(axis=1) - 45) < 4) > 0.9
    assert np.median(ecg.beats, axis=1) == approx(0, abs=1e-6)


def test_photographs_and_scattered_pictures():
    large, small = (ann.datasets.photograph("Brick", side) for side in (256, 32))
    assert (
        small.shape == (32, 32)
        and small.dtype == np.float32
        and 0 <= large.min() < large.max() <= 1
    )
    assert small[1, 2] == approx(large[8:16, 16:24].mean())
    squares = ann.datasets.scattered(np.ones((200, 2, 2, 3)), side=4)
    assert set(squares.sum(axis=(2, 3)).flat) == {6} and len(np.unique(squares, axis=0)) == 6


@pytest.mark.parametrize(
    ("call", "remedy"),
    [
        (lambda: ann.datasets.photograph("cat"), "choose from camera, brick"),
        (lambda: ann.datasets.photograph(side=100), "one of 16, 32"),
        (lambda: ann.datasets.scattered(np.ones((2, 1, 8, 8)), 6), "at least 8"),
        (lambda: ann.datasets.scattered(np.ones((8, 8)), 9), "channels, height"),
        (lambda: ann.plots.side_by_side({"colour": np.ones((3, 4, 4))}), "one grey picture"),
        (lambda: ann.plots.curves([1], samples=([1, 2], [1])), "flat and of one length"),
        (lambda: ann.plots.side_by_side({}), "at least one"),
        (lambda: ann.plots.image_rows({}), "at least one"),
        (lambda: ann.plots.image_rows({"rows": np.ones((3, 30))}), "grey pictures"),
        (lambda: ann.plots.image_rows({"rows": np.ones((99, 4, 4))}), "room for 30"),
        (
            lambda: ann.plots.favourite_patches(np.ones((2, 9, 9)), np.ones((2, 1, 5, 5)), 3, 1),
            "Check both",
        ),
        (lambda: ann.plots.heartbeats(ann.datasets.ecg(), start=400), "from 0 to 299"),
        (lambda: widgets.ConvolutionExplorer(np.ones((600, 600))), "crop it"),
        (lambda: widgets.DrawingPad(ann.Sequential(ann.Dense(784, 10))), "put Flatten"),
        (lambda: widgets.DrawingPad(ann.Sequential(ann.Flatten())), r"shape \(1, 784\)"),
        (lambda: widgets.DrawingPad(ann.Dense(784, 10)), "needs a Sequential"),
        (lambda: widgets.CodeMap(ann.PCA(3).fit(ann.datasets.mnist().x_test[:9])), "code of 2"),
        (lambda: widgets.CodeMap(ann.Sequential(ann.Flatten())), "Autoencoder or a PCA"),
        (lambda: widgets.Denoising(ann.Sequential(ann.Flatten())), "Autoencoder or a PCA"),
        (lambda: widgets.AnomalyThreshold(ann.PCA(2)), "give a detector"),
    ],
)
def test_bad_input_is_told_its_remedy(call, remedy):
    with pytest.raises((ValueError, TypeError), match=remedy):
        call()
