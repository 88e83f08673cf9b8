"""The API reference: a page for each public package, with an entry for each of its names."""

import inspect
import re
from collections.abc import Callable
from functools import cached_property
from importlib import import_module

import annlab as ann
from annlab.nn.layer import arguments_of

PROPERTY = property, cached_property


def public_names() -> dict[str, list[str]]:
    """Each module's names. Those that `annlab` only repeats are listed under their package."""
    packages = {f"annlab.{name}": getattr(ann, name).__all__ for name in sorted(ann.PACKAGES)}
    repeated = {name for module in packages for name in packages[module] if is_short(module, name)}
    return {"annlab": sorted(set(dir(ann)) - repeated - set(ann.PACKAGES))} | packages


def is_short(module: str, name: str) -> bool:
    """Whether it can be written `ann.name`, with no package between."""
    return getattr(ann, name, None) is getattr(import_module(module), name)


def is_public(cls: type) -> bool:
    return any(cls.__name__ in getattr(ann, package).__all__ for package in ann.PACKAGES)


def members(cls: type) -> dict[str, object]:
    """Its methods and properties, less those that the entry of a public base class covers."""
    bases = [base for base in cls.__mro__[1:] if is_public(base)]
    return {
        name: getattr(cls, name)
        for owner in cls.__mro__
        if owner.__module__.startswith("annlab.") and not any(issubclass(b, owner) for b in bases)
        for name, member in vars(owner).items()
        if not name.startswith("_")
        and (inspect.isroutine(member) or isinstance(member, PROPERTY))
        and (member.__doc__ or not any(hasattr(base, name) for base in bases))
    }


def parameters(function: Callable[..., object]) -> str:
    """As a call is written: with no types or `self`, and with a default function by its name."""
    if inspect.isclass(function) and issubclass(function, Exception):
        return ""  # it is caught, not called
    plain = [
        p.replace(annotation=p.empty) for p in arguments_of(function).values() if p.name != "self"
    ]
    text = str(inspect.Signature(plain)).replace("<factory>", "...")
    return re.sub(r"<function (\S+) at \w+>", r"\1", text)


def block(kind: str, title: str, *paragraphs: str) -> str:
    fence = "`" * (5 if kind == "class" else 4)  # longer than any fence inside it
    return "\n\n".join([f"{fence}{{py:{kind}}} {title}", *paragraphs, fence])


def entry(name: str, thing: object, kind: str = "function") -> str:
    text = inspect.cleandoc(thing.__doc__ or "")
    text = re.sub(r"(?m)^(\w+)  +(?=[\w\"])", r"- `\1`: ", text)  # arguments, set out in columns
    if isinstance(thing, PROPERTY):
        return block("attribute", name, text)
    if not callable(thing):
        return block("data", name)  # without its value, which may hold the answers
    if not inspect.isclass(thing):
        return block(kind, name + parameters(thing), text)
    bases = [base.__name__ for base in thing.__mro__[1:] if is_public(base)]
    kinship = [f"A kind of {{py:class}}`.{base}`." for base in bases[:1]]
    inside = [entry(*member, kind="method") for member in members(thing).items()]
    return block("class", name + parameters(thing), text, *kinship, *inside)


def page(module: str, names: list[str]) -> str:
    """The module's page. Its docstrings go in as they are, since they are Markdown."""
    home = import_module(module)
    prefix = "ann" if is_short(module, names[0]) else module.replace("annlab", "ann")
    parts = [
        f"# {module}",
        block("module", module),
        inspect.cleandoc(home.__doc__ or ""),
        f"After `import annlab as ann`, write `{prefix}.{names[0]}` and so on.",
        *(entry(name, getattr(home, name)) for name in sorted(names, key=str.lower)),
    ]
    return "\n\n".join(parts) + "\n"
