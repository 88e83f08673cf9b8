"""Saving and loading models: a NumPy .npz archive of arrays, with a description in JSON.

Nothing is pickled, so loading a file can't run code from it. A *part* is anything that has
`forward` or `state_names`, or is a dataclass. It is stored as its class's name, the arguments that
would make it again, which may be parts too, and the arrays that it has learned.
"""

import dataclasses
import io
import json
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from annlab import models, neurons, nn
from annlab.datasets.dataset import Dataset
from annlab.datasets.own_images import ImagePreparation
from annlab.datasets.preparation import Categories, Numbers, TablePreparation
from annlab.files import write_whole
from annlab.nn.layer import arguments_of, array_slots, settings

FORMATS = 1, 2  # 1 holds layers only, and is written whenever that is enough
PREPARATIONS = TablePreparation, Numbers, Categories, ImagePreparation
MAX_BYTES = 2**31


class BadFile(ValueError):
    """A file that can't be loaded. The message names it and says why."""


def is_part(thing: Any) -> bool:
    marked = hasattr(thing, "forward") or hasattr(thing, "state_names")
    return marked or dataclasses.is_dataclass(thing)


def is_function(thing: Any) -> bool:
    return callable(thing) and hasattr(thing, "__name__")


def contents(thing: Any) -> Iterator[Any]:
    """Every part and function that `thing` is made of, beginning with itself."""
    if is_function(thing):
        yield thing
    elif is_part(thing):
        yield thing
        yield from contents(list(settings(thing).values()))
    elif isinstance(thing, tuple | list):
        for item in thing:
            yield from contents(item)


def all_slots(model: Any) -> list[tuple[Any, str]]:
    """Where each array is: first those of the model's layers, then those of its other parts."""
    slots = array_slots(model)
    seen = {(id(owner), name) for owner, name in slots}
    for part in contents(model):
        for owner, name in () if is_function(part) else array_slots(part):
            if (id(owner), name) not in seen:
                seen.add((id(owner), name))
                slots.append((owner, name))
    return slots


def describe(thing: Any) -> Any:
    """A part, or one of its settings, in a form that JSON can hold."""
    if is_function(thing):
        return {"function": thing.__name__}
    if is_part(thing):
        chosen, arguments = settings(thing), arguments_of(type(thing))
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
    raise TypeError(f"a {type(thing).__name__} can't be saved: only models and their settings can")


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
    if not is_part(known[name]):
        raise BadFile(f"{name} is not a layer or a model")
    arguments = {key: build(value, known) for key, value in description["settings"].items()}
    return known[name](*build(description["layers"], known), **arguments)


def built_in() -> dict[str, Any]:
    functions = "sigmoid", "sigmoid_grad", "bipolar_sigmoid", "tanh", "relu", "leaky_relu"
    public = {name: getattr(part, name) for part in (nn, models, neurons) for name in part.__all__}
    public |= {kind.__name__: kind for kind in PREPARATIONS}
    return {name: one for name, one in public.items() if name in functions or is_part(one)}


def ingredients(thing: Any) -> dict[str, Any]:
    """The classes and functions that `thing` is made of, by name."""
    kinds = [one if is_function(one) else type(one) for one in contents(thing)]
    if any(kind.__name__ == "<lambda>" for kind in kinds):
        raise TypeError("a lambda has no name to be saved under: define it with def")
    return {kind.__name__: kind for kind in kinds}


def learned(owner: Any, name: str) -> Any:
    array = np.asarray(getattr(owner, name, None))
    if array.dtype.hasobject:
        raise ValueError(
            f"{type(owner).__name__} can't be saved until its {name} is an array: fit it first"
        )
    return array


def save(net: Any, path: str | os.PathLike[str]) -> None:
    """Write a network or another model to exactly this path.

    An older file there is replaced only by a complete one.
    """
    if isinstance(net, Dataset):
        raise TypeError("a data set can't be saved. Save ann.Predictor(net, data.preparation)")
    if not is_part(net) or is_function(net):
        raise TypeError(f"save takes a model and then a path, but was given {net!r} first")
    description, used = describe(net), ingredients(net)
    build(description, used)  # never write what can't be read back
    # A learner's own Dense must not come back as ours.
    custom = sorted(name for name, thing in used.items() if built_in().get(name) is not thing)
    slots = all_slots(net)
    only_layers = all(is_function(one) or hasattr(one, "forward") for one in contents(net))
    version = 1 if only_layers and len(slots) == len(array_slots(net)) else 2
    header = {"format": version, "network": description, "custom": custom}
    arrays = {f"{i}.{name}": learned(owner, name) for i, (owner, name) in enumerate(slots)}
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
        if header["format"] not in FORMATS:
            raise BadFile(f"it has format {header['format']}, from a newer annlab: upgrade")
        ours = {name: thing for name, thing in built_in().items() if name not in header["custom"]}
        net = build(header["network"], ours | {thing.__name__: thing for thing in custom})
        slots = array_slots(net) if header["format"] == 1 else all_slots(net)
        for i, (owner, name) in enumerate(slots):
            setattr(owner, name, arrays[f"{i}.{name}"])
    return net


def load(path: str | os.PathLike[str], custom: Iterable[Any] = ()) -> Any:
    """Read a model back. List any layer classes or functions of your own in `custom`."""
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
