import {
  type ArrayDescriptor,
  ArrayError,
  checkByteRange,
  checkParts,
  defineDescriptor,
  elementCount,
  type IoOptions,
} from "@spillway/core";
import type { Reader } from "./byte-source.ts";
import type { OutputArray, OutputLayout } from "./file-array.ts";
import { writeMerged } from "./write-parts.ts";

/** Where an output's elements go until it is whole. Offsets count from the first element. */
export interface Draft {
  readonly read: Reader;
  readonly write: Reader;
  /** `read` gives what has been written. */
  readonly readsBack?: boolean;
  /** For a draft that other threads can write, and what it must hear of each of their writes. */
  readonly descriptor?: ArrayDescriptor;
  recordWrite?(byteLength: number): void;
  /** Puts the draft in its target's place. */
  publish(signal: AbortSignal | undefined): Promise<void>;
  remove(): Promise<void>;
}

/** An array that publishes its draft at `close()`, and only if every write succeeded. */
export function outputArray(name: string, layout: OutputLayout, draft: Draft): OutputArray {
  /** Writes go one at a time: the kernel locks a file for each, and threads that wait on that lock spin. */
  let lastWrite: Promise<unknown> = Promise.resolve();
  let written = false;
  let failure: { error: unknown } | undefined;
  let ending: { published: boolean; done: Promise<void> } | undefined;

  const checkRange = (byteOffset: number, bytes: Uint8Array): void => {
    if (ending) throw new ArrayError("CLOSED", `${name} is closed.`);
    checkByteRange(array, byteOffset, bytes.byteLength);
  };
  const inTurn = async (byteOffset: number, from: Uint8Array, write: () => Promise<void>): Promise<void> => {
    checkRange(byteOffset, from);
    written = true;
    const done = lastWrite.then(write);
    lastWrite = done.catch((error) => {
      failure ??= { error };
    });
    await done;
  };
  const publish = async (signal: AbortSignal | undefined): Promise<void> => {
    try {
      await lastWrite;
      if (failure) throw failure.error;
      signal?.throwIfAborted();
      await draft.publish(signal);
    } catch (error) {
      await draft.remove();
      throw error;
    }
  };

  const array: OutputArray = {
    dtype: layout.dtype,
    shape: [...layout.shape],
    length: elementCount(layout),
    transposed: layout.transposed ?? false,
    async read(byteOffset, into, options) {
      checkRange(byteOffset, into);
      await draft.read(byteOffset, into, options);
    },
    write: (byteOffset, from, options) =>
      inTurn(byteOffset, from, () => draft.write(byteOffset, from, options)),
    ...(draft.readsBack && {
      async writeParts(byteOffset, from, parts, options) {
        checkParts(parts, from.byteLength);
        await inTurn(byteOffset, from, () => writeMerged(draft, byteOffset, from, parts, options));
      },
    }),
    recordTransfer(direction, byteLength) {
      if (ending) throw new ArrayError("CLOSED", `${name} is closed.`);
      if (direction === "read") return;
      written = true;
      draft.recordWrite?.(byteLength);
    },
    async close(options?: IoOptions) {
      ending ??= { published: true, done: publish(options?.signal) };
      await ending.done;
      if (!ending.published) throw new ArrayError("CLOSED", `${name} was discarded, so it was not written.`);
    },
    async abort() {
      ending ??= { published: false, done: lastWrite.then(() => draft.remove()) };
      // Whoever called close() hears how that went.
      await (ending.published ? ending.done.catch(() => {}) : ending.done);
    },
    async [Symbol.asyncDispose]() {
      const losesWrites = written && !ending && !failure;
      await array.abort();
      if (!losesWrites) return;
      const message = `${name} was not written. Call close() to publish it, or abort() to drop it.`;
      throw new ArrayError("UNCOMMITTED", message);
    },
  };
  defineDescriptor(array, draft.descriptor);
  return array;
}
