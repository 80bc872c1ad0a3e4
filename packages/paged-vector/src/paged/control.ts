// A job's two control buffers, and one round's trip through them.
import type { BidirectionalBuffer, Bindings, BufferRange, Gpu, UploadBuffer } from "@spillway/gpu-buffer";
import { settleAll } from "../core/settle.ts";
import type { Compiled } from "../wgsl/compiler.ts";
import { FAULT, HEADER, KERNEL_REASONS, RECORD, VECTOR } from "../wgsl/layout.ts";
import type { Block } from "./block.ts";
import { kernelFault } from "./faults.ts";
import { type MarkPlan, takeMarks } from "./marks.ts";
import { PageMap } from "./page-map.ts";
import type { Residency } from "./residency.ts";

/** Enough to fill a large GPU several times over, and within the workgroups of one axis. */
const MAX_SLOTS = 4096;
const MAX_STATE_BYTES = 32 << 20;

export interface ControlOptions extends Compiled {
  readonly gpu: Gpu;
  readonly vectors: readonly Residency[];
  readonly marks: MarkPlan;
  readonly bindings: Bindings;
  readonly blocks: number;
  readonly fuel: number;
}

export class Control implements Disposable {
  /** How many blocks can be under way at once. */
  readonly slots: number;
  readonly #options: ControlOptions;
  readonly #maps: readonly PageMap[];
  readonly #mapStarts: number[] = [];
  readonly #header: Uint32Array;
  readonly #records: Uint32Array;
  readonly #read: Uint32Array;
  readonly #input: UploadBuffer;
  readonly #output: BidirectionalBuffer;

  constructor(options: ControlOptions) {
    const { gpu, vectors, marks, layout, blocks } = options;
    this.#options = options;
    this.#maps = vectors.map(({ pager }) => new PageMap(pager));
    const header = new Uint32Array(HEADER.words + vectors.length * VECTOR.words);
    let end = header.length;
    for (const [i, { pager }] of vectors.entries()) {
      const { hashShift, links, words } = this.#maps[i]!;
      const { length } = pager.geometry;
      const fields = {
        lengthLow: length % 2 ** 32,
        lengthHigh: Math.floor(length / 2 ** 32),
        pageCount: pager.geometry.pageCount,
        heads: end,
        hashShift,
        links: end + links,
        bankFrames: pager.cache.bankFrames,
        frameMarks: marks.frameMarks[i]!,
        dirtyBits: marks.dirtyBits[i]!,
      };
      for (const [name, value] of Object.entries(fields))
        header[HEADER.words + i * VECTOR.words + VECTOR[name as keyof typeof fields]] = value;
      this.#mapStarts.push(end);
      end += words.length;
    }

    const { heldBytes, pooledBytes, stagingBytes } = gpu.stats();
    const freeBytes = gpu.budgetBytes - (heldBytes - pooledBytes - stagingBytes) - gpu.stagingBytes;
    const spareBytes = Math.min(freeBytes, gpu.limits.maxStorageBindingBytes) - 4 * (marks.words + end);
    const slotBytes = 4 * (layout.slotWords + 2 * layout.recordWords);
    this.slots = Math.max(
      1,
      Math.min(blocks, MAX_SLOTS, Math.floor(Math.min(MAX_STATE_BYTES, spareBytes / 2) / slotBytes)),
    );
    const recordWords = this.slots * layout.recordWords;
    header[HEADER.fuel] = options.fuel;
    header[HEADER.records] = end;
    header[HEADER.slots] = recordWords;
    header[HEADER.two] = 2;
    this.#header = header;
    this.#records = new Uint32Array(recordWords);
    this.#read = new Uint32Array(marks.words - marks.readFrom + recordWords);

    const label = "A paged kernel's control buffer";
    this.#input = gpu.upload(4 * (end + recordWords), { label, uninitialized: true });
    try {
      const words = marks.words + recordWords + this.slots * layout.slotWords;
      this.#output = gpu.bidirectional(4 * words, { label, uninitialized: true, prefer: "gpu" });
    } catch (error) {
      this.#input.free();
      throw error;
    }
  }

  /** Launches the blocks, and leaves in each the record that it came back with. */
  async round(round: number, blocks: readonly Block[]): Promise<void> {
    const { gpu, kernel, layout, vectors, marks, bindings } = this.#options;
    const { recordWords } = layout;
    const input = this.#input;
    const output = this.#output;
    if (round === 1) output.range(0, 4 * (marks.words + this.#records.length)).clear();
    this.#header[HEADER.round] = round;
    for (const [i, block] of blocks.entries()) this.#records.set(block.record, i * recordWords);
    const work: Promise<unknown>[] = [
      input.write(this.#records.subarray(0, blocks.length * recordWords), 4 * this.#header[HEADER.records]!),
    ];
    const untouched: BufferRange[] = [];
    const read = this.#read.subarray(0, marks.words - marks.readFrom + blocks.length * recordWords);
    try {
      for (const [i, map] of this.#maps.entries()) {
        let needed: Set<number> | undefined;
        const { changed, hidden } = map.update((page) => {
          needed ??= new Set(blocks.flatMap(({ held }) => held[i]!));
          return needed.has(page);
        });
        for (const [start, end] of changed)
          work.push(input.write(map.words.subarray(start, end), 4 * (this.#mapStarts[i]! + start)));
        for (const range of hidden) untouched.push(range);
        this.#header[HEADER.words + i * VECTOR.words + VECTOR.complete] = +map.complete;
      }
      work.push(input.write(this.#header));
      gpu.dispatch(kernel, { ...bindings, sw_in: input, sw_out: output }, blocks.length, { untouched });
    } catch (error) {
      await Promise.allSettled(work);
      throw error;
    }
    try {
      await settleAll([...work, output.range(4 * marks.readFrom, read.byteLength).read(read)]);
      await takeMarks(output, marks, vectors, read);
    } catch (error) {
      // What the kernel has written is no longer known.
      for (const { pager, written } of vectors) if (written) pager.writes++;
      throw error;
    }

    const records = marks.words - marks.readFrom;
    const fault = read.subarray(records - FAULT.words, records);
    if (fault[FAULT.latch] !== 0) {
      const vector = vectors[fault[FAULT.vector]! - 1]?.name;
      const page = vector === undefined ? undefined : fault[FAULT.page];
      throw kernelFault({
        reason: KERNEL_REASONS[fault[FAULT.reason]! - 1]!,
        block: fault[FAULT.block],
        vector,
        page,
      });
    }
    for (const [i, block] of blocks.entries()) {
      const at = records + i * recordWords;
      if (read[at + RECORD.block] !== block.number || read[at + RECORD.round] !== round)
        throw kernelFault(
          { reason: "block out of range", block: block.number },
          "The device did not run it.",
        );
      block.record.set(read.subarray(at, at + recordWords));
    }
  }

  [Symbol.dispose](): void {
    for (const map of this.#maps) map[Symbol.dispose]();
    this.#input.free();
    this.#output.free();
  }
}
