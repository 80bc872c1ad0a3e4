import { roundUp } from "@spillway/slab-alloc";
import { BINDING_ALIGNMENT_BYTES, type Memory, type Span } from "../backend.ts";
import type { Engine } from "../engine.ts";
import { writeInPlace } from "../transfers/write.ts";

const MIN_RING_BYTES = 16 << 10;
const MAX_GROWN_BYTES = 1 << 20;

const slotBytes = (bytes: Uint8Array): number => roundUp(bytes.byteLength, BINDING_ALIGNMENT_BYTES);
const totalBytes = (values: readonly Uint8Array[]): number =>
  values.reduce((sum, bytes) => sum + slotBytes(bytes), 0);

/**
 * Holds the uniforms of recent dispatches. When it comes round to slots that are still in use it grows, and
 * past a limit it holds the dispatch back.
 */
export class UniformRing {
  readonly #engine: Engine;
  #memory: Memory | undefined;
  #cursor = 0;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Makes the ring large enough for one dispatch's uniforms. Throws if the budget is not. */
  reserve(values: readonly Uint8Array[]): void {
    const byteLength = totalBytes(values);
    if ((this.#memory?.byteLength ?? 0) < 2 * byteLength)
      this.#replace(Math.max(MIN_RING_BYTES, 4 * byteLength));
  }

  /** Writes all the reserved uniforms of one dispatch side by side, so that none can land on another. */
  place(values: readonly Uint8Array[]): Span[] {
    if (values.length > 0 && this.#cursor + totalBytes(values) > this.#memory!.byteLength) this.#wrap();
    return values.map((bytes) => {
      const span = { buffer: this.#memory!, byteOffset: this.#cursor, byteLength: bytes.byteLength };
      this.#cursor += slotBytes(bytes);
      writeInPlace(this.#engine, span, bytes)?.catch(this.#engine.timeline.fail);
      return span;
    });
  }

  /** Frees the ring, unless a dispatch that was put off has reserved room in it. */
  trim(): void {
    if (!this.#memory || this.#engine.order.busy) return;
    this.#engine.free(this.#memory);
    this.#memory = undefined;
  }

  #wrap(): void {
    const { pool, timeline } = this.#engine;
    const buffer = this.#memory!;
    const grownBytes = 4 * buffer.byteLength;
    this.#cursor = 0;
    if (grownBytes > Math.min(MAX_GROWN_BYTES, pool.budgetBytes / 32) || !pool.fits(grownBytes)) return;
    if (timeline.isBusy({ buffer, byteOffset: 0, byteLength: 4, write: true })) this.#replace(grownBytes);
  }

  #replace(byteLength: number): void {
    const old = this.#memory;
    this.#memory = this.#engine.allocate(byteLength, "uniforms", "Uniforms");
    this.#cursor = 0;
    if (old) this.#engine.free(old);
  }
}
