"""Layers and losses: published values, gradients, and the protocol's promises."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import annlab as ann
from annlab.nn import speed

sizes, seeds = st.integers(1, 6), st.integers(0, 10**6)


def test_published_softmax_and_cross_entropy():
    assert_allclose(ann.softmax([-1, 2.5, 0]), [0.02715, 0.89905, 0.07380], atol=1e-5)
    p = np.array([[0.90, 0.10], [0.47, 0.53], [0.35, 0.65]])
    assert ann.cross_entropy(p, [0, 1, 0]) == pytest.approx(0.5967, abs=1e-4)
    assert 3 * ann.cross_entropy(p, [0, 1, 0]) / np.log(2) == pytest.approx(2.5825, abs=1e-4)
    assert ann.CrossEntropy()(np.log(p), [0, 1, 0]) == pytest.approx(0.5967, abs=1e-4)
    rounded = [0.3075, 0.4057, 0.2869]
    for args in ([rounded], [[1, 0, 0]]), (rounded, [1, 0, 0]), (rounded, 0):
        assert ann.cross_entropy(*args) == pytest.approx(1.1793, abs=1e-4)


MAZUR = [
    0.14978072,
    0.19956143,
    0.24975114,
    0.29950229,
    0.35891648,
    0.40866619,
    0.51130127,
    0.56137012,
]


@pytest.mark.parametrize("through_train", [False, True])
def test_mazurs_worked_backpropagation(through_train):
    net = ann.Sequential(ann.Dense(2, 2), ann.Sigmoid(), ann.Dense(2, 2), ann.Sigmoid())
    net[0].weight, net[0].bias = [[0.15, 0.25], [0.20, 0.30]], [0.35, 0.35]
    net[2].weight, net[2].bias = [[0.40, 0.50], [0.45, 0.55]], [0.60, 0.60]
    x, y, loss = [[0.05, 0.10]], [[0.01, 0.99]], ann.MSE()  # a mean of two is half their sum
    outputs = net.forward(x)
    assert_allclose(outputs, [[0.75136507, 0.77292847]], atol=1e-8)
    assert loss(outputs, y) == pytest.approx(0.29837111, abs=1e-8)
    if through_train:
        ann.train(net, x, y, loss=loss, optimizer=ann.SGD(0.5), epochs=1, progress=False)
    else:
        net.backward(loss.gradient(outputs, y))
        ann.SGD(0.5).step(net)
    weights = [*net[0].weight.T.flat, *net[2].weight.T.flat]
    assert_allclose(weights, MAZUR, atol=1e-7 if through_train else 1e-8, rtol=0)


def predicting(layer):
    layer.training = False
    return layer


LAYERS = {
    "Dense": lambda k: ann.Dense(k, 3),
    "Flatten": lambda k: ann.Flatten(),
    "Identity": lambda k: ann.Identity(),
    "Step": lambda k: ann.Step(),
    "Sigmoid": lambda k: ann.Sigmoid(),
    "BipolarSigmoid": lambda k: ann.BipolarSigmoid(),
    "Tanh": lambda k: ann.Tanh(),
    "ReLU": lambda k: ann.ReLU(),
    "LeakyReLU": lambda k: ann.LeakyReLU(0.2),
    "Softmax": lambda k: ann.Softmax(),
    "Activation": lambda k: ann.Activation(np.sin),
    "Activation with a slope": lambda k: ann.Activation(np.sin, np.cos),
    "Dropout": lambda k: ann.Dropout(0.3),
    "BatchNorm": lambda k: ann.BatchNorm(k, eps=0.01),
    "BatchNorm, predicting": lambda k: predicting(ann.BatchNorm(k)),
    "Residual": lambda k: ann.Residual(ann.Dense(k, 4), ann.Tanh(), ann.Dense(4, k)),
    "Sequential": lambda k: ann.Sequential(ann.Dense(k, 4), ann.Dropout(), ann.Dense(4, 2)),
}


@pytest.mark.parametrize("name", LAYERS)
@given(n=sizes, k=sizes, seed=seeds)
def test_every_layer_passes_the_gradient_check(name, n, k, seed):
    layer, rng = LAYERS[name](k), np.random.default_rng(seed)
    for value, _ in layer.parameters():
        value[...] = rng.normal(size=value.shape)
    report = ann.gradient_check(layer, rng.normal(size=(n, k)))
    assert report.passed, report


@pytest.mark.parametrize("name", LAYERS)
def test_no_layer_changes_its_arguments_or_earlier_results_or_leaves_float32(name):
    layer, rng = LAYERS[name](3), np.random.default_rng(0)
    x = rng.normal(size=(5, 3)).astype(np.float32)
    x.flags.writeable = False
    y = layer.forward(x)
    y.flags.writeable = False
    results = [y, layer.backward(y), *(grad for _, grad in layer.parameters())]
    copies = [result.copy() for result in results]
    layer.backward(layer.forward(2 * x))
    for result, copy in zip(results, copies, strict=True):
        assert_array_equal(result, copy)
        assert result.dtype == np.float32


@given(n=sizes, k=st.integers(2, 6), seed=seeds)
def test_every_loss_passes_the_gradient_check(n, k, seed):
    rng = np.random.default_rng(seed)
    z = rng.normal(size=(n, k))
    for loss, y in [
        (ann.MSE(), rng.normal(size=(n, k))),
        (ann.CrossEntropy(), rng.integers(0, k, n)),
        (ann.CrossEntropy(), rng.dirichlet(np.ones(k), n)),
        (ann.BinaryCrossEntropy(), rng.integers(0, 2, (n, k))),
    ]:
        assert ann.gradient_check(loss, z, y).passed


class Scale:
    """A learner's layer, with no base class."""

    def __init__(self, slip=1):
        self.weight, self.slip = np.array([1.0, 2.0]), slip

    def forward(self, x):
        self.x = x
        return x * self.weight

    def backward(self, grad_out):
        self.grad_weight = self.slip * (grad_out * self.x).sum(axis=0)
        return grad_out * self.weight


