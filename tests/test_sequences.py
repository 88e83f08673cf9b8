"""The layers, losses, data and models for sequences."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

import annlab as ann
from annlab.checks.lessons.attention import causal_map, embedding_gradient, layer_norm, split_heads
from annlab.checks.lessons.recurrent import loss_per_letter, rnn_step, through_time
from annlab.nn.layer import walk

sizes, seeds = st.integers(1, 4), st.integers(0, 10**6)
NAMES = ann.datasets.first_names()

# Each takes four features.
LAYERS = {
    "Dense": lambda: ann.Dense(4, 3),
    "RNN": lambda: ann.RNN(4, 3),
    "GRU": lambda: ann.GRU(4, 3, keep_bias=2),
    "LayerNorm": lambda: ann.LayerNorm(4, eps=0.01),
    "Positions": lambda: ann.Positions(40, 4),
    "causal attention": lambda: ann.SelfAttention(4, heads=2, causal=True),
    "causal block": lambda: ann.TransformerBlock(4, heads=2, hidden=3, causal=True),
    "attention": lambda: ann.SelfAttention(4),
    "block": lambda: ann.TransformerBlock(4, heads=4, hidden=3),
    "LastStep": ann.LastStep,
}
CAUSAL = list(LAYERS)[:7]


def randomised(layer, rng):
    for value, _ in layer.parameters():
        value[...] = rng.normal(0, 0.6, value.shape)
    return layer


def writer(*middle, seed=0, width=8):
    return ann.CharacterModel(ann.Embedding(27, width), *middle, ann.Dense(width, 27), seed=seed)


def fit(net, data, epochs, lr=0.01):
    options = {"optimizer": ann.Adam(lr, clip=1), "schedule": ann.cosine_decay, "progress": False}
    held_out, loss = (data.x_test, data.y_test), ann.CrossEntropy()
    x, y = data.x_train, data.y_train
    return ann.train(net, x, y, loss=loss, epochs=epochs, validation=held_out, **options)


@pytest.mark.parametrize("name", LAYERS)
@settings(max_examples=5)
@given(n=sizes, steps=st.sampled_from([2, 1, 5, 33]), seed=seeds)
def test_every_layer_passes_the_gradient_check(name, n, steps, seed):
    rng = np.random.default_rng(seed)
    report = ann.gradient_check(randomised(LAYERS[name](), rng), rng.normal(size=(n, steps, 4)))
    assert report.passed, report


@pytest.mark.parametrize("kinds", [3, 200])
def test_an_embedding_adds_up_the_gradients_of_a_repeated_token(kinds):
    layer, tokens = ann.Embedding(kinds, 2), np.array([[0, 2, 2], [2, kinds - 1, 0]])
    assert ann.gradient_check(layer, tokens).passed
    assert_array_equal(layer.forward(tokens), layer.weight[tokens])
    grad = np.random.default_rng(0).normal(size=(2, 3, 2))
    layer.backward(grad)
    assert_allclose(layer.grad_weight, embedding_gradient(tokens, grad, kinds))


@pytest.mark.parametrize("name", LAYERS)
def test_no_layer_changes_its_arguments_or_earlier_results_or_leaves_float32(name):
    layer = LAYERS[name]()
    x = np.random.default_rng(0).normal(size=(1, 5, 4)).astype(np.float32)
    x.flags.writeable = False
    y = layer.forward(x)
    y.flags.writeable = False
    results = [y, layer.backward(y), *(grad for _, grad in layer.parameters())]
    copies = [result.copy() for result in results]
    assert_array_equal(layer.backward(y), results[1])
    layer.backward(layer.forward(2 * x))
    for result, copy in zip(results, copies, strict=True):
        assert_array_equal(result, copy)
        assert result.dtype == np.float32


@pytest.mark.parametrize("name", CAUSAL)
@settings(max_examples=15)
@given(steps=st.sampled_from([2, 7, 12, 40]), seed=seeds)
def test_no_position_sees_the_future_or_another_sequence(name, steps, seed):
    rng = np.random.default_rng(seed)
    layer, now = randomised(LAYERS[name](), rng), rng.integers(1, steps)
    x, other = rng.normal(size=(2, 3, steps, 4))
    other[0, :now] = x[0, :now]
    y = layer.forward(x)
    assert_array_equal(layer.forward(other)[0, :now], y[0, :now])
    assert not np.allclose(layer.forward(other)[0, now], y[0, now])
    grad_out = np.zeros_like(y)
    grad_out[0, :now] = rng.normal(size=y[0, :now].shape)
    grad_in = layer.backward(grad_out)
    assert grad_in[0, :now].any() and not grad_in[0, now:].any() and not grad_in[1:].any()


@pytest.mark.parametrize("name", ["attention", "block"])
def test_without_a_mask_attention_sees_the_future_but_no_order(name):
    rng = np.random.default_rng(0)
    layer, x, order = (
        randomised(LAYERS[name](), rng),
        rng.normal(size=(2, 6, 4)),
        [3, 1, 5, 0, 2, 4],
    )
    assert not np.allclose(layer(x)[:, :3], layer(x[:, :3]), atol=0.01)
    assert_allclose(layer(x[:, order]), layer(x)[:, order], atol=1e-4)


@given(n=sizes, steps=sizes, seed=seeds)
def test_the_cells_follow_their_equations(n, steps, seed):
    rng = np.random.default_rng(seed)
    rnn, gru = randomised(ann.RNN(4, 3), rng), randomised(ann.GRU(4, 3), rng)
    x, plain, gated = rng.normal(size=(n, steps, 4)), [np.zeros((n, 3))], [np.zeros((n, 3))]
    w, u, b = gru.weight, gru.recurrent_weight, gru.bias.reshape(3, 3)
    for now in x.swapaxes(0, 1):
        plain.append(rnn_step(now, plain[-1], rnn.weight, rnn.recurrent_weight, rnn.bias))
        keep, read = (ann.sigmoid(now @ w[i] + gated[-1] @ u[i] + b[i]) for i in (0, 1))
        new = np.tanh(now @ w[2] + read * (gated[-1] @ u[2]) + b[2])
        gated.append(keep * gated[-1] + (1 - keep) * new)
    assert_allclose(gru(x), np.stack(gated[1:], axis=1), atol=1e-9)
    assert_allclose(rnn(x), np.stack(plain[1:], axis=1), atol=1e-9)

    grad = rng.normal(size=(1, steps, 3))
    rnn.forward(x[:1])
    rnn.backward(grad)
    by_loop = through_time(x[0], np.array(plain)[:, 0], rnn.recurrent_weight, grad[0])
    assert_allclose(rnn.grad_weight, by_loop[0], atol=1e-9)
    assert_allclose(rnn.grad_recurrent_weight, by_loop[1], atol=1e-9)


@given(steps=st.sampled_from([1, 5, 40]), heads=st.integers(1, 3), seed=seeds)
def test_attention_and_layer_normalisation_follow_their_equations(steps, heads, seed):
    rng = np.random.default_rng(seed)
    layer, norm = (
        randomised(one, rng) for one in (ann.SelfAttention(6, heads, True), ann.LayerNorm(6))
    )
    x = rng.normal(size=(2, steps, 6))
    q, k, v = (split_heads(part, heads) for part in np.split(layer.project(x[1]), 3, axis=1))
    maps = np.array([causal_map(scores) for scores in q @ k.mT / np.sqrt(6 / heads)])
    assert_allclose(layer(x)[1], layer.combine(np.hstack(maps @ v)), atol=1e-9)
    assert_allclose(layer.attention[1], maps, atol=1e-9)
    assert_allclose(norm(x), layer_norm(x, norm.weight, norm.bias), atol=1e-9)
    assert_allclose(norm(x[0]), norm(x)[0], atol=1e-9)


@given(n=sizes, steps=sizes, seed=seeds)
def test_padding_counts_in_neither_the_loss_nor_its_gradient_nor_the_accuracy(n, steps, seed):
    rng, loss = np.random.default_rng(seed), ann.CrossEntropy()
    z, y = rng.normal(size=(n, steps, 3)), rng.integers(-1, 3, (n, steps))
    y[0, 0] = 1
    assert loss(z, y) == approx(loss_per_letter(ann.softmax(z), y))
    assert ann.gradient_check(loss, z, y).passed and not loss.gradient(z, y)[y == -1].any()
    right = np.mean(z.argmax(axis=2)[y >= 0] == y[y >= 0])
    assert ann.accuracy(z, y) == approx(right) == loss.accuracy(*loss.pair(z, y))


def test_a_batch_with_no_targets_changes_nothing():
    y = np.full((8, 12), -1)
    y[0] = NAMES.y_train[0]
    options = {"loss": ann.CrossEntropy(), "epochs": 1, "batch_size": 1, "progress": False}
    padded, alone = writer(ann.RNN(8, 8)), writer(ann.RNN(8, 8))
    ann.train(padded, NAMES.x_train[:8], y, optimizer=ann.SGD(0.1), **options)
    ann.train(alone, NAMES.x_train[:1], y[:1], optimizer=ann.SGD(0.1), **options)
    assert_allclose(padded(NAMES.x_test[:3]), alone(NAMES.x_test[:3]), atol=1e-6)


@pytest.mark.parametrize(("size", "moved"), [(0.1, 0.5), (1, 2), (1e25, 2)])
def test_clipping_shortens_all_the_gradients_together(size, moved):
    layer = ann.Dense(1, 1)
    layer.weight = np.zeros((1, 1), np.float32)
    layer.grad_weight, layer.grad_bias = np.array([[3.0 * size]]), np.array([-4.0 * size])
    ann.SGD(lr=1, clip=2).step(layer)
    assert [layer.weight[0, 0], layer.bias[0]] == approx([-0.6 * moved, 0.8 * moved])


MIDDLES = {
    "RNN": lambda: [ann.RNN(8, 8)],
    "two GRUs": lambda: [ann.GRU(8, 5, keep_bias=3), ann.Dropout(0.1), ann.GRU(5, 8)],
    "attention": lambda: [ann.SelfAttention(8, causal=True), ann.LayerNorm(8, eps=0.1)],
    "transformer": lambda: [ann.Positions(12, 8), ann.TransformerBlock(8, 2, 6, causal=True)],
}


@pytest.mark.parametrize("name", MIDDLES)
def test_a_step_of_training_is_that_of_the_plain_passes(name):
    x, y, loss = NAMES.x_train[:16], NAMES.y_train[:16], ann.CrossEntropy()
    quick, plain = (
        writer(*[one for one in MIDDLES[name]() if not isinstance(one, ann.Dropout)]) for _ in "12"
    )
    ann.train(quick, x, y, loss=loss, optimizer=ann.SGD(1, clip=0.1), epochs=1, progress=False)
    plain.backward(loss.gradient(plain.forward(x), y))
    ann.SGD(1, clip=0.1).step(plain)
    assert_allclose(quick(x), plain(x), atol=1e-4)


@pytest.mark.parametrize("name", MIDDLES)
def test_a_trained_model_comes_back_from_a_file(name):
    model = writer(*MIDDLES[name]())
    fit(model, ann.datasets.first_names(test_fraction=0.97), epochs=1)
    ann.save(model, "model.npz")
    loaded = ann.load("model.npz")
    assert list(map(repr, walk(loaded))) == list(map(repr, walk(model)))
    assert_array_equal(loaded(NAMES.x_test), model(NAMES.x_test))
    assert loaded.sample(5) == model.sample(5)


def test_a_bigram_model_a_classifier_and_a_lone_block_come_back_too():
    bigram = ann.bigram_model(ann.datasets.from_words(["Zoë", "zo"], test_fraction=0))
    x = np.random.default_rng(0).normal(size=(2, 3, 4))
    classifier = ann.Sequential(ann.GRU(4, 2), ann.LastStep(), ann.Dense(2, 3))
    for net, inputs in (classifier, x), (LAYERS["block"](), x), (bigram, bigram.encode("Zoë")):
        ann.save(net, "net.npz")
        assert_array_equal(ann.load("net.npz")(inputs), net(inputs))
    assert ann.load("net.npz").alphabet == ".abcdefghijklmnopqrstuvwxyzZë"


def test_prediction_in_parts_gives_a_class_for_each_step():
    model = writer(*MIDDLES["transformer"]())
    whole = model.forward(NAMES.x_test)
    assert_allclose(model(NAMES.x_test), whole, atol=1e-4)
    assert len(model[2].self_attention.attention) < len(whole) / 2
    assert_array_equal(model.predict(NAMES.x_test), model(NAMES.x_test).argmax(axis=2))


def test_the_names_are_distinct_credited_and_shifted_by_one():
    train, test = NAMES.train_words, NAMES.test_words
    assert (len(train), len(test), len({*train, *test})) == (4647, 516, 5163)
    assert "Census" in NAMES.credit and NAMES.licence == "public domain"
    assert NAMES.alphabet == writer().alphabet and NAMES.x_train.shape == (4647, 12)
    assert_array_equal(NAMES.x_test, ann.datasets.first_names().x_test)
    assert set(test) != set(ann.datasets.first_names(seed=1).test_words)


@given(st.lists(st.text("abé Z", min_size=1, max_size=5), min_size=1))
def test_any_words_survive_being_laid_out(words):
    data = ann.datasets.from_words(words, test_fraction=0.3)
    assert sorted(data.train_words + data.test_words) == sorted(set(words))
    for x, y, word in zip(data.x_train, data.y_train, data.train_words, strict=True):
        assert "".join(data.alphabet[token] for token in x) == f".{word}".ljust(len(x), ".")
        assert np.sum(y >= 0) == len(word) + 1


def test_the_puzzles_have_the_answers_that_they_describe():
    data = ann.datasets.next_in_alphabet(n=40)
    for x, y in zip(data.x_train.tolist(), data.y_train.tolist(), strict=True):
        assert y == [min((b for b in x if b > a), default=min(x)) for a in x]
    data = ann.datasets.letters_reversed(5, n=40)
    assert data.y_test.tolist() == [row[::-1] for row in data.x_test.tolist()]
    data = ann.datasets.first_letter(7, n=40)
    assert data.x_test.shape == (10, 8) and data.y_test.tolist() == [x[0] for x in data.x_test]


def test_samples_follow_the_probabilities_and_the_temperature():
    data = ann.datasets.from_words(["a", "ab", "ac", "b"], test_fraction=0)
    model = ann.bigram_model(data, smoothing=1e-9)
    assert model.next_probabilities()[:4] == approx([0, 0.75, 0.25, 0], abs=1e-6)
    for temperature, share in (1, 0.25), (0.5, 0.1), (1e-9, 0):
        words = model.sample(3000, temperature)
        assert set(words) <= {"a", "ab", "ac", "b"}
        assert words.count("b") / 3000 == approx(share, abs=0.025)
    assert model.sample(20, seed=1) == model.sample(20, seed=1) != model.sample(20, seed=2)
    assert set(model.sample(50, start="a")) == {"a", "ab", "ac"}


def test_a_sample_is_cut_off_where_the_positions_end():
    model = writer(*MIDDLES["transformer"]())
    model[-1].bias[0] = -100  # it never chooses to stop
    assert {len(word) for word in model.sample(3, start="ab")} == {12}
    assert {len(word) for word in model.sample(3, longest=4)} == {4}


@pytest.mark.slow
def test_on_five_seeds_only_the_gated_cell_bridges_a_long_gap():
    def accuracies(cell, gap, **options):
        for seed in range(5):
            layers = ann.Embedding(4, 8), cell(8, 16, **options), ann.LastStep(), ann.Dense(16, 4)
            data = ann.datasets.first_letter(gap, seed=seed)
            yield fit(ann.Sequential(layers, seed=seed), data, 7, lr=0.02).val_accuracy[-1]

    assert min(accuracies(ann.RNN, 5)) > 0.95
    forgetful = sorted(accuracies(ann.RNN, 60))
    assert forgetful[-2] < 0.33 and forgetful[-1] < 0.6  # now and then it keeps a little
    assert min(accuracies(ann.GRU, 60, keep_bias=5)) > 0.95


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.slow
def test_on_any_seed_two_epochs_beat_the_bigram_model(seed):
    baseline = ann.CrossEntropy()(ann.bigram_model(NAMES)(NAMES.x_test), NAMES.y_test)
    transformer = ann.Positions(12, 32), ann.TransformerBlock(32, 4, causal=True)
    for middle in [ann.RNN(32, 32)], [ann.GRU(32, 32)], transformer:
        assert fit(writer(*middle, seed=seed, width=32), NAMES, 2).val_loss[-1] < baseline - 0.15


def test_divergence_on_tokens_suggests_clipping_and_not_scaling():
    options = {"loss": ann.CrossEntropy(), "optimizer": ann.SGD(1e6), "progress": False}
    with pytest.raises(ann.Diverged, match="clip=1") as error:
        ann.train(writer(ann.RNN(8, 8)), NAMES.x_test, NAMES.y_test, **options)
    assert "scale" not in str(error.value)


LOGITS = np.zeros((2, 3, 4))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: ann.RNN(3, 2)(np.ones((2, 3))), "put an Embedding before it"),
        (lambda: ann.GRU(3, 2)(LOGITS), "build it for 4 features"),
        (lambda: ann.GRU(4, 2)(LOGITS[:, :0]), "one step or more"),
        (lambda: ann.GRU(4, 2, keep_bias=np.nan), "keep_bias"),
        (lambda: ann.RNN(3, 0), "hidden must be a whole number"),
        (lambda: ann.Dense(5, 2)(LOGITS), r"use Dense\(4, 2\)"),
        (lambda: ann.Embedding(3, 2)([[0, 3]]), "0 to 2, but these run from 0 to 3"),
        (lambda: ann.Embedding(3, 2)([[-1, 1]]), "Number them from 0"),
        (lambda: ann.Embedding(3, 2)([[0.5]]), "whole"),
        (lambda: ann.Embedding(3, 2)([[np.nan]]), "whole"),
        (lambda: ann.Embedding(3, 2)([["a"]]), "number the tokens"),
        (lambda: ann.Positions(2, 4)(LOGITS), r"Positions\(3, 4\)"),
        (lambda: ann.LayerNorm(3)(LOGITS), r"LayerNorm\(4\)"),
        (lambda: ann.SelfAttention(10, heads=4), "multiple of heads"),
        (lambda: ann.Adam(clip=0), "clip must be"),
        (lambda: ann.CrossEntropy()(LOGITS, [0, 1]), "LastStep"),
        (lambda: ann.CrossEntropy()(LOGITS, np.full((2, 3), -1)), "nothing to predict"),
        (lambda: ann.CrossEntropy()(LOGITS, np.full((2, 3), 4)), "out of range"),
        (lambda: ann.CrossEntropy()(LOGITS, np.full((2, 3), -2)), "out of range"),
        (lambda: ann.datasets.from_words("one string"), "list of words"),
        (lambda: ann.datasets.from_words(["a", ""]), "none of them empty"),
        (lambda: ann.datasets.from_words(["st. ives"]), "marks the end"),
        (lambda: ann.datasets.first_letter(0), "2 letters or more"),
        (lambda: ann.CharacterModel(alphabet="aab"), "different characters"),
        (lambda: ann.CharacterModel(ann.Embedding(27, 8)).sample(), r"Dense\(\.\.\., 27\)"),
        (lambda: writer().sample(temperature=0), "above 0"),
        (lambda: writer().sample(start="Q"), "not in the alphabet"),
        (lambda: writer().sample(start="a."), "ends a word"),
        (lambda: writer().sample(start="abc", longest=2), "longer than"),
        (lambda: writer().answer(""), "at least one character"),
        (lambda: writer().answer(NAMES.x_test), r"model\.predict"),
        (lambda: writer(ann.SelfAttention(8)).sample(), "causal=True"),
        (lambda: writer().attention("a"), "no SelfAttention"),
        (lambda: ann.bigram_model(NAMES, smoothing=0), "above 0"),
        (lambda: ann.plots.letter_tables({"a": np.eye(3)}, "ab", "abc"), "labels for 2 rows"),
        (lambda: ann.plots.unrolled("far too long"), "1 to 8"),
        (lambda: ann.widgets.NameWriter(ann.Sequential()), "CharacterModel"),
        (lambda: ann.widgets.NameWriter(ann.bigram_model(NAMES)), "needs two"),
        (lambda: ann.widgets.AttentionMap(writer()), "no SelfAttention"),
        (lambda: ann.widgets.AttentionMap({}), "at least one model"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises((ValueError, TypeError), match=message):
        attempt()


def test_words_that_lack_a_letter_keep_the_usual_tokens():
    data = ann.datasets.from_words(["zoe", "wendy"], test_fraction=0)
    model = ann.CharacterModel(ann.Embedding(27, 27))
    assert model.encode(".wendy")[0].tolist() in data.x_train.tolist()
