// A single-producer, multi-consumer queue of transfers in shared memory. A message for each would cost the
// producer more time than a GPU's link allows it.
//
//   Int32:   | HEAD | TAIL | CLOSED | … | remaining pieces of each request (MAX_REQUESTS) |
//   Float64: | PIECE_FIELDS numbers for each piece (MAX_PIECES) |

/** A contiguous part of a request, for one thread. */
export interface Piece {
  readonly requestId: number;
  readonly write: boolean;
  readonly bufferId: number;
  readonly bufferOffset: number;
  readonly arrayOffset: number;
  readonly byteLength: number;
}

export const MAX_REQUESTS = 64;
export const MAX_REQUEST_PIECES = 32;
/** All requests' pieces fit, so an entry is never overwritten before it has been claimed. A power of two. */
const MAX_PIECES = MAX_REQUESTS * MAX_REQUEST_PIECES;
const PIECE_FIELDS = 6;

const HEAD = 0;
const TAIL = 1;
const CLOSED = 2;
/** Incremented by every push and by `close`, for consumers to wait on. */
const SEQUENCE = 3;
const REMAINING = 4;
const WORD_COUNT = REMAINING + MAX_REQUESTS;

export class TransferQueue {
  readonly memory: SharedArrayBuffer;
  readonly #words: Int32Array;
  readonly #pieces: Float64Array;

  constructor(memory = new SharedArrayBuffer(4 * WORD_COUNT + 8 * PIECE_FIELDS * MAX_PIECES)) {
    this.memory = memory;
    this.#words = new Int32Array(memory, 0, WORD_COUNT);
    this.#pieces = new Float64Array(memory, 4 * WORD_COUNT);
  }

  /** Adds all the pieces of one request. */
  push(pieces: readonly Piece[]): void {
    const words = this.#words;
    let tail = Atomics.load(words, TAIL);
    Atomics.store(words, REMAINING + pieces[0]!.requestId, pieces.length);
    for (const { requestId, write, bufferId, bufferOffset, arrayOffset, byteLength } of pieces) {
      const fields = [requestId, +write, bufferId, bufferOffset, arrayOffset, byteLength];
      this.#pieces.set(fields, (tail++ & (MAX_PIECES - 1)) * PIECE_FIELDS);
    }
    // The entries are written before TAIL publishes them.
    Atomics.store(words, TAIL, tail);
    Atomics.add(words, SEQUENCE, 1);
    Atomics.notify(words, SEQUENCE, 1);
  }

  close(): void {
    Atomics.store(this.#words, CLOSED, 1);
    Atomics.add(this.#words, SEQUENCE, 1);
    Atomics.notify(this.#words, SEQUENCE);
  }

  /** Resolves with the next piece, or with undefined once the queue is closed. */
  async claim(): Promise<Piece | undefined> {
    const words = this.#words;
    for (;;) {
      // SEQUENCE is read first, so that a push after the checks below ends the wait at once.
      const sequence = Atomics.load(words, SEQUENCE);
      if (Atomics.load(words, CLOSED)) return undefined;
      const head = Atomics.load(words, HEAD);
      if (head === Atomics.load(words, TAIL)) {
        await Atomics.waitAsync(words, SEQUENCE, sequence).value;
        continue;
      }
      // Copied before the claim, after which the producer may reuse the entry.
      const start = (head & (MAX_PIECES - 1)) * PIECE_FIELDS;
      const fields = this.#pieces.slice(start, start + PIECE_FIELDS);
      if (Atomics.compareExchange(words, HEAD, head, head + 1) !== head) continue;
      // Consumers wake each other, which spares the producer a system call for each.
      if (((head + 1) | 0) !== Atomics.load(words, TAIL)) Atomics.notify(words, SEQUENCE, 2);
      return {
        requestId: fields[0]!,
        write: fields[1] === 1,
        bufferId: fields[2]!,
        bufferOffset: fields[3]!,
        arrayOffset: fields[4]!,
        byteLength: fields[5]!,
      };
    }
  }

  /** Marks a piece as finished, and returns whether it was the last of its request. */
  finish({ requestId }: Piece): boolean {
    return Atomics.sub(this.#words, REMAINING + requestId, 1) === 1;
  }
}
