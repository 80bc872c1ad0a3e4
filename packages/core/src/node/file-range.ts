import type { BigIntStats } from "node:fs";
import type { BlockIo, FileRange } from "../array/descriptor.ts";
import { ArrayError } from "../array/errors.ts";
import { explain } from "./system-errors.ts";

/**
 * Linux backs a larger write with huge blocks of page cache, which can be five times slower to get in a virtual machine.
 * Aligning these writes in the file has the same effect.
 */
const MAX_WRITE_BYTES = 256 << 10;

/** Identifies an open file. That of a read-only file also changes with its contents. */
export function getFileVersion(fileDescriptor: number, writable: boolean): string {
  const stats: BigIntStats = process.getBuiltinModule("node:fs").fstatSync(fileDescriptor, { bigint: true });
  return `${stats.dev} ${stats.ino} ${stats.size}${writable ? "" : ` ${stats.mtimeNs}`}`;
}

/** Opens the file again, so that each thread has its own read-ahead state in the kernel. */
export function openFileRange({ path, name, byteOffset, version }: FileRange, writable: boolean): BlockIo {
  const { closeSync, constants, openSync, readSync, writeSync } = process.getBuiltinModule("node:fs");
  // The path may name a pipe by now, whose opening would block.
  const file = openSync(path, (writable ? constants.O_RDWR : constants.O_RDONLY) | constants.O_NONBLOCK);
  if (getFileVersion(file, writable) !== version) {
    closeSync(file);
    throw new ArrayError("IO", `${name} was changed or replaced after it was opened.`, { name });
  }
  const transfer = (direction: "read" | "write", start: number, bytes: Uint8Array): void => {
    try {
      for (let done = 0; done < bytes.length; ) {
        const position = byteOffset + start + done;
        const count =
          direction === "read"
            ? readSync(file, bytes, done, bytes.length - done, position)
            : writeSync(file, bytes, done, Math.min(MAX_WRITE_BYTES, bytes.length - done), position);
        if (count === 0)
          throw new ArrayError(
            "TRUNCATED",
            `${name} was truncated while open: it ends before byte ${position}.`,
          );
        done += count;
      }
    } catch (error) {
      throw explain(direction, name, error);
    }
  };
  return {
    synchronous: true,
    read: (start, into) => transfer("read", start, into),
    write: (start, from) => transfer("write", start, from),
    close: () => closeSync(file),
  };
}
