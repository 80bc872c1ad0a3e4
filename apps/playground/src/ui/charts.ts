import { rgb } from "d3-color";
import { interpolateYlGnBu } from "d3-scale-chromatic";
import type { Histogram, Picture } from "../messages.ts";
import { byId, element, formatCount, formatValue } from "./dom.ts";

/** From deep water at 0 to foam at 1. Its lightness only rises. */
const colourAt = (fraction: number): string => interpolateYlGnBu(1 - fraction);
const COLOURS = Array.from({ length: 256 }, (_, level) => rgb(colourAt(level / 255)));
const COARSE_SIDE = 200;

function finiteRange(values: Float64Array): [low: number, high: number] {
  let low = Number.POSITIVE_INFINITY;
  let high = Number.NEGATIVE_INFINITY;
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return low <= high ? [low, high] : [0, 0];
}

export function showPicture(id: string, picture: Picture, range = finiteRange(picture.values)): void {
  const { width, height, values } = picture;
  const low = range[0];
  const scale = range[1] > low ? 255 / (range[1] - low) : 0;
  const image = new ImageData(width, height);
  const { data } = image;
  for (let at = 0; at < values.length; at++) {
    const colour = COLOURS[Math.min(255, Math.max(0, Math.round((values[at]! - low) * scale)))];
    if (!colour) continue;
    data[4 * at] = colour.r;
    data[4 * at + 1] = colour.g;
    data[4 * at + 2] = colour.b;
    data[4 * at + 3] = 255;
  }
  const canvas = element("canvas", { className: Math.min(width, height) < COARSE_SIDE ? "coarse" : "" });
  Object.assign(canvas, { width, height, role: "img", ariaLabel: "The values, as colours" });
  canvas.getContext("2d")!.putImageData(image, 0, 0);
  if (Math.max(width / height, height / width) > 4) canvas.style.objectFit = "fill";

  const ramp = element("i");
  ramp.style.background = `linear-gradient(to right, ${COLOURS.filter((_, level) => level % 15 === 0)})`;
  const legend = element("div", { className: "ends" });
  legend.append(formatValue(low, 3), ramp, formatValue(range[1], 3));
  byId(id).replaceChildren(canvas, legend);
}

export function showHistogram(histogram?: Histogram): void {
  const { low = 0, binWidth = 0, counts = [] } = histogram ?? {};
  const tallest = Math.max(...counts);
  const bars = counts.map((count, bin) => {
    const bar = element("i", { title: `${formatCount(count)} from ${formatValue(low + bin * binWidth)}` });
    // One outlier among billions still shows.
    bar.style.height = count ? `max(2px, ${(100 * count) / tallest}%)` : "0";
    bar.style.background = colourAt(0.2 + (0.8 * (bin + 0.5)) / counts.length);
    return bar;
  });
  byId("histogram").replaceChildren(...bars);
  byId("histogram-low").textContent = histogram ? formatValue(low, 4) : "";
  byId("histogram-high").textContent = histogram ? formatValue(histogram.high, 4) : "";
}
