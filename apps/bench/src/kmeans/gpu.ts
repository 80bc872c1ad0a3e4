import type { Bindings, Gpu } from "@spillway/gpu-buffer";
import type { PagedArray } from "@spillway/page-store";
import { gpuVector, type JobOptions, stream, type Window } from "@spillway/paged-vector/gpu";
import { roundUp } from "@spillway/slab-alloc";
import { formatSize } from "../flags.ts";
import { CommandError } from "../output.ts";
import { Owned } from "../owned.ts";
import { borrow, type Passes, sizeOf } from "./points.ts";
import { LANES, nearestWgsl, SEGMENT_ROWS, type Shape, teamOf, totalsWgsl } from "./wgsl.ts";

/** The data cannot be clustered in f32. */
export class NeedsCpu extends CommandError {}

/** Keeps a dispatch short of watchdogs, and of the 65,535 turns after which lavapipe leaves a loop. */
const MAX_TURNS = 1 << 15;
const MAX_SEGMENTS = 256;

export function shapeFor(gpu: Gpu, array: Pick<PagedArray, "dtype" | "shape">, k: number): Shape {
  const tile = Math.min(16, roundUp(k, 4));
  return {
    dtype: array.dtype,
    k,
    width: sizeOf(array).width,
    tile,
    rowsPerLane: gpu.info.software ? 4 : 2,
  };
}

/** A power of two that brings the centroids between 2^-20 and 2^44, where squares neither vanish nor overflow. */
function scaleFor(centroids: Float64Array, width: number): number {
  const sizes = new Float64Array(centroids.length / width).map((_, cluster) =>
    centroids
      .subarray(cluster * width, (cluster + 1) * width)
      .reduce((most, value) => Math.max(most, Math.abs(value)), 0),
  );
  const largest = sizes.sort().at(-1)!;
  const exponent = Math.ceil(Math.log2(largest || 1));
  const scale = 2 ** Math.min(120, Math.max(-20, Math.min(44, exponent)) - exponent);
  const secondSmallest = sizes.find((size) => size > sizes[0]!) ?? Infinity;
  if (largest < Infinity && secondSmallest * scale > 2 ** -45) return scale;
  throw new NeedsCpu("The centroids differ too much in size to compare in f32. Use --backend cpu.");
}

export function tiled(centroids: Float64Array, { k, width, tile }: Shape, scale: number): Float32Array {
  const values = new Float32Array(roundUp(k, tile) * width);
  for (let cluster = 0; cluster < k; cluster++) {
    const start = (cluster - (cluster % tile)) * width + (cluster % tile);
    for (let column = 0; column < width; column++)
      values[start + column * tile] = centroids[cluster * width + column]! * scale;
  }
  return values;
}

