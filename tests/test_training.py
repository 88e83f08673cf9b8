import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import annlab as ann
from tests.test_layers import Scale

MOONS = ann.datasets.moons(300, noise=0.15)
X, Y = MOONS.x_train, MOONS.y_train


def mlp(*middle, seed=0):
    return ann.Sequential(ann.Dense(2, 16), *middle, ann.ReLU(), ann.Dense(16, 2), seed=seed)


def fit(net, x=X, y=Y, **options):
    defaults = {"loss": ann.CrossEntropy(), "optimizer": ann.Adam(0.03), "progress": False}
    return ann.train(net, x, y, **defaults | options)


def weights(net):
    return np.concatenate([value.ravel() for value, _ in net.parameters()])


@pytest.mark.parametrize("optimizer", [ann.SGD(0.5), ann.SGD(0.1, momentum=0.9), ann.Adam(0.03)])
def test_each_optimiser_learns_the_moons(optimizer):
    net = mlp()
    history = fit(net, optimizer=optimizer, epochs=60, validation=(MOONS.x_test, MOONS.y_test))
    assert history.val_accuracy[-1] == ann.accuracy(net(MOONS.x_test), MOONS.y_test) > 0.95
    assert history.val_loss[-1] == pytest.approx(
        ann.CrossEntropy()(net(MOONS.x_test), MOONS.y_test)
    )


def textbook(name, p, grads, lr=0.1):
    m = v = 0
    for t, g in enumerate(grads, start=1):
        if name == "momentum":
            m = 0.9 * m + g
            p = p - lr * m
        else:
            m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
            p = p - lr * (m / (1 - 0.9**t)) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
    return p


@pytest.mark.parametrize("name", ["momentum", "adam"])
def test_optimisers_follow_their_textbook_formulas_across_blocks(name):
    rng, layer = np.random.default_rng(0), ann.Dense(300, 300)
    start = layer.weight = rng.normal(size=(300, 300))
    grads = rng.normal(size=(5, 300, 300)) * 10.0 ** rng.integers(-9, 2, (300, 300))
    optimizer = ann.Adam(0.1) if name == "adam" else ann.SGD(0.1, momentum=0.9)
    for layer.grad_weight in grads:
        layer.grad_bias = np.zeros(300)
        optimizer.step(layer)
    assert_allclose(layer.weight, textbook(name, start, grads), atol=1e-12)


def test_weight_decay_and_l1_shrink_weights_but_not_biases():
    layer = ann.Dense(1, 2)
    layer.weight, layer.bias = [[2.0, -0.01]], [3.0, 3.0]
    layer.grad_weight, layer.grad_bias = np.zeros((1, 2)), np.zeros(2)
    ann.SGD(0.1, weight_decay=1, l1=0.5).step(layer)
    assert_allclose([*layer.weight[0], *layer.bias], [1.75, 0, 3, 3])


def test_train_equals_the_plain_loop_with_a_schedule():
    def make():
        return ann.Sequential(ann.Flatten(), mlp(ann.BatchNorm(16)), seed=0)

    net, plain, loss, optimizer = make(), make(), ann.CrossEntropy(), ann.SGD(0.3, 0.5)
    history = fit(net, optimizer=ann.SGD(0.3, 0.5), batch_size=999, schedule=ann.cosine_decay)
    for epoch in range(10):
        outputs = plain.forward(X)
        assert history.loss[epoch] == pytest.approx(loss(outputs, Y), rel=1e-3)
        plain.backward(loss.gradient(outputs, Y))
        optimizer.step(plain, ann.cosine_decay(epoch / 10))
    assert_allclose(weights(net), weights(plain), atol=1e-4)


def test_every_row_is_used_once_in_each_epoch():
    seen = []

    class Spy(ann.Identity):
        def forward(self, x):
            seen.extend(x[:, 0] if self.training else [])
            return x

    x = np.arange(1003).reshape(-1, 1)
    net = ann.Sequential(Spy(), ann.Dense(1, 1))
    fit(net, x, x, loss=ann.MSE(), epochs=1, batch_size=4)
    assert sorted(seen) == list(range(1003)) != seen


def test_the_same_seed_gives_the_same_result_even_with_a_used_optimiser():
    optimizer, results = ann.Adam(0.03), []
    for seed in 1, 1, 2:
        net = mlp(ann.Dropout(0.2), seed=None)
        fit(net, optimizer=optimizer, seed=seed, validation=0.2)
        results.append(weights(net))
    assert_array_equal(results[0], results[1])
    assert not np.array_equal(results[0], results[2])


def test_lists_integers_and_data_frames_give_the_same_network():
    x = (X * 4).round()
    forms = [(x, Y), (x.tolist(), Y.tolist()), (x.astype(int), Y[:, None].astype(float))]
    forms += [
        (pd.DataFrame(x, index=np.arange(len(x))[::-1]), pd.Series(Y)),
        (x, ann.one_hot(Y, 2)),
    ]
    forms += [(pd.DataFrame(x).astype({0: "Int64"}), pd.DataFrame(Y == 1))]
    nets = [mlp() for _ in forms]
    for net, form in zip(nets, forms, strict=True):
        fit(net, *form, epochs=2)
        assert_allclose(net(form[0]), nets[0](x), atol=1e-4)


