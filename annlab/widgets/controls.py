"""Labelled controls."""

from collections.abc import Iterable

import ipywidgets


def slider(
    label: str, low: float, high: float, value: float, step: float
) -> ipywidgets.FloatSlider:
    decimals = len(f"{step:g}".partition(".")[2])
    return ipywidgets.FloatSlider(
        value, min=low, max=high, step=step, description=label, readout_format=f".{decimals}f"
    )


def menu(label: str, options: Iterable[object], value: object = None) -> ipywidgets.Dropdown:
    options = list(options)
    chosen = options[0] if value is None else value
    return ipywidgets.Dropdown(options=options, value=chosen, description=label)


def snap(control: ipywidgets.FloatSlider, value: float) -> None:
    """Move a slider to the step that is nearest to `value`."""
    control.value = round(round(value / control.step) * control.step, 10)


def checkbox(label: str, value: bool = False) -> ipywidgets.Checkbox:
    return ipywidgets.Checkbox(value, description=label, indent=False)
