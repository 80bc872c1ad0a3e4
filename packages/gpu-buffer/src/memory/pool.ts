import { createRangeAllocator, type RangeAllocator, roundUp } from "@spillway/slab-alloc";
import { type Backend, BINDING_ALIGNMENT_BYTES, type Block, type Memory, type Purpose } from "../backend.ts";
import { GpuError } from "../errors.ts";

const MAX_SLAB_BYTES = 1 << 20;
const MAX_CARVED_BYTES = 64 << 10;
/** Bounds the search for a block to reuse. */
const MAX_IDLE_BLOCKS = 256;

/** A block that small buffers of one purpose are carved from. */
interface Slab {
  readonly block: Block;
  readonly ranges: RangeAllocator;
  buffers: number;
}

interface PooledMemory extends Memory {
  readonly slab: Slab | undefined;
}

export interface PoolLimits {
  readonly budgetBytes: number;
  /** The most memory to keep idle for reuse. */
  readonly poolBytes: number;
}

/**
 * Takes blocks from the driver within the budget, carves the small requests, and keeps freed blocks for reuse.
 *
 * Carved ranges start and end on multiples of 256 bytes, the largest atom that Vulkan allows, so a flush or an
 * invalidate of one never reaches another. A block is reused only at its exact size, so a job that runs again
 * creates nothing, and a mix of sizes wastes nothing.
 */
export class Pool {
  readonly budgetBytes: number;
  /** Larger requests get a block of their own. */
  readonly #maxCarvedBytes: number;
  heldBytes = 0;
  peakBytes = 0;
  idleBytes = 0;
  /** Whole blocks that were freed, and that the GPU or an earlier call is still using. */
  leavingBytes = 0;
  blocksCreated = 0;
  /** Frees memory that its owner can do without, and says whether there was any. */
  onPressure: () => boolean = () => false;
  readonly #backend: Backend;
  readonly #poolBytes: number;
  readonly #slabBytes: number;
  /** Least recently freed first. */
  readonly #idle: Block[] = [];
  /** By purpose, the slabs that may have room. The last is tried first. */
  readonly #open = new Map<Block["purpose"], Slab[]>();

  /** A carved range that is free, but not yet back in its slab: the next request is often for its like. */
  #lastFreed: PooledMemory | undefined;

  constructor(backend: Backend, { budgetBytes, poolBytes }: PoolLimits) {
    this.#backend = backend;
    this.budgetBytes = budgetBytes;
    this.#poolBytes = poolBytes;
    this.#slabBytes = Math.min(MAX_SLAB_BYTES, 2 ** Math.floor(Math.log2(budgetBytes / 32)));
    this.#maxCarvedBytes = this.#slabBytes < 4096 ? 0 : Math.min(MAX_CARVED_BYTES, this.#slabBytes / 4);
  }

  /** Whether the budget has room for a new block, once the idle ones have made way. */
  fits(byteLength: number): boolean {
    return this.heldBytes - this.idleBytes + roundUp(byteLength, 4) <= this.budgetBytes;
  }

  allocate(usedBytes: number, purpose: Purpose, label: string, carve: boolean, sharedViews = false): Memory {
    const byteLength = Math.max(4, roundUp(usedBytes, 4));
    const carved =
      carve && byteLength <= this.#maxCarvedBytes ? this.#carve(byteLength, usedBytes, purpose) : undefined;
    if (carved) return carved;
    const reused = this.#reuse(byteLength, purpose, sharedViews);
    const block = reused ?? this.#create(byteLength, purpose, label, sharedViews);
    const zeroed = !reused && block.startsZeroed;
    const memory: PooledMemory = { block, blockOffset: 0, byteLength, usedBytes, zeroed, slab: undefined };
    return memory;
  }

  /** The GPU must be done with it. */
  release(memory: Memory): void {
    const pooled = memory as PooledMemory;
    const older = pooled.slab ? this.#lastFreed : pooled;
    if (pooled.slab) this.#lastFreed = pooled;
    if (older) this.#release(older);
  }

