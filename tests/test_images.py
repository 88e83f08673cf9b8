"""Layers for images, against their plain definitions, over generated shapes, strides and ties."""

import copy
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import annlab as ann
from annlab.nn.layout import in_row_order

counts, seeds = st.integers(1, 3), st.integers(0, 10**6)


def pairs(low, high):
    return st.tuples(st.integers(low, high), st.integers(low, high))


@st.composite
def geometries(draw, pooling=False):
    """Images, with a window size, stride and padding that fit them."""
    size = draw(pairs(1, 4))
    stride = draw(st.just(size) | pairs(1, 4))
    padding = tuple(draw(st.integers(0, f - 1 if pooling else 3)) for f in size)
    sides = [
        max(1, f - 2 * p) + draw(st.integers(0, 5)) for f, p in zip(size, padding, strict=True)
    ]
    x = np.random.default_rng(draw(seeds)).normal(size=(draw(counts), draw(counts), *sides))
    return x, size, stride, padding


def padded(x, padding, fill=0):
    return np.pad(x, [(0, 0), (0, 0), *((p, p) for p in padding)], constant_values=fill)


def slide(function, x, size, stride):
    """`function` of each window, which turns (n, channels, height, width) into (n, channels)."""
    tops, lefts = (
        range(0, n - f + 1, s) for n, f, s in zip(x.shape[2:], size, stride, strict=True)
    )
    grid = [[function(x[:, :, i : i + size[0], j : j + size[1]]) for j in lefts] for i in tops]
    return np.transpose(grid, (2, 3, 0, 1))


def randomised(layer):
    for value, _ in layer.parameters():
        value[...] = np.random.default_rng(value.size).normal(size=value.shape)
    return layer


def convolved(layer, x, size, stride, padding):
    def weigh(patch):
        return np.einsum("nchw,kchw->nk", patch, layer.weight) + layer.bias

    return slide(weigh, padded(x, padding), size, stride)


def assert_gradients(layer, x):
    report = ann.gradient_check(layer, x)
    assert report.passed, report


def test_the_size_formula():
    assert ann.conv_output_size(28, 3, 0, 2) == 13
    assert ann.conv_output_size(28, 5, 2, 1) == 28
    assert ann.Conv2D(1, 4, 3, stride=2)(np.ones((1, 1, 28, 28))).shape == (1, 4, 13, 13)


@given(geometries(), counts)
def test_convolution_is_its_definition(geometry, kernels):
    x, *window = geometry
    layer = randomised(ann.Conv2D(x.shape[1], kernels, *window))
    assert_allclose(layer(x), convolved(layer, x, *window), atol=1e-12)
    assert_gradients(layer, x)


def test_a_convolution_too_wide_for_one_product_is_still_its_definition():
    rng, window = np.random.default_rng(0), ((3, 3), (1, 1), (1, 1))
    layer, x = randomised(ann.Conv2D(16, 16, *window)), rng.normal(size=(70, 16, 4, 9))
    y, grad = layer.forward(x), rng.normal(size=x.shape)
    assert_allclose(y, convolved(layer, x, *window), atol=1e-10)
    together = layer.backward(grad)
    for i in 0, 33, 69:
        layer.forward(x[[i]])
        assert_allclose(layer.backward(grad[[i]]), together[[i]], atol=1e-10)


@given(geometries(pooling=True))
def test_pooling_is_its_definition(geometry):
    x, size, stride, padding = geometry
    layer, wide = ann.MaxPool2D(size, stride, padding), padded(x, padding, -np.inf)
    assert_array_equal(layer(x), slide(lambda w: w.max(axis=(2, 3)), wide, size, stride))
    assert_gradients(layer, x)
    layer, wide = ann.AvgPool2D(size, stride), padded(x, padding)
    assert_allclose(layer(wide), slide(lambda w: w.mean(axis=(2, 3)), wide, size, stride))
    assert_gradients(layer, wide)


@given(geometries(pooling=True))
def test_a_tie_goes_to_the_first_maximum(geometry):
    x, *window = geometry
    x, layer = np.sign(x), ann.MaxPool2D(*window)
    grad = np.random.default_rng(0).normal(size=layer.forward(x).shape)
    tied = layer.backward(grad)
    tilted = x - 1e-3 * np.arange(x.size).reshape(x.shape)  # now the first really is the largest
    layer.forward(tilted)
    assert_array_equal(tied, layer.backward(grad))
    assert_gradients(layer, tilted)


@given(geometries())
def test_the_other_layers_are_their_definitions(geometry):
    x, factor, *_ = geometry
    for layer, expected in [
        (ann.Upsample2D(factor), np.kron(x, np.ones(factor))),
        (ann.GlobalAvgPool2D(), x.mean(axis=(2, 3))),
        (ann.Flatten(), x.reshape(len(x), -1)),
        (ann.Reshape(*x.shape[:0:-1]), x.reshape(len(x), *x.shape[:0:-1])),
    ]:
        assert_allclose(layer(x), expected)
        assert_gradients(ann.Sequential(ann.MaxPool2D(1), layer), x)


@given(geometries())
def test_batch_norm_treats_every_pixel_as_a_sample_of_its_channel(geometry):
    def table(images):
        return images.transpose(0, 2, 3, 1).reshape(-1, images.shape[1])

    x = geometry[0]
    on_images, on_rows = (randomised(ann.BatchNorm(x.shape[1], eps=0.01)) for _ in range(2))
    for on_images.training in True, False:
        on_rows.training = on_images.training
        assert_allclose(table(on_images.forward(x)), on_rows.forward(table(x)), atol=1e-9)
        assert_gradients(on_images, x)