def test_the_gradient_check_works_on_anyones_layer_and_can_fail():
    x = np.random.default_rng(0).normal(size=(3, 2))
    assert ann.gradient_check(Scale(), x)
    report = ann.gradient_check(Scale(slip=0.5), x)
    assert not report and list(report.remarks) == ["weight"] and "0.5 times" in repr(report)
    assert not ann.gradient_check(ann.Activation(np.sin, np.sin), x)
    assert not ann.gradient_check(ann.Activation(np.sin, lambda x: x * np.nan), x)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dtype", [np.float32, np.float64, int])
def test_logits_in_the_thousands_are_safe(dtype):
    z = np.array([[5000, -5000], [-3000, -3000]], dtype)
    assert_allclose(ann.softmax(z), [[1, 0], [0.5, 0.5]])
    assert_allclose(ann.sigmoid(z[0]), [1, 0])
    assert ann.CrossEntropy()(z, [1, 0]) == pytest.approx((10_000 + np.log(2)) / 2)
    assert_allclose(ann.CrossEntropy().gradient(z, [1, 0]), [[0.5, -0.5], [-0.25, 0.25]])
    assert ann.BinaryCrossEntropy()(z[:1], [[0, 0]]) == pytest.approx(2500)
    assert np.isfinite(ann.cross_entropy([[1, 0]], [1]))


def test_a_flat_target_and_a_column_never_broadcast():
    flat = np.array([1.0, 0.0, 1.0])
    for pred, target in (flat[:, None], flat), (flat, flat[:, None]):
        assert ann.mse(pred, target) == ann.MSE()(pred, target) == 0
        assert ann.MSE().gradient(pred, target).shape == pred.shape
        assert ann.binary_cross_entropy(pred, target) == 0
    with pytest.raises(ValueError, match=r"\(3, 3\), but the targets \(3,\)"):
        ann.MSE()(np.eye(3), flat)


@pytest.mark.parametrize(("init", "variance"), [("xavier", 2 / 500), ("he", 2 / 400)])
def test_initial_weights_have_the_stated_variance(init, variance):
    layer = ann.Sequential(ann.Dense(400, 100, init), seed=0)[0]
    assert layer.weight.var() == pytest.approx(variance, rel=0.03) and not layer.bias.any()


def test_a_seed_chooses_weights_but_never_replaces_them():
    def make(seed):
        return ann.Sequential(ann.Dense(2, 2), ann.Residual(ann.Dense(2, 2)), seed=seed)

    assert_array_equal(make(1)[1][0].weight, make(1)[1][0].weight)
    assert not np.array_equal(make(1)[0].weight, make(2)[0].weight)
    assert not np.array_equal(make(1)[0].weight, make(1)[1][0].weight)
    assigned, written = ann.Dense(2, 2), ann.Dense(2, 2)
    assigned.weight, written.weight[...] = [[0, 1], [1, 0]], 2 * np.eye(2)
    assert ann.Sequential(assigned, written, seed=5)([[1, 3]]).tolist() == [[6, 2]]


def test_dropout_and_batch_norm_differ_between_training_and_predicting():
    x = np.random.default_rng(0).normal(5, 3, (20_000, 2)).astype(np.float32)
    dropout, norm = ann.Dropout(0.25), ann.BatchNorm(2, momentum=1)
    dropped = ann.Sequential(dropout, seed=0).forward(x)
    assert np.mean(dropped == 0) == pytest.approx(0.25, abs=0.01)
    assert dropped.mean() == pytest.approx(5, abs=0.1)
    assert_array_equal(dropout(x), x)
    standard = norm.forward(x)
    assert_allclose([standard.mean(axis=0), standard.std(axis=0)], [[0, 0], [1, 1]], atol=1e-3)
    assert_allclose(norm(x[:3]), standard[:3], atol=1e-3)
    assert dropout.training and norm.training


