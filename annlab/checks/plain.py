"""Plain data as JSON: numbers, text, lists, tuples, dictionaries and arrays of numbers.

Unlike a pickle, reading it runs no code, so it is safe to take from a student's process.
"""

import base64
import json
from typing import Any

import numpy as np

from annlab.checks.observe import Observation, Outcome, Probe
from annlab.checks.verdict import Finding

MAX_TEXT = 1000


def tagged(thing: Any) -> Any:
    """JSON has only lists. Every other container becomes an object whose key says what it was."""
    if isinstance(thing, np.ndarray | np.generic) and thing.dtype.kind in "biuf":
        kind = "array" if isinstance(thing, np.ndarray) else "scalar"
        return {kind: [thing.dtype.str, thing.shape, base64.b64encode(thing.tobytes()).decode()]}
    if isinstance(thing, str | int | float | None):
        return thing
    if isinstance(thing, list):
        return [tagged(item) for item in thing]
    if isinstance(thing, tuple):
        return {"tuple": [tagged(item) for item in thing]}
    if isinstance(thing, dict):
        return {"dict": [[tagged(key), tagged(value)] for key, value in thing.items()]}
    raise TypeError(
        f"a {type(thing).__name__} is not plain data: use numbers, text, lists, tuples, "
        "dictionaries and arrays of numbers"
    )


def untagged(thing: dict[str, Any]) -> Any:
    ((kind, content),) = thing.items()
    if kind in ("tuple", "dict"):
        return tuple(content) if kind == "tuple" else dict(content)
    dtype, shape, data = content
    if np.dtype(dtype).kind not in "biuf":
        raise ValueError(f"{dtype} is no kind of number")
    array = np.frombuffer(bytearray(base64.b64decode(data)), dtype).reshape(shape)
    return array if kind == "array" else array[()]


def dumps(thing: Any) -> bytes:
    return json.dumps(tagged(thing), separators=(",", ":")).encode()


def loads(data: bytes) -> Any:
    return json.loads(data, object_hook=untagged)


def text(value: Any) -> str:
    """`value` if it is text, cut short, and without what can't be written to a file."""
    if not isinstance(value, str):
        raise TypeError("text was expected")
    return value[:MAX_TEXT].encode(errors="replace").decode().replace("\0", "")


def finding(value: Any) -> Finding | None:
    return (
        Finding(value[0] if value[0] is None else text(value[0]), text(value[1])) if value else None
    )


def outcome(fields: Any) -> Outcome:
    values, failure, error, line, printed, changed = fields
    return Outcome(
        tuple(np.asarray(value, dtype=float) for value in values),
        finding(failure),
        text(error),
        text(line),
        text(printed),
        tuple(int(position) for position in changed),
    )


def observation(fields: Any, probe: Probe) -> Observation:
    """Read back an observation. Raises ValueError unless `probe` could have made it."""
    outcomes, refusal, letters, blank, borrowed, unread = fields
    seen = Observation(
        [outcome(one) for one in outcomes],
        finding(refusal),
        text(letters),
        bool(blank),
        text(borrowed),
        [text(name) for name in unread],
    )
    inputs = {"code": probe.inputs, "numbers": [()], "letters": []}[probe.expects]
    for args, one in () if seen.refusal else zip(inputs, seen.outcomes, strict=True):
        parts = 0 if one.failure else len(probe.parts) or 1
        if len(one.values) != parts or not set(one.changed) <= set(range(len(args))):
            raise ValueError("the outcome doesn't fit its input")
    return seen
