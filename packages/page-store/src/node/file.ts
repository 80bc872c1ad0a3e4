import { randomBytes } from "node:crypto";
import { readSync, writeSync } from "node:fs";
import { type FileHandle, mkdir, open, unlink } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { IoOptions } from "@spillway/core";
import { explain, explained, InlinePolicy } from "@spillway/core/node";
import type { LocalFile } from "../local/folder.ts";
import { ignore } from "../pages/tasks.ts";

/** Linux backs a larger write with huge blocks of page cache, which can be five times slower to get. */
const MAX_WRITE_BYTES = 256 << 10;
/** From here up, handing a read to another thread costs less than hashing beside it gains. */
const POOLED_FROM_BYTES = 512 << 10;
/** Transfers on the calling thread give the event loop a turn this often. */
const TURN_MS = 4;

/** A file that is opened when it is first used. Writes and small reads run on the calling thread while they are fast. */
export class NodeFile implements LocalFile {
  readonly #name: string;
  readonly #open: () => Promise<FileHandle>;
  #opening: Promise<FileHandle> | undefined;
  #handle: FileHandle | undefined;
  readonly #reads = new InlinePolicy();
  readonly #writes = new InlinePolicy();
  /** Writes go one at a time: the kernel locks the file for each, and threads that wait on that lock spin. */
  #lastWrite: Promise<unknown> | undefined;
  #turnDue = 0;

  constructor(name: string, source: FileHandle | (() => Promise<FileHandle>)) {
    this.#name = name;
    this.#open = typeof source === "function" ? source : async () => source;
    if (typeof source !== "function") this.#handle = source;
  }

  /** It has no name, so the system frees it however the process ends. */
  static scratch(folder: string): NodeFile {
    return new NodeFile(`a scratch file in ${folder}`, async () => {
      await mkdir(folder, { recursive: true });
      const path = join(folder, `spillway-${randomBytes(8).toString("hex")}.scratch`);
      const handle = await open(path, "wx+", 0o600);
      await unlink(path).catch(ignore);
      return handle;
    });
  }

  read(position: number, into: Uint8Array, options?: IoOptions): Promise<number> {
    return this.#transfer("read", position, into, options);
  }

  async write(position: number, from: Uint8Array, options?: IoOptions): Promise<void> {
    const start = (): Promise<number> => this.#transfer("write", position, from, options);
    const writing = this.#lastWrite ? this.#lastWrite.then(start, start) : start();
    this.#lastWrite = writing;
    try {
      await writing;
    } finally {
      if (this.#lastWrite === writing) this.#lastWrite = undefined;
    }
  }

  sync(): Promise<void> {
    return explained("sync", this.#name, async () => this.#handle?.datasync());
  }

  size(): Promise<number> {
    return explained("read", this.#name, async () => (await this.#handle?.stat())?.size ?? 0);
  }

  truncate(byteLength: number): Promise<void> {
    return explained("shorten", this.#name, async () => this.#handle?.truncate(byteLength));
  }

  close(): Promise<void> {
    return explained("close", this.#name, async () => this.#handle?.close());
  }

  async #transfer(
    verb: "read" | "write",
    position: number,
    bytes: Uint8Array,
    options?: IoOptions,
  ): Promise<number> {
    const policy = verb === "read" ? this.#reads : this.#writes;
    const inline =
      policy.allowed && (verb === "write" || bytes.length < POOLED_FROM_BYTES || options?.coresBusy === true);
    let done = 0;
    try {
      const handle = this.#handle ?? (await this.#opened());
      if (inline && performance.now() > this.#turnDue) {
        await setImmediate();
        this.#turnDue = performance.now() + TURN_MS;
      }
      const start = performance.now();
      for (let moved = -1; moved !== 0 && done < bytes.length; done += moved) {
        options?.signal?.throwIfAborted();
        const rest = Math.min(bytes.length - done, verb === "write" ? MAX_WRITE_BYTES : Infinity);
        if (inline && verb === "read") moved = readSync(handle.fd, bytes, done, rest, position + done);
        else if (inline) moved = writeSync(handle.fd, bytes, done, rest, position + done);
        else if (verb === "read") moved = (await handle.read(bytes, done, rest, position + done)).bytesRead;
        else moved = (await handle.write(bytes, done, rest, position + done)).bytesWritten;
      }
      policy.record(bytes.length, performance.now() - start, inline);
      return done;
    } catch (error) {
      throw explain(verb, this.#name, error);
    }
  }

  #opened(): Promise<FileHandle> {
    this.#opening ??= this.#open().then(
      (handle) => (this.#handle = handle),
      (error) => {
        this.#opening = undefined;
        throw error;
      },
    );
    return this.#opening;
  }
}
