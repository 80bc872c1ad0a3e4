import { setImmediate } from "node:timers/promises";
import { unlessAborted } from "@spillway/core";
import type { Place } from "../pages/place.ts";
import { Scratch } from "../pages/tasks.ts";

type Fetch = (place: Place, into: Uint8Array, signal?: AbortSignal) => Promise<number>;

const MAX_SEGMENTS = 32;
const TURN_BYTES = 1 << 20;

interface Segment extends Place {
  readonly bytes: Uint8Array;
  /** Whether all its bytes came. */
  readonly whole: Promise<boolean>;
  readonly stop: AbortController;
  /** The fetcher's count of bytes read when it was last wanted. */
  wantedAt: number;
  /** One while it is listed, and one for each read that is waiting for it. */
  users: number;
}

/** Reads ranges of packs, from what was fetched ahead where it can. Packs never change, so that is never stale. */
export class Fetcher {
  readonly #fetch: Fetch;
  readonly #maxBytes: number;
  readonly #scratch: Scratch;
  readonly #segments = new Set<Segment>();
  #heldBytes = 0;
  #readBytes = 0;
  #turnDue = 0;

  constructor(fetch: Fetch, maxBytes: number) {
    this.#fetch = fetch;
    this.#maxBytes = maxBytes;
    this.#scratch = new Scratch(maxBytes);
  }

  expect(place: Place, byteLength: number): boolean {
    // These are left from a scan that ended early.
    for (const segment of this.#segments)
      if (this.#readBytes - segment.wantedAt > 2 * this.#maxBytes) this.#drop(segment);
    if (this.#heldBytes + byteLength > this.#maxBytes || this.#segments.size >= MAX_SEGMENTS) return false;
    const bytes = this.#scratch.take(byteLength);
    const stop = new AbortController();
    const whole = this.#fetch(place, bytes, stop.signal).then(
      (count) => count === byteLength,
      () => false,
    );
    this.#segments.add({
      volume: place.volume,
      offset: place.offset,
      bytes,
      whole,
      stop,
      wantedAt: this.#readBytes,
      users: 1,
    });
    this.#heldBytes += byteLength;
    return true;
  }

  async read({ volume, offset }: Place, into: Uint8Array, signal?: AbortSignal): Promise<number> {
    this.#readBytes += into.length;
    const end = offset + into.length;
    const segments = [...this.#segments]
      .filter(
        (each) => each.volume === volume && each.offset < end && each.offset + each.bytes.length > offset,
      )
      .sort((a, b) => a.offset - b.offset);
    for (const segment of segments) segment.users++;
    let at = offset;
    const fetchUpTo = async (limit: number): Promise<boolean> => {
      if (at < limit)
        at += await this.#fetch({ volume, offset: at }, into.subarray(at - offset, limit - offset), signal);
      return at >= limit;
    };
    try {
      for (const segment of segments) {
        if (!(await fetchUpTo(segment.offset))) return at - offset;
        const segmentEnd = segment.offset + segment.bytes.length;
        // Reads of what has already come must not keep the event loop from the requests that follow.
        if (this.#readBytes >= this.#turnDue) {
          this.#turnDue = this.#readBytes + TURN_BYTES;
          await setImmediate();
        }
        const whole = await unlessAborted(segment.whole, signal);
        if (whole && at < segmentEnd) {
          into.set(segment.bytes.subarray(at - segment.offset, end - segment.offset), at - offset);
          at = Math.min(end, segmentEnd);
        }
        segment.wantedAt = this.#readBytes;
        if (!whole || segmentEnd <= end) this.#drop(segment);
      }
      await fetchUpTo(end);
      return at - offset;
    } finally {
      for (const segment of segments) this.#release(segment);
    }
  }

  async close(): Promise<void> {
    const segments = [...this.#segments];
    for (const segment of segments) this.#drop(segment);
    await Promise.all(segments.map(({ whole }) => whole));
  }

  #drop(segment: Segment): void {
    if (!this.#segments.delete(segment)) return;
    this.#heldBytes -= segment.bytes.length;
    this.#release(segment);
  }

  #release(segment: Segment): void {
    if (--segment.users > 0) return;
    segment.stop.abort();
    segment.whole.then(() => this.#scratch.give(segment.bytes));
  }
}
