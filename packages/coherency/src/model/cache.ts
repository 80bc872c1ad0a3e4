import { Tracked } from "../registry.ts";
import type { BufferType } from "../types.ts";

/** A simulated buffer. In place of data, each byte holds the number of the write that put it there. */
export class Region<Buffer = unknown> extends Tracked<Buffer> {
  /** Where it starts in the address space. No two regions share a line. */
  base = 0;
  readonly memory: Uint32Array = new Uint32Array(this.byteLength);
  /** What each byte would hold if every access took effect as it was issued. */
  readonly truth: Uint32Array = new Uint32Array(this.byteLength);
}

/** One level of the hierarchy. */
export interface Store {
  read(region: Region, start: number, into: Uint32Array): void;
  write(region: Region, start: number, from: Uint32Array): void;
}

export interface CacheShape {
  readonly lineBytes: number;
  readonly capacityBytes: number;
  /** A written line goes down at once, or later as just the written bytes, or later as a whole. */
  readonly writes: "through" | "bytes" | "lines";
}

interface Line {
  readonly region: Region;
  readonly start: number;
  readonly values: Uint32Array;
  /** By byte, once any is written. */
  dirty: Uint8Array | undefined;
}

export const perType = (): Record<BufferType, number> => ({ RO: 0, PV: 0, GC: 0, SC: 0, UC: 0 });

/** Fully associative, and evicts the line that was least recently used. */
export class Cache implements Store {
  readonly hits: Record<BufferType, number> = perType();
  readonly misses: Record<BufferType, number> = perType();
  readonly #shape: CacheShape;
  readonly #below: Store;
  /** By address, the least recently used first. */
  readonly #lines = new Map<number, Line>();

  constructor(shape: CacheShape, below: Store) {
    this.#shape = shape;
    this.#below = below;
  }

  read(region: Region, start: number, into: Uint32Array): void {
    this.#each(region, start, start + into.length, (line, from, to) => {
      into.set(line.values.subarray(from, to), line.start + from - start);
    });
  }

  write(region: Region, start: number, values: Uint32Array): void {
    const { writes } = this.#shape;
    this.#each(region, start, start + values.length, (line, from, to) => {
      line.values.set(values.subarray(line.start + from - start, line.start + to - start), from);
      if (writes === "through") return;
      line.dirty ??= new Uint8Array(line.values.length).fill(writes === "lines" ? 1 : 0);
      line.dirty.fill(1, from, to);
    });
    if (writes === "through") this.#below.write(region, start, values);
  }

  /** The lines that are present, of the types that pass a test. */
  linesOf(test: (type: BufferType) => boolean): Line[] {
    return [...this.#lines.values()].filter((line) => test(line.region.type));
  }

  /** The lines that are present under a range. */
  linesAt(region: Region, start: number, end: number): Line[] {
    const { lineBytes } = this.#shape;
    const lines: Line[] = [];
    for (let at = start - (start % lineBytes); at < end; at += lineBytes) {
      const line = this.#lines.get(region.base + at);
      if (line) lines.push(line);
    }
    return lines;
  }

  writeBack(lines: readonly Line[]): void {
    for (const line of lines) {
      const { region, start, values, dirty } = line;
      line.dirty = undefined;
      for (let from = dirty?.indexOf(1) ?? -1; from >= 0; ) {
        const clean = dirty!.indexOf(0, from);
        const to = clean < 0 ? values.length : clean;
        this.#below.write(region, start + from, values.subarray(from, to));
        from = dirty!.indexOf(1, to);
      }
    }
  }

  /** Loses whatever was not written back. */
  drop(lines: readonly Line[]): void {
    for (const { region, start } of lines) this.#lines.delete(region.base + start);
  }

  evict(lines: readonly Line[]): void {
    this.writeBack(lines);
    this.drop(lines);
  }

  #each(
    region: Region,
    start: number,
    end: number,
    visit: (line: Line, from: number, to: number) => void,
  ): void {
    const { lineBytes } = this.#shape;
    for (let at = start - (start % lineBytes); at < end; at += lineBytes) {
      visit(this.#fetch(region, at), Math.max(0, start - at), Math.min(lineBytes, end - at));
    }
  }

  #fetch(region: Region, start: number): Line {
    const { lineBytes, capacityBytes } = this.#shape;
    const address = region.base + start;
    let line = this.#lines.get(address);
    (line ? this.hits : this.misses)[region.type]++;
    if (line) this.#lines.delete(address);
    else {
      if ((this.#lines.size + 1) * lineBytes > capacityBytes)
        this.evict([this.#lines.values().next().value!]);
      const values = new Uint32Array(Math.min(lineBytes, region.byteLength - start));
      this.#below.read(region, start, values);
      line = { region, start, values, dirty: undefined };
    }
    this.#lines.set(address, line);
    return line;
  }
}
