"""Packages that a test can do without, unless ANNLAB_REQUIRE_ALL is set."""

import os
from importlib import import_module

import pytest


def optional(name):
    return (
        import_module(name) if os.environ.get("ANNLAB_REQUIRE_ALL") else pytest.importorskip(name)
    )
