import { roundUp } from "@spillway/slab-alloc";
import { accessOf, type Block, MAX_MERGED_GAP_BYTES, type Span, subspan } from "../backend.ts";
import type { Engine } from "../engine.ts";
import { copyable } from "./lend.ts";

const MAX_READ_BYTES = 256 << 10;
const FIRST_STAGE_BYTES = 64 << 10;

interface Batch {
  readonly stage: Span;
  readonly targets: { readonly at: number; readonly into: Uint8Array }[];
  readonly done: Promise<void>;
  usedBytes: number;
  /** Where the last source ended. */
  lastBlock?: Block;
  lastEnd: number;
}

/** Gathers the small reads of one tick into one stage, so that they cost one submit, one wait and one map. */
export class ReadBatcher {
  readonly #engine: Engine;
  #open: Batch | undefined;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Has the GPU copy the span as it is now. Returns nothing if it is too large, or staging is all in use. */
  tryRead(span: Span, into: Uint8Array): Promise<void> | undefined {
    const source = copyable(this.#engine, span);
    if (source.byteLength > MAX_READ_BYTES) return undefined;
    const batch = this.#batchWithRoom(roundUp(source.byteLength, 4) + MAX_MERGED_GAP_BYTES);
    if (!batch) return undefined;
    // Neighbours keep their distance in the stage, so that the backend can make one copy of them.
    const { block, blockOffset } = source.buffer;
    const start = blockOffset + source.byteOffset;
    const gap =
      block === batch.lastBlock && this.#engine.backend.tracksWholeBlocks ? start - batch.lastEnd : 0;
    const at = batch.usedBytes + (gap > 0 && gap <= MAX_MERGED_GAP_BYTES ? gap : 0);
    this.#engine.timeline.copy(source, subspan(batch.stage, at, source.byteLength), "compute");
    batch.targets.push({ at: at + span.byteOffset - source.byteOffset, into });
    batch.usedBytes = at + roundUp(source.byteLength, 4);
    batch.lastBlock = block;
    batch.lastEnd = start + source.byteLength;
    return batch.done;
  }

  #batchWithRoom(byteLength: number): Batch | undefined {
    const full = this.#open;
    if (full && full.usedBytes + byteLength <= full.stage.byteLength) return full;
    const { staging, timeline, order } = this.#engine;
    const wanted = Math.min(full ? 4 * full.stage.byteLength : FIRST_STAGE_BYTES, staging.capacityBytes / 4);
    const stage = staging.tryTake("stageOut", roundUp(Math.max(byteLength, wanted), 4));
    if (!stage) return undefined;

    const deliver = async (): Promise<void> => {
      // The rest of this tick adds its reads first.
      await undefined;
      if (this.#open === batch) this.#open = undefined;
      try {
        await timeline.lend(accessOf(subspan(stage, 0, batch.usedBytes), false), (bytes) => {
          for (const { at, into } of batch.targets) {
            // An array that its owner has detached meanwhile is empty, and must not fail the others.
            if (into.byteLength > 0) into.set(bytes.subarray(at, at + into.byteLength));
          }
        });
      } finally {
        staging.give(stage);
      }
    };
    const batch: Batch = {
      stage,
      targets: [],
      usedBytes: 0,
      lastEnd: 0,
      done: order.run([], deliver) as Promise<void>,
    };
    this.#open = batch;
    return batch;
  }
}
