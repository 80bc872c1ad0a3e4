import { itemBytes, type PagedArray } from "@spillway/page-store";
import type { JobOptions } from "@spillway/paged-vector/gpu";
import type { Picture } from "../messages.ts";
import { elementReader } from "./elements.ts";

const MAX_SIDE = 640;
const READS_AT_ONCE = 8;
/** A more slender picture than this could not be seen, so its pixels are stretched. */
const MAX_ASPECT = 4;

/** The two axes to draw: the last two that are longer than 1, or else the first two of an image with channels. */
function planeOf(shape: readonly number[]): { rows: number; columns: number; channels: number } | undefined {
  const sizes = shape.filter((size) => size !== 1);
  if (sizes.length < 2 || sizes.includes(0)) return undefined;
  const channels = sizes.length > 2 && sizes.at(-1)! <= 4 ? sizes.pop()! : 1;
  return { rows: sizes.at(-2)!, columns: sizes.at(-1)!, channels };
}

/** Draws an array's first plane. It reads only the rows that it shows, and averages along them. */
export async function pictureOf(array: PagedArray, options: JobOptions = {}): Promise<Picture | undefined> {
  const plane = planeOf(array.shape);
  if (!plane) return undefined;
  const { rows, columns, channels } = plane;
  const fit = (size: number, other: number): number =>
    Math.min(size, Math.round(MAX_SIDE * Math.min(1, Math.max(size / other, 1 / MAX_ASPECT))));
  const width = fit(columns, rows);
  const height = fit(rows, columns);
  const rowLength = columns * channels;
  const rowBytes = rowLength * itemBytes(array.dtype);
  const values = new Float64Array(width * height);

  const drawRow = async (read: ReturnType<typeof elementReader>, y: number): Promise<void> => {
    const first = Math.floor(((y + 0.5) * rows) / height) * rowLength;
    const counts = new Uint32Array(width);
    const sums = values.subarray(y * width, (y + 1) * width);
    let at = 0;
    for await (const chunk of read(first, rowLength)) {
      for (let i = 0; i < chunk.length; i++, at++) {
        const value = Number(chunk[i]);
        if (!Number.isFinite(value)) continue;
        const x = Math.floor((at * width) / rowLength);
        sums[x]! += value;
        counts[x]!++;
      }
    }
    // A pixel with no finite value becomes NaN, and is left blank.
    for (let x = 0; x < width; x++) sums[x]! /= counts[x]!;
  };
  const readers = Array.from({ length: READS_AT_ONCE }, () => elementReader(array, options.signal));
  for (let y = 0; y < height; y += READS_AT_ONCE) {
    const batch = readers.slice(0, height - y);
    await Promise.all(batch.map((read, i) => drawRow(read, y + i)));
    options.onProgress?.({ doneBytes: (y + batch.length) * rowBytes, totalBytes: height * rowBytes });
  }
  return { width, height, values };
}
