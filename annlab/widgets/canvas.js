// Shows the frames that Python sends, and reports the pointer and the passing of time.
// It follows paint.js in one module, and knows nothing about any particular panel.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
const clamp = (fraction) => Math.min(1, Math.max(0, fraction));

function element(parent, tag, className, attributes = {}) {
  const child = parent.appendChild(Object.assign(document.createElement(tag), { className }));
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
  return child;
}

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// Reports presses and drags on `view.canvas`, by mouse, finger or keyboard, as fractions of the box.
// On a chart that follows hovering, every move inside the box counts as a drag.
function listen(view, report, repaint) {
  const { canvas } = view;
  const onPointer = (kind) => (event) => {
    if (!view.box) return;
    const { left, top, width, height } = view.box;
    const locate = (move) => [(move.offsetX - left) / width, 1 - (move.offsetY - top) / height];
    const inside = view.chart.pointer && locate(event).every((f) => f === clamp(f));
    if (kind === "down") {
      if (!inside || event.button) return;
      canvas.setPointerCapture(event.pointerId);
      view.cursor = null;
    }
    const hovering = kind === "drag" && inside && view.chart.follows === "hover";
    if (!hovering && !canvas.hasPointerCapture(event.pointerId)) return;
    // A busy browser merges several moves into one event.
    const moves = view.chart.follows === "stroke" ? event.getCoalescedEvents?.() : null;
    for (const move of moves?.length ? moves : [event]) report(kind, locate(move).map(clamp));
  };
  canvas.addEventListener("pointerdown", onPointer("down"));
  canvas.addEventListener("pointermove", onPointer("drag"));
  canvas.addEventListener("pointerup", onPointer("up"));
  canvas.addEventListener("pointercancel", onPointer("up"));
  canvas.addEventListener("keydown", (event) => {
    const [arrow, press] = [ARROWS[event.key], ["Enter", " "].includes(event.key)];
    if (!view.chart.pointer || !(arrow || (press && !event.shiftKey))) return;
    event.preventDefault();
    event.stopPropagation();
    const from = view.cursor ?? [0.5, 0.5];
    view.cursor = from.map((f, axis) => clamp(f + (arrow?.[axis] ?? 0) / 40));
    if (press || event.shiftKey) {
      report("down", from);
      if (arrow) report("drag", view.cursor);
      report("up", view.cursor);
    } else if (view.chart.follows === "hover") report("drag", view.cursor);
    repaint();
  });
  canvas.addEventListener("blur", () => {
    view.cursor = null;
    repaint();
  });
}

// ipywidgets leaves a slider's handle without a name, so a screen reader couldn't announce it.
function nameSliders(panel) {
  for (const slider of panel?.querySelectorAll(".widget-slider") ?? []) {
    const name = slider.querySelector("label").textContent;
    for (const part of slider.querySelectorAll("[role=slider], .widget-readout")) {
      part.setAttribute("aria-label", name);
      part.setAttribute("data-lm-suppress-shortcuts", "true");
    }
  }
}

