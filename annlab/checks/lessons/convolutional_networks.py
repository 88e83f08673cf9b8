"""Exercises for lesson 11."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from annlab import datasets, nn
from annlab.arrays import Array
from annlab.checks.by_hand import ByHand, Choice
from annlab.checks.exercise import Mistake, spellings, variations
from annlab.checks.function import Function
from annlab.checks.goal import Goal, Run, Trial
from annlab.checks.inputs import distinct, quarters
from annlab.checks.lessons.convolution import (
    blocks,
    conv2d,
    either,
    images_and_kernels,
    max_pool,
    outputs,
    share_right,
)
from annlab.checks.observe import Args

SHARED_WEIGHT_GRADIENTS = ByHand(
    id="shared_weight_gradients",
    reference=(-6, 17),
    within=0.04,
    mistakes=[
        *spellings(
            "one-window-only",
            "You use only one of the windows. Each weight was used in all three: add them up.",
            (4, 2),
            (-1, 3),
            (-9, 12),
        ),
        Mistake(
            "mean-for-sum",
            "You average over the windows. The gradients of a value that is used many times add.",
            (-2, 17 / 3),
        ),
        Mistake("reversed", "Those are the right numbers, in the wrong order.", (17, -6)),
        Mistake(
            "no-output-gradient",
            "You add up the pixels. Multiply each by the gradient of its window's output first.",
            (0, 2),
        ),
        Mistake(
            "weights-for-pixels",
            "You multiply by the weights. A weight's gradient comes from the pixels that it met.",
            (12, -8),
        ),
        Mistake(
            "times-own-weight",
            "You also multiply each gradient by its own weight. That plays no part in it.",
            (-18, -34),
        ),
        Mistake(
            "sign-lost",
            "You dropped the minus sign of the second output's gradient.",
            (2 * 2 + 1 * 1 + 3 * -3, 2 * 1 + 1 * -3 + 3 * 4),
        ),
        Mistake(
            "pixel-gradients",
            "Those are the gradients of the four pixels. The question asks for the two weights'.",
            np.convolve((2, -1, 3), (3, -2)),
        ),
        Mistake(
            "sign-slip",
            "The first is right. In the second, a minus times a minus is a plus.",
            (-6, 11),
        ),
        Mistake(
            "forward-pass",
            "Those are the outputs. The question asks for the weights' gradients.",
            (4, 9, -17),
        ),
    ],
    hints=[
        "Write down the three windows. Which pixel does the first weight meet in each?",
        "Multiply each of those pixels by the gradient of that window's output, and add up.",
    ],
)


def faulty_conv_backward(
    image: Array, kernel: Array, stride: int, grad_out: Array, **slip: Any
) -> tuple[Array, Array]:
    grad_image, grad_kernel = (a * float("from_copies" in slip) for a in (image, kernel))
    height, width = (kernel.shape[axis] for axis in slip.get("kernel_axes", (0, 1)))
    down, across = (stride if used else 1 for used in slip.get("strided", (True, True)))
    for (row, column), entry in np.ndenumerate(grad_out):
        top, left, grad = row * down, column * across, grad_out if "whole" in slip else entry
        place = np.s_[top : top + height, left : left + width]
        source = {"kernel": kernel, "flipped": np.flip(kernel), "window": image[place]}
        source |= {"one": np.ones(1), "total": image[place].sum()}
        lands = np.s_[row : row + height, column : column + width] if "crawl" in slip else place
        for target, where, part, factor in (
            (grad_kernel, np.s_[:, :], "kernel", source[slip.get("to_kernel", "window")]),
            (grad_image, lands, "image", source[slip.get("to_image", "kernel")]),
        ):
            target[where] *= f"overwrite_{part}" not in slip
            target[where] += factor * (1 if part in slip.get("no_grad", ()) else grad)
        if slip.get("stop") == "window" or (slip.get("stop") and column == grad_out.shape[1] - 1):
            break
    grad_kernel = np.flip(grad_kernel) if "flip_result" in slip else grad_kernel
    return grad_image, grad_kernel / (grad_out.size if "mean" in slip else 1)


def conv2d_backward(
    image: Array, kernel: Array, stride: int, grad_out: Array
) -> tuple[Array, Array]:
    return faulty_conv_backward(image, kernel, stride, grad_out)


def convolutions_and_gradients(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([[1.0, 2.0, 4.0]]), np.array([[3.0, -1.0]]), 1, np.array([[1.0, 10.0]])
    for image, kernel, stride in images_and_kernels(rng):
        grad_out = quarters(rng, conv2d(image, kernel, stride).shape, 2)
        yield image.astype(float), kernel, stride, grad_out


CONV2D_BACKWARD = Function(
    id="conv2d_backward",
    reference=conv2d_backward,
    off_limits=[nn.Conv2D],
    returns=("grad_image", "grad_kernel"),
    inputs=convolutions_and_gradients,
    mistakes=variations(
        faulty_conv_backward,
        (
            "not-from-zero",
            "Your gradients start as copies of the picture and the kernel. Start them at zero.",
            {"from_copies": True},
        ),
        *either(
            "early-return",
            "Only the first windows have added their shares. Is your `return` inside a loop?",
            "stop",
            "window",
            "row",
        ),
        (
            "stride-in-reading-only",
            "You read each window from the right place, but add its share to `grad_image` without "
            "the stride. Use the same slice for both.",
            {"crawl": True},
        ),
        (
            "window-summed",
            "You add the window up, so every weight gets the same gradient. Each weight met its "
            "own pixel: keep the window as a table.",
            {"to_kernel": "total"},
        ),
        (
            "whole-gradient",
            "You use all of `grad_out` for every window. A window has one entry, `grad_out[i, j]`.",
            {"whole": True},
        ),
        (
            "overlaps-assigned",
            "Where windows overlap, your `grad_image` keeps only the last one's share. A pixel "
            "that was used several times gets the sum: use `+=`.",
            {"overwrite_image": True},
        ),
        (
            "last-window-only",
            "Your `grad_kernel` holds only the last window's share. Add up all of them: use `+=`.",
            {"overwrite_kernel": True},
        ),
        (
            "stride-ignored",
            "Your windows move by 1, whatever the stride. They must be the forward pass's windows.",
            {"strided": (False, False)},
        ),
        *either(
            "stride-one-way",
            "Your windows use the stride in one direction only. It applies both down and across.",
            "strided",
            (True, False),
            (False, True),
        ),
        *(
            (
                "flipped-kernel",
                "You flip the kernel or its gradient. Window by window, nothing needs flipping.",
                slip,
            )
            for slip in ({"to_image": "flipped"}, {"flip_result": True})
        ),
        *(
            (
                "own-value",
                "In a product, each factor's gradient comes from the other one: the window's from "
                "the kernel, and the kernel's from the window.",
                slip,
            )
            for slip in (
                {"to_image": "window"},
                {"to_kernel": "kernel"},
                {"to_image": "window", "to_kernel": "kernel"},
            )
        ),
        (
            "no-kernel",
            "Every pixel of your window gets the same gradient. Multiply each by its weight.",
            {"to_image": "one"},
        ),
        (
            "no-window",
            "Every weight of your kernel gets the same gradient. Multiply each by its pixel.",
            {"to_kernel": "one"},
        ),
        *either(
            "no-output-gradient",
            "Multiply each window's share by the gradient of its own output, `grad_out[i, j]`.",
            "no_grad",
            ("image",),
            ("kernel",),
            ("image", "kernel"),
        ),
        (
            "mean-for-sum",
            "You average the kernel's gradient over the windows. Only the loss averages: add.",
            {"mean": True},
        ),
        *either(
            "square-kernel",
            "You take the kernel to be square. Read both its height and its width.",
            "kernel_axes",
            (0, 0),
            (1, 1),
        ),
    ),
    hints=[
        "Start both gradients at zero, and loop over the same windows as the forward pass: one "
        "for each entry of `grad_out`.",
        "An output is the sum of window × kernel. So the kernel gets the window times that "
        "output's gradient, and the window gets the kernel times it.",
        "Add each share in, with `+=`. For the picture, add it to the window's slice of "
        "`grad_image`.",
    ],
)


def faulty_pool_backward(image: Array, size: int, grad_out: Array, **slip: Any) -> Array:
    grad_image = image.copy() if "from_copy" in slip else np.zeros(image.shape)
    for (row, column), grad in np.ndenumerate(grad_out):
        step = 1 if "crawl" in slip else size
        place = np.s_[row * step : row * step + size, column * step : column * step + size]
        block = image[place]
        cells, largest = np.arange(block.size).reshape(block.shape), block == block.max()
        share = {
            "first": cells == block.argmax(),
            "last": cells == cells[largest].max(),
            "by columns": np.equal(cells.T, block.T.argmax()),
            "transposed": np.equal(cells.T, block.argmax()),
            "all": largest,
            "one a row": largest & (largest.cumsum(axis=1) == 1),
            "split": largest / largest.sum(),
            "block": np.ones(block.shape),
            "average": np.ones(block.shape) / block.size,
            "corner": cells == 0,
            "smallest": cells == block.argmin(),
            "above 0": cells == np.maximum(block, 0).argmax(),
        }[slip.get("to", "first")]
        value = {"grad": grad, "one": 1, "max": block.max(), "product": grad * block.max()}
        offset = slip.get("offset", step)
        target = grad_image[row * offset :, column * offset :][:size, :size]
        target[share > 0] = (share * value[slip.get("value", "grad")])[share > 0]
    return grad_image


def in_blocks_of_two(image: Array, size: int, grad_out: Array) -> Array:
    grad_image = np.zeros(image.shape)
    for (row, column), grad in np.ndenumerate(grad_out):
        down, across = divmod(blocks(image, size)[row, column].argmax(), 2)
        grad_image[row * size + down, column * size + across] = grad
    return grad_image


def max_pool_backward(image: Array, size: int, grad_out: Array) -> Array:
    return faulty_pool_backward(image, size, grad_out)


def poolings_and_gradients(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([[1.0, 5.0, 2.0, 0.0], [3.0, 4.0, 8.0, 7.0]]), 2, np.array([[10.0, -20.0]])
    yield np.array([[1.0, 6.0, 0.0, 0.0], [6.0, 4.0, 0.0, 0.0]]), 2, np.array([[10.0, -20.0]])
    for image, size in [
        (distinct(rng, (4, 4)), 2),
        (distinct(rng, (6, 2)), 2),
        (distinct(rng, (3, 6)), 3),
        (-np.abs(distinct(rng, (4, 6))) - 1, 2),
        (rng.integers(0, 3, (6, 9)).astype(float), 3),
        (distinct(rng, (8, 8)), 4),
    ]:
        yield image, size, quarters(rng, blocks(image, size).shape[:2])


MAX_POOL_BACKWARD = Function(
    id="max_pool_backward",
    reference=max_pool_backward,
    off_limits=[nn.MaxPool2D],
    inputs=poolings_and_gradients,
    mistakes=[
        *variations(
            faulty_pool_backward,
            (
                "offset-not-scaled",
                "You find each winner, but put it in the wrong place. Block (i, j) starts at "
                "`i * size, j * size`.",
                {"offset": 1},
            ),
            (
                "not-from-zero",
                "Your gradient starts as a copy of the picture. The pixels that didn't win get 0, "
                "so start from zeros.",
                {"from_copy": True},
            ),
            (
                "one-winner-per-row",
                "In a tie you choose one pixel in each row of the block. A `break` leaves only the "
                "inner loop.",
                {"to": "one a row"},
            ),
            (
                "ties-doubled",
                "When pixels tie for the largest, you give the gradient to all of them, which "
                "multiplies it. Only the first gets it, and `argmax` finds that one.",
                {"to": "all"},
            ),
            (
                "ties-split",
                "You share the gradient among pixels that tie. That is a fair rule too, but here "
                "the first gets all of it.",
                {"to": "split"},
            ),
            *either(
                "wrong-tie",
                "In a tie you choose another of the largest. Take the first, reading row by row.",
                "to",
                "last",
                "by columns",
            ),
            (
                "row-column-swapped",
                "Within a block, you swap the winner's row and column. Position k is in row "
                "`k // size` and column `k % size`.",
                {"to": "transposed"},
            ),
            *either(
                "whole-block",
                "You give a gradient to every pixel of the block, as average pooling does. Only "
                "the largest affected the output.",
                "to",
                "block",
                "average",
            ),
            (
                "corner-only",
                "You always choose the block's top left. Choose its largest pixel.",
                {"to": "corner"},
            ),
            ("minimum", "You choose each block's smallest pixel.", {"to": "smallest"}),
            (
                "starts-from-zero",
                "You miss the largest pixel of a block that is all negative. Don't start the "
                "search from 0.",
                {"to": "above 0"},
            ),
            *either(
                "no-output-gradient",
                "You find the right pixels. Each should get its block's entry of `grad_out`.",
                "value",
                "one",
                "max",
            ),
            (
                "times-value",
                "You multiply by the winning pixel. The output is a copy of it, so the slope is 1.",
                {"value": "product"},
            ),
            (
                "no-offset",
                "All your gradients land in the first block. `argmax` gives a position within the "
                "block: add the block's own top and left.",
                {"offset": 0},
            ),
            (
                "stride-ignored",
                "Your blocks move by 1. An output row's block starts at that row times `size`.",
                {"crawl": True},
            ),
        ),
        Mistake(
            "always-two",
            "You find the winner's row and column by dividing by 2, which was the width of the "
            "lesson's block. Divide by `size`.",
            in_blocks_of_two,
        ),
        Mistake(
            "forward-pass",
            "You return the pooled picture. Return a gradient with the shape of `image`.",
            lambda image, size, grad_out: max_pool(image, size),
        ),
    ],
    hints=[
        "Start from zeros of the picture's shape, and loop over the entries of `grad_out`.",
        "`k = block.argmax()` counts along the rows, and picks the first of a tie. That is row "
        "`k // size` and column `k % size` of the block.",
        "Add the block's top and left to those, and put that entry of `grad_out` there.",
    ],
)

RECEPTIVE_FIELDS = ByHand(
    id="receptive_fields",
    reference=(3, 5, 6, 10, 12),
    mistakes=[
        *spellings(
            "stride-forgotten",
            "The first three are right. After the pooling, neighbouring units are 2 pixels apart, "
            "so each extra unit in a window adds 2 pixels.",
            (3, 5, 6, 8, 9),
        ),
        Mistake(
            "stride-forgotten",
            "The first four are right. The units that the last pooling joins are 2 pixels apart.",
            (3, 5, 6, 10, 11),
        ),
        *spellings(
            "pooling-doubles",
            "The first two are right. Pooling doesn't double the field, because the two units "
            "that it joins see mostly the same pixels.",
            (3, 5, 10, 12, 24),
            (3, 5, 10, 14, 28),
        ),
        *spellings(
            "stride-too-soon",
            "The first two are right. A layer's stride spreads out its outputs, so it counts only "
            "for the layers after it.",
            (3, 5, 7, 11, 15),
        ),
        *spellings(
            "no-overlap",
            "Neighbouring windows overlap, so a second 3 × 3 adds only one pixel on each side.",
            (3, 6, 8, 11, 13),
            (3, 9, 18, 54, 108),
            (3, 6, 12, 15, 30),
        ),
        Mistake(
            "units-for-gaps",
            "You add a gap for each unit of a window. Between three units there are only two gaps.",
            1 + np.cumsum([3, 3, 2, 3 * 2, 2 * 2]),
        ),
        Mistake(
            "from-zero",
            "You start from a field of 0. Before the first step, a unit is one pixel wide.",
            np.cumsum([2, 2, 1, 2 * 2, 2]),
        ),
        Mistake(
            "window-sizes",
            "Those are the windows, in units of the layer before. Count pixels of the picture.",
            (3, 3, 2, 3, 2),
        ),
        Mistake(
            "pooling-ignored",
            "Pooling widens the field too, since it joins units that see different pixels.",
            (3, 5, 5, 9, 9),
        ),
        Mistake(
            "stride-too-soon",
            "The first four are right. The last pooling joins units that are still 2 pixels apart.",
            (3, 5, 6, 10, 14),
        ),
        Mistake(
            "picture-counted",
            "Leave out the picture's own 1: start after the first convolution.",
            (1, 3, 5, 6, 10, 12),
        ),
    ],
    hints=[
        "Keep two numbers: the field so far, and how many pixels apart neighbouring units are.",
        "A window of f units adds f − 1 of those gaps. Afterwards, the stride multiplies the gap.",
    ],
)

TRUE_OF_CONVNETS = Choice(
    id="true_of_convnets",
    reference="ad",
    mistakes=[
        Mistake(
            "rotation-for-free",
            "In (b), a kernel is shared between places, not between angles. One for upright edges "
            "gives nothing for a level edge.",
            "b",
        ),
        Mistake(
            "pooling-learns",
            "In (c), the gradient passes through pooling, but there is nothing in it to adjust.",
            "c",
        ),
        Mistake(
            "shift-proof",
            "In (e), the maps move with the digit, and the dense layer has separate weights for "
            "each position. Look at the lesson's curves again.",
            "e",
        ),
    ],
    hints=["For each one, ask which weights are shared, and between what."],
)


def shift_right(images: Array, pixels: int) -> Array:
    moved = np.zeros_like(images)
    moved[..., pixels:] = images[..., : images.shape[-1] - pixels]
    return moved


def images_to_shift(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([[[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]]]), 1
    for shape, pixels in [
        ((1, 1, 2, 4), 2),
        ((1, 1, 3, 3), 0),
        ((2, 1, 4, 4), 1),
        ((3, 2, 3, 5), 3),
        ((2, 3, 6, 6), 2),
    ]:
        yield quarters(rng, shape), pixels


def wiped(images: Array, pixels: int, where: Any, roll: int = 1) -> Array:
    moved = np.roll(images, roll * pixels, axis=3)
    moved[where(pixels)] = 0
    return moved


SHIFT_RIGHT = Function(
    id="shift_right",
    reference=shift_right,
    given=lambda images, pixels: np.roll(images, pixels, axis=3),
    inputs=images_to_shift,
    mistakes=[
        *spellings(
            "wrong-side",
            "You blank the right side. What wraps round comes in on the left.",
            partial(wiped, where=lambda n: np.s_[..., -n:]),
            partial(wiped, where=lambda n: np.s_[..., -n:] if n else np.s_[:0]),
        ),
        *spellings(
            "wrong-axis",
            "You blank along the wrong axis. The shape is (n, channels, height, width), and the "
            "columns are the last.",
            *(
                partial(wiped, where=lambda n, k=k: (*[slice(None)] * k, slice(n)))
                for k in range(3)
            ),
        ),
        *spellings(
            "wrong-columns",
            "You blank the wrong number of columns. Exactly `pixels` of them have wrapped round.",
            partial(wiped, where=lambda n: np.s_[..., 0]),
            partial(wiped, where=lambda n: np.s_[..., n]),
            partial(wiped, where=lambda n: np.s_[..., : n + 1]),
            partial(wiped, where=lambda n: np.s_[..., : n - 1]),
            partial(wiped, where=lambda n: np.s_[..., n:]),
        ),
        Mistake(
            "shifted-left",
            "You move the pictures to the left.",
            lambda images, pixels: shift_right(images[..., ::-1], pixels)[..., ::-1],
        ),
        Mistake(
            "shifted-down",
            "You move the pictures down. The columns are the last axis.",
            lambda images, pixels: shift_right(images.mT, pixels).mT,
        ),
        Mistake(
            "minus-zero",
            "A shift of 0 goes wrong, because `:-0` is the same as `:0`, which is empty. Count "
            "from the width instead.",
            lambda images, pixels: (
                shift_right(images, pixels) if pixels else np.copyto(images, images[..., :0])
            ),
        ),
        *spellings(
            "wrong-axis",
            "The axis was right: the columns are the last. The trouble is at the edge.",
            *(partial(np.roll, axis=axis) for axis in (1, 2)),
        ),
    ],
    hints=[
        "Try it on `np.arange(1, 5).reshape(1, 1, 1, 4)`. Where does the last pixel go?",
        "After the roll, the first `pixels` columns hold what fell off the right. Set them to 0.",
    ],
)


@cache
def small_digits() -> datasets.Dataset:
    return datasets.digits()


def scattered_digits(rng: np.random.Generator) -> Iterator[Trial]:
    data = small_digits()
    x_train, x_new = (datasets.scattered(x, 14, rng) for x in (data.x_train, data.x_test))
    order = rng.permutation(len(x_new))
    yield Trial((x_train, data.y_train, x_new[order]), (order.shape,), truth=data.y_test[order])


def read_scattered(
    x_train: Array, y_train: Array, x_new: Array, pool: int = 10, epochs: int = 10
) -> Array:
    layers = nn.Conv2D(1, 32, 5), nn.ReLU(), nn.MaxPool2D(pool), nn.Flatten()
    net = nn.Sequential(*layers, nn.Dense(32 * (10 // pool) ** 2, 10), seed=0)
    options: dict[str, Any] = {"epochs": epochs, "schedule": nn.cosine_decay, "progress": False}
    nn.train(net, x_train, y_train, loss=nn.CrossEntropy(), optimizer=nn.Adam(0.02), **options)
    return net.predict(x_new)


def reads_enough(runs: Sequence[Run]) -> tuple[bool, str]:
    score = share_right(runs)
    return score >= 0.93, f"You read {score:.1%} of the new digits correctly; 93% is needed."


READ_SCATTERED = Goal(
    id="read_scattered",
    reference=read_scattered,
    trials=scattered_digits,
    measure=reads_enough,
    seconds=60,
    points=3,
    mistakes=[
        Mistake(
            "wrong-shape",
            "There should be one digit for each picture of `x_new`, in a flat array. `net(x_new)` "
            "gives ten scores for each, and `net.predict(x_new)` gives the digits.",
            lambda x_train, y_train, x_new: np.zeros((len(x_new), 10)),
            lambda runs: False,
        ),
        Mistake(
            "not-labels",
            "You return numbers that aren't digits. `net.predict(x_new)` gives the classes.",
            lambda x_train, y_train, x_new: x_new.mean(axis=(1, 2, 3)),
            lambda runs: not outputs(runs) <= set(range(10)),
        ),
        Mistake(
            "no-learning",
            "That is about what guessing gets. Check that the network you train is the one that "
            "predicts, that it has ten outputs, and that the learning rate is near 0.01.",
            lambda x_train, y_train, x_new: np.zeros(len(x_new)),
            lambda runs: share_right(runs) < 0.2,
        ),
        Mistake(
            "far-short",
            "Your network learns, but not enough. If its training accuracy is low too, give it "
            "more and larger kernels, more epochs or a higher rate. If that is high, it has "
            "memorised the positions: take the maximum of each whole feature map.",
            partial(read_scattered, epochs=1),
            lambda runs: share_right(runs) < 0.88,
        ),
        Mistake(
            "nearly-there",
            "That is close. Try more kernels or more epochs. If you don't yet, pool over the "
            "whole of each feature map, and use `schedule=ann.cosine_decay`.",
            lambda *data: np.where(np.arange(len(data[2])) % 14, read_scattered(*data), 0),
            lambda runs: share_right(runs) >= 0.88,
        ),
    ],
    hints=[
        "A dense layer has to learn each digit at each position, and there are too few samples "
        "for that. Which layer forgets where a feature was?",
        "Let the last pooling window cover its whole feature map, so that each kernel gives one "
        "number. `net.summary(x_train)` shows the maps' sizes.",
        "One convolution is enough, if it has about 32 kernels and each sees most of a digit. "
        "Train it with `Adam(0.02)` and the cosine schedule, for 10 epochs or more.",
    ],
)

EXERCISES = (
    SHARED_WEIGHT_GRADIENTS,
    CONV2D_BACKWARD,
    MAX_POOL_BACKWARD,
    RECEPTIVE_FIELDS,
    TRUE_OF_CONVNETS,
    SHIFT_RIGHT,
    READ_SCATTERED,
)
