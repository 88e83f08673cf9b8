// Paints one chart, as plots/chart.py describes it, on a <canvas>.

const FONT = 'system-ui, -apple-system, "Segoe UI", sans-serif';
const CORNERS = {
  triangle: [[0, -1.15], [1.1, 0.85], [-1.1, 0.85]],
  square: [[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
  diamond: [[0, -1.25], [1.25, 0], [0, 1.25], [-1.25, 0]],
};

function write(pen, text, x, y, colour, size = 12, align = "center", weight = "") {
  Object.assign(pen, { font: `${weight} ${size}px ${FONT}`, fillStyle: colour, textAlign: align });
  pen.fillText(text, x, y);
}

function trace(pen, points) {
  let down = false;
  for (const [x, y] of points) {
    const finite = Number.isFinite(x + y);
    if (finite) down ? pen.lineTo(x, y) : pen.moveTo(x, y);
    down = finite;
  }
}

// Each is given the mark's points in pixels, and a function from colour names to CSS colours.
const PAINTERS = {
  line(pen, mark, points, colour) {
    Object.assign(pen, { strokeStyle: colour(mark.colour), lineWidth: mark.width });
    pen.setLineDash(mark.dashed ? [6, 4] : []);
    trace(pen, points);
    if (mark.arrow && points.length > 1) {
      const [[x0, y0], [x, y]] = points.slice(-2);
      const heading = Math.atan2(y - y0, x - x0);
      const barb = (turn) => [x - 9 * Math.cos(heading + turn), y - 9 * Math.sin(heading + turn)];
      if (x !== x0 || y !== y0) trace(pen, [barb(0.45), [x, y], barb(-0.45)]);
    }
    pen.stroke();
  },
  dots(pen, mark, points, colour) {
    // Solid dots need no outline, which takes far longer to draw than the fill.
    const solid = mark.fill === mark.colour;
    const r = mark.size / 2 + (solid ? 0.75 : 0);
    Object.assign(pen, { strokeStyle: colour(mark.colour), lineWidth: 1.5 });
    pen.fillStyle = mark.fill ? colour(mark.fill) : "transparent";
    for (const [x, y] of points) {
      pen.beginPath();
      if (mark.marker === "circle") pen.arc(x, y, r, 0, 2 * Math.PI);
      else trace(pen, CORNERS[mark.marker].map(([dx, dy]) => [x + r * dx, y + r * dy]));
      pen.closePath();
      if (mark.fill) pen.fill();
      if (!solid) pen.stroke();
    }
  },
  area(pen, mark, points, colour) {
    Object.assign(pen, { fillStyle: colour(mark.colour), globalAlpha: mark.opacity });
    trace(pen, points);
    pen.fill();
  },
  text(pen, mark, [[x, y]], colour) {
    if (mark.boxed) {
      Object.assign(pen, { font: `${mark.size}px ${FONT}`, fillStyle: colour("paper") });
      const width = pen.measureText(mark.text).width;
      const left = x - width * { left: 0, center: 0.5, right: 1 }[mark.align];
      pen.fillRect(left - 3, y - mark.size * 0.65, width + 6, mark.size * 1.3);
    }
    write(pen, mark.text, x, y, colour(mark.colour), mark.size, mark.align);
  },
  image(pen, mark, [[left, bottom], [right, top]], colour, blob) {
    const pixels = new Uint8ClampedArray(blob, mark.at + 16, 4 * mark.rows * mark.columns);
    const tile = new OffscreenCanvas(mark.columns, mark.rows);
    tile.getContext("2d").putImageData(new ImageData(pixels, mark.columns), 0, 0);
    pen.imageSmoothingEnabled = mark.smooth;
    pen.drawImage(tile, left, top, right - left, bottom - top);
  },
};

function paintMark(pen, mark, points, colour, blob) {
  pen.save();
  pen.beginPath();
  PAINTERS[mark.kind](pen, mark, points, colour, blob);
  pen.restore();
}

// Paints the title and legend, and returns the height that they took.
function paintHeading(pen, chart, width, colour) {
  let y = chart.title ? 22 : 4;
  write(pen, chart.title, width / 2, 11, colour("ink"), 13, "center", "600");
  pen.font = `12px ${FONT}`;
  const rows = [];
  for (const mark of chart.marks.filter((mark) => mark.label)) {
    const room = pen.measureText(mark.label).width + 34;
    if (!rows.length || rows.at(-1).width + room > width) rows.push({ width: 0, entries: [] });
    rows.at(-1).entries.push([mark, rows.at(-1).width]);
    rows.at(-1).width += room;
  }
  for (const row of rows) {
    for (const [mark, offset] of row.entries) {
      const x = (width - row.width) / 2 + offset + 6;
      const sample = mark.kind === "line" ? [[x, y + 8], [x + 17, y + 8]] : [[x + 10, y + 8]];
      paintMark(pen, { ...mark, size: 8 }, sample, colour);
      write(pen, mark.label, x + 22, y + 8, colour("ink"), 12, "left");
    }
    y += 17;
  }
  return y + 3;
}

function paintAxes(pen, chart, box, toPixel, colour) {
  const { left, top, width, height } = box;
  const ink = colour("ink");
  pen.beginPath();
  for (const [value, label] of chart.xticks) {
    const [x] = toPixel(value, 0);
    trace(pen, [[x, top], [x, top + height]]);
    write(pen, label, x, top + height + 11, ink, 11);
  }
  for (const [value, label] of chart.yticks) {
    const [, y] = toPixel(0, value);
    trace(pen, [[left, y], [left + width, y]]);
    write(pen, label, left - 5, y, ink, 11, "right");
  }
  Object.assign(pen, { strokeStyle: "#8888882a", lineWidth: 1 });
  if (chart.grid) pen.stroke();
  pen.strokeStyle = "#888888";
  pen.strokeRect(left, top, width, height);
  write(pen, chart.xlabel, left + width / 2, top + height + 28, ink);
  pen.save();
  pen.translate(left - 44, top + height / 2);
  pen.rotate(-Math.PI / 2);
  write(pen, chart.ylabel, 0, 0, ink);
  pen.restore();
}

// Returns the box that the axes enclose, in CSS pixels. `cursor` is the keyboard's pointer.
function paintChart(canvas, chart, blob, colour, cursor) {
  const { clientWidth, clientHeight } = canvas;
  if (!clientWidth) return null; // hidden
  const size = [clientWidth, clientHeight].map((n) => Math.round(n * devicePixelRatio));
  if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
  const pen = canvas.getContext("2d");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, clientWidth + 1, clientHeight + 1);
  Object.assign(pen, { textBaseline: "middle", lineJoin: "bevel" });

  const [[x0, x1], [y0, y1]] = [chart.xlim, chart.ylim];
  const [left, right, below] = chart.bare ? [3, 3, 3] : [53, 12, 38];
  const top = paintHeading(pen, chart, clientWidth, colour);
  const box = { left, top, width: clientWidth - left - right, height: clientHeight - top - below };
  if (chart.equal) {
    const unit = Math.min(box.width / (x1 - x0), box.height / (y1 - y0));
    box.left += (box.width - unit * (x1 - x0)) / 2;
    Object.assign(box, { width: unit * (x1 - x0), height: unit * (y1 - y0) });
  }
  const toPixel = (x, y) => [
    box.left + (box.width * (x - x0)) / (x1 - x0),
    box.top + (box.height * (y1 - y)) / (y1 - y0),
  ];
  if (!chart.bare) paintAxes(pen, chart, box, toPixel, colour);

  pen.save();
  pen.beginPath();
  if (chart.bare) pen.rect(0, 0, clientWidth, clientHeight);
  else pen.rect(box.left, box.top, box.width, box.height);
  pen.clip();
  for (const mark of chart.marks) {
    const xy = new Float32Array(blob, mark.at, 2 * mark.count);
    const points = Array.from({ length: mark.count }, (_, i) => toPixel(xy[2 * i], xy[2 * i + 1]));
    paintMark(pen, mark, points, colour, blob);
  }
  if (cursor) {
    const [x, y] = [box.left + cursor[0] * box.width, box.top + (1 - cursor[1]) * box.height];
    const cross = [[x - 9, y], [x + 9, y], [NaN, NaN], [x, y - 9], [x, y + 9]];
    paintMark(pen, { kind: "line", colour: "ink", width: 2 }, cross, colour);
  }
  pen.restore();
  return box;
}
