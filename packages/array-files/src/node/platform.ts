import { rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ArrayError, limitConcurrency } from "@spillway/core";
import { explained } from "@spillway/core/node";
import { readSoonest } from "../byte-source.ts";
import type { Platform, Scratch } from "../platform.ts";
import { createFile, FILE_READ_BYTES, type OpenFile } from "./open-file.ts";
import { DECOMPRESSORS, gunzip } from "./zlib.ts";

/** A file in the temporary folder, made when first needed. It has no name, so not even a crash leaves it behind. */
function fileScratch(): Scratch {
  const freed = new Map<number, number[]>();
  let opening: Promise<OpenFile> | undefined;
  let closed = false;
  let end = 0;
  const open = (): Promise<OpenFile> => {
    const name = `scratch space in ${tmpdir()} (set TMPDIR to move it)`;
    return explained("create", name, async () => {
      const path = join(tmpdir(), `spillway-${crypto.randomUUID()}.scratch`);
      const file = createFile(path, name, 0, 0o600);
      rmSync(path);
      return file;
    });
  };
  // The kernel locks a file for each write, and threads that wait on that lock spin. One call takes all the bytes,
  // since each further one would wait for this thread, which is busy with the next group.
  const write = limitConcurrency(1, (file: OpenFile, start: number, bytes: Uint8Array) =>
    file.write(start, bytes, undefined, bytes.byteLength),
  );
  return {
    minReadBytes: FILE_READ_BYTES,
    async put(bytes) {
      if (closed) throw new ArrayError("CLOSED", "The array is closed.");
      opening ??= open();
      const file = await opening;
      const places = freed.get(bytes.byteLength) ?? [];
      freed.set(bytes.byteLength, places);
      const start = places.pop() ?? end;
      end = Math.max(end, start + bytes.byteLength);
      await write(file, start, bytes);
      return {
        read: (position, into, options) => readSoonest(file, start + position, into, options),
        free: () => void places.push(start),
      };
    },
    async close() {
      closed = true;
      await (await opening?.catch(() => undefined))?.close();
    },
  };
}

function swapBytes({ buffer, byteOffset, byteLength }: Uint8Array, itemBytes: number): void {
  Buffer.from(buffer, byteOffset, byteLength)[`swap${(8 * itemBytes) as 16 | 32 | 64}`]();
}

export const NODE: Platform = {
  swapBytes,
  scratch: fileScratch,
  crc32: (bytes, before) => process.getBuiltinModule("node:zlib").crc32(bytes, before),
  gunzip,
  decompressors: DECOMPRESSORS,
  decodeOnThread: async (...job) => (await import("./decode-on-worker.ts")).decodeOnWorker(...job),
};