LAYERS = [
    ann.Conv2D(2, 3, 3, padding=1),
    ann.Conv2D(2, 2, 1),
    ann.MaxPool2D(2),
    ann.MaxPool2D(3, 2, 1),
    ann.AvgPool2D(2),
    ann.GlobalAvgPool2D(),
    ann.Upsample2D(2),
    ann.BatchNorm(2),
    ann.Reshape(8, 6),
]


@pytest.mark.parametrize("layer", LAYERS, ids=repr)
def test_results_keep_float32_are_never_overwritten_and_ignore_the_order_in_memory(layer):
    x = np.random.default_rng(0).normal(size=(5, 2, 4, 6)).astype(np.float32)
    y = layer.forward(x)
    results = [y, layer.backward(y), *(grad for _, grad in layer.parameters())]
    copies = [result.copy() for result in results]
    for stored in in_row_order(x), np.asfortranarray(x), x[..., ::-1].copy()[..., ::-1]:
        stored.flags.writeable = False
        assert_allclose(layer.forward(stored), y, atol=1e-5)
        assert_allclose(layer.backward(np.ascontiguousarray(y)), results[1], atol=1e-5)
    layer.backward(layer.forward(2 * x + 1))
    for result, kept in zip(results, copies, strict=True):
        assert_array_equal(result, kept)
        assert result.dtype == np.float32
    assert np.getbufsize() == 8192


def small_cnn(*extra):
    features = ann.Sequential(ann.Conv2D(1, 8, 3, padding=1), *extra, ann.ReLU(), ann.MaxPool2D(2))
    head = ann.Conv2D(8, 8, 3), ann.ReLU(), ann.Flatten(), ann.Dense(32, 10)
    return ann.Sequential(features, *head, seed=0)


@pytest.mark.parametrize("rows", [20, 150])
@pytest.mark.parametrize("normalised", [False, True])
def test_the_shortcuts_of_training_take_the_same_step_as_the_plain_passes(rows, normalised):
    data, loss = ann.datasets.digits(), ann.CrossEntropy()
    x, y = data.x_train[:rows], data.y_train[:rows]
    quick = small_cnn(*[ann.BatchNorm(8)] * normalised)
    plain, options = copy.deepcopy(quick), {"epochs": 2, "batch_size": rows, "progress": False}
    ann.train(quick, x, y, loss=loss, optimizer=ann.SGD(0.1), **options)
    for _ in range(2):
        plain.backward(loss.gradient(plain.forward(x), y))
        ann.SGD(0.1).step(plain)
    for (ours, _), (theirs, _) in zip(quick.parameters(), plain.parameters(), strict=True):
        assert_allclose(ours, theirs, atol=1e-5)
    assert quick.backward(quick.forward(x)).shape == x.shape


def test_a_cnn_learns_digits_and_predicts_each_alone_as_in_a_crowd():
    data, net = ann.datasets.digits(), small_cnn()
    options = {"loss": ann.CrossEntropy(), "optimizer": ann.Adam(0.01), "progress": False}
    ann.train(net, data.x_train, data.y_train, **options)
    outputs = net(data.x_test)
    assert ann.accuracy(outputs, data.y_test) > 0.95
    assert_allclose(net(data.x_test[-1:]), outputs[-1:], atol=1e-4)


def test_the_memory_of_predicting_does_not_grow_with_the_number_of_images():
    net = ann.Sequential(ann.Conv2D(1, 32, 3), ann.ReLU(), ann.GlobalAvgPool2D())
    x = np.zeros((2000, 1, 28, 28), np.float32)  # all of its feature maps would take 170 MB
    tracemalloc.start()
    net(x)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 50e6


def test_first_kernels_have_he_variance():
    layer = ann.Sequential(ann.Conv2D(16, 64, (3, 5)), seed=0)[0]
    assert layer.weight.shape == (64, 16, 3, 5)
    assert layer.weight.var() == pytest.approx(2 / (16 * 15), rel=0.05)


IMAGES = np.ones((2, 3, 4, 8))


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (
            lambda: ann.Sequential(ann.MaxPool2D(2), ann.Conv2D(3, 1, 5, padding=1))(IMAGES),
            r"layer 1: Conv2D.* 2 × 4.* \(n \+ 2p - f\) // s \+ 1 = \(2 \+ 2×1 - 5\) // 1 \+ 1 = 0",
        ),
        (lambda: ann.AvgPool2D((2, 9))(IMAGES), "window of at most 8"),
        (lambda: ann.Conv2D(1, 1, 3)(IMAGES), "in_channels=3"),
        (lambda: ann.Conv2D(8, 1, 3)(IMAGES), "transpose"),
        (lambda: ann.Conv2D(1, 1, 3)(IMAGES[:, 0]), r"x\[:, None\]"),
        (lambda: ann.GlobalAvgPool2D()(np.ones((2, 9))), "Reshape"),
        (lambda: ann.Conv2D(1, 1, (3, 3, 3)), "pair"),
        (lambda: ann.Conv2D(1, 1, 3, stride=0), "stride must be a whole number, 1 or more"),
        (lambda: ann.Conv2D(1, 1, 3, padding="same"), "padding must be a whole number, 0 or more"),
        (lambda: ann.MaxPool2D(2, padding=2), "no pixel"),
        (lambda: ann.Upsample2D(1.5), "whole number"),
        (lambda: ann.Reshape(5, 5)(IMAGES), "takes 25 values.* has 96"),
        (lambda: ann.Reshape(-1, 28), "one sample"),
        (lambda: ann.BatchNorm(4)(IMAGES), r"BatchNorm\(3\)"),
        (lambda: ann.Sequential(ann.MaxPool2D(2))(IMAGES * np.nan), "NaN"),
    ],
)
def test_errors_teach(action, cause):
    with pytest.raises(ValueError, match=cause):
        action()
