"""Labelled controls."""

from collections.abc import Iterable
from typing import Any

import ipywidgets


class Slider(ipywidgets.FloatSlider):  # type: ignore[misc]
    """A slider that Python can move while the user drags on a picture.

    The browser sends such a value back if it rounds it differently, as 1.4500000000000002. By then
    the drag may have gone further, so that echo must not count as a move.
    """

    value: Any
    sent: tuple[float, ...] = ()

    def snap(self, value: float) -> None:
        """Move to the step that is nearest to `value`."""
        before, self.value = self.value, round(round(value / self.step) * self.step, 10)
        if self.value != before:
            self.sent = (*self.sent[-200:], self.value)

    def set_state(self, sync_data: dict[str, Any]) -> None:
        if "value" in sync_data:
            for i, value in enumerate([*self.sent, self.value]):
                if 0 < abs(sync_data["value"] - value) < 1e-6 * self.step:
                    self.sent = self.sent[i + 1 :]
                    return
            self.sent = ()
        super().set_state(sync_data)


def slider(label: str, low: float, high: float, value: float, step: float) -> Slider:
    decimals = len(f"{step:g}".partition(".")[2])
    return Slider(
        value, min=low, max=high, step=step, description=label, readout_format=f".{decimals}f"
    )


def menu(label: str, options: Iterable[object], value: object = None) -> ipywidgets.Dropdown:
    options = list(options)
    chosen = options[0] if value is None else value
    return ipywidgets.Dropdown(options=options, value=chosen, description=label)


def checkbox(label: str, value: bool = False) -> ipywidgets.Checkbox:
    return ipywidgets.Checkbox(value, description=label, indent=False)
