import { type Memory, type Span, subspan, wholeOf } from "./backend.ts";
import type { Engine } from "./engine.ts";
import { GpuError, requireWholeNumber } from "./errors.ts";
import { clear, write } from "./transfers/write.ts";

/** Never written. */
const ZEROS = new Uint8Array(64 << 10);

export interface Origin {
  readonly label: string;
  /** The contents need not start as zeros. */
  readonly uninitialized: boolean;
  /** For memory that is not the pool's. */
  readonly release?: (() => void) | undefined;
  /** The user's own bytes that the buffer stands for. */
  readonly shared?: Uint8Array | undefined;
}

/** What a buffer and all its ranges share. It is zeroed, and made known to the planner, when first used. */
export class BufferState {
  readonly engine: Engine;
  readonly memory: Memory;
  readonly origin: Origin;
  liveIndex: number;
  #phase: "new" | "used" | "freed" = "new";

  constructor(engine: Engine, memory: Memory, origin: Origin) {
    this.engine = engine;
    this.memory = memory;
    this.origin = origin;
    this.liveIndex = origin.release && !origin.shared ? -1 : engine.live.push(this) - 1;
  }

  get freed(): boolean {
    return this.#phase === "freed";
  }

  get label(): string {
    return this.origin.label;
  }

  get byteLength(): number {
    return this.memory.usedBytes;
  }

  /** Call before each use, with the bytes that the use is sure to overwrite. */
  touch(overwrittenBytes = 0): void {
    const { engine, memory } = this;
    engine.requireOpen();
    if (this.#phase === "used") return;
    if (this.#phase === "freed") throw new GpuError("FREED", `${this.label} was freed.`);
    this.#phase = "used";
    engine.timeline.track(memory);
    if (this.origin.uninitialized || memory.zeroed || overwrittenBytes === memory.byteLength) return;
    const whole = wholeOf(memory);
    if (!memory.block.mappable || memory.byteLength > ZEROS.length) clear(engine, whole);
    else write(engine, whole, ZEROS.subarray(0, memory.byteLength));
  }

  free(): void {
    const { engine, memory, origin } = this;
    const phase = this.#phase;
    this.#phase = "freed";
    if (phase === "freed" || engine.closed) return;
    const moved = this.liveIndex < 0 ? undefined : engine.live.pop()!;
    if (moved && moved !== this) {
      engine.live[this.liveIndex] = moved;
      moved.liveIndex = this.liveIndex;
    }
    if (phase === "used") engine.free(memory, origin.release);
    else if (origin.release) origin.release();
    else engine.pool.release(memory);
  }
}

export interface Region {
  readonly state: BufferState;
  readonly span: Span;
}

export function partOf({ state, span }: Region, byteOffset: number, byteLength: number): Region {
  requireWholeNumber("byteOffset", byteOffset);
  if (Number.isInteger(byteLength) && byteLength >= 0 && byteOffset + byteLength <= span.byteLength) {
    return { state, span: subspan(span, byteOffset, byteLength) };
  }
  throw new GpuError(
    "INVALID_ARGUMENT",
    `${byteLength} bytes at offset ${byteOffset} lie outside the ${span.byteLength} bytes of ${state.label}.`,
    { byteOffset, byteLength },
  );
}