/** In f32, with the sums merged in f64. The array is left open. */
export async function gpuPasses(gpu: Gpu, array: PagedArray, k: number): Promise<Passes & AsyncDisposable> {
  const shape = shapeFor(gpu, array, k);
  const { dtype, width, tile, rowsPerLane } = shape;
  const [nearestKernel, totalsKernel] = await Promise.all([
    gpu.kernel(nearestWgsl(shape)),
    gpu.kernel(totalsWgsl(shape)),
  ]);
  const tiles = Math.ceil(k / tile);
  const tilesAtOnce = Math.max(1, Math.floor(MAX_TURNS / (width + 2)));

  const centroidBytes = 4 * tiles * tile * width;
  const [partialBytes, memberBytes, nearestBytes] = [
    4 * k * (width + 1),
    (k * SEGMENT_ROWS) / 8,
    8 * SEGMENT_ROWS,
  ];
  const segmentBytes = 2 * partialBytes + memberBytes + nearestBytes;
  const roomBytes = Math.min(0.8 * (gpu.budgetBytes - gpu.stagingBytes), 1 << 30) - centroidBytes;
  const neededBytes = centroidBytes + segmentBytes + 8 * Math.max(width, 1024);
  if (neededBytes > roomBytes + centroidBytes) {
    const fix = `--gpu-mem ${formatSize(2 ** Math.ceil(Math.log2(neededBytes / 0.6))).replace(" ", "")}`;
    throw new CommandError(
      `${k} centroids of ${width} do not fit the GPU budget. Give ${fix}, or --backend cpu.`,
    );
  }
  const segments = Math.max(1, Math.min(MAX_SEGMENTS, Math.floor(roomBytes / 8 / segmentBytes)));
  const points = await gpuVector(gpu, borrow(array), {
    cacheBytes: Math.floor(roomBytes - segments * segmentBytes),
  });

  const owned = new Owned();
  const tiledCentroids = owned.use(gpu.upload(centroidBytes, { label: "The centroids" }));
  const members = owned.use(gpu.deviceOnly(segments * memberBytes, { label: "The clusters' members" }));
  const nearest = owned.use(gpu.readback(segments * nearestBytes, { label: "The nearest centroids" }));
  const partials = owned.use(gpu.readback(segments * partialBytes, { label: "The clusters' sums" }));
  const tooLarge = owned.use(gpu.readback(4, { label: "The range check" }));

  /** Finds each row's nearest centroid. `collect` starts a read of a window's results, and `merge` gets them in order. */
  async function pass<Result>(
    centroids: Float64Array,
    options: JobOptions,
    collect: (window: Window, bindings: Bindings) => Promise<Result>,
    merge: (result: Result, window: Window, scale: number) => unknown,
  ): Promise<void> {
    const scale = scaleFor(centroids, width);
    // f32 holds every integer only below 2^24.
    const largest = dtype[0] === "f" ? Math.min(3.4e38, 2 ** 54 / scale) : 2 ** 24 - 1;
    const [limit] = new Uint32Array(Float32Array.of(largest).buffer);
    const paramsFrom = (firstTile: number) => ({
      firstTile,
      endTile: Math.min(tiles, firstTile + tilesAtOnce),
      scale,
      limit: limit!,
    });
    const workgroups = ({ rows }: Window): number => Math.ceil(rows / rowsPerLane / LANES);
    let merged: Promise<unknown> = Promise.resolve();
    let earlier = merged;
    await tiledCentroids.write(tiled(centroids, shape, scale));
    await stream(nearestKernel, {
      ...options,
      read: { points },
      buffers: { centroids: tiledCentroids, nearest, members, tooLarge },
      params: paramsFrom(0),
      maxWindowRows: segments * SEGMENT_ROWS,
      workgroups,
      followUp(window, bindings) {
        for (let first = tilesAtOnce; first < tiles; first += tilesAtOnce)
          gpu.dispatch(nearestKernel, { ...bindings, params: paramsFrom(first) }, workgroups(window));
        earlier = merged;
        merged = Promise.all([collect(window, bindings), earlier]).then(([result]) =>
          merge(result, window, scale),
        );
        merged.catch(() => {});
        members.range(0, Math.ceil(window.rows / SEGMENT_ROWS) * memberBytes).clear();
      },
      onWindow: () => earlier,
    }).finally(() => merged.catch(() => {}));
    await merged;
    if ((await tooLarge.read(Uint32Array))[0] === 0) return;
    throw new NeedsCpu(
      `The data has values past ${largest.toPrecision(3)}, too large to cluster in f32. Use --backend cpu.`,
    );
  }

  return {
    round: Math.fround,
    async total(centroids, options) {
      const [counts, sums] = [new Float64Array(k), new Float64Array(k * width)];
      const sum = (
        window: Window,
        { nearest: _, tooLarge: __, centroids: ___, ...bindings }: Bindings,
      ): Promise<Float32Array> => {
        const used = Math.ceil(window.rows / SEGMENT_ROWS);
        gpu.dispatch(totalsKernel, { ...bindings, partials }, [Math.ceil((k * teamOf(width)) / LANES), used]);
        return partials.range(0, used * partialBytes).read(Float32Array);
      };
      await pass(centroids, options, sum, (means, _window, scale) => {
        for (let at = 0, cluster = 0; at < means.length; at += width + 1, cluster = (cluster + 1) % k) {
          const count = means[at + width]!;
          if (count === 0) continue;
          counts[cluster]! += count;
          for (let column = 0; column < width; column++)
            sums[cluster * width + column]! += means[at + column]! * (count / scale);
        }
      });
      return { counts, means: sums.map((sum, at) => sum / counts[Math.floor(at / width)]!) };
    },
    label(centroids, visit, options) {
      const read = ({ rows }: Window): Promise<Int32Array> => nearest.range(0, 8 * rows).read(Int32Array);
      return pass(centroids, options, read, (pairs, { firstRow, rows }, scale) => {
        const floats = new Float32Array(pairs.buffer, pairs.byteOffset, pairs.length);
        const labels = new Int32Array(rows);
        const distances = new Float64Array(rows);
        for (let row = 0; row < rows; row++) {
          labels[row] = pairs[2 * row]!;
          distances[row] = floats[2 * row + 1]! / (scale * scale);
        }
        return visit(firstRow, labels, distances);
      });
    },
    async [Symbol.asyncDispose]() {
      owned[Symbol.dispose]();
      await points.close();
    },
  };
}
