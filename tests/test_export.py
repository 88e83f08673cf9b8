"""Converted networks against PyTorch's autograd, and exported ones against ONNX Runtime."""

import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import annlab as ann
from annlab.export.layers import FUNCTIONS, LAYERS, NETWORKS
from annlab.nn.layer import Mode, parameter_slots, walk
from tests.optional import optional

ROWS, IMAGES = (5,), (2, 9, 8)


def dense(*middle):
    return ann.Sequential(ann.Dense(5, 4), *middle, ann.Dense(4, 3))


def conv(*rest):
    return ann.Sequential(ann.Conv2D(2, 3, (3, 2), stride=(1, 2), padding=(2, 1)), *rest)


CASES = {
    "one layer": (ROWS, lambda: ann.Dense(5, 2)),
    "each step": ((3, 5), lambda: ann.Sequential(ann.Dense(5, 2), ann.Flatten(), ann.Dense(6, 2))),
    "squashing": (ROWS, lambda: dense(ann.Tanh(), ann.Sigmoid(), ann.BipolarSigmoid())),
    "rectifying": (ROWS, lambda: dense(ann.LeakyReLU(0.2), ann.Dense(4, 4), ann.ReLU())),
    "softmax": (ROWS, lambda: dense(ann.Identity(), ann.Softmax())),
    "step": (ROWS, lambda: dense(ann.ReLU(), ann.Step(), ann.Dense(4, 4), ann.Step())),
    "functions": (ROWS, lambda: dense(*map(ann.Activation, FUNCTIONS))),
    "random": (ROWS, lambda: dense(ann.Dropout(0.3), ann.Noise(0.5, (0, 1)))),
    "residual": (ROWS, lambda: dense(ann.Residual(ann.BatchNorm(4, 0.3, 0.01), ann.Dense(4, 4)))),
    "rows normalised first": (ROWS, lambda: ann.Sequential(ann.BatchNorm(5), dense())),
    "images normalised first": (IMAGES, lambda: ann.Sequential(ann.BatchNorm(2), conv())),
    "pooling": (
        IMAGES,
        lambda: conv(ann.BatchNorm(3), ann.ReLU(), ann.MaxPool2D(2), ann.Flatten()),
    ),
    "overlaps": (IMAGES, lambda: conv(ann.MaxPool2D(3, 2, 1), ann.AvgPool2D((3, 2), 1))),
    "wide padding": (IMAGES, lambda: conv(ann.MaxPool2D((3, 2), (2, 1), (2, 0)), ann.Softmax())),
    "averages": (IMAGES, lambda: conv(ann.AvgPool2D(2), ann.GlobalAvgPool2D(), ann.BatchNorm(3))),
    "autoencoder": (
        IMAGES,
        lambda: ann.Autoencoder(
            [ann.Flatten(), ann.Dense(144, 12)],
            [ann.Reshape(2, 3, 2), ann.BatchNorm(2), ann.Upsample2D((3, 4))],
        ),
    ),
}
each_case = pytest.mark.parametrize("case", CASES)


def trained(case):
    """After a few steps, no bias or running average is at its starting value."""
    (shape, make), rng = CASES[case], np.random.default_rng(0)
    net, x = make(), rng.normal(0.3, 1.5, (7, *shape)).astype(np.float32)
    y = rng.normal(size=ann.Sequential(net, seed=0)(x).shape).astype(np.float32)
    ann.train(net, x, y, loss=ann.MSE(), optimizer=ann.Adam(0.03), epochs=4, progress=False)
    return net, x, y


def close(ours, theirs):
    assert ours.shape == tuple(theirs.shape)
    assert_allclose(theirs.detach().numpy(), ours, rtol=1e-3, atol=1e-4)


def test_the_cases_cover_every_layer():
    used = {type(layer) for _, make in CASES.values() for layer in walk(make())}
    assert used == {*LAYERS, *NETWORKS, ann.Activation}


@each_case
@pytest.mark.parametrize("training", [False, True])
def test_pytorch_gives_the_same_outputs_and_gradients(case, training):
    torch = optional("torch")
    net, x, grad = trained(case)
    module, inputs = ann.to_torch(net), torch.tensor(x, requires_grad=True)
    assert not module.training
    training &= case != "random"
    outputs = module.train(training)(inputs)
    outputs.backward(torch.tensor(grad))
    with Mode(list(walk(net)), training):
        close(net.forward(x), outputs)
        close(net.backward(grad), inputs.grad)
    for (layer, name), theirs in zip(parameter_slots(net), module.parameters(), strict=True):
        ours = getattr(layer, f"grad_{name}")
        close(ours.T if isinstance(layer, ann.Dense) else ours, theirs.grad)
    close(net(x), module.eval()(inputs))  # the running averages have moved alike


def test_dropout_and_noise_act_in_pytorchs_training_mode():
    torch = optional("torch")
    torch.manual_seed(0)
    ones = torch.ones(100, 100)
    assert (ann.to_torch(ann.Dropout(0.3)).train()(ones) == 0).float().mean() == pytest.approx(
        0.3, abs=0.03
    )
    noisy = ann.to_torch(ann.Noise(0.5, (-9, 1))).train()(ones)
    assert noisy.max() == 1 and noisy.mean() == pytest.approx(0.8, abs=0.03)


def test_conversion_shares_no_weights_and_leaves_pytorchs_seed_alone():
    torch = optional("torch")
    net, x, _ = trained("autoencoder")
    before, state = net(x), torch.get_rng_state()
    module = ann.to_torch(net)
    assert torch.equal(state, torch.get_rng_state())
    close(net.encode(x), module.encoder(torch.tensor(x)))
    for parameter in module.parameters():
        parameter.data.zero_()
    assert_array_equal(net(x), before)


@each_case
def test_onnx_runtime_gives_the_same_outputs_without_pytorch(case, monkeypatch):
    optional("onnx")
    runtime = optional("onnxruntime")
    monkeypatch.setitem(sys.modules, "torch", None)
    net, x, _ = trained(case)
    ann.to_onnx(net, "net.onnx", x[:2])
    session = runtime.InferenceSession("net.onnx", providers=["CPUExecutionProvider"])
    for batch in x, x[:1]:
        assert_allclose(session.run(["y"], {"x": batch})[0], net(batch), 1e-4, 1e-5, strict=True)


CONVERTERS = {"torch": ann.to_torch, "onnx": lambda net: ann.to_onnx(net, "net.onnx", [[0] * 5])}


@pytest.mark.parametrize("package", CONVERTERS)
def test_other_layers_and_missing_packages_are_named(package, monkeypatch):
    class Shifted(ann.ReLU):
        pass

    convert = CONVERTERS[package]
    with pytest.raises(TypeError, match=r"net\[1\]\[0\], Shifted, can't be converted"):
        convert(dense(ann.Residual(Shifted())))
    with pytest.raises(TypeError, match=r"net\[1\], Activation\(sin\)"):
        convert(dense(ann.Activation(np.sin)))
    with pytest.raises(TypeError, match=r"give model\.net"):
        convert(ann.load(Path(__file__).with_name("stored") / "images-v2.npz"))
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(ModuleNotFoundError, match=f"pip install {package}"):
        convert(dense())
    assert not Path("net.onnx").exists()
