// The memory through which workers and the owner meet: a header, and then a slot for each attached thread.
//
//   header  STATUS | DOORBELL | ATTACHED | USED | PULSE | ARMED | ORPHANED
//   slot    TOKEN | WRITING | hits (f64) | writes (f64) | requests | replies | a pin bit for each frame
//
// A worker's pins are recorded nowhere else, so one that dies at any instruction leaves nothing half counted.
import type { PageLayout } from "../core/geometry.ts";

/** The bits of `core/holders.ts`. */
export const STATUS = 0;
/** Goes up when a worker has mail for the owner, or has released something that the owner is waiting for. */
export const DOORBELL = 1;
export const ATTACHED = 2;
/** One past the highest slot that has ever been taken. */
export const USED = 3;
/** The owner waits on this word for as long as it lives, and the next counts those waits. See `pulse.ts`. */
export const PULSE = 4;
export const ARMED = 5;
/** 1 once a worker has found that the owner's thread has ended. */
export const ORPHANED = 6;

/** The thread that has the slot, or 0. */
export const TOKEN = 0;
/** Its open writes. */
export const WRITING = 1;
export const HITS = 1;
export const WRITES = 2;

export const MAX_THREADS = 1024;
const HEADER_BYTES = 64;
const MAILBOX_BYTES = 4096;
/** In a mailbox's first word, beside the length: the message goes on in the next piece. */
const MORE = 1 << 30;

/** What a worker needs in order to attach. It can be sent in a message, or as `workerData`. */
export interface VectorHandle {
  readonly layout: PageLayout;
  readonly cacheBytes: number;
  readonly writable: boolean;
  readonly recycles: boolean;
  readonly ownerToken: number;
  readonly frames: ArrayBufferLike;
  readonly table: readonly ArrayBufferLike[];
  readonly slots: SharedArrayBuffer;
}

/** Carries JSON one way, a piece at a time. The first word is 0 while it is empty. */
export class Mailbox {
  readonly word: Int32Array;
  readonly #bytes: Uint8Array;
  #outgoing = new Uint8Array();
  #incoming = "";
  #decoder = new TextDecoder();

  constructor(buffer: SharedArrayBuffer, byteOffset: number) {
    this.word = new Int32Array(buffer, byteOffset, 1);
    this.#bytes = new Uint8Array(buffer, byteOffset + 4, MAILBOX_BYTES - 4);
  }

  get isEmpty(): boolean {
    return Atomics.load(this.word, 0) === 0;
  }

  /** Some of the message has not been put yet. */
  get sending(): boolean {
    return this.#outgoing.length > 0;
  }

  send(message: unknown): void {
    this.#outgoing = new TextEncoder().encode(JSON.stringify(message));
  }

  /** Puts the next piece into the empty mailbox. */
  put(): void {
    const piece = this.#outgoing.subarray(0, this.#bytes.length);
    this.#outgoing = this.#outgoing.subarray(piece.length);
    this.#bytes.set(piece);
    Atomics.store(this.word, 0, piece.length | (this.sending ? MORE : 0));
    Atomics.notify(this.word, 0);
  }

  /** Takes the piece that is there, and returns the message if that was its last. */
  take(): unknown {
    const word = Atomics.load(this.word, 0);
    const stream = (word & MORE) !== 0;
    // A copy, since browsers do not decode shared memory.
    this.#incoming += this.#decoder.decode(this.#bytes.slice(0, word & ~MORE), { stream });
    Atomics.store(this.word, 0, 0);
    Atomics.notify(this.word, 0);
    if (stream) return undefined;
    const text = this.#incoming;
    this.#incoming = "";
    return JSON.parse(text);
  }
}

function slotBytes(frameCount: number): number {
  return HEADER_BYTES + 2 * MAILBOX_BYTES + 64 * Math.ceil(frameCount / 512);
}

export function createSlots(frameCount: number): SharedArrayBuffer {
  return new SharedArrayBuffer(HEADER_BYTES + MAX_THREADS * slotBytes(frameCount));
}

export function headerOf(slots: SharedArrayBuffer): Int32Array {
  return new Int32Array(slots, 0, HEADER_BYTES / 4);
}

export class Slot {
  readonly words: Int32Array;
  /** These go on from one thread to the next. */
  readonly counters: Float64Array;
  readonly requests: Mailbox;
  readonly replies: Mailbox;
  readonly pins: Int32Array;

  constructor(slots: SharedArrayBuffer, frameCount: number, index: number) {
    const at = HEADER_BYTES + index * slotBytes(frameCount);
    this.words = new Int32Array(slots, at, 2);
    this.counters = new Float64Array(slots, at, 3);
    this.requests = new Mailbox(slots, at + HEADER_BYTES);
    this.replies = new Mailbox(slots, at + HEADER_BYTES + MAILBOX_BYTES);
    this.pins = new Int32Array(slots, at + HEADER_BYTES + 2 * MAILBOX_BYTES, Math.ceil(frameCount / 32));
  }

  get token(): number {
    return Atomics.load(this.words, TOKEN);
  }

  get openWrites(): number {
    return Atomics.load(this.words, WRITING);
  }

  hasPin(frame: number): boolean {
    return (Atomics.load(this.pins, frame >>> 5) & (1 << frame)) !== 0;
  }

  setPin(frame: number): void {
    Atomics.or(this.pins, frame >>> 5, 1 << frame);
  }

  clearPin(frame: number): void {
    Atomics.and(this.pins, frame >>> 5, ~(1 << frame));
  }
}
