import { ArrayError } from "@spillway/core";
import type { ByteSource } from "../byte-source.ts";

/** Stays in the CPU's cache between the browser's copy and ours. */
const SCRATCH_BYTES = 256 << 10;
/** A scan of a few columns in Fortran order is a scan of each. */
const MAX_CURSORS = 16;

export const BLOB_READ_BYTES = 256 << 10;

/**
 * One stream over part of a Blob, for reads that follow each other. Chromium keeps a hidden copy of what
 * `arrayBuffer()` returns until a major collection, so a scan made of those calls grows with the file.
 */
class Cursor {
  /** Where the reads queued so far end. */
  position: number;
  readonly end: number;
  readonly #reader: ReadableStreamBYOBReader;
  #scratch: ArrayBuffer;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(blob: Blob, start: number, end: number) {
    this.position = start;
    this.end = end;
    this.#reader = blob.slice(start, end).stream().getReader({ mode: "byob" });
    this.#scratch = new ArrayBuffer(Math.min(SCRATCH_BYTES, end - start));
  }

  /** A failure also fails the reads behind it, which would otherwise get the wrong bytes. */
  read(into: Uint8Array): Promise<unknown> {
    this.position += into.byteLength;
    this.#queue = this.#queue.then(async () => {
      for (let at = 0; at < into.byteLength; ) {
        const count = Math.min(this.#scratch.byteLength, into.byteLength - at);
        const { value, done } = await this.#reader.read(new Uint8Array(this.#scratch, 0, count), {
          min: count,
        });
        if (done) throw new Error("The stream ended early.");
        into.set(value, at);
        at += value.byteLength;
        // The read detached the scratch, and this is the same memory.
        this.#scratch = value.buffer;
      }
    });
    return this.#queue;
  }

  /** Lets the queued reads finish first. Their callers hear of any failure. */
  async close(): Promise<void> {
    // Cancelling is slow, and a stream that has been read to its end closes by itself.
    await this.#queue.finally(() => this.position < this.end && this.#reader.cancel()).catch(() => {});
  }
}

export function blobSource(blob: Blob, name: string = (blob as File).name || "The Blob"): ByteSource {
  const unreadable = (cause?: unknown): never => {
    const message = `Could not read ${name}. It may have been changed or moved since it was chosen.`;
    throw new ArrayError("IO", message, { name }, cause);
  };
  /** The latest first. */
  let cursors: Cursor[] = [];
  return {
    name,
    byteLength: blob.size,
    minReadBytes: BLOB_READ_BYTES,
    getReference: () => ({ kind: "blob", name, blob }),
    async read(position, into, options) {
      options?.signal?.throwIfAborted();
      if (into.byteLength === 0) return;
      const end = position + into.byteLength;
      // Without byte streams, as in older Safari, there is only this way.
      if (!globalThis.ReadableStreamBYOBReader) {
        const bytes = await blob.slice(position, end).arrayBuffer().catch(unreadable);
        return bytes.byteLength === into.byteLength ? into.set(new Uint8Array(bytes)) : unreadable();
      }
      const before = cursors.find((cursor) => cursor.position === position);
      // Only a scan gains from the browser's reading ahead.
      const used =
        before && end <= before.end ? before : new Cursor(blob, position, before ? blob.size : end);
      if (before !== used) before?.close();
      cursors = [used, ...cursors.filter((cursor) => cursor !== before)];
      if (cursors.length > MAX_CURSORS) cursors.pop()!.close();
      await used.read(into).catch((cause: unknown) => {
        cursors = cursors.filter((cursor) => cursor !== used);
        unreadable(cause);
      });
    },
    // A browser looks for changes to the file only when a stream opens.
    verify: async () => void (await blob.slice(0, 1).arrayBuffer().catch(unreadable)),
    close: async () => void (await Promise.all(cursors.map((cursor) => cursor.close()))),
  };
}
