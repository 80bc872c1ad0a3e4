import type { PagedArray } from "@spillway/page-store";
import { CommandError } from "../output.ts";
import { seededRandom } from "../random.ts";
import { readRows, sizeOf } from "./points.ts";

const STRETCHES = 256;
const MAX_SAMPLE_ROWS = 8192;
/** About how many terms of distances the choice may cost. */
const WORK = 2 ** 28;

/** The finite rows of short stretches from all over the array. */
async function sampleOf(array: PagedArray, wanted: number, random: () => number): Promise<Float64Array[]> {
  const { rows, width } = sizeOf(array);
  const sample: Float64Array[] = [];
  for (let stretch = 0; stretch < STRETCHES; stretch++) {
    const [start, end] = [stretch, stretch + 1].map((at) => Math.floor((rows * at) / STRETCHES)) as [
      number,
      number,
    ];
    const count = Math.min(end - start, Math.ceil(wanted / STRETCHES));
    const values = await readRows(array, start + Math.floor(random() * (end - start - count + 1)), count);
    for (let at = 0; at < values.length; at += width) sample.push(values.subarray(at, at + width));
  }
  return sample.filter((row) => row.every(Number.isFinite));
}

function distanceBetween(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let column = 0; column < a.length; column++) sum += (a[column]! - b[column]!) ** 2;
  return sum;
}

const sumOf = (values: Float64Array): number => values.reduce((sum, value) => sum + value, 0);

/** Greedy k-means++ on a sample. Where even that would take long, the centroids are rows from all over it. */
export async function pickStart(array: PagedArray, k: number, seed: number): Promise<Float64Array> {
  const { rows, width } = sizeOf(array);
  const random = seededRandom(seed);
  const tries = 2 + Math.floor(Math.log(k));
  const affordable = WORK / (k * tries * (width + 8));
  const sample = await sampleOf(array, Math.max(2 * k, Math.min(MAX_SAMPLE_ROWS, affordable)), random);
  if (sample.length < k) {
    const found =
      rows < k ? `there are ${rows}` : `a sample had ${sample.length} without a NaN or an infinity`;
    throw new CommandError(`-k ${k} needs that many rows, and ${found}. Lower it, or give --init.`);
  }
  const centroids = new Float64Array(k * width);
  let distances = new Float64Array(sample.length).fill(Infinity);
  for (let cluster = 0; cluster < k; cluster++) {
    let chosen = sample[Math.floor(((cluster + random()) * sample.length) / k)]!;
    const [before, total] = [distances, sumOf(distances)];
    for (let attempt = 0, least = Infinity; attempt < tries && affordable > k / 4; attempt++) {
      let rest = random() * total;
      const drawn = before.findIndex((distance) => {
        rest -= distance;
        return rest < 0;
      });
      const candidate = sample[drawn] ?? sample[Math.floor(random() * sample.length)]!;
      const after = before.map((distance, at) => Math.min(distance, distanceBetween(sample[at]!, candidate)));
      if (sumOf(after) < least) [chosen, distances, least] = [candidate, after, sumOf(after)];
    }
    centroids.set(chosen, cluster * width);
  }
  return centroids;
}
