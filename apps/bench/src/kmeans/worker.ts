import type { AttachedVector, Share } from "@spillway/paged-vector/cpu";
import { roundUp } from "@spillway/slab-alloc";
import { bandRowsFor, findNearest, Tally } from "./band.ts";
import { asNumbers, sizeOf, type Totals } from "./points.ts";

/** Totals the rows that start in this worker's share. Returns nothing if a distance overflows. */
export default function total(
  vector: AttachedVector,
  { offset, count, data: centroids, progress }: Share<Float64Array>,
): Totals | undefined {
  const { width } = sizeOf(vector);
  const bandRows = bandRowsFor(width);
  const tally = new Tally(centroids.length / width, width);
  const band = new Float64Array(bandRows * width);
  const [labels, distances] = [new Int32Array(bandRows), new Float64Array(bandRows)];
  const start = roundUp(offset, width);
  const length = roundUp(offset + count, width) - start;
  let done = 0;
  for (const { data } of vector.runsSync({ offset: start, count: length })) {
    for (let at = 0; at < data.length; ) {
      const filled = done % band.length;
      const part = data.subarray(at, at + band.length - filled);
      band.set(asNumbers(part), filled);
      at += part.length;
      done += part.length;
      if (done % band.length > 0 && done < length) continue;
      const found = labels.subarray(0, (filled + part.length) / width);
      if (!findNearest(band, centroids, width, found, distances)) return undefined;
      tally.addRows(band, found);
      progress(done);
    }
  }
  return tally.totals();
}
