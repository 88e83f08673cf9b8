"""Adversarial networks, and what lesson 18 says about its cells and its panel."""

import copy
import math

import numpy as np
import pytest
from pytest import approx

import annlab as ann
from annlab import widgets
from annlab.checks.lessons.adversarial import discriminator_loss, generator_loss
from annlab.nn.gradients import nudged_slopes
from annlab.nn.layer import array_slots, parameter_slots, walk
from annlab.widgets.adversaries import DATA, player
from tests.cells import control, run_lesson

five_seeds = pytest.mark.parametrize("seed", range(5))
RING = DATA["Ring"]()
X = RING.x_train


def small_gan(seed=0, generator=(), discriminator=()):
    return ann.GAN(
        [ann.Dense(3, 5), ann.BatchNorm(5), ann.Tanh(), ann.Dense(5, 2), *generator],
        [ann.Dense(2, 4), ann.Tanh(), ann.Dense(4, 1), *discriminator],
        noise_size=3,
        seed=seed,
    )


def picture_gan():
    return ann.GAN(
        [ann.Dense(3, 4), ann.Reshape(1, 2, 2), ann.Upsample2D(2), ann.Conv2D(1, 1, 3, padding=1)],
        [ann.Conv2D(1, 2, 3), ann.Tanh(), ann.Flatten(), ann.Dense(8, 1)],
        noise_size=3,
        seed=0,
    )


def train(gan, x=X, **options):
    return ann.train_gan(gan, x, **{"steps": 3, "progress": False} | options)


def arrays(net):
    return np.concatenate([np.ravel(getattr(*slot)) for slot in array_slots(net)])


def shares(gan):
    return ann.mode_shares(gan.sample(2000), X, RING.y_train)


def test_the_network_and_every_loss_pass_the_gradient_check():
    logits = np.random.default_rng(0).normal(0, 3, (6, 1))
    assert ann.gradient_check(small_gan(), small_gan().noise(6))
    assert ann.gradient_check(ann.BinaryCrossEntropy(), logits, [1, 1, 1, 0, 0, 0])
    for loss in ann.BinaryCrossEntropy(), ann.SaturatingLoss():
        assert ann.gradient_check(loss, logits, np.ones(6))
    assert ann.SaturatingLoss()(logits, np.ones(6)) == approx(
        np.log(1 - ann.sigmoid(logits)).mean()
    )


@pytest.mark.parametrize("make", [small_gan, picture_gan])
@pytest.mark.parametrize("saturating", [False, True])
def test_one_step_moves_each_player_down_the_nudged_slope_of_its_own_loss(make, saturating):
    gan, noise = make(), make().noise(7, seed=1)
    real = np.repeat(gan.sample(1, seed=2), 7, axis=0)  # so that any batch is this one
    twin, gan.noise = copy.deepcopy(gan), lambda n, seed=0: noise[:n]
    for slot in array_slots(twin):
        setattr(*slot, getattr(*slot).astype(float))

    def judging():
        return discriminator_loss(twin.discriminator.forward(real), twin.forward(noise))

    def forging():
        logits = twin.forward(noise)
        return np.log(1 - ann.sigmoid(logits)).mean() if saturating else generator_loss(logits)[0]

    expected_losses = []
    for net, loss in (twin.discriminator, judging), (twin.generator, forging):
        expected_losses.append(loss())
        values = [getattr(*slot) for slot in parameter_slots(net)]
        slopes = [nudged_slopes(loss, value, range(value.size)) for value in values]
        for value, slope in zip(values, slopes, strict=True):
            value -= slope.reshape(value.shape)

    options = {"generator_optimizer": ann.SGD(1), "discriminator_optimizer": ann.SGD(1)}
    loss = ann.SaturatingLoss() if saturating else None
    history = train(gan, real, steps=1, batch_size=7, generator_loss=loss, **options)
    assert history.discriminator_loss + history.generator_loss == approx(expected_losses, abs=1e-5)
    for (got, _), (want, _) in zip(gan.parameters(), twin.parameters(), strict=True):
        assert got == approx(want, abs=1e-5)


@five_seeds
@pytest.mark.slow
def test_every_mode_of_the_ring_is_covered(seed):
    gan = ann.GAN(player(2), player(1), 2, seed)
    history = ann.train_gan(gan, X, seed=seed, progress=False)
    assert shares(gan).min() > 0.06 and shares(gan).sum() > 0.88
    assert history.discriminator_loss[-1] == approx(math.log(2), abs=0.03)


