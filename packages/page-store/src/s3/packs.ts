import type { Place } from "../pages/place.ts";
import { ignore } from "../pages/tasks.ts";
import type { Bucket } from "./bucket.ts";

export const PACKS = "packs/";
/** A place's offset is its pack's number times this, plus its offset in the pack. */
const PACK_STRIDE = 2 ** 24;
const PACK_BYTES = 8 << 20;
const MAX_UPLOADS = 6;

export function hex(writer: number): string {
  return writer.toString(16).padStart(12, "0");
}

export function packOf({ volume, offset }: Place): { key: string; start: number } {
  return { key: `${PACKS}${hex(volume)}-${Math.floor(offset / PACK_STRIDE)}`, start: offset % PACK_STRIDE };
}

/** Undefined for an object that no store wrote. */
export function parsePackKey(key: string): { writer: number; number: number } | undefined {
  const match = /^packs\/([\da-f]{12})-(\d+)$/.exec(key);
  return match ? { writer: Number.parseInt(match[1]!, 16), number: Number(match[2]) } : undefined;
}

interface Pack {
  readonly number: number;
  readonly bytes: Uint8Array;
  byteLength: number;
  upload?: Promise<void> | undefined;
}

/** Gathers one writer's blocks into objects, and keeps each in memory until it has been uploaded. */
export class Packer {
  readonly #bucket: Bucket;
  readonly #writer: number;
  readonly #unsent = new Map<number, Pack>();
  readonly #spare: Uint8Array[] = [];
  readonly #stop = new AbortController();
  #open: Pack | undefined;
  #count = 0;

  constructor(bucket: Bucket, writer: number) {
    this.#bucket = bucket;
    this.#writer = writer;
  }

  /** The pack that the next block goes to. */
  get current(): number {
    return this.#open?.number ?? this.#count;
  }

  async append(from: Uint8Array, blockBytes: number): Promise<Place[]> {
    const places: Place[] = [];
    for (let at = 0; at < from.length; ) {
      if (this.#open && this.#open.byteLength + blockBytes > PACK_BYTES) this.#seal();
      if (!this.#open && this.#unsent.size >= MAX_UPLOADS) {
        await Promise.race(this.#uploads());
        continue;
      }
      const pack = this.#open ?? this.#begin();
      const end = Math.min(
        from.length,
        at + Math.floor((PACK_BYTES - pack.byteLength) / blockBytes) * blockBytes,
      );
      pack.bytes.set(from.subarray(at, end), pack.byteLength);
      for (; at < end; at += blockBytes, pack.byteLength += blockBytes)
        places.push({ volume: this.#writer, offset: pack.number * PACK_STRIDE + pack.byteLength });
    }
    return places;
  }

  /** Serves the read if its pack is still here. */
  read({ volume, offset }: Place, into: Uint8Array): boolean {
    const pack = volume === this.#writer && this.#unsent.get(Math.floor(offset / PACK_STRIDE));
    if (pack) into.set(pack.bytes.subarray(offset % PACK_STRIDE, (offset % PACK_STRIDE) + into.length));
    return Boolean(pack);
  }

  async sync(): Promise<void> {
    this.#seal();
    await Promise.all(this.#uploads());
    this.#spare.length = Math.min(this.#spare.length, 1);
  }

  async close(): Promise<void> {
    this.#stop.abort();
    await Promise.allSettled([...this.#unsent.values()].map(({ upload }) => upload));
  }

  #begin(): Pack {
    this.#open = {
      number: this.#count++,
      bytes: this.#spare.pop() ?? new Uint8Array(PACK_BYTES),
      byteLength: 0,
    };
    this.#unsent.set(this.#open.number, this.#open);
    return this.#open;
  }

  #seal(): void {
    if (this.#open) this.#upload(this.#open);
    this.#open = undefined;
  }

  /** Starts again those that have failed. */
  #uploads(): Promise<void>[] {
    return [...this.#unsent.values()].map((pack) => pack.upload ?? this.#upload(pack));
  }

  #upload(pack: Pack): Promise<void> {
    const { key } = packOf({ volume: this.#writer, offset: pack.number * PACK_STRIDE });
    pack.upload = this.#bucket
      .put(key, pack.bytes.subarray(0, pack.byteLength), undefined, this.#stop.signal)
      .then(
        () => {
          this.#unsent.delete(pack.number);
          this.#spare.push(pack.bytes);
        },
        (error) => {
          pack.upload = undefined;
          throw error;
        },
      );
    pack.upload.catch(ignore);
    return pack.upload;
  }
}
