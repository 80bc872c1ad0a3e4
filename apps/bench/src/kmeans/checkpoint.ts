import { itemBytes, type PagedArray, type Store } from "@spillway/page-store";
import { fingerprintOf } from "../fingerprint.ts";
import { CommandError } from "../output.ts";
import type { Progress } from "./lloyd.ts";

const KEY = "kmeans";
const CENTROIDS = "kmeans/centroids";
const PIECE_BYTES = 4 << 20;

export interface Checkpoints {
  readonly last: Progress | undefined;
  save(progress: Progress): Promise<void>;
}

async function* piecesOf(array: PagedArray, start: Float64Array): AsyncGenerator<ArrayBufferView> {
  yield new TextEncoder().encode(`${array.dtype} ${array.shape}`);
  yield start;
  const byteLength = array.length * itemBytes(array.dtype);
  const buffer = new Uint8Array(PIECE_BYTES);
  for (let at = 0; at < byteLength; at += PIECE_BYTES) {
    const piece = buffer.subarray(0, byteLength - at);
    await array.read(at, piece, { cached: true });
    yield piece;
  }
}

/** Reads all the data once, to refuse a store that holds a run on other data or from another start. */
export async function checkpointsIn(
  store: Store,
  array: PagedArray,
  start: Float64Array,
  signal?: AbortSignal,
): Promise<Checkpoints> {
  const run = await fingerprintOf(piecesOf(array, start), signal);
  const found = store.meta[KEY] as { run: string; steps: number; converged: boolean } | undefined;
  if (found && found.run !== run)
    throw new CommandError(
      "The store holds another k-means run, on other data or from another start. Use another store.",
    );
  const stored = await store.openOrCreate(CENTROIDS, { dtype: "f64", shape: [start.length] });
  const centroids = new Float64Array(start.length);
  await stored.read(0, new Uint8Array(centroids.buffer));
  return {
    last: found && { centroids, steps: found.steps, converged: found.converged },
    async save({ centroids, steps, converged }) {
      await stored.write(0, new Uint8Array(centroids.buffer));
      await store.commit({ meta: { ...store.meta, [KEY]: { run, steps, converged } } });
    },
  };
}
