import { indexOfChoice } from "./errors.ts";
import type { Pipeline, Timestamps, VulkanBuffer } from "./resources.ts";

// The numbering is shared with native/commands.cc.
const BARRIER = 0;
const COPY = 1;
const FILL = 2;
const DISPATCH = 3;
const TIMESTAMP = 4;
const STAGES = ["compute", "transfer", "host"] as const;

export type Stage = (typeof STAGES)[number];

export interface BufferRange {
  readonly buffer: VulkanBuffer;
  readonly byteOffset: number;
  readonly byteLength: number;
}

function stageBits(stages: readonly Stage[]): number {
  return stages.reduce((bits, stage) => bits | (1 << indexOfChoice(STAGES, stage)), 0);
}

/** A list of commands kept in JavaScript. `Queue.submit` checks, records and submits it in one native call. */
export class Commands {
  readonly #words: number[] = [];

  /** Makes the earlier work of the `from` stages finish, and its writes visible, before the `to` stages. */
  barrier(from: readonly Stage[], to: readonly Stage[]): this {
    this.#words.push(BARRIER, stageBits(from), stageBits(to));
    return this;
  }

  copy(source: BufferRange, target: VulkanBuffer, targetByteOffset = 0): this {
    this.#words.push(
      COPY,
      source.buffer.id,
      source.byteOffset,
      target.id,
      targetByteOffset,
      source.byteLength,
    );
    return this;
  }

  /** Sets each 32-bit word of the range, whose offset and length are multiples of 4. */
  fill({ buffer, byteOffset, byteLength }: BufferRange, word = 0): this {
    this.#words.push(FILL, buffer.id, byteOffset, byteLength, word);
    return this;
  }

  /** `ranges` go with `pipeline.bindings`, one each. */
  dispatch(
    pipeline: Pipeline,
    ranges: readonly BufferRange[],
    [x = 1, y = 1, z = 1]: readonly number[],
  ): this {
    const bound = ranges.flatMap((range) => [range.buffer.id, range.byteOffset, range.byteLength]);
    this.#words.push(DISPATCH, pipeline.id, x, y, z, ranges.length, ...bound);
    return this;
  }

  /** Notes the time at which all earlier commands have finished. */
  timestamp(pool: Timestamps, index: number): this {
    this.#words.push(TIMESTAMP, pool.id, index);
    return this;
  }

  encode(): Float64Array {
    return new Float64Array(this.#words);
  }
}
