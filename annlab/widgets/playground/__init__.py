"""The playground: `experiment` trains, `charts` draws, and `panel` joins them to the controls."""

from annlab.widgets.playground.panel import Playground

__all__ = ["Playground"]
