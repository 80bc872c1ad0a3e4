import { readSync, writeSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import type { Sample } from "../../sample.ts";

/** The sample's data, and its output's, through bare system calls. A short transfer fails the answer's check. */
export interface RawFiles extends AsyncDisposable {
  read(byteOffset: number, into: Uint8Array): unknown;
  write(byteOffset: number, from: Uint8Array): unknown;
}

export async function openRaw(sample: Sample, withOutput: boolean, io: "sync" | "async"): Promise<RawFiles> {
  const input = await open(sample.path);
  const start = (await input.stat()).size - 4 * sample.length;
  let output: FileHandle | undefined;
  if (withOutput) {
    output = await open(sample.outPath, "w");
    await output.truncate(start + 4 * sample.length);
    await output.write((await input.read(Buffer.alloc(start), 0, start, 0)).buffer);
  }
  return {
    read: (at, into) =>
      io === "sync"
        ? readSync(input.fd, into, 0, into.length, start + at)
        : input.read(into, 0, into.length, start + at),
    write: (at, from) =>
      io === "sync"
        ? writeSync(output!.fd, from, 0, from.length, start + at)
        : output!.write(from, 0, from.length, start + at),
    async [Symbol.asyncDispose]() {
      await Promise.all([input.close(), output?.close()]);
    },
  };
}
