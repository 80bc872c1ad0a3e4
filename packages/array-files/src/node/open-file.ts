import fs from "node:fs";
import { setImmediate } from "node:timers/promises";
import { promisify } from "node:util";
import { ArrayError, type IoOptions, inLanes, yieldIfDue } from "@spillway/core";
import { explained, getFileVersion, InlinePolicy } from "@spillway/core/node";
import type { ByteSource } from "../byte-source.ts";
import { changed } from "../errors.ts";

/** Node takes no more than 2 GiB in one call. */
const MAX_CALL_BYTES = 1 << 30;
/** Linux finds page cache for a longer write in slow, cold memory. */
const WRITE_CALL_BYTES = 256 << 10;
/** A short read that takes longer than this went to the disk. */
const SLOW_READ_MS = 0.05;
const RUNS_IN_A_BATCH = 16;

export const FILE_READ_BYTES = 4 << 10;

const read = promisify(fs.read);
const write = promisify(fs.write);
const sync = promisify(fs.fdatasync);

export interface Policies {
  readonly read: InlinePolicy;
  readonly write: InlinePolicy;
}

export function newPolicies(): Policies {
  return { read: new InlinePolicy(), write: new InlinePolicy() };
}

/** Whole reads and writes at a position, straight between the file and the caller's memory. */
export class OpenFile implements ByteSource {
  readonly name: string;
  readonly byteLength: number;
  readonly minReadBytes = FILE_READ_BYTES;
  readonly fileOffset = 0;
  /** What the system said of the file when it was opened for reading. */
  found: fs.Stats | undefined;
  readonly #fd: number;
  readonly #running = new Set<Promise<void>>();
  readonly #policies: Policies;
  #closing: Promise<void> | undefined;

  /** Files that lie side by side can share their policies. */
  constructor(fd: number, name: string, byteLength: number, policies: Policies = newPolicies()) {
    this.#fd = fd;
    this.name = name;
    this.byteLength = byteLength;
    this.#policies = policies;
  }

  /** The page cache is read many times faster than it is written, but a disk is not. */
  readonly cheapPasses = (): number => (this.byteLength < process.availableMemory() / 2 ? 12 : 3);

  read(position: number, into: Uint8Array, options?: IoOptions): Promise<void> {
    return this.#transfer("read", into.byteLength, options, async (at, count, inline) => {
      const bytesRead = inline
        ? fs.readSync(this.#fd, into, at, count, position + at)
        : (await read(this.#fd, into, at, count, position + at)).bytesRead;
      if (bytesRead > 0) return bytesRead;
      throw new ArrayError(
        "TRUNCATED",
        `${this.name} was truncated while open: it ends before byte ${position + at}.`,
      );
    });
  }

  /** On this thread while the page cache answers, since a trip to another costs ten short reads. */
  gather(positions: readonly number[], runBytes: number, into: Uint8Array): Promise<void> {
    const readRun = (run: number): Promise<void> =>
      this.read(positions[run]!, into.subarray(run * runBytes, (run + 1) * runBytes));
    return this.#track("read", async () => {
      let run = 0;
      for (let slow = 0; run < positions.length && slow < 2; ) {
        const start = performance.now();
        for (const end = Math.min(positions.length, run + RUNS_IN_A_BATCH); run < end; run++) {
          const bytesRead = fs.readSync(this.#fd, into, run * runBytes, runBytes, positions[run]!);
          if (bytesRead < runBytes) await readRun(run);
        }
        slow = performance.now() - start > RUNS_IN_A_BATCH * SLOW_READ_MS ? slow + 1 : 0;
        await yieldIfDue();
      }
      if (run < positions.length) await inLanes([...positions.keys()].slice(run), RUNS_IN_A_BATCH, readRun);
    });
  }

  write(
    position: number,
    from: Uint8Array,
    options?: IoOptions,
    callBytes: number = WRITE_CALL_BYTES,
  ): Promise<void> {
    return this.#transfer("write", from.byteLength, options, async (at, count, inline) =>
      inline
        ? fs.writeSync(this.#fd, from, at, Math.min(count, callBytes), position + at)
        : (await write(this.#fd, from, at, Math.min(count, callBytes), position + at)).bytesWritten,
    );
  }

  /** Identifies the file to other threads. */
  getVersion(writable: boolean): string {
    return getFileVersion(this.#fd, writable);
  }

  verify(): Promise<void> {
    return this.#track("read", async () => {
      if (fs.fstatSync(this.#fd).mtimeMs !== this.found?.mtimeMs) throw changed(this.name);
    });
  }

  sync(): Promise<void> {
    return this.#track("write", () => sync(this.#fd));
  }

  /** Refuses new reads and writes, waits for those in flight, and closes. */
  close(): Promise<void> {
    this.#closing ??= Promise.allSettled(this.#running).then(() => fs.closeSync(this.#fd));
    return this.#closing;
  }

  async #track(verb: "read" | "write", work: () => Promise<void>): Promise<void> {
    if (this.#closing) throw new ArrayError("CLOSED", `${this.name} is closed.`);
    const running = explained(verb, this.name, work);
    this.#running.add(running);
    await running.finally(() => this.#running.delete(running));
  }

  #transfer(
    verb: "read" | "write",
    byteLength: number,
    options: IoOptions | undefined,
    step: (at: number, count: number, inline: boolean) => Promise<number>,
  ): Promise<void> {
    return this.#track(verb, async () => {
      const policy = this.#policies[verb];
      const inline = options?.coresBusy === true && policy.allowed;
      // The event loop still gets a turn for each transfer, so timers and signals are served.
      if (inline) await setImmediate();
      // The pool serves transfers in turn, so most of the time that one takes there is the others'.
      const sharing = inline ? 1 : this.#running.size + 1;
      const start = performance.now();
      for (let at = 0; at < byteLength; ) {
        options?.signal?.throwIfAborted();
        at += await step(at, Math.min(MAX_CALL_BYTES, byteLength - at), inline);
      }
      if (options?.coresBusy) policy.record(byteLength, (performance.now() - start) / sharing, inline);
    });
  }
}

/** Opens a regular file for reading. Throws the system's own error if it cannot. */
export function openFile(path: string, policies?: Policies): OpenFile {
  // Opening a pipe would block.
  const fd = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  const found = fs.fstatSync(fd);
  if (found.isFile()) return Object.assign(new OpenFile(fd, path, found.size, policies), { found });
  fs.closeSync(fd);
  const what = found.isDirectory() ? "a folder" : "a pipe or a device";
  throw new ArrayError("BAD_FORMAT", `${path} is ${what}, not a file that can be read at any position.`, {
    path,
  });
}

/** Makes a new file of zeros. Throws the system's own error if it cannot. */
export function createFile(path: string, name: string, byteLength: number, mode?: number): OpenFile {
  const fd = fs.openSync(path, "wx+", mode);
  try {
    if (mode !== undefined) fs.fchmodSync(fd, mode);
    fs.ftruncateSync(fd, byteLength);
  } catch (error) {
    fs.closeSync(fd);
    throw error;
  }
  return new OpenFile(fd, name, byteLength);
}
