import type { IoOptions } from "@spillway/core";
import type { Backend } from "../store/backend.ts";
import { checksumOf, isLost, type Ref } from "./place.ts";
import { ignore, Scratch } from "./tasks.ts";

/** The most that one read or write of a backend moves. */
export const MAX_RUN_BYTES = 8 << 20;

/** The durable home of pages and tree nodes: a backend, with checksums. */
export class Home {
  readonly backend: Backend;
  readonly scratch = new Scratch();
  bytesRead = 0;
  bytesWritten = 0;

  constructor(backend: Backend) {
    this.backend = backend;
  }

  /** Reads blocks that lie one after another. Returns the index of the first damaged one, or -1. */
  async load(refs: readonly Ref[], into: Uint8Array, options?: IoOptions): Promise<number> {
    if (isLost(refs[0]!)) return 0;
    const readBytes = await this.backend.read(refs[0]!, into, options);
    this.bytesRead += readBytes;
    const size = into.length / refs.length;
    return refs.findIndex(
      (ref, at) =>
        (at + 1) * size > readBytes || checksumOf(into.subarray(at * size, (at + 1) * size)) !== ref.checksum,
    );
  }

  /** Writes blocks to fresh places, and hashes them while the backend is at it. `from` must not change meanwhile. */
  async save(from: Uint8Array, blockBytes: number, options?: IoOptions): Promise<Ref[]> {
    const writing = this.backend.append(from, blockBytes, options);
    writing.catch(ignore);
    const checksums: number[] = [];
    for (let at = 0; at < from.length; at += blockBytes)
      checksums.push(checksumOf(from.subarray(at, at + blockBytes)));
    const places = await writing;
    this.bytesWritten += from.length;
    return places.map(({ volume, offset }, at) => ({ volume, offset, checksum: checksums[at]! }));
  }
}
