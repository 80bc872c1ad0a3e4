// The chunk files of a Zarr draft. Any thread can write them, and since each file has its own lock in the kernel,
// writes to different chunks run in parallel.
import { closeSync, constants, existsSync, fstatSync, ftruncateSync, mkdirSync, openSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ArrayDescriptor, BlockIo, IoOptions } from "@spillway/core";
import { explained } from "@spillway/core/node";
import { type Grid, product, segmentsOf } from "../layout/boxes.ts";
import { newPolicies, OpenFile } from "./open-file.ts";

export interface ChunkFilesLocation {
  readonly directory: string;
  /** Names the array in errors. */
  readonly name: string;
  readonly grid: Grid;
  /** Chunk keys list the grid's axes in reverse. */
  readonly transposed: boolean;
}

export class ChunkFiles {
  readonly #location: ChunkFilesLocation;
  readonly #policies = newPolicies();

  constructor(location: ChunkFilesLocation) {
    this.#location = location;
  }

  async read(start: number, into: Uint8Array, options?: IoOptions): Promise<void> {
    for (const { tileIndex, byteOffset, bytes } of segmentsOf(this.#location.grid, start, into)) {
      const path = this.#getPath(tileIndex);
      if (existsSync(path)) await this.withChunk(path, (file) => file.read(byteOffset, bytes, options));
      else bytes.fill(0);
    }
  }

  async write(start: number, from: Uint8Array, options?: IoOptions): Promise<void> {
    for (const { tileIndex, byteOffset, bytes } of segmentsOf(this.#location.grid, start, from))
      await this.withChunk(this.#getPath(tileIndex), (file) => file.write(byteOffset, bytes, options));
  }

  /** Creates the file if it is missing. Threads may do so at once, since each only extends it to the same size. */
  async withChunk(path: string, use: (file: OpenFile) => Promise<void>): Promise<void> {
    const { directory, name, grid } = this.#location;
    const chunkBytes = product(grid.tileShape) * grid.itemBytes;
    // A draft that has been removed must not be made again without its other chunks.
    if (!existsSync(path) && existsSync(directory)) mkdirSync(dirname(path), { recursive: true });
    const descriptor = openSync(path, constants.O_RDWR | constants.O_CREAT);
    try {
      if (fstatSync(descriptor).size < chunkBytes) ftruncateSync(descriptor, chunkBytes);
    } catch (error) {
      closeSync(descriptor);
      throw error;
    }
    const file = new OpenFile(descriptor, name, chunkBytes, this.#policies);
    await use(file).finally(() => file.close());
  }

  #getPath(tileIndex: readonly number[]): string {
    const { directory, transposed } = this.#location;
    return join(directory, "c", ...(transposed ? tileIndex.toReversed() : tileIndex).map(String));
  }
}

export function openChunkFiles(descriptor: ArrayDescriptor): BlockIo {
  const location = descriptor.location as ChunkFilesLocation;
  const files = new ChunkFiles(location);
  const options = { coresBusy: true };
  return {
    read: (byteOffset, into) => explained("read", location.name, () => files.read(byteOffset, into, options)),
    write: (byteOffset, from) =>
      explained("write", location.name, () => files.write(byteOffset, from, options)),
    close() {},
  };
}
