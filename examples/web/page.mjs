import { load } from "./digits.mjs";

// The model learnt from scans of 32×32 cells, whose digits fill the height and have thick
// strokes. Each of its 8×8 pixels is the share of ink in a block of 4×4 cells.
const SCAN = 32;
const SCAN_PEN = 5;
const SCAN_WIDEST = 18;
const SIDE = 8;
const BLOCK = SCAN / SIDE;

const [pad, clear, answer, chances, status] = ["pad", "clear", "answer", "chances", "status"].map(
  (id) => document.getElementById(id),
);
const scan = new OffscreenCanvas(SCAN, SCAN).getContext("2d", { willReadFrequently: true });
const meters = Array.from({ length: 10 }, (_, digit) => {
  const label = chances.appendChild(document.createElement("label"));
  label.append(digit);
  return label.appendChild(document.createElement("meter"));
});

// Each is a list of points.
let strokes = [];

function paint(context, pen, place = (point) => point) {
  context.reset();
  Object.assign(context, { lineWidth: pen, lineCap: "round", lineJoin: "round" });
  for (const stroke of strokes) {
    context.moveTo(...place(stroke[0]));
    for (const point of stroke) context.lineTo(...place(point));
  }
  context.stroke();
}

function extentOf(axis) {
  const values = strokes.flat().map((point) => point[axis]);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return { middle: (low + high) / 2, size: Math.max(high - low, 1) };
}

// The drawing as the model would have met it, wherever and however large it was drawn.
function image() {
  const [across, down] = [extentOf(0), extentOf(1)];
  const scaleY = (SCAN - SCAN_PEN) / down.size;
  const scaleX = Math.min(scaleY, SCAN_WIDEST / across.size);
  paint(scan, SCAN_PEN, ([x, y]) => [
    SCAN / 2 + (x - across.middle) * scaleX,
    SCAN / 2 + (y - down.middle) * scaleY,
  ]);
  const rgba = scan.getImageData(0, 0, SCAN, SCAN).data;
  const pixels = new Float32Array(SIDE * SIDE);
  for (let y = 0; y < SCAN; ++y) {
    for (let x = 0; x < SCAN; ++x) {
      const ink = rgba[4 * (y * SCAN + x) + 3] / 255;
      pixels[Math.floor(y / BLOCK) * SIDE + Math.floor(x / BLOCK)] += ink / BLOCK ** 2;
    }
  }
  return pixels;
}

function show(probabilities) {
  paint(pad.getContext("2d"), 16);
  meters.forEach((meter, digit) => (meter.value = probabilities?.[digit] ?? 0));
  answer.value = probabilities?.indexOf(Math.max(...probabilities)) ?? "";
}

function extendStroke(event) {
  strokes.at(-1).push([event.offsetX, event.offsetY]);
  const { probabilities } = model.run({ image: { shape: [1, 1, SIDE, SIDE], data: image() } });
  show(probabilities.data);
}

const model = await load().catch((error) => {
  status.textContent = `The model did not load: ${error.message}`;
  throw error;
});
status.textContent = "The model runs in this page. Your drawing is sent nowhere.";

pad.onpointerdown = (event) => {
  pad.setPointerCapture(event.pointerId);
  strokes.push([]);
  extendStroke(event);
};
pad.onpointermove = (event) => {
  if (pad.hasPointerCapture(event.pointerId)) extendStroke(event);
};
clear.onclick = () => {
  strokes = [];
  show(null);
};
