"""Slider to pixels, beside `interact` with inline matplotlib; and frames a second in Play.

python -m benchmarks.widgets [PANEL ...]
"""

import statistics
import sys
import tempfile
from pathlib import Path

from annlab import widgets
from tests.lab import start_lab

# The usual way to show the panel's own still picture: a new figure, through the inline backend.
INTERACT = """
%matplotlib inline
import ipywidgets, matplotlib.figure

twin = panel = ann.widgets.{name}()
{setup}
control = next(c for c in twin.controls if isinstance(c, ipywidgets.FloatSlider))
control.unobserve_all("value")

@ipywidgets.interact(value=ipywidgets.FloatSlider(
    control.value, min=control.min, max=control.max, step=control.step))
def show(value):
    control.value = value
    twin.changed(control)
    figure = twin.figure()
    figure.__class__ = matplotlib.figure.Figure  # at the default resolution, not our doubled one
    display(figure)
"""

# From a key press on the slider to the start of the first screen refresh with the new picture.
LATENCY = """async (output) => {
  const handle = output.querySelector("[role=slider]");
  const times = [];
  const atLeftEnd = handle.ariaValueNow === handle.ariaValueMin;
  for (let i = 0; i < 25; i++) {
    await new Promise((done) => setTimeout(done, 120 + 17 * Math.random()));
    const drawn = new Promise((done, fail) => {
      setTimeout(fail, 10000, "the picture did not change");
      const watcher = new MutationObserver(async (changes) => {
        const image = changes.flatMap((c) => [...c.addedNodes])
          .map((node) => (node.tagName === "IMG" ? node : node.querySelector?.("img")))
          .find(Boolean);
        if (!image && !changes.some((c) => c.attributeName)) return;
        watcher.disconnect();
        await image?.decode();
        requestAnimationFrame(done);
      });
      watcher.observe(output, { subtree: true, childList: true, attributeFilter: ["data-serial"] });
    });
    const start = performance.now();
    const key = (i + atLeftEnd) % 2 ? "ArrowRight" : "ArrowLeft";
    handle.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
    await drawn;
    times.push(performance.now() - start);
  }
  return times.slice(5);
}"""

# Screen refreshes that show a new frame, over three seconds or until Play has finished.
FRAMES = """async (canvas) => {
  let [count, last] = [0, canvas.dataset.serial];
  const start = performance.now();
  const panel = canvas.closest(".annlab-panel");
  const finished = () => count && !panel.textContent.includes("Pause");
  while (performance.now() - start < 3000 && !finished()) {
    await new Promise(requestAnimationFrame);
    count += canvas.dataset.serial !== last;
    last = canvas.dataset.serial;
  }
  return (1000 * count) / (performance.now() - start);
}"""

# The heaviest thing that each panel can be asked to play.
HEAVIEST = {
    "Synapses": "panel.excitation.value = panel.inhibition.value = 1000; panel.wait(100)",
    "PerceptronTrainer": "panel.points.value = 'Penguins'; panel.speed.value = 60",
    "DeltaDescent": "panel.steps = 40",
    "WidthAndDepth": "panel.depth.value, panel.width.value = 6, 32",
}


LARGEST_PLAYGROUND = """
panel.depth.value, panel.classes.value, panel.share.value, panel.batch.value = 6, 5, 90, 1
for control in [*panel.widths, *panel.features.values()]:
    control.value = control.options[-1] if hasattr(control, "options") else True
"""


def measure(lab, name, setup="", label=""):
    setup = setup or HEAVIEST.get(name, "")
    page = lab.run(
        f"import annlab as ann\npanel = ann.widgets.{name}()\n{setup}\npanel",
        INTERACT.format(name=name, setup=setup),
        height=2300 if name == "Playground" else 1500,
    )
    page.locator(".widget-interact img").wait_for()
    ours, theirs = (
        statistics.median(page.locator(output).evaluate(LATENCY))
        for output in (".annlab-panel", ".widget-interact")
    )
    fps, play = "", page.get_by_role("button", name="Play", exact=True)
    if play.count():
        play.click()
        fps = f"{page.locator('.annlab-canvas').evaluate(FRAMES):.0f}"
    lab.close_windows()
    print(
        f"| {name}{label} | {ours:.0f} | {theirs:.0f} | {theirs / ours:.1f}x | {fps} |", flush=True
    )


if __name__ == "__main__":
    without_sliders = {"Panel", "Pointer", "Broadcasting"}
    print("| Panel | annlab, ms | `interact`, ms | Ratio | Play, frames a second |\n|-|-|-|-|-|")
    with tempfile.TemporaryDirectory() as scratch, start_lab(Path(scratch)) as lab:
        for name in sys.argv[1:] or sorted(set(widgets.__all__) - without_sliders):
            measure(lab, name)
            if name == "Playground":
                measure(lab, name, LARGEST_PLAYGROUND, ", 6 layers of 8, batches of 1")
