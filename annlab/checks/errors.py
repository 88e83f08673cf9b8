"""Explaining an exception that an answer raised, at the learner's own line."""

import os
import re
import site
import sysconfig
import traceback
from pathlib import Path

from annlab.checks.guards import OutOfTime
from annlab.checks.verdict import UNATTEMPTED, Finding

PACKAGE = Path(__file__).parents[1]
LIBRARIES = (
    f"{PACKAGE}{os.sep}",
    sysconfig.get_path("stdlib"),
    site.getusersitepackages(),
    *site.getsitepackages(),
    "numpy/",  # its compiled modules give relative paths
    "<frozen",
)

ENDLESS = Finding(
    "endless",
    "Your code was still running when the time was up. Make sure that every loop ends, whatever "
    "the input.",
)

# What the error says, what the learner's line holds, and what the two together mean.
CAUSES = [
    ("^Diverged", "", "diverged", "Your training run diverged. The error says what to try."),
    ("^ShapeError", "", "layer-shapes", "A layer doesn't fit its input. The error says why."),
    (
        "OverflowError",
        "",
        "overflow",
        "A number on this line is too large for Python. See whether you can avoid making it.",
    ),
    (
        "arrays used as indices must be|indices must be integers|only integers, slices",
        "",
        "fractional-index",
        "A position in an array or a list must be a whole number. Divide with `//`, not `/`.",
    ),
    (
        "'(numpy.)?float(64)?' object cannot be interpreted as an integer",
        "",
        "float-for-integer",
        "`range`, and any count or size, takes whole numbers only. `/` always gives a float, and "
        "`//` doesn't. For evenly spaced fractions, use `np.linspace`.",
    ),
    (
        "cannot unpack non-iterable",
        "argmax",
        "argmax-is-flat",
        "`argmax` gives one number, k, counting along the rows. That is row `k // width` and "
        "column `k % width`.",
    ),
    (
        "Cannot interpret .* as a data type",
        "",
        "shape-brackets",
        "A shape is one argument, with brackets of its own: `np.zeros((rows, columns))`.",
    ),
    (
        "TypeError|AxisError",
        r"\b(np|numpy)\.(max|min)\([^(),]+,[^=()]+\)",
        "max-for-maximum",
        "The second argument of `np.max` and `np.min` is an axis. To compare element by element, "
        "use `np.maximum` or `np.minimum`.",
    ),
    (
        "truth value of an (empty )?array",
        r"^(?!.*\b(if|while|and|or|not)\b).*(?<![.\w])(max|min)\(",
        "builtin-on-array",
        "Python's own `max` and `min` compare whole rows, and cannot. Use `x.max()`, `x.min()` or "
        "`np.maximum`.",
    ),
    (
        "truth value of an (empty )?array",
        "",
        "if-on-array",
        "Python needs one True or False here, but comparing an array gives one for every element. "
        "`if`, `and`, `or`, `min` and `max` all work on single numbers only, and a loop over a "
        "table gives whole rows. Work with the array of answers itself: choose with "
        "`np.where`, and join with `&`.",
    ),
    (
        "arrays can be converted to Python scalars",
        "",
        "scalar-function",
        "`int`, `float` and the `math` functions take a single number, and were given an array. "
        "Use `.astype(...)`, or NumPy's function of the same name.",
    ),
    (
        r"ufunc 'bitwise_(and|or)'|operand type\(s\) for [&|]",
        "",
        "comparison-brackets",
        "`&` and `|` are worked out before `<` and `>=`. Put each comparison in its own brackets.",
    ),
    (
        "cannot reshape array",
        "",
        "reshape-size",
        "A reshape must keep the number of elements. Take the lengths from the array's own "
        "`.shape`, or write -1 for one of them.",
    ),
    (
        r"bitwise_xor|operand type\(s\) for \^",
        "",
        "caret-for-power",
        "In Python, `^` is not a power. Write `**`.",
    ),
    (
        "matmul: Input operand|not aligned",
        "",
        "product-shapes",
        "In `a @ b`, the last axis of `a` must be as long as the first axis of `b`. Write down "
        "both shapes: the order may be wrong, or one may need transposing.",
    ),
    (
        "could not (be )?broadcast|non-broadcastable",
        "",
        "broadcast-shapes",
        "Two arrays on this line have shapes that don't line up. Broadcasting compares shapes "
        "from the right, and each pair of lengths must be equal, or one of them 1. To give each "
        "row a number of its own, make those numbers a column with `.reshape(-1, 1)`.",
    ),
    (
        "must have (the )?same (number of dimensions|shape)|must match exactly",
        "",
        "joining-shapes",
        "Arrays can be joined only if they have the same number of axes, and equal lengths along "
        "all but the axis that they are joined on.",
    ),
    (
        "Cannot cast ufunc",
        "",
        "in-place-integers",
        "`+=` and its kin write into the existing array, and an array of integers has no room "
        "for fractions. Make a new array instead: `a = a + ...`.",
    ),
    (
        "AxisError|too many indices|tuple index out of range",
        "",
        "missing-axis",
        "This line uses an axis that the array doesn't have. Axes are counted from 0.",
    ),
    (
        "boolean index did not match",
        "",
        "mask-length",
        "The Trues and Falses in the square brackets must be as many as the things that they "
        "choose from. Were they made from another array?",
    ),
    (
        "IndexError.*out of (bounds|range)",
        "",
        "index-out-of-range",
        "This line reads past the end. With n elements, the positions run from 0 to n - 1.",
    ),
    (
        "UnboundLocalError",
        "",
        "unset-name",
        "This line reads a name that has not been given a value yet, at least for this input.",
    ),
    (
        "NameError",
        r"\bself\.",
        "undefined-name",
        "Python doesn't know this name. If it is something that the object stores, it needs "
        "`self.` in front.",
    ),
    (
        "NameError",
        "",
        "undefined-name",
        "Python doesn't know this name. Check its spelling against your parameters, and that the "
        "cell which defines or imports it has been run.",
    ),
    (
        "object is not callable",
        "",
        "not-a-function",
        "Round brackets after a value try to call it. Write `*` to multiply and `[...]` to index, "
        "and check that no variable has taken a function's name.",
    ),
    (
        "'(builtin_function_or_method|method|function)'",
        "",
        "not-called",
        "A function is used here as if it were its result. Add `()` to call it.",
    ),
    (
        "can't multiply sequence|can only concatenate list|operand type.*'list'|'list' object has",
        "",
        "list-for-array",
        "A Python list doesn't do arithmetic element by element. Wrap it in `np.array(...)`.",
    ),
    (
        r"'(numpy\.)?(int|float)\d*' object is not iterable",
        r"\bfor\b",
        "loop-over-number",
        "`for` goes through a list or an array, and was given one number. To count, write "
        "`range(n)`.",
    ),
    (
        "only integer scalar arrays can be converted|'(list|tuple)' object cannot be interpreted",
        r"\brange\(",
        "range-of-array",
        "`range` takes a count. For the positions in an array, write `range(len(x))`.",
    ),
    (
        "'NoneType'",
        "",
        "none-for-value",
        "Something on this line is `None`. That is what a function with no `return` gives, as do "
        "`.sort()`, `.append()` and `shuffle`, which change things in place.",
    ),
    (
        "zero-size array|of an empty sequence",
        "",
        "empty-selection",
        "This line asks for the largest or smallest of no values at all. Check that your slice or "
        "your condition picks something.",
    ),
    ("MemoryError", "", "out-of-memory", "This line asks for more memory than there is."),
    ("ZeroDivisionError", "", "division-by-zero", "This line divides by zero."),
    ("RecursionError", "", "calls-itself", "Your function calls itself, without end."),
    (
        "AttributeError",
        "",
        "missing-attribute",
        "What stands before the dot has nothing of that name. Check the spelling. If it is `self`, "
        "check that something is stored under that name first.",
    ),
]


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".strip(": ")[:300]


def learners_line(error: BaseException) -> str:
    """The last line outside annlab, NumPy and Python itself that the error passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(LIBRARIES)]
    if not own:
        return ""
    return f"line {own[-1].lineno}, in {own[-1].name}: {own[-1].line}".removesuffix(": ")


def explain(error: BaseException, line: str) -> Finding:
    if isinstance(error, NotImplementedError):
        return Finding(UNATTEMPTED, "Your code still raises `NotImplementedError`.")
    if isinstance(error, OutOfTime):
        return ENDLESS
    if not line and isinstance(error, TypeError) and re.search("argument", str(error)):
        return Finding(
            "wrong-parameters",
            "Your code doesn't take the arguments that the exercise gives it. Keep the `def` line "
            "as it was handed out.",
        )
    for in_error, in_line, name, explanation in CAUSES:
        if re.search(in_error, describe(error)) and re.search(in_line, line.partition(": ")[2]):
            return Finding(name, explanation)
    raised_in = Path(traceback.extract_tb(error.__traceback__)[-1].filename)
    if line and isinstance(error, ValueError | TypeError) and PACKAGE in raised_in.parents:
        return Finding("refused", "annlab can't use what this line gives it. The error says why.")
    return Finding(None, "Your code raised an error.")