  #release({ block, blockOffset, slab }: PooledMemory): void {
    if (slab) {
      slab.ranges.free(blockOffset);
      const open = this.#open.get(block.purpose)!;
      let place = open.lastIndexOf(slab);
      if (place < 0) place = open.push(slab) - 1;
      // The last slab of a purpose stays, so that one buffer coming and going costs no slab each time.
      if (--slab.buffers > 0 || open.length === 1) return;
      open.splice(place, 1);
    }
    // Staging has a pool of its own.
    if (block.purpose === "stageIn" || block.purpose === "stageOut") this.#destroy(block);
    else this.#keep(block);
  }

  isCarved(memory: Memory): boolean {
    return (memory as PooledMemory).slab !== undefined;
  }

  /** Makes each of the two lie where the other did. */
  swapPlaces(a: Memory, b: Memory): void {
    const placeOf = ({ block, blockOffset, slab }: PooledMemory): object => ({ block, blockOffset, slab });
    const placeOfA = placeOf(a as PooledMemory);
    Object.assign(a, placeOf(b as PooledMemory));
    Object.assign(b, placeOfA);
  }

  /** Gives every unused block back to the driver. */
  trim(): void {
    while (this.#evict());
  }

  #carve(byteLength: number, usedBytes: number, purpose: Purpose): PooledMemory | undefined {
    const last = this.#lastFreed;
    if (last?.byteLength === byteLength && last.block.purpose === purpose) {
      this.#lastFreed = undefined;
      return {
        block: last.block,
        blockOffset: last.blockOffset,
        byteLength,
        usedBytes,
        zeroed: false,
        slab: last.slab,
      };
    }
    let open = this.#open.get(purpose);
    if (!open) {
      open = [];
      this.#open.set(purpose, open);
    }
    for (; ; open.pop()) {
      if (open.length === 0) {
        if (!this.fits(this.#slabBytes)) return undefined;
        const block =
          this.#reuse(this.#slabBytes, purpose) ??
          this.#create(this.#slabBytes, purpose, `Small ${purpose} buffers`);
        open.push({
          block,
          buffers: 0,
          ranges: createRangeAllocator({ capacity: this.#slabBytes, granularity: BINDING_ALIGNMENT_BYTES }),
        });
      }
      const slab = open[open.length - 1]!;
      const blockOffset = slab.ranges.tryAlloc(byteLength);
      if (blockOffset === undefined) continue;
      slab.buffers++;
      return { block: slab.block, blockOffset, byteLength, usedBytes, zeroed: false, slab };
    }
  }

  #reuse(byteLength: number, purpose: Purpose, sharedViews = false): Block | undefined {
    const index = this.#idle.findLastIndex(
      (block) =>
        block.byteLength === byteLength && block.purpose === purpose && !block.sharedViews === !sharedViews,
    );
    if (index < 0) return undefined;
    this.idleBytes -= byteLength;
    return this.#idle.splice(index, 1)[0];
  }

  #create(byteLength: number, purpose: Purpose, label: string, sharedViews = false): Block {
    const { maxBufferBytes } = this.#backend.limits;
    if (byteLength > maxBufferBytes) {
      const message = `${label} needs ${byteLength} bytes, and this device's largest buffer is ${maxBufferBytes}.`;
      throw new GpuError("LIMIT", message, { byteLength, maxBufferBytes });
    }
    while (this.heldBytes + byteLength > this.budgetBytes) {
      if (!this.#evict()) throw this.#overBudget(byteLength, label);
    }
    let block: Block;
    try {
      block = this.#backend.allocate(byteLength, purpose, label, sharedViews);
    } catch (error) {
      if ((error as GpuError).code !== "OUT_OF_MEMORY") throw error;
      this.trim();
      block = this.#backend.allocate(byteLength, purpose, label, sharedViews);
    }
    this.blocksCreated++;
    this.heldBytes += byteLength;
    this.peakBytes = Math.max(this.peakBytes, this.heldBytes);
    return block;
  }

  #overBudget(byteLength: number, label: string): GpuError {
    const { budgetBytes, heldBytes } = this;
    const neededBytes = heldBytes + byteLength;
    return new GpuError(
      "OVER_BUDGET",
      `${label} needs ${byteLength} bytes, and ${heldBytes} of the ${budgetBytes}-byte GPU budget are in use. Raise ` +
        `the budget to ${neededBytes}, or free a buffer and await gpu.idle().`,
      { byteLength, budgetBytes, neededBytes },
    );
  }

  #keep(block: Block): void {
    this.#idle.push(block);
    this.idleBytes += block.byteLength;
    while (this.idleBytes > this.#poolBytes || this.#idle.length > MAX_IDLE_BLOCKS) this.#evict();
  }

  /** Frees one thing that nobody is using, if there is any. */
  #evict(): boolean {
    const unused = this.#takeIdle() ?? this.#takeEmptySlab();
    if (unused) this.#destroy(unused);
    return unused !== undefined || this.onPressure();
  }

  #takeIdle(): Block | undefined {
    const block = this.#idle.shift();
    this.idleBytes -= block?.byteLength ?? 0;
    return block;
  }

  #takeEmptySlab(): Block | undefined {
    const last = this.#lastFreed;
    this.#lastFreed = undefined;
    if (last) this.#release(last);
    if (this.#idle.length > 0) return this.#takeIdle();
    for (const open of this.#open.values()) {
      const index = open.findIndex(({ buffers }) => buffers === 0);
      if (index >= 0) return open.splice(index, 1)[0]!.block;
    }
    return undefined;
  }

  #destroy(block: Block): void {
    block.free();
    this.heldBytes -= block.byteLength;
  }
}