function render({ model, el }) {
  const root = element(el, "div", "annlab-canvas");
  const row = element(root, "div", "annlab-charts", { role: "group" });
  const caption = element(root, "p", "annlab-caption", { role: "status" });
  const error = element(root, "pre", "annlab-error", { role: "alert" });
  const views = [];
  const id = Math.random();
  const unanswered = { tick: 0, pointer: 0 };
  let heldDrag = null;

  function send(message) {
    unanswered[message.type] += 1;
    model.send({ ...message, view: id });
  }

  // While Python is busy with one position of a drag, only the newest of the rest is kept.
  // A stroke must lose none, so its `earlier` points travel with the newest.
  function report(index, kind, at) {
    const { xlim, ylim, follows } = views[index].chart;
    const [x, y] = [xlim, ylim].map(([low, high], axis) => low + at[axis] * (high - low));
    const message = { type: "pointer", kind, chart: index, x, y };
    if (kind === "drag" && heldDrag?.chart === index && follows === "stroke") {
      message.earlier = [...(heldDrag.earlier ?? []), [heldDrag.x, heldDrag.y]];
    }
    if (kind === "drag" && unanswered.pointer) return void (heldDrag = message);
    if (heldDrag && kind !== "drag") send(heldDrag);
    heldDrag = null;
    send(message);
  }

  function paint() {
    const frame = model.get("frame");
    const { buffer, byteOffset, byteLength } = frame.blob;
    const blob = buffer.slice(byteOffset, byteOffset + byteLength);
    const style = getComputedStyle(root);
    const theme = { ink: style.color, paper: style.backgroundColor };
    while (views.length > frame.charts.length) views.pop().canvas.remove();
    frame.charts.forEach((chart, index) => {
      if (!views[index]) {
        views[index] = { canvas: element(row, "canvas", "") };
        listen(views[index], (kind, at) => report(index, kind, at), paint);
      }
      const { canvas } = Object.assign(views[index], { chart });
      const height = chart.height ?? frame.height;
      const setup = JSON.stringify([chart.width, height, chart.pointer, chart.title]);
      if (views[index].setup === setup) return;
      views[index].setup = setup;
      canvas.style.flex = `${chart.width} 1 ${230 * chart.width}px`;
      canvas.style.height = `${height}px`;
      const keys = "Arrow keys move a cursor, Enter clicks, and Shift with an arrow drags.";
      const help = chart.pointer && `${chart.pointer} ${keys}`;
      Object.assign(canvas, { title: help, tabIndex: help ? 0 : -1 });
      canvas.setAttribute("role", help ? "application" : "img");
      canvas.setAttribute("aria-label", help || chart.title || frame.alt);
      canvas.toggleAttribute("data-lm-suppress-shortcuts", Boolean(help));
    });
    for (const view of views) {
      view.box = paintChart(view.canvas, view.chart, blob, (name) => theme[name] ?? name, view.cursor);
    }
    row.setAttribute("aria-label", frame.alt);
    caption.setAttribute("aria-live", model.get("playing") ? "off" : "polite");
    setText(caption, frame.caption);
    setText(error, frame.error);
    root.dataset.serial = frame.serial;
  }

  function onFrame() {
    const { reply } = model.get("frame");
    if (reply?.view === id) unanswered[reply.type] -= 1;
    if (heldDrag && !unanswered.pointer) {
      send(heldDrag);
      heldDrag = null;
    }
    paint();
  }

  // The browser paces Play, so it stops when the panel is hidden or removed, or the kernel is busy.
  let [visible, request, lastTick] = [true, 0, 0];
  function pace() {
    request = model.get("playing") && visible ? requestAnimationFrame(pace) : 0;
    if (!request || unanswered.tick >= 3) return;
    // Not the frame's own timestamp, which can lie before the moment that Play was pressed.
    const now = performance.now();
    send({ type: "tick", seconds: Math.min(0.1, (now - lastTick) / 1000) });
    lastTick = now;
  }
  function wake() {
    cancelAnimationFrame(request);
    lastTick = performance.now();
    request = requestAnimationFrame(pace);
  }

  const sight = new IntersectionObserver((entries) => {
    visible = entries.at(-1).isIntersecting;
    nameSliders(el.closest(".annlab-panel"));
    wake();
  });
  const resizing = new ResizeObserver(paint);
  const theming = new MutationObserver(() => requestAnimationFrame(paint));
  sight.observe(root);
  resizing.observe(row);
  theming.observe(document.body, { attributeFilter: ["data-jp-theme-name", "class"] });
  model.on("change:frame", onFrame);
  model.on("change:playing", wake);
  paint();

  return () => {
    visible = false;
    cancelAnimationFrame(request);
    for (const observer of [sight, resizing, theming]) observer.disconnect();
    model.off("change:frame", onFrame);
    model.off("change:playing", wake);
  };
}

export default { render };
