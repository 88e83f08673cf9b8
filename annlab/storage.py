"""Saving and loading networks: a NumPy .npz archive of arrays, with a description in JSON.

Nothing is pickled, so loading a file can't run code from it.
"""

import inspect
import io
import json
import os
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from annlab import models, nn
from annlab.files import write_whole
from annlab.nn.layer import array_slots, settings

FORMAT = 1
MAX_BYTES = 2**31


class BadFile(ValueError):
    """A file that can't be loaded. The message names it and says why."""


def describe(thing: Any) -> Any:
    """A layer, or one of its settings, in a form that JSON can hold."""
    if callable(thing) and hasattr(thing, "__name__"):
        return {"function": thing.__name__}
    if hasattr(thing, "forward"):
        chosen, arguments = settings(thing), inspect.signature(type(thing)).parameters
        if missing := arguments.keys() - {*chosen, "seed"}:
            raise TypeError(
                f"{type(thing).__name__} can't be saved until it keeps its argument "
                f"{missing.pop()} in an attribute of the same name"
            )
        starred = (one.name for one in arguments.values() if one.kind is one.VAR_POSITIONAL)
        inner = chosen.pop(next(starred, "layers"), ())  # *layers, or Reshape's *shape
        return {
            "class": type(thing).__name__,
            "layers": [describe(layer) for layer in inner],
            "settings": {name: describe(value) for name, value in chosen.items()},
        }
    if isinstance(thing, tuple | list | np.ndarray):
        return [describe(item) for item in thing]
    if isinstance(thing, np.generic):
        return thing.item()
    if isinstance(thing, str | int | float | None):
        return thing
    raise TypeError(f"a {type(thing).__name__} can't be saved: only layers and their settings can")


def build(description: Any, known: dict[str, Any]) -> Any:
    if isinstance(description, list):
        return tuple(build(item, known) for item in description)
    if not isinstance(description, dict):
        return description
    name = description.get("class") or description["function"]
    if name not in known:
        raise BadFile(f"it uses {name}, which is not annlab's. Pass it as custom=[{name}]")
    if "function" in description:
        return known[name]
    if not hasattr(known[name], "forward"):
        raise BadFile(f"{name} is not a layer")
    arguments = {key: build(value, known) for key, value in description["settings"].items()}
    return known[name](*build(description["layers"], known), **arguments)


def built_in() -> dict[str, Any]:
    functions = "sigmoid", "sigmoid_grad", "bipolar_sigmoid", "tanh", "relu", "leaky_relu"
    public = {name: getattr(part, name) for part in (nn, models) for name in part.__all__}
    return {
        name: one for name, one in public.items() if name in functions or hasattr(one, "forward")
    }


def ingredients(thing: Any) -> dict[str, Any]:
    """The classes and functions that `thing` is made of, by name."""
    if callable(thing) and hasattr(thing, "__name__"):
        if thing.__name__ == "<lambda>":
            raise TypeError("a lambda has no name to be saved under: define it with def")
        return {thing.__name__: thing}
    if hasattr(thing, "forward"):
        return {type(thing).__name__: type(thing)} | ingredients(list(settings(thing).values()))
    parts = thing if isinstance(thing, tuple | list) else ()
    return {name: found for part in parts for name, found in ingredients(part).items()}


def save(net: Any, path: str | os.PathLike[str]) -> None:
    """Write `net` to exactly this path. An older file there is replaced only by a complete one."""
    if not hasattr(net, "forward"):
        raise TypeError(f"save takes a network and then a path, but was given {net!r} first")
    description, used = describe(net), ingredients(net)
    build(description, used)  # never write what can't be read back
    # A learner's own Dense must not come back as ours.
    custom = sorted(name for name, thing in used.items() if built_in().get(name) is not thing)
    header = {"format": FORMAT, "network": description, "custom": custom}
    slots = enumerate(array_slots(net))
    arrays: dict[str, Any] = {f"{i}.{slot[1]}": np.asarray(getattr(*slot)) for i, slot in slots}
    file = io.BytesIO()
    np.savez(file, annlab=np.array(json.dumps(header)), **arrays)
    write_whole(Path(path).expanduser(), file.getvalue())


def read(file: io.BufferedReader, custom: Iterable[Any]) -> Any:
    with zipfile.ZipFile(file) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise BadFile("it unpacks to more than 2 GB")
    file.seek(0)
    with np.load(file, allow_pickle=False) as arrays:
        if "annlab" not in arrays:
            raise BadFile("it is an archive, but not one that ann.save wrote")
        header = json.loads(str(arrays["annlab"]))
        if header["format"] != FORMAT:
            raise BadFile(f"it has format {header['format']}, from a newer annlab: upgrade")
        ours = {name: thing for name, thing in built_in().items() if name not in header["custom"]}
        net = build(header["network"], ours | {thing.__name__: thing for thing in custom})
        for i, (layer, name) in enumerate(array_slots(net)):
            setattr(layer, name, arrays[f"{i}.{name}"])
    return net


def load(path: str | os.PathLike[str], custom: Iterable[Any] = ()) -> Any:
    """Read a network back. List any layer classes or functions of your own in `custom`."""
    damage = zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError
    with Path(path).expanduser().open("rb") as file:
        try:
            return read(file, custom)
        except BadFile as error:
            raise BadFile(f"can't load {path}: {error}") from None
        except (*damage, ValueError, KeyError, TypeError, AttributeError) as error:
            raise BadFile(
                f"can't load {path}: it is damaged, or is not an annlab network ({error})"
            ) from None
