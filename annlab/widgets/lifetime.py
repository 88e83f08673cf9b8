"""Closing a cell's old panels when the cell is run again.

ipywidgets keeps every widget alive until it is closed, even one that is no longer on the screen.
"""

from collections.abc import Callable

from IPython.core.getipython import get_ipython

# For each cell: the run of it that made panels, and how to close them.
made_by: dict[str, tuple[str, list[Callable[[], None]]]] = {}


def close_on_rerun(close: Callable[[], None]) -> None:
    request = getattr(get_ipython(), "parent_header", None)
    if not request or "code" not in request["content"]:
        return  # no cell is running
    cell = request["metadata"].get("cellId") or request["content"]["code"]
    run = request["header"]["msg_id"]
    earlier_run, closers = made_by.get(cell, (run, []))
    while earlier_run != run and closers:
        closers.pop()()
    made_by[cell] = run, [*closers, close]
