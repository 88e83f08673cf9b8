import json
import os
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import annlab as ann
from tests.test_layers import Scale
from tests.test_training import X, fit


def every_layer():
    block = ann.Residual(ann.Dense(4, 4, "he"), ann.LeakyReLU(0.2), ann.Dropout(0.1))
    inner = ann.Sequential(ann.Activation(ann.sigmoid), ann.Dense(4, 2))
    return ann.Sequential(ann.Flatten(), ann.Dense(2, 4), ann.BatchNorm(4), block, inner, seed=0)


def test_a_trained_network_comes_back_exactly_and_trains_on(tmp_path):
    net, path = every_layer(), tmp_path / "my net é"
    fit(net, epochs=2)
    ann.save(net, path)
    loaded = ann.load(path)
    assert repr(loaded) == repr(net) and list(tmp_path.iterdir()) == [path]
    assert_array_equal(loaded(X), net(X))
    assert fit(loaded).loss == fit(net).loss


def test_a_file_in_format_1_opens():
    net = ann.load(Path(__file__).with_name("stored") / "network-v1.npz")
    assert repr(net) == repr(every_layer())
    assert net([[0.5, -1]])[0].tolist() == pytest.approx([-0.508785, 0.179332], abs=1e-5)


def swish(x):
    return x * ann.sigmoid(x)


def test_ones_own_layers_are_saved_by_name_and_never_mistaken_for_ours():
    class ReLU(ann.Identity):
        pass

    net = ann.Sequential(Scale(slip=3), ann.Activation(swish), ReLU())
    net[0].weight = np.array([0.5, -4.0])
    ann.save(net, "net.npz")
    with pytest.raises(ValueError, match=r"custom=\[ReLU\]"):
        ann.load("net.npz", custom=[Scale, swish])
    loaded = ann.load("net.npz", custom=[Scale, swish, ReLU])
    assert_array_equal(loaded(X), net(X))
    assert loaded[0].slip == 3


def test_what_could_not_be_loaded_is_not_saved():
    class Forgetful(ann.Identity):
        def __init__(self, size=1):
            self.factor = size

    for layer, cause in (Forgetful(2), "same name"), (ann.Activation(lambda x: x), "lambda"):
        with pytest.raises(TypeError, match=cause):
            ann.save(ann.Sequential(layer), "net.npz")
    assert not Path("net.npz").exists()


def test_a_failed_save_leaves_the_old_file(monkeypatch, tmp_path):
    ann.save(every_layer(), "net.npz")
    old = Path("net.npz").read_bytes()
    monkeypatch.setattr(os, "fsync", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        ann.save(ann.Dense(1, 1), "net.npz")
    assert Path("net.npz").read_bytes() == old and len(list(tmp_path.iterdir())) == 1


def test_damage_anywhere_is_refused_by_name_or_is_harmless():
    net = every_layer()
    ann.save(net, "good.npz")
    good = Path("good.npz").read_bytes()
    for at in range(0, len(good), 23):
        for content in good[:at], good[:at] + bytes([good[at] ^ 0x55]) + good[at + 1 :]:
            Path("bad.npz").write_bytes(content)
            try:
                assert_array_equal(ann.load("bad.npz")(X), net(X))
            except ValueError as error:
                assert "bad.npz" in str(error)


def header(**changes):
    layer = {"class": "train", "layers": [], "settings": {}}
    return np.array(json.dumps({"format": 1, "custom": [], "network": layer} | changes))


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: np.savez(path, x=X), "not one that ann.save wrote"),
        (lambda path: path.write_bytes(pickle.dumps(X)), "not an annlab network"),
        (lambda path: np.savez(path, annlab=np.array([{}])), "not an annlab network"),
        (lambda path: np.savez(path, annlab=header(format=2)), "newer annlab"),
        (lambda path: np.savez(path, annlab=header()), "uses train"),
    ],
)
def test_a_foreign_file_is_refused_by_name(write, cause):
    write(Path("foreign.npz"))
    with pytest.raises(ValueError, match=f"foreign.npz.*{cause}"):
        ann.load("foreign.npz")
