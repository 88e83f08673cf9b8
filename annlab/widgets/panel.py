"""The foundation of every live panel: controls above a picture that follows them."""

import traceback
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import ipywidgets

from annlab.plots.chart import Picture
from annlab.plots.figure import Figure, to_figure
from annlab.widgets.canvas import Canvas, encode
from annlab.widgets.lifetime import close_on_rerun

NEW_ROW = None  # among a panel's controls, this starts another row


class Pointer(NamedTuple):
    """A press, drag or release on chart number `chart`, in that chart's own units."""

    kind: Literal["down", "drag", "up"]
    chart: int
    x: float
    y: float


class Panel(ipywidgets.VBox):  # type: ignore[misc]
    """A subclass makes its controls, passes them to `__init__`, and writes `draw`.

    The other hooks are optional. The picture is drawn again after each of them, and a subclass
    that has a `step` gets Play and Step buttons.
    """

    def draw(self) -> Picture:
        raise NotImplementedError

    def restart(self) -> None:
        """Set up whatever the controls don't hold. Called at the start, and by Reset."""

    def changed(self, control: ipywidgets.ValueWidget) -> None:
        """A control has been moved."""

    def point(self, pointer: Pointer) -> None:
        """A chart that has a `pointer` was clicked or dragged on."""

    def step(self) -> None:
        """Move on by one step."""

    def tick(self, seconds: float) -> None:
        """Play has run for `seconds` more. Keep the work to about 8 ms."""
        self.step()

    def __init__(self, *controls: ipywidgets.DOMWidget) -> None:
        self.canvas = Canvas()
        self.error = ""
        self.reacting = False
        self.initial = {c: c.value for c in controls if isinstance(c, ipywidgets.ValueWidget)}
        self.play_button = self.button("Play", self.toggle)
        buttons = [self.play_button, self.button("Step", self.single_step)]
        if type(self).step is Panel.step:
            while buttons:
                close(buttons.pop())
        buttons = [c for c in controls if isinstance(c, ipywidgets.Button)] + buttons
        buttons.append(self.button("Reset", self.reset))
        self.controls = [*self.initial, *buttons]
        rows: list[list[ipywidgets.DOMWidget]] = [[]]
        for control in controls:
            if control is NEW_ROW:
                rows.append([])
            elif control not in buttons:
                rows[-1].append(control)
        rows[-1].append(bar(buttons))  # they wrap as one
        super().__init__([*map(bar, rows), self.canvas])
        self.add_class("annlab-panel")
        close_on_rerun(self.close)
        self.restart()
        self.canvas.frame = encode(self.draw()) | {"serial": 0, "error": ""}
        for control in self.initial:
            control.observe(lambda change: self.react(self.changed, change.owner), "value")
        self.canvas.on_msg(lambda _, message, buffers: self.receive(message))

    def button(self, label: str, action: Callable[[], None]) -> ipywidgets.Button:
        button = ipywidgets.Button(description=label)
        button.on_click(lambda _: self.react(action))
        return button

    @property
    def playing(self) -> bool:
        return bool(self.canvas.playing)

    def play(self) -> None:
        self.canvas.playing, self.play_button.description = True, "Pause"

    def pause(self) -> None:
        self.canvas.playing, self.play_button.description = False, "Play"

    def toggle(self) -> None:
        self.pause() if self.playing else self.play()

    def single_step(self) -> None:
        self.pause()
        self.step()

    def reset(self) -> None:
        self.pause()
        for control, value in self.initial.items():
            control.value = value
        self.restart()

    def receive(self, message: dict[str, Any]) -> None:
        """Every message from the browser is answered with a frame, which lets it send the next."""
        reply = {"type": message["type"], "view": message["view"]}
        if message["type"] == "pointer":
            pointer = Pointer(*(message[field] for field in Pointer._fields))
            self.error = "" if pointer.kind == "down" else self.error
            earlier = [pointer._replace(x=x, y=y) for x, y in message.get("earlier", ())]
            self.react(self.follow, *earlier, pointer, reply=reply)
        else:
            self.react(lambda: self.tick(message["seconds"]) if self.playing else None, reply=reply)

    def follow(self, *path: Pointer) -> None:
        for pointer in path:
            self.point(pointer)

    def react(self, action: Callable[..., None], *args: object, reply: object = None) -> None:
        """Do something, then draw. A notebook hides errors in callbacks, so show them here."""
        if self.reacting:  # the action moved a control, and will draw when it has finished
            return
        self.reacting = True
        frame = self.canvas.frame
        try:
            action(*args)
            frame = encode(self.draw())
            if not reply:  # a tick or a drag that was already on its way must not wipe an error
                self.error = ""
        except Exception as error:
            self.pause()
            where = traceback.extract_tb(error.__traceback__)[-1]
            self.error = f"{type(error).__name__}: {error}\nin {where.name}: {where.line}"
        finally:
            self.reacting = False
            serial = self.canvas.frame["serial"] + 1
            self.canvas.frame = frame | {"serial": serial, "error": self.error, "reply": reply}

    def figure(self) -> Figure:
        """The panel's picture as it is now, as a matplotlib figure."""
        return to_figure(self.draw())

    def close(self) -> None:
        for child in self.children if self.comm else ():
            close(child)
        if self.comm:
            self.layout.close()
        super().close()

    def _repr_mimebundle_(self, **kwargs: object) -> tuple[dict[str, Any], dict[str, Any]]:
        """The live panel, with a still picture for readers that have no kernel."""
        still, metadata = self.figure()._repr_mimebundle_()
        live = super()._repr_mimebundle_(**kwargs) if self.comm else {}
        return live | still, metadata

    def __repr__(self) -> str:
        return f"<{type(self).__name__} panel>"


def bar(controls: list[ipywidgets.DOMWidget]) -> ipywidgets.Box:
    return ipywidgets.Box(controls).add_class("annlab-controls")


def close(widget: ipywidgets.Widget) -> None:
    """A widget's children, layout and style are widgets too, and don't close with it."""
    styling = [getattr(widget, name) for name in ("layout", "style") if hasattr(widget, name)]
    for part in *getattr(widget, "children", ()), *styling:
        close(part)
    widget.close()