def test_one_activation_in_two_places_gets_the_right_gradient():
    tanh = ann.Tanh()
    net = ann.Sequential(ann.Dense(2, 2), tanh, ann.Dense(2, 2), tanh)
    assert ann.gradient_check(net, [[0.3, -1.0]])


def test_summary_counts_parameters_and_follows_shapes(capsys):
    net = ann.Sequential(ann.Flatten(), ann.Dense(784, 30), ann.LeakyReLU(0.1), ann.Dense(30, 10))
    net.summary(np.zeros((1, 1, 28, 28)))
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[2:4] == ["1 Dense(784, 30) (n, 30) 23,550", "2 LeakyReLU(slope=0.1) (n, 30) 0"]
    assert lines[-1] == "total 23,860"


def test_accuracy_and_confusion_take_classes_or_scores():
    scores, y = [[2, 1, 0], [0, 3, 1], [0, 5, 1], [1, 0, 0]], np.array([0, 1, 2, 0])
    for predictions in scores, [0, 1, 1, 0]:
        for truth in y, y[:, None], ann.one_hot(y, 3):
            assert ann.accuracy(predictions, truth) == 0.75
            assert ann.confusion_matrix(predictions, truth).tolist() == [
                [2, 0, 0],
                [0, 1, 0],
                [0, 1, 0],
            ]


@given(st.sampled_from([1, 3, 600]), st.sampled_from([1, 7, 300]), st.sampled_from([1, 10, 300]))
def test_the_quick_ways_equal_the_plain_ones(n, k, m):
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(n, k)), rng.normal(size=(k, m))
    assert_allclose(speed.product(a, b), a @ b, atol=1e-9)
    assert_allclose(speed.product(a, b, np.empty((n, m))), a @ b, atol=1e-9)
    for table in a, np.asfortranarray(a), a[::-1], a[:, ::2]:
        assert_array_equal(speed.positive_part(table), np.maximum(table, 0))
        assert_array_equal(speed.row_maxima(table), table.max(axis=1, keepdims=True))
        assert_allclose(speed.column_sums(table), table.sum(axis=0), atol=1e-9)
        assert_array_equal(speed.add_to_rows(table.copy("K"), table[0]), table + table[0])


@given(st.floats(0.2, 2), st.floats(-2, 2))
def test_scalar_autograd_agrees_with_nudging(a, b):
    def f(a, b):
        shared = a * b + 1
        return (
            (shared.tanh() * shared - 2 / a).sigmoid() + (a**3).log() - (1 - b).exp() + (-a).relu()
        )

    x, y = ann.Value(a), ann.Value(b)
    result = f(x, y)
    for _ in range(2):  # a second pass starts afresh
        result.backward()
    for grad, da, db in (x.grad, 1e-6, 0), (y.grad, 0, 1e-6):
        high, low = (f(ann.Value(a + s * da), ann.Value(b + s * db)).data for s in (1, -1))
        assert grad == pytest.approx((high - low) / 2e-6, abs=1e-5)


def test_scalar_autograd_handles_a_long_chain():
    x = ann.Value(2)
    sum([x] * 5000).backward()
    assert x.grad == 5000


DENSE = ann.Dense(2, 2)


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (
            lambda: ann.Sequential(ann.ReLU(), ann.Dense(64, 10))(np.ones((32, 8, 12, 12))),
            r"layer 1: Dense\(64, 10\) takes 64 features but got shape \(32, 8, 12, 12\): put Flat",
        ),
        (
            lambda: ann.Sequential(ann.Dense(2, 5), ann.Dense(4, 1))([[1, 2]]),
            r"make it Dense\(5, 1\)",
        ),
        (lambda: ann.Sequential(DENSE)([1, 2]), "one sample in each row"),
        (lambda: ann.Sequential(DENSE)([[1, np.nan]]), r"NaN or infinity at \[0, 1\]"),
        (lambda: ann.Sequential(DENSE)(np.empty((0, 2))), "empty"),
        (lambda: ann.Sequential(DENSE, DENSE), "used twice"),
        (lambda: ann.Sequential(ann.ReLU), r"ReLU\(\), with brackets"),
        (lambda: ann.Sequential(np.tanh), "Activation"),
        (lambda: ann.Residual(ann.Dense(2, 1))([[1, 2]]), "one shape"),
        (lambda: setattr(ann.Dense(2, 3), "weight", np.ones((3, 2))), "transpose"),
        (lambda: ann.Dense(2.5, 3), "whole number"),
        (lambda: ann.Dropout(1), "below 1"),
        (lambda: ann.one_hot([0, -1], 3), "out of range"),
        (lambda: ann.cross_entropy([[2.0, -1.0]], [0]), "logits"),
        (lambda: ann.accuracy([0.3, 0.9], [0, 1]), "net.predict"),
        (lambda: ann.accuracy([0, 1], [0, 1, 1]), "shape"),
    ],
)
def test_errors_teach(action, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        action()
