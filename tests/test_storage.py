import json
import os
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import annlab as ann
from annlab.datasets.dataset import FILES
from tests.test_layers import Scale
from tests.test_training import X, fit

STORED = Path(__file__).with_name("stored")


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
    net = ann.load(STORED / "network-v1.npz")
    assert repr(net) == repr(every_layer())
    assert net([[0.5, -1]])[0].tolist() == pytest.approx([-0.508785, 0.179332], abs=1e-5)


def test_each_kind_of_file_in_format_2_opens():
    row = {"town": "zürich", "sold": "03/04/2024", "area": "2,125"}
    classes = ann.load(STORED / "table-classes-v2.npz")
    assert classes.outputs(row)[0] == pytest.approx([1.084478, -0.031625], abs=1e-5)
    assert classes.predict(row).tolist() == ["a"]
    assert ann.load(STORED / "table-quantity-v2.npz").predict(row) == pytest.approx([178.858], 1e-5)

    images, orange = ann.load(STORED / "images-v2.npz"), Image.new("RGB", (9, 9), (255, 102, 0))
    assert images.probabilities(orange)[0] == pytest.approx([0.916063, 0.083937], abs=1e-5)
    assert images.predict(orange).tolist() == ["cat"]

    flowers = [[5, 3, 4, 1], [1, 9, 1, 9]]
    pca, detector = (ann.load(STORED / f"{name}-v2.npz") for name in ("pca", "detector"))
    assert pca.encode(flowers)[0] == pytest.approx([-0.165932, -0.637087], abs=1e-5)
    assert pca.explained == pytest.approx([0.921293, 0.056091], abs=1e-5)
    assert detector.score(flowers) == pytest.approx([0.203649, 31.94755], 1e-4)
    assert detector.predict(flowers).tolist() == [False, True]


def reloaded(model, format):
    ann.save(model, "model.npz")
    with np.load("model.npz", allow_pickle=False) as file:
        assert json.loads(str(file["annlab"]))["format"] == format
    return ann.load("model.npz")


def test_a_plain_network_is_still_written_in_format_1():
    assert_array_equal(reloaded(every_layer(), format=1)(X), every_layer()(X))


@pytest.mark.parametrize("target", ["species", "body_mass_g"])
def test_a_predictor_comes_back_with_its_preparation(target):
    path = FILES / "penguins.csv"
    data = ann.datasets.from_table(path, target)
    net = ann.Dense(data.x_train.shape[1], len(data.class_names) or 1)
    model = ann.Predictor(net, data.preparation)
    loaded = reloaded(model, format=2)
    assert loaded.preparation == data.preparation
    assert_array_equal(loaded.predict(path), model.predict(path))
    with pytest.raises(TypeError, match=r"Save ann\.Predictor"):
        ann.save(data, "data.npz")


def test_a_detector_comes_back_with_its_model_and_threshold():
    for model in ann.PCA(1).fit(X), ann.Autoencoder(ann.Dense(2, 1), ann.Dense(1, 2)):
        detector = ann.AnomalyDetector(model)
        assert reloaded(detector, format=2).threshold is None
        loaded = reloaded(detector.calibrate(X, 0.2), format=2)
        assert loaded.threshold == detector.threshold
        assert_array_equal(loaded.score(X), detector.score(X))
    with pytest.raises(ValueError, match=r"PCA can't be saved.*fit it first"):
        ann.save(ann.AnomalyDetector(ann.PCA(1)), "unfitted.npz")


def test_a_part_that_a_layer_keeps_as_a_setting_keeps_its_arrays():
    class Compress:
        def __init__(self, pca):
            self.pca = pca

        def forward(self, x):
            return self.pca.encode(x)

    layer = Compress(ann.PCA(1).fit(X))
    ann.save(layer, "layer.npz")
    assert_array_equal(ann.load("layer.npz", custom=[Compress]).forward(X), layer.forward(X))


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
        (lambda path: np.savez(path, annlab=header(format=3)), "newer annlab"),
        (lambda path: np.savez(path, annlab=header()), "uses train"),
    ],
)
def test_a_foreign_file_is_refused_by_name(write, cause):
    write(Path("foreign.npz"))
    with pytest.raises(ValueError, match=f"foreign.npz.*{cause}"):
        ann.load("foreign.npz")


@pytest.mark.parametrize("kind", [ann.Perceptron, ann.Adaline, ann.Hebb])
def test_a_single_neuron_comes_back_with_its_classes(kind):
    x, y = [[-1, -1], [-1, 1], [1, -1], [1, 1]], np.array(["no", "no", "no", "yes"], dtype=object)
    with pytest.raises(ValueError, match="fit it first"):
        ann.save(kind(), "neuron.npz")
    ann.save(kind().fit(x, y), "neuron.npz")
    assert ann.load("neuron.npz").predict(x).tolist() == y.tolist()


class Annotated(ann.Identity):
    def __init__(self, size: NeverImported = 1):  # noqa: F821
        self.size = size


def test_an_annotation_that_names_nothing_does_no_harm():
    ann.save(Annotated(3), "layer.npz")
    assert repr(ann.load("layer.npz", custom=[Annotated])) == "Annotated(size=3)"
