"""Exercises for lesson 10."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from annlab.arrays import Array
from annlab.checks.by_hand import ByHand
from annlab.checks.exercise import Mistake, spellings, variations
from annlab.checks.function import Function
from annlab.checks.goal import Goal, Run, Trial
from annlab.checks.inputs import distinct, quarter, quarters
from annlab.checks.observe import Args
from annlab.nn import Conv2D, MaxPool2D, conv_output_size

Slips = list[tuple[str, str, dict[str, Any]]]


def either(name: str, explanation: str, key: str, *values: Any) -> Slips:
    """One slip that shows itself as any of these `values` of a keyword."""
    return [(name, explanation, {key: value}) for value in values]


FEATURE_MAP_BY_HAND = ByHand(
    id="feature_map_by_hand",
    reference=[[4, 1], [-1, 6]],
    mistakes=[
        Mistake(
            "flipped-kernel",
            "You turned the kernel round first. Lay it on the picture just as it is written.",
            [[4, 5], [3, 4]],
        ),
        Mistake(
            "transposed-kernel",
            "You swapped the kernel's rows and columns. Lay it on just as it is written.",
            [[0, 7], [1, 6]],
        ),
        Mistake(
            "sign-lost",
            "You dropped the minus sign of the kernel's lower left weight.",
            [[4, 7], [7, 8]],
        ),
        Mistake(
            "relu-applied",
            "You turned a negative sum into 0. That is a ReLU's job, and there is none here.",
            [[4, 1], [0, 6]],
        ),
        Mistake(
            "flattened",
            "The numbers are right. Write them as two rows: `[[a, b], [c, d]]`.",
            [4, 1, -1, 6],
        ),
        Mistake(
            "not-summed",
            "Those are the first window's products. Their sum is just one entry of the map.",
            [[2, 2], [0, 0]],
        ),
        *spellings(
            "sign-lost",
            "One entry has lost a minus sign. The kernel's lower left weight is negative.",
            [[4, 1], [1, 6]],
            [[4, 7], [-1, 6]],
            [[4, 1], [7, 6]],
            [[4, 1], [-1, 8]],
        ),
    ],
    hints=[
        "The kernel fits in four places. The first covers the top left 2 × 2 of the picture.",
        "In each place, multiply every pixel by the weight that lies on it, and add up all four.",
    ],
)


def geometries(rng: np.random.Generator) -> Iterator[Args]:
    yield from [(5, 3, 0, 1), (5, 3, 1, 1), (7, 3, 0, 2), (28, 3, 0, 2), (8, 3, 1, 2), (4, 4, 0, 3)]
    yield from [(11, 2, 0, 5), (3, 5, 2, 1), (224, 7, 3, 2), (227, 11, 0, 4), (10, 3, 2, 4)]
    for _ in range(12):
        yield tuple(rng.integers([8, 1, 0, 1], [40, 8, 4, 5]).tolist())


def faulty_size(n: int, f: int, p: int, s: int, **slip: Any) -> Any:
    room = n + slip.get("pads", 2) * p - slip.get("kernel", 1) * f
    s = 1 if "no_stride" in slip else s
    rounded: Callable[[float], Any] = slip.get("rounded", np.floor)
    return {
        "right": lambda: rounded(room / s) + 1,
        "missing": lambda: rounded(room / s),
        "subtracted": lambda: rounded(room / s) - 1,
        "above": lambda: rounded((room + 1) / s),
        "below": lambda: rounded(room / (s + 1)),
        "no brackets": lambda: room + f - rounded(f / s) + 1,
    }[slip.get("one", "right")]()


CONV_OUTPUT_SIZE = Function(
    id="conv_output_size",
    reference=conv_output_size,
    inputs=geometries,
    mistakes=variations(
        faulty_size,
        (
            "no-floor",
            "You return a fraction when the last step doesn't fit. Round down, with `//`.",
            {"rounded": float},
        ),
        *either(
            "rounded-up",
            "You sometimes round up, which counts a window that hangs over the edge. Always round "
            "down, with `//`.",
            "rounded",
            np.ceil,
            round,
            lambda steps: round(steps + 1) - 1,
        ),
        ("padding-once", "You count the padding once. It goes on both sides.", {"pads": 1}),
        ("no-padding", "You leave out the padding.", {"pads": 0}),
        ("padding-subtracted", "You subtract the padding. It makes more room.", {"pads": -2}),
        ("kernel-added", "You add the kernel's size. It takes room away.", {"kernel": -1}),
        ("stride-ignored", "You leave out the stride.", {"no_stride": True}),
        *either(
            "no-first-window",
            "You count the steps that the kernel takes. Add one, for the place where it starts.",
            "one",
            "missing",
            "subtracted",
        ),
        *either(
            "one-inside",
            "Your + 1 is inside the division. Count the steps first, and then add the start.",
            "one",
            "above",
            "below",
        ),
        (
            "no-brackets",
            "You divide only the kernel's size by the stride. Put brackets round all the room.",
            {"one": "no brackets"},
        ),
    ),
    hints=[
        "How many pixels are there with the padding? How many are left over beside the kernel?",
        "Each step uses up `s` of those. Count the whole steps with `//`, and then the start.",
    ],
)


def conv2d(image: Array, kernel: Array, stride: int) -> Array:
    windows = sliding_window_view(image, kernel.shape)[::stride, ::stride]
    output: Array = (windows * kernel).sum(axis=(2, 3))
    return output


def images_and_kernels(rng: np.random.Generator) -> Iterator[Args]:
    yield np.arange(9.0).reshape(3, 3) % 7, np.array([[1.0, 2.0], [0.0, -1.0]]), 1
    for image, kernel, stride in [
        ((3, 4), (2, 2), 1),
        ((4, 4), (2, 2), 2),
        ((3, 3), (3, 3), 1),
        ((4, 3), (1, 2), 1),
        ((5, 5), (3, 2), 1),
        ((5, 5), (3, 3), 2),
        ((6, 6), (3, 3), 2),
        ((5, 8), (2, 3), 2),
        ((9, 7), (3, 1), 3),
        ((6, 11), (2, 2), 3),
    ]:
        yield quarters(rng, image), quarters(rng, kernel, 2), stride
    yield (
        rng.integers(0, 9, (6, 7)),
        quarters(rng, (3, 3), 1),
        1,
    )  # whole pixels, fractional weights


SIZES: dict[str, Callable[[int, int, int], int]] = {
    "right": lambda n, f, s: (n - f) // s + 1,
    "no start": lambda n, f, s: (n - f) // s,
    "range short": lambda n, f, s: len(range(0, n - f, s)),
    "one inside": lambda n, f, s: (n - f + 1) // s,
    "no stride": lambda n, f, s: n - f + 1,
    "no kernel": lambda n, f, s: n // s,
    "image": lambda n, f, s: n,
}


def faulty_conv(image: Array, kernel: Array, stride: int, **slip: Any) -> Any:
    kernel = slip.get("turn", np.asarray)(kernel)
    stride = 1 if "no_stride" in slip else stride
    sides = [image.shape[axis] for axis in slip.get("image_axes", (0, 1))]
    height, width = (kernel.shape[axis] for axis in slip.get("kernel_axes", (0, 1)))
    height, width = slip.get("fixed", (height, width))
    size = SIZES[slip.get("size", "right")]
    rows, columns = size(sides[0], height, stride), size(sides[1], width, stride)
    output = np.zeros((rows, columns), image.dtype if "like_image" in slip else float)
    down, across = (stride if used else 1 for used in slip.get("strided", (True, True)))
    combine = slip.get("combine", lambda window, kernel: np.sum(window * kernel))
    for row, column in np.ndindex(rows, columns):
        top, left = row * down, column * across
        at = (top, left) if "unscaled_index" in slip else (row, column)
        bottom, right = np.add(
            (row, column) if "unscaled_end" in slip else (top, left), (height, width)
        )
        if "length_for_end" in slip:
            bottom, right = height, width
        down_the_rows, along_them = slice(top, bottom), slice(left, right)
        if "chained" in slip:
            output[at] = combine(image[down_the_rows][along_them], kernel)
        else:
            output[at] = combine(image[down_the_rows, along_them], kernel)
        if slip.get("stop") == "window" or (slip.get("stop") and column == columns - 1):
            break
    return output


def with_gaps(image: Array, kernel: Array, stride: int) -> Array:
    output = np.zeros_like(conv2d(image, kernel, 1))
    output[::stride, ::stride] = conv2d(image, kernel, stride)
    return output


LAST_WINDOW = "You miss the last window, which just touches the edge. Is a + 1 missing?"

CONV2D = Function(
    id="conv2d",
    reference=conv2d,
    off_limits=[Conv2D],
    inputs=images_and_kernels,
    mistakes=[
        *variations(
            faulty_conv,
            *either(
                "early-return",
                "Only the start of your output is filled in. Is your `return` inside a loop?",
                "stop",
                "window",
                "row",
            ),
            *either(
                "flipped-kernel",
                "You flip the kernel, as mathematicians do. A network lays it on just as it is.",
                "turn",
                np.flip,
                np.flipud,
                np.fliplr,
            ),
            (
                "transposed-kernel",
                "You swap the kernel's rows and columns. Lay it on just as it is.",
                {"turn": np.transpose},
            ),
            ("stride-ignored", "You move by 1, whatever the stride.", {"no_stride": True}),
            (
                "stride-in-size-only",
                "Your output has the right size, but your windows move by only 1. The window for "
                "an output row starts at that row times the stride.",
                {"strided": (False, False)},
            ),
            (
                "stride-in-start-only",
                "Your windows start in the right places, but shrink as they go. A window ends at "
                "its own start plus the kernel's size, so its end needs the stride too.",
                {"unscaled_end": True},
            ),
            (
                "length-for-end",
                "Only your first window is whole. A slice is `start:end`, not `start:length`, so a "
                "window ends at its own start plus the kernel's size.",
                {"length_for_end": True},
            ),
            (
                "chained-slices",
                "`image[a:b][c:d]` slices the rows twice. For rows and columns, use one pair of "
                "brackets and a comma: `image[a:b, c:d]`.",
                {"chained": True},
            ),
            *either(
                "fixed-kernel-size",
                "Your windows are always of one size. Take theirs from `kernel.shape`.",
                "fixed",
                (2, 2),
                (3, 3),
            ),
            *either(
                "stride-one-way",
                "Your windows use the stride in one direction only. It applies down and across.",
                "strided",
                (True, False),
                (False, True),
            ),
            *either(
                "last-window-missed",
                LAST_WINDOW,
                "size",
                "no start",
                "range short",
            ),
            (
                "one-inside",
                "In the output's size, your + 1 is inside the division. Add it afterwards.",
                {"size": "one inside"},
            ),
            *either(
                "past-the-edge",
                "Your output is too large, so your last windows hang over the picture's edge. Its "
                "size depends on both the kernel and the stride: use the size formula.",
                "size",
                "no stride",
                "no kernel",
                "image",
            ),
            *either(
                "square-image",
                "You take the picture to be square. Its height and width each need their own size.",
                "image_axes",
                (0, 0),
                (1, 1),
            ),
            *either(
                "square-kernel",
                "You take the kernel to be square. Read both its height and its width.",
                "kernel_axes",
                (0, 0),
                (1, 1),
            ),
            *(
                ("sides-swapped", "You mix up height and width. A shape is (rows, columns).", slip)
                for slip in ({"image_axes": (1, 0)}, {"kernel_axes": (1, 0)})
            ),
            *either(
                "matrix-product",
                "You take a matrix product of the window and the kernel. Multiply each pixel by "
                "its own weight, with `*`, and add up.",
                "combine",
                lambda window, kernel: np.sum(window @ kernel),
                lambda window, kernel: np.sum(np.dot(window, kernel)),
            ),
            (
                "mean-for-sum",
                "You average the products. Add them up.",
                {"combine": lambda window, kernel: np.mean(window * kernel)},
            ),
            *either(
                "not-summed",
                "An output is one number. Add up all the products of a window, with `.sum()`. "
                "Python's own `sum` adds only the rows.",
                "combine",
                np.multiply,
                lambda window, kernel: sum(window * kernel),
            ),
            (
                "window-position-as-index",
                "You store each result at its window's position in the picture. With a stride, its "
                "position in the output is that divided by the stride.",
                {"unscaled_index": True},
            ),
            (
                "integer-output",
                "Your output has the picture's type, so whole-number pixels lose the fractions. "
                "Start from a plain `np.zeros((rows, columns))`.",
                {"like_image": True},
            ),
        ),
        Mistake(
            "gaps",
            "Your output has a 0 for every place that the stride skips. Leave those places out.",
            with_gaps,
        ),
        Mistake(
            "last-window-missed",
            LAST_WINDOW,
            lambda *args: faulty_conv(*args, size="range short").tolist(),
        ),
    ],
    hints=[
        "Work out the output's rows and columns first, and make `np.zeros((rows, columns))`.",
        "Loop over its rows and its columns. The window for (i, j) has its top left corner at "
        "`i * stride, j * stride`, and the kernel's shape.",
        "`image[top : top + height, left : left + width]` is the window. Multiply it by the kernel "
        "with `*`, and add up.",
    ],
)


def blocks(image: Array, size: int) -> Array:
    """Shape (rows, columns, size, size)."""
    return sliding_window_view(image, (size, size))[::size, ::size]


def max_pool(image: Array, size: int) -> Array:
    maxima: Array = blocks(image, size).max(axis=(2, 3))
    return maxima


def images_to_pool(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([[1.0, 5.0, 2.0, 0.0], [3.0, 4.0, 8.0, 7.0]]), 2
    yield np.arange(24.0, 0, -1).reshape(4, 6), 2  # so that a block that starts too soon shows
    yield np.arange(24.0).reshape(4, 6), 2  # and one that ends in the wrong place
    for shape, size in ((4, 4), 2), ((6, 2), 2), ((3, 3), 3), ((3, 6), 3), ((6, 6), 3), ((5, 4), 1):
        yield distinct(rng, shape) / 4, size
    yield -np.abs(quarters(rng, (4, 6))), 2
    yield quarters(rng, (8, 12)), 4


def faulty_pool(image: Array, size: int, **slip: Any) -> Any:
    size = slip.get("side", size)
    step, reach = 1 if "overlap" in slip else size, slip.get("reach", size) - ("short" in slip)
    rows, columns = ((image.shape[axis] - size) // step + 1 for axis in slip.get("axes", (0, 1)))
    output, move = np.zeros((rows, columns)), 1 if "crawl" in slip else step
    for row, column in np.ndindex(rows, columns):
        place = np.array([row, column])
        top, left = place * np.where(slip.get("early", False), 1, move)
        bottom, right = place * (1 if "unscaled_end" in slip else move) + reach
        window = image[top:bottom, left:right]
        output[row, column] = slip.get("pick", np.max)(window)
    return output


MAX_POOL = Function(
    id="max_pool",
    reference=max_pool,
    off_limits=[MaxPool2D],
    inputs=images_to_pool,
    mistakes=[
        *variations(
            faulty_pool,
            ("average", "You take each block's mean. Take its largest value.", {"pick": np.mean}),
            ("sum-for-max", "You add up each block. Take its largest value.", {"pick": np.sum}),
            ("minimum", "You take each block's smallest value.", {"pick": np.min}),
            (
                "position-for-value",
                "You return where each block's largest value is. Return the value itself.",
                {"pick": np.argmax},
            ),
            (
                "starts-from-zero",
                "A block of negative values gives you 0, which isn't in it. Don't start the search "
                "for the largest from 0.",
                {"pick": partial(np.max, initial=0)},
            ),
            *either(
                "largest-size",
                "You go by size and ignore the sign. The largest of −5 and 2 is 2.",
                "pick",
                lambda block: np.abs(block).max(),
                lambda block: block.flat[np.abs(block).argmax()],
            ),
            (
                "corner-only",
                "You take the top left of each block. Look at all of it.",
                {"pick": lambda block: block[0, 0]},
            ),
            (
                "overlapping",
                "Your blocks move by 1, so they overlap. Each begins where the last one ended.",
                {"overlap": True},
            ),
            (
                "stride-in-size-only",
                "Your output has the right size, but your blocks move by only 1. The block for an "
                "output row starts at that row times `size`.",
                {"crawl": True},
            ),
            *either(
                "starts-too-soon",
                "Your blocks end in the right places, but start too soon, and take in their "
                "neighbours' pixels. A block starts at its row or column times `size`.",
                "early",
                *((True, True), (True, False), (False, True)),
            ),
            (
                "stride-in-start-only",
                "Your blocks start in the right places, but shrink to nothing as they go. A block "
                "ends at its own start plus `size`. Mind the brackets in `(i + 1) * size`.",
                {"unscaled_end": True},
            ),
            *(
                ("always-two", "Your blocks are always 2 × 2. Use `size`.", {key: 2})
                for key in ("side", "reach")
            ),
            (
                "slice-one-short",
                "You miss each block's last row and column. A slice already stops just before its "
                "end, so don't subtract 1.",
                {"short": True},
            ),
            *either(
                "square-image",
                "You take the picture to be square. Its height and width each need their own size.",
                "axes",
                (0, 0),
                (1, 1),
            ),
            (
                "sides-swapped",
                "You mix up height and width. A shape is (rows, columns).",
                {"axes": (1, 0)},
            ),
        ),
        *spellings(
            "scrambled-blocks",
            "Your reshape doesn't group the pixels into square blocks. It reads along the rows, so "
            "the axes come out as (rows, size, columns, size), and the two of `size` go.",
            lambda a, n: a.reshape(len(a) // n, -1, n, n).max(axis=(2, 3)),
            lambda a, n: a.reshape(n, len(a) // n, n, -1).max(axis=(0, 2)),
            lambda a, n: a.reshape(len(a) // n, n, -1, n).max(axis=(0, 2)),
            lambda a, n: a.reshape(len(a) // n, n, -1, n).max(axis=(2, 3)),
        ),
        Mistake(
            "last-window-missed",
            "You miss the last row and column of blocks. Check where your loops end.",
            lambda image, size: max_pool(image, size)[:-1, :-1],
        ),
    ],
    hints=[
        "The output has `height // size` rows and `width // size` columns.",
        "The block for (i, j) starts at `i * size, j * size`. Slice it out, and take its `.max()`.",
    ],
)

CONV_LAYER_COUNTS = ByHand(
    id="conv_layer_counts",
    reference=(12, 15, 912),
    mistakes=[
        Mistake("no-biases", "The shape is right. Each kernel has a bias too.", (12, 15, 900)),
        *spellings(
            "wrong-biases",
            "The shape and the weights are right. There is one bias for each output channel.",
            *((12, 15, 900 + biases) for biases in (1, 3, 36, 12 * 15 * 15)),
        ),
        *spellings(
            "flat-kernels",
            "The shape is right. Each kernel has weights for every one of the input's channels.",
            (12, 15, 312),
            (12, 15, 300),
        ),
        *spellings(
            "one-kernel",
            "The shape is right, but you count one kernel. Each output channel has its own.",
            (12, 15, 76),
            (12, 15, 75),
        ),
        *spellings(
            "not-shared",
            "The shape is right. Every position uses the same weights, so count them once.",
            (12, 15, 912 * 15 * 15),
            (12, 15, 900 * 15 * 15),
        ),
        *spellings(
            "channels-multiplied",
            "A kernel adds up all the input's channels, and makes one map. Count the kernels.",
            (36, 15, 912),
            (36, 15, 936),
            (36, 15, 312),
            (3, 15, 912),
        ),
        *spellings(
            "no-floor",
            "A window that would hang over the edge is dropped, so round the side down.",
            (12, 15.5, 912),
            (12, 16, 912),
        ),
        Mistake(
            "side-too-small",
            "The side is too small. Is the padding on both sides, and the first window counted?",
            (12, 14, 912),
        ),
        Mistake("stride-ignored", "You leave the stride out of the side.", (12, 30, 912)),
    ],
    hints=[
        "Each kernel makes one channel of the output. For the side, use the size formula.",
        "One kernel has a weight for each row, column and input channel, and one bias.",
    ],
)


def colour_output(image: Array, kernel: Array, bias: float, row: int, column: int) -> float:
    return faulty_colour(image, kernel, bias, row, column)


def faulty_colour(
    image: Array, kernel: Array, bias: float, row: int, column: int, **slip: Any
) -> float:
    _, height, width = kernel.shape
    weights = kernel.sum(axis=0) if "whole_kernel" in slip else kernel
    sums = (image[:, row : row + height, column : column + width] * weights).sum(axis=(1, 2))
    biases = {"once": 1, "each": len(sums), "none": 0, "extra": len(sums) + 1, "all": kernel.size}
    return float(slip.get("mix", np.sum)(sums) + biases[slip.get("biases", "once")] * bias)


def colour_windows(rng: np.random.Generator) -> Iterator[Args]:
    yield (
        np.array([[[1.0, 2.0]], [[3.0, 4.0]]]),
        np.array([[[1.0, 1.0]], [[2.0, -1.0]]]),
        10.0,
        0,
        0,
    )
    for channels, height, width in (3, 2, 2), (3, 3, 3), (2, 1, 3), (4, 3, 2), (5, 2, 2):
        image, kernel = quarters(rng, (channels, 5, 6)), quarters(rng, (channels, height, width))
        yield image, kernel, quarter(rng), int(rng.integers(3)), int(rng.integers(4))
    yield quarters(rng, (3, 5, 6)), quarters(rng, (3, 2, 2)), quarter(rng), 2, 3


COLOUR_OUTPUT = Function(
    id="colour_output",
    reference=colour_output,
    given=partial(faulty_colour, mix=lambda sums: sums[-1]),
    inputs=colour_windows,
    mistakes=variations(
        faulty_colour,
        (
            "bias-per-pixel",
            "You add the bias to every product. Add it once, after the sum.",
            {"biases": "all"},
        ),
        *either(
            "bias-per-channel",
            "Every channel counts now, but you add the bias for each of them. It is added once.",
            "biases",
            "each",
            "extra",
        ),
        ("no-bias", "The bias has gone missing. It is added once.", {"biases": "none"}),
        (
            "whole-kernel",
            "You multiply each channel by the whole kernel. It meets only its own table of "
            "weights, `kernel[channel]`.",
            {"whole_kernel": True},
        ),
        ("mean-of-channels", "You average the channels. Add them up.", {"mix": np.mean}),
        (
            "first-channel-only",
            "Only the first channel counts. Is your `return` inside the loop?",
            {"mix": lambda sums: sums[0]},
        ),
        (
            "three-channels",
            "You always use three channels. Take their number from the kernel's shape.",
            {"mix": lambda sums: sums[0] + sums[1] + sums[2]},
        ),
    ),
    hints=[
        "Follow `total` through two turns of the loop. What happens to the first channel's sum?",
        "Then count how many times the bias is added.",
    ],
)


def bar_direction(images: Array, length: int = 5, pool: Callable[..., Array] = np.max) -> Array:
    upright, level = (
        pool(sliding_window_view(images, length, axis).sum(axis=-1), axis=(1, 2)) for axis in (1, 2)
    )
    return (upright > level).astype(int)


def hidden_bars(rng: np.random.Generator) -> Iterator[Trial]:
    images, labels = rng.normal(0, 0.4, (300, 16, 16)), rng.permutation(300) % 2
    for image, upright, (a, b) in zip(images, labels, rng.integers(12, size=(300, 2)), strict=True):
        (image if upright else image.T)[a : a + 5, b + 2] += 1
    yield Trial((images,), shapes=(labels.shape,), truth=labels)


def share_right(runs: Sequence[Run]) -> float:
    return float(np.mean(np.concatenate([run.values[0] == run.truth for run in runs])))


def outputs(runs: Sequence[Run]) -> set[float]:
    return set(runs[0].values[0].tolist())


BAR_DIRECTION = Goal(
    id="bar_direction",
    reference=bar_direction,
    trials=hidden_bars,
    measure=lambda runs: (
        share_right(runs) >= 0.95,
        f"You get {share_right(runs):.1%} of the pictures right; 95% is needed.",
    ),
    seconds=30,
    points=3,
    mistakes=[
        Mistake(
            "not-labels",
            "You return numbers other than 0 and 1. Compare your two scores, to get a label.",
            lambda images: images.max(axis=(1, 2)),
            lambda runs: not outputs(runs) <= {0, 1},
        ),
        Mistake(
            "ignores-input",
            "You give every picture the same label. Each needs its own two scores, from two "
            "different kernels.",
            lambda images: np.zeros(len(images)),
            lambda runs: len(outputs(runs)) == 1,
        ),
        Mistake(
            "inverted",
            "You do far worse than guessing, so something is the wrong way round. An upright bar "
            "is 1, and is matched by a kernel with many rows.",
            lambda images: 1 - bar_direction(images),
            lambda runs: share_right(runs) < 0.3,
        ),
        Mistake(
            "little-signal",
            "That is not far above guessing. Check that each kernel looks like its bar, and that "
            "you keep each map's largest value: a mean or a sum drowns the bar in the noise.",
            partial(bar_direction, pool=np.mean),
            lambda runs: share_right(runs) < 0.72,
        ),
        Mistake(
            "partial-match",
            "You see the bar, but the noise often wins. The best kernel covers the whole bar and "
            "nothing else: all its weights are alike. Try it at every position.",
            partial(bar_direction, length=2),
            lambda runs: share_right(runs) >= 0.72,
        ),
    ],
    hints=[
        "A kernel answers most strongly to a patch that looks like itself. Make one for each bar.",
        "The bar could be anywhere, so keep only the largest value in each feature map.",
        "For each picture, compare the largest response to `np.ones((5, 1))` with the largest "
        "response to `np.ones((1, 5))`.",
    ],
)

EXERCISES = (
    FEATURE_MAP_BY_HAND,
    CONV_OUTPUT_SIZE,
    CONV2D,
    MAX_POOL,
    CONV_LAYER_COUNTS,
    COLOUR_OUTPUT,
    BAR_DIRECTION,
)