@five_seeds
def test_a_slow_discriminator_lets_the_generator_collapse(seed):
    gan, seen = ann.GAN(player(2), player(1), 2, seed), []
    fast, slow = ann.Adam(0.02, beta1=0.5), ann.Adam(0.0002, beta1=0.5)
    options = {"generator_optimizer": fast, "discriminator_optimizer": slow, "schedule": None}
    train(
        gan, steps=1200, seed=seed, callbacks=[lambda g, _: seen.append(g.sample(300))], **options
    )
    covered = [np.sum(ann.mode_shares(fakes, X, RING.y_train) >= 0.03) for fakes in seen]
    assert np.median(covered) <= 1 and min(fakes.std(axis=0).max() for fakes in seen) < 0.15
    assert np.std([fakes.mean(axis=0) for fakes in seen], axis=0).max() > 0.3


def test_mode_shares_counts_only_what_lands_on_a_cluster():
    x, labels = [[-1, 0], [1, 0], [9, 0], [11, 0]], ["a", "a", "b", "b"]
    assert ann.mode_shares([[0, 2], [0, 2.2], [10, 0], [9, 1]], x, labels) == approx([0.25, 0.5])


def test_a_seed_decides_everything_and_the_data_is_left_alone():
    x, gans = X.copy(), [small_gan(seed=None) for _ in range(3)]
    for gan, seed in zip(gans, (1, 1, 2), strict=True):
        train(gan, x, seed=seed)
    first, same, other = map(arrays, gans)
    assert np.array_equal(first, same) and not np.allclose(first, other) and np.array_equal(x, X)


def test_the_history_the_progress_bar_and_stopping(capsys):
    assert train(small_gan(), steps=250).steps == [100, 200, 250]
    history = train(
        small_gan(), steps=900, callbacks=[lambda _, h: len(h.steps) == 2], progress=True
    )
    assert history.steps == [100, 200] and "200 steps: discriminator loss" in repr(history)
    assert history.latest() in capsys.readouterr().out


def test_training_leaves_no_shortcut_behind():
    gan = small_gan()
    train(gan)
    switches = {"gradient_space", "input_gradient_needed", "parameter_gradients_needed"}
    assert not any(switches & vars(layer).keys() for layer in walk(gan))
    assert ann.gradient_check(gan, gan.noise(5))


def test_a_learners_own_layer_can_play():
    class Double:
        def forward(self, x):
            return 2 * x

        def backward(self, grad_out):
            return 2 * grad_out

    gan = ann.GAN([ann.Dense(1, 1), Double()], [Double(), ann.Dense(1, 1)], 1, seed=0)
    train(gan, np.random.default_rng(0).normal(2, 1, (500, 1)), steps=3000)
    assert gan.sample(1000).mean() == approx(2, abs=0.4)


def test_a_run_that_explodes_is_undone():
    gan = ann.GAN(player(2), player(1), 2, seed=0)
    before = arrays(gan)
    with pytest.raises(ann.Diverged, match="smaller learning rates"):
        train(
            gan, steps=100, generator_optimizer=ann.SGD(1e4), discriminator_optimizer=ann.SGD(1e4)
        )
    assert np.array_equal(arrays(gan), before)


@pytest.mark.parametrize("make", [small_gan, picture_gan])
def test_it_round_trips_through_a_file_and_trains_on(make):
    gan = make()
    x = gan.sample(20) + 1
    train(gan, x)
    ann.save(gan, "gan.npz")
    loaded = ann.load("gan.npz")
    assert type(loaded) is ann.GAN and np.array_equal(loaded.sample(5), gan.sample(5))
    for one in gan, loaded:
        train(one, x)
    assert np.array_equal(arrays(loaded), arrays(gan))