def test_early_stopping_keeps_the_best_weights():
    net, noise = mlp(ann.BatchNorm(16)), np.random.default_rng(0).integers(0, 2, len(Y))
    history = fit(net, X[:40], noise[:40], validation=(X[40:], noise[40:]), patience=3, epochs=500)
    assert history.stopped_by == "patience" and history.epochs == history.best_epoch + 3
    assert ann.CrossEntropy()(net(X[40:]), noise[40:]) == pytest.approx(min(history.val_loss))


def test_stopping_at_a_loss_or_on_a_callbacks_word():
    history = fit(mlp(), epochs=500, target_loss=0.2)
    assert history.stopped_by == "target_loss" and history.loss[-1] <= 0.2 < history.loss[-2]
    history = fit(mlp(), callbacks=[lambda net, history: history.epochs == 3])
    assert (history.stopped_by, history.epochs) == ("callback", 3)


def test_the_progress_bar_reports_the_last_epoch(capsys):
    history = fit(mlp(), epochs=3, progress=True)
    last = capsys.readouterr().out.split("\r")[-1]
    assert "epoch 3/3" in last and history.latest() in last


def test_weights_can_be_set_during_and_after_training_and_layers_shared():
    net, optimizer, mine = mlp(), ann.SGD(0), np.ones((2, 16))
    fit(net, optimizer=optimizer, epochs=2, callbacks=[lambda n, h: setattr(n[0], "weight", mine)])
    assert_array_equal(net[0].weight, 1)
    other = ann.Sequential(net[0], ann.Tanh(), ann.Dense(16, 2), seed=0)
    fit(other, epochs=1)
    trained = net[0].weight.copy()
    fit(net, optimizer=optimizer, epochs=1)
    assert_array_equal(other[0].weight, trained)
    assert np.all(mine == 1) and not np.array_equal(trained, mine)
    net[2].weight[...], net[2].bias = 0, [1, 2]
    assert net(X[:1]).tolist() == [[1, 2]]


def test_a_learners_own_layer_and_activation_train():
    class Doubled(ann.Dense):
        def backward(self, grad_out):
            return super().backward(grad_out) + 0 * self._x  # needs a real input gradient

    scale = Scale()
    net = ann.Sequential(Doubled(2, 16), ann.Activation(np.sin), ann.Dense(16, 2), scale, seed=0)
    assert fit(net, epochs=40).accuracy[-1] > 0.9
    assert not np.array_equal(scale.weight, [1, 2])


def test_an_interrupted_run_leaves_a_usable_network():
    def interrupt(progress):
        if progress > 0.75:
            raise KeyboardInterrupt
        return 1

    net = mlp(ann.Dropout(0.1))
    with pytest.raises(KeyboardInterrupt):
        fit(net, epochs=40, schedule=interrupt)
    assert ann.accuracy(net(X), Y) > 0.85
    assert_array_equal(net(X), net(X))
    assert net.backward(net.forward(X.astype(float))).shape == X.shape
    assert fit(net).accuracy[-1] > 0.85


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("scale", "target", "lr", "advice"),
    [
        (1, 1, 50, "learning rate below 50"),
        (1e3, 1, 0.01, "inputs reach"),
        (1, 1e5, 0.1, "targets reach"),
    ],
)
@pytest.mark.parametrize("epochs", [1, 20])
def test_a_diverging_run_stops_names_a_cause_and_loses_nothing(scale, target, lr, advice, epochs):
    net = mlp()
    before = weights(net)
    with pytest.raises(ann.Diverged, match=advice):
        fit(net, X * scale, X * target, loss=ann.MSE(), optimizer=ann.SGD(lr), epochs=epochs)
    assert_array_equal(weights(net), before)


def test_predicting_many_rows_takes_little_memory():
    net = ann.Sequential(ann.Dense(784, 512), ann.ReLU(), ann.Dropout(), ann.Dense(512, 10), seed=0)
    x = np.broadcast_to(np.arange(784, dtype=np.uint8), (60_000, 784))
    tracemalloc.start()
    outputs = net(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6  # the hidden layer alone would take 123 MB
    assert_allclose(outputs, np.broadcast_to(outputs[0], (60_000, 10)), rtol=1e-3, atol=1e-2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"y": Y + 1}, "labels run from 1 to 2, out of range"),
        ({"y": Y + 0.5}, "whole numbers"),
        ({"y": np.array(["a", "b"])[Y]}, "not text"),
        ({"y": Y[1:]}, "225 samples|224 samples"),
        ({"y": np.where(Y, np.nan, 0)}, "y holds NaN"),
        ({"x": np.where(X > 1.5, np.nan, X)}, "x holds NaN"),
        ({"x": X[:0], "y": Y[:0]}, "empty"),
        ({"x": X[:, :1]}, "layer 0: Dense"),
        ({"net": ann.Sequential(mlp(), ann.Softmax())}, "ends in Softmax"),
        ({"net": ann.Dense(2, 1)}, "BinaryCrossEntropy"),
        ({"net": ann.Sequential(ann.ReLU())}, "no parameters"),
        ({"loss": ann.MSE()}, "use CrossEntropy"),
        ({"loss": ann.CrossEntropy}, r"like ann.CrossEntropy\(\)"),
        ({"validation": (X, Y + 5)}, "in the validation data"),
        ({"validation": 20}, "on each side"),
        ({"patience": 2}, "give validation"),
        ({"batch_size": 0}, "batch_size"),
    ],
)
def test_bad_input_is_named(options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        fit(**{"net": mlp()} | options)
