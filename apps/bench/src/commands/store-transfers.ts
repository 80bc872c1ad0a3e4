import { parse } from "node:path";
import { createArray } from "@spillway/array-files/node";
import { itemBytes, type PagedArray } from "@spillway/page-store";
import { openStore } from "@spillway/page-store/node";
import { formatSize } from "../flags.ts";
import { type InputFlags, openInput } from "../input.ts";
import { CommandError, printFields } from "../output.ts";
import { type OnProgress, withProgress } from "../progress.ts";
import { printResult, READING, type StoreFlags, shown, UNCACHED } from "./store.ts";

const CHUNK_BYTES = 4 << 20;

interface ImportFlags extends StoreFlags, InputFlags {
  readonly replace?: boolean;
  readonly pageBytes?: number;
}

/** Copies into an array of zeros, so chunks of zeros are left out. It reads one chunk while it writes another. */
async function copyArray(
  source: PagedArray,
  target: PagedArray,
  signal: AbortSignal,
  onProgress?: OnProgress,
): Promise<void> {
  const totalBytes = source.length * itemBytes(source.dtype);
  const buffers = [Buffer.alloc(CHUNK_BYTES), Buffer.alloc(CHUNK_BYTES)];
  const zeros = Buffer.alloc(CHUNK_BYTES);
  const chunkAt = (at: number): Buffer => buffers[(at / CHUNK_BYTES) % 2]!.subarray(0, totalBytes - at);
  for (let at = 0; at < totalBytes + CHUNK_BYTES; at += CHUNK_BYTES) {
    const last = at > 0 ? chunkAt(at - CHUNK_BYTES) : undefined;
    const steps = await Promise.allSettled([
      at < totalBytes && source.read(at, chunkAt(at), { cached: true, signal }),
      last &&
        !last.equals(zeros.subarray(0, last.length)) &&
        target.write!(at - CHUNK_BYTES, last, { signal }),
    ]);
    for (const step of steps) if (step.status === "rejected") throw step.reason;
    onProgress?.({ doneBytes: Math.min(at, totalBytes), totalBytes });
  }
}

function report(
  name: string,
  { dtype, shape, length }: PagedArray,
  to: string,
  flags: StoreFlags,
  startMs: number,
): void {
  const byteLength = length * itemBytes(dtype);
  if (flags.json) printResult({ name, dtype, shape, byteLength }, startMs);
  else {
    const time = `${formatSize(byteLength)} in ${((performance.now() - startMs) / 1000).toFixed(2)} s`;
    printFields({ array: shown(name), shape: `(${shape.join(", ")}) ${dtype}`, wrote: to, time });
  }
}

export async function importFile(
  location: string,
  file: string,
  given: string | undefined,
  flags: ImportFlags,
  signal: AbortSignal,
): Promise<void> {
  const start = performance.now();
  // A URL's query may hold a token.
  const name =
    given ?? flags.array ?? parse(/^https?:/i.test(file) ? file.replace(/[?#].*/s, "") : file).name;
  await using source = await openInput(file, flags, { signal });
  const store = await openStore(location, UNCACHED);
  try {
    if (store.info(name) && !flags.replace)
      throw new CommandError(
        `${location} already has an array "${shown(name)}". Add --replace, or give another name.`,
      );
    if (store.info(name)) await store.delete(name);
    const target = await store.create(name, {
      dtype: source.dtype,
      shape: source.shape,
      pageBytes: flags.pageBytes,
    });
    await withProgress("import", (onProgress) => copyArray(source, target, signal, onProgress));
    await store.close({ signal });
  } finally {
    await store.discard();
  }
  report(name, source, location, flags, start);
}

export async function exportFile(
  location: string,
  name: string,
  file: string,
  flags: StoreFlags,
  signal: AbortSignal,
): Promise<void> {
  const start = performance.now();
  await using store = await openStore(location, READING);
  const source = await store.open(name);
  const target = await createArray(file, { dtype: source.dtype, shape: source.shape });
  try {
    await withProgress("export", (onProgress) => copyArray(source, target, signal, onProgress));
    await target.close({ signal });
  } catch (error) {
    await target.abort();
    throw error;
  }
  report(name, source, file, flags, start);
}