SHARED = ann.Adam()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: train(ann.Sequential(player(2))), "give a GAN"),
        (lambda: train(ann.GAN(player(2), player(1), 5)), "noise_size=5"),
        (lambda: train(small_gan(), np.ones((9, 3))), r"shape \(3,\)"),
        (lambda: train(small_gan(), [[1, np.nan]]), "NaN"),
        (lambda: train(small_gan(generator=[ann.Sigmoid()])), "scale x"),
        (lambda: train(small_gan(discriminator=[ann.Sigmoid()])), "one logit"),
        (lambda: train(ann.GAN(player(2), player(2), 2)), "one logit"),
        (lambda: train(small_gan(discriminator=[ann.BatchNorm(1)])), "BatchNorm"),
        (lambda: train(small_gan(), steps=0), "steps"),
        (lambda: train(small_gan(), generator_optimizer=0.1), r"ann.Adam\(\)"),
        (lambda: train(small_gan(), generator_loss=ann.SaturatingLoss), r"SaturatingLoss\(\)"),
        (lambda: train(small_gan(), generator_loss=ann.CrossEntropy()), "BinaryCrossEntropy"),
        (
            lambda: train(small_gan(), generator_optimizer=SHARED, discriminator_optimizer=SHARED),
            "its own",
        ),
        (lambda: ann.mode_shares(np.ones((2, 3)), X, RING.y_train), "3 features"),
        (lambda: ann.plots.fakes(picture_gan(), X), "samples like"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises((ValueError, TypeError), match=words):
        call()


def test_lesson_18():
    cell = run_lesson("18")
    shifts = np.array(cell["shifts"])
    assert shifts.max() > 4 and shifts[200:].min() < 2.7 and shifts[-1] == approx(3, abs=0.2)
    assert shares(cell["gan"]) == approx(1 / 8, abs=0.045) and shares(cell["gan"]).sum() < 0.99
    stuck, arrived = (gan.sample(500).mean(axis=0) for gan in cell["rivals"].values())
    assert stuck == approx(0, abs=0.3) and arrived == approx(4, abs=0.3)
    assert np.median(cell["covered"]) <= 2
    on_clouds, in_the_middle = (
        ann.sigmoid(cell["gan"].discriminator(points)).mean() for points in (cell["x"], [[0, 0]])
    )
    assert on_clouds == approx(0.5, abs=0.03) and in_the_middle < 0.3

    quality, variety = cell["quality"], cell["variety"]
    assert quality["GAN on codes"] == approx(2 / 3, abs=0.07) and quality["real"] > 0.88
    assert quality["GAN on codes"] > max(quality["plain codes"] + 0.15, quality["GAN on pixels"])
    for name in "GAN on pixels", "GAN on codes":
        assert variety[name].min() > 0.01 and np.ptp(variety[name]) > 0.03
    assert np.ptp(variety["plain codes"]) > 0.03 and variety["real"] == approx(0.1, abs=0.005)
    assert np.min(cell["distances"], axis=1).min() > 1
    assert cell["fake_gap"] > cell["real_gap"] > 0 == cell["mean_gap"](cell["codes"][:5])
    walks = cell["coder"].decode(cell["code_gan"].generator(cell["walks"])).reshape(3, 10, -1)
    strides = np.linalg.norm(np.diff(walks, axis=1), axis=2)
    assert np.all(strides.max(axis=1) < 0.4 * strides.sum(axis=1))


def test_the_panel_behaves_as_the_lesson_says():
    def after(rounds, generator, discriminator):
        panel = widgets.Adversaries()
        control(panel, "Generator's rate").value = generator
        control(panel, "Discriminator's rate").value = discriminator
        for _ in range(rounds):
            panel.step()
        return panel

    fair = after(400, 0.003, 0.005)
    losses = fair.contest.history.discriminator_loss
    assert losses == approx([math.log(2)] * 400, abs=0.2)
    assert np.median(fair.contest.history.generator_loss) == approx(math.log(2), abs=0.15)
    assert "8 of 8" in fair.draw().caption

    frozen = after(100, 0, 0.005)
    fakes = frozen.gan.sample(100)
    assert np.array_equal(fakes, after(0, 0, 0).gan.sample(100))
    strong = np.abs(frozen.pulls(fakes)).mean()
    control(frozen, "Generator's loss").value = "Saturating"
    assert np.abs(frozen.pulls(fakes)).mean() < strong / 100

    hasty, spreads = after(80, 0.02, 0.0002), []
    for _ in range(250):
        hasty.step()
        spreads.append(hasty.gan.sample(100).std(axis=0).mean())
    assert np.median(spreads) < 0.4
    history = hasty.contest.history
    for losses in history.discriminator_loss, history.generator_loss:
        assert np.median(losses[30:]) == approx(math.log(2), abs=0.05)
